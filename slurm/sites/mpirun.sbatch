#!/bin/bash -l
#SBATCH --partition=preemptible
#SBATCH --account=my-project
#SBATCH --time=04:00:00
#
# A site whose Slurm lacks PMIx, or an Open MPI of your own, such as conda-forge's.
# Copy this, edit it, and pass it to `gamecensus submit --script`.

# This mpirun must be the one that gamecensus was built with.
module purge
export PATH=$HOME/micromamba/envs/gamecensus/bin:$PATH

export GAMECENSUS_LAUNCHER=mpirun

# shellcheck source=/dev/null
source "$HOME/gamecensus/slurm/job.sbatch"
