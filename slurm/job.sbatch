#!/bin/bash
#SBATCH --job-name=gamecensus
#SBATCH --ntasks-per-node=1
#SBATCH --export=ALL
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@20
#SBATCH --requeue
#
# One attempt at a gamecensus job, which requeues itself until the result is complete.
# `gamecensus submit` sends this script to sbatch; by hand it is
#
#     sbatch [SBATCH-OPTIONS] job.sbatch [--program=PATH] [--link=I/N] [--shards=N]
#                             [run|verify|merge] JOB [KEYS] [-o FILE.h5]
#
# --link marks job I of a chain of N, which never requeues. In an array each task runs the shard
# of its number, and `--shards=N merge` joins them. docs/slurm.md lists the GAMECENSUS_* variables,
# and sites/ shows where to set them.

program=${GAMECENSUS:-}
max_requeues=${GAMECENSUS_MAX_REQUEUES:-1000}
grace=${GAMECENSUS_GRACE_SECONDS:-30}
link=
shards=${SLURM_ARRAY_TASK_COUNT:-}
warned=false     # the time limit is near
terminated=false # cancelled, preempted or out of time
child=

# The last task of an array has the id of the whole array, and would requeue every task.
job_id=${SLURM_JOB_ID:?is not set: give this script to sbatch}
if [[ -n ${SLURM_ARRAY_JOB_ID:-} ]]; then
    job_id=${SLURM_ARRAY_JOB_ID}_${SLURM_ARRAY_TASK_ID}
fi

say() {
    printf '%(%F %T)T job %s: %s\n' -1 "$job_id" "$*" >&2
}

quit() {
    say "${@:2}"
    exit "$1"
}

# Prints one field of Slurm's record of this job.
job_field() {
    SLURM_TIME_FORMAT=%s squeue --noheader --states=all --jobs="$job_id" --Format="$1:4096" |
        sed 's/ *$//'
}

# Slurm runs a copy of this script, so the checkout or installation is found through the original.
find_program() {
    local script candidate
    for script in "${BASH_SOURCE[0]}" "$(job_field Command)"; do
        for candidate in "${script%job.sbatch*}"{../build,../../../bin}/gamecensus; do
            [[ -x $candidate ]] && echo "$candidate" && return
        done
    done
    command -v gamecensus
}

# Takes this script's own options, and leaves the program's in `words`.
read_options() {
    while [[ ${1:-} == --*=* ]]; do
        case $1 in
        --program=*) program=${1#*=} ;;
        --link=*) link=${1#*=} ;;
        --shards=*) shards=${1#*=} ;;
        *) break ;;
        esac
        shift
    done
    words=("$@")
}

# Has the program set `command` to its arguments, and `file` to the file that they write.
read_command() {
    local answer
    mapfile -d '' answer < <(
        "$program" batch-command ${SLURM_ARRAY_TASK_ID:+"--task=$SLURM_ARRAY_TASK_ID"} \
            ${shards:+"--shards=$shards"} -- "${words[@]}"
        printf '%s\0' $?
    )
    ((answer[-1] == 0)) || quit "${answer[-1]}" "failed with exit status ${answer[-1]}"
    file=${answer[0]}
    command=("${answer[@]:1:${#answer[@]}-2}")
}

# Sets `launcher`. A single rank needs none.
choose_launcher() {
    local ranks=${SLURM_NTASKS:-$SLURM_JOB_NUM_NODES} choice=${GAMECENSUS_LAUNCHER:-}
    launcher=()
    ((ranks > 1)) || return 0
    if [[ -z $choice ]]; then
        choice=mpirun
        [[ $(srun --mpi=list 2>&1) == *pmix* ]] && choice=srun
    fi
    case $choice in
    srun)
        # srun inherits neither the cores of a task nor, at some sites, the environment.
        launcher=(srun "--mpi=${GAMECENSUS_SRUN_MPI:-pmix}" --kill-on-bad-exit --export=ALL
            "--ntasks=$ranks" ${SLURM_MEM_PER_NODE:+"--mem=$SLURM_MEM_PER_NODE"})
        if [[ -n ${SLURM_CPUS_PER_TASK:-} ]]; then
            launcher+=("--cpus-per-task=$SLURM_CPUS_PER_TASK")
        else
            launcher+=(--cpu-bind=none) # or some sites bind a whole node's rank to one core
        fi
        ;;
    mpirun) launcher=(mpirun --bind-to none -n "$ranks") ;;
    *) quit 2 "GAMECENSUS_LAUNCHER is '$choice': it must be srun or mpirun" ;;
    esac
}

# Prints one column of the file's status; nothing if there is no readable file.
file_status() {
    "$program" status "$file" --format csv --column "$1" 2>/dev/null | tail -n +2
}

file_is_finished() {
    [[ $(file_status state) =~ ^(complete|shard) ]]
}

# A frozen node keeps a launcher alive for ever, even once the result is written.
end_launcher_when_finished() {
    trap 'kill $! 2>/dev/null; exit' TERM
    while sleep "$grace" & wait $! && ! file_is_finished; do :; done
    sleep "$grace" & wait $!
    say "$file is finished, but ${launcher[0]} has not ended; ending it"
    kill -TERM "$child"
    sleep "$grace" & wait $!
    kill -KILL "$child"
}

# Runs the program and sets `status`. It runs in the background because the shell holds back its
# traps during a foreground command.
attempt() {
    local watchdog=
    "${launcher[@]}" "$program" "${command[@]}" &
    child=$!
    if ((${#launcher[@]})); then
        end_launcher_when_finished &
        watchdog=$!
    fi
    while kill -0 "$child" 2>/dev/null; do
        wait "$child" # returns early for each signal
    done
    wait "$child"
    status=$?
    child=
    [[ -z $watchdog ]] || kill "$watchdog" 2>/dev/null
}

# Launchers pass USR1 on to the ranks, which checkpoint; on TERM they would kill them.
ask_to_stop() {
    [[ -z $child ]] || kill -USR1 "$child" 2>/dev/null
}

# Sets `ending` to why Slurm is ending this job, if it is. The program can exit before this shell
# hears of a scancel, so the signals alone cannot tell.
read_ending() {
    local preempted_at ended_at
    preempted_at=$(job_field PreemptTime) ended_at=$(job_field EndTime)
    ending=
    if [[ $(job_field State) =~ ^(RUNNING|)$ ]]; then
        $terminated && ending=cancelled
        [[ $preempted_at == [0-9]* ]] && ending=preempted # with a grace time
    elif [[ $(job_field Reason) == TimeLimit ]]; then
        ending=timeout
    elif [[ $preempted_at$ended_at =~ ^[0-9]+$ ]] && ((ended_at - preempted_at <= 1)); then
        ending=preempted # and Slurm will not requeue it
    else
        ending=cancelled # or requeued by Slurm
    fi
}

# A job that Slurm ends does not count as a success, whatever it exits with.
release_next_link() {
    local own=${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID} next dependency
    while read -r next dependency; do
        if [[ $dependency =~ ^afterok:$own([^0-9]|$) ]]; then
            scontrol update "JobId=$next" "Dependency=afterany:$own"
        fi
    done < <(squeue --noheader --me --states=pending --format='%F %E')
}

# Decides what follows an attempt that left the file unfinished, and exits.
carry_on() {
    local units_before=$1 units ending
    units=$(file_status units_done)
    read_ending
    [[ $ending != cancelled ]] || quit 75 "ended by Slurm; $file keeps its checkpoints"

    # Rank 0 aborts a launch that has a silent worker, and srun may then kill it before it can exit
    # with 75. It has given up the lock by then.
    [[ ${launcher[0]:-}:$status == srun:137 && $(file_status lock) == none ]] && status=75

    # Once asked to stop, a launcher may report anything but the program's own errors.
    case $status in
    75) ;;
    1 | 2 | 3) quit "$status" "failed with exit status $status" ;;
    *) $warned || [[ $ending ]] || quit $((status ? status : 1)) "failed with exit status $status" ;;
    esac
    if ((${units:-0} <= units_before)) && [[ $ending != preempted ]]; then
        quit 1 "no progress: this attempt finished no unit of $file." \
            "Allow more time, or start a new file with a larger 'units'"
    fi

    say "stopped with ${units:-0} units done${ending:+ ($ending)}"
    if [[ -n $link ]]; then
        ((${link%/*} < ${link#*/})) ||
            quit 75 "the chain ended before $file was finished: submit it again"
        [[ -z $ending ]] || release_next_link
        quit 0 "the next job of the chain goes on"
    fi
    ((${SLURM_RESTART_COUNT:-0} < max_requeues)) ||
        quit 75 "requeued $max_requeues times, which is GAMECENSUS_MAX_REQUEUES: submit it again"
    say "requeueing"
    scontrol requeue "$job_id" || say "cannot requeue: submit it again, with --chain N"
    exit 75
}

trap 'warned=true; ask_to_stop' USR1
trap 'terminated=true; ask_to_stop' TERM
read_options "$@"
[[ -n $program ]] || program=$(find_program) ||
    quit 2 "cannot find gamecensus: put it on PATH, or set GAMECENSUS to its path"
read_command
say "attempt $((${SLURM_RESTART_COUNT:-0} + 1))${link:+ of link $link} on $SLURM_JOB_NODELIST:" \
    "${command[*]}"

if [[ ${command[0]} != merge ]] && ! file_is_finished; then
    units_before=$(file_status units_done)
    choose_launcher
    status=75
    $warned || $terminated || attempt
    file_is_finished || carry_on "${units_before:-0}"
    ((status == 0 || status == 3)) && quit "$status" "$file is finished"
fi

# On a finished file this computes nothing, and gives the verdict that a launcher may have lost.
"$program" "${command[@]}"
