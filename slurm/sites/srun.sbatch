#!/bin/bash -l
#SBATCH --partition=compute
#SBATCH --account=my-project
#
# A site whose Open MPI and HDF5 are modules, and whose Slurm starts MPI programs itself.
# Copy this, edit it, and pass it to `gamecensus submit --script`.

# The modules that gamecensus was built with.
module load gcc openmpi hdf5

export GAMECENSUS_LAUNCHER=srun
export GAMECENSUS_SRUN_MPI=pmix # one of `srun --mpi=list`

# shellcheck source=/dev/null
source "$HOME/gamecensus/slurm/job.sbatch"
