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
#                             [--first-shard=I] [run|verify|merge] JOB [KEYS] [-o FILE.h5]
#
# --link marks job I of a chain of N, which never requeues. In an array each task runs the shard
# of its number, counted from --first-shard, and `--shards=N merge` joins them. docs/slurm.md lists
# the GAMECENSUS_* variables, and sites/ shows where to set them.
# shellcheck disable=SC2317 # it does not see the calls that `patiently` makes

program=${GAMECENSUS:-}
max_requeues=${GAMECENSUS_MAX_REQUEUES:-1000}
grace=${GAMECENSUS_GRACE_SECONDS:-30}
patience=${GAMECENSUS_PATIENCE_SECONDS:-600}
max_fruitless_crashes=3
link=
first_shard=0
shards=${SLURM_ARRAY_TASK_COUNT:-}
warned=false     # the time limit is near
terminated=false # cancelled, preempted or out of time
child=
declare -A record # Slurm's, of this job

# These come from the shell that called sbatch, which may itself have been a rank of another job.
# They would misdirect Slurm's commands, or make the program look for that job's launcher.
unset SLURM_CLUSTERS "${!SQUEUE_@}" "${!SLURM_STEP@}" "${!SLURM_CPU_BIND@}" "${!PMI_@}" \
    PMIX_RANK PMIX_NAMESPACE "${!PMIX_SERVER_@}"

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

# Runs a command until it succeeds, for as long as a busy controller may take to answer again.
patiently() {
    local deadline=$((SECONDS + patience)) pause=1
    until "$@"; do
        (($? != 127 && SECONDS < deadline)) || return # 127: there is no such command
        sleep $pause
        ((pause >= 16)) || pause=$((2 * pause))
    done
}

# Fills in `record`.
read_record() {
    local answer name names=(State Reason PreemptTime EndTime Requeue Partition QOS Command)
    answer=$(SLURM_TIME_FORMAT=%s squeue --all --noheader --states=all --jobs="$job_id" \
        --Format="$(printf '%s:|,' "${names[@]}")") || return
    for name in "${names[@]}"; do
        record[$name]=${answer%%|*} answer=${answer#*|}
    done
}

# What a later attempt must know is kept beside the file, since Slurm restarts the script afresh.
remember() {
    echo "$job_id $*" >>"$file.requeues"
}

# Prints how often this was remembered.
times_remembered() {
    grep -scxF -- "$job_id $*" "$file.requeues" || true
}

# Slurm runs a copy of this script, so the checkout or installation is found through the original.
find_program() {
    local script candidate
    patiently read_record
    for script in "${BASH_SOURCE[0]}" "${record[Command]}"; do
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
        --first-shard=*) first_shard=${1#*=} ;;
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
        "$program" batch-command \
            ${SLURM_ARRAY_TASK_ID:+"--task=$((first_shard + SLURM_ARRAY_TASK_ID))"} \
            ${shards:+"--shards=$shards"} -- "${words[@]}"
        printf '%s\0' $?
    )
    ((answer[-1] == 0)) || quit "${answer[-1]}" "failed with exit status ${answer[-1]}"
    file=${answer[0]}
    command=("${answer[@]:1:${#answer[@]}-2}")
}

# Whether this mpirun can let the other ranks outlive one that dies, as Open MPI 5's can.
mpirun_has_ulfm() {
    local folder
    folder=$(dirname "$(command -v mpirun)")
    [[ $("$folder/ompi_info" --parsable 2>/dev/null) == *options:ft_mpi_support:yes* ]]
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
    mpirun)
        launcher=(mpirun --bind-to none -n "$ranks")
        [[ ${GAMECENSUS_ULFM:-} != no ]] && mpirun_has_ulfm && launcher+=(--with-ft ulfm)
        ;;
    *) quit 2 "GAMECENSUS_LAUNCHER is '$choice': it must be srun or mpirun" ;;
    esac
}

# Prints columns of the file's status; nothing if there is no readable file.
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
    patiently read_record
    local preempted_at=${record[PreemptTime]} ended_at=${record[EndTime]}
    ending=
    if [[ ${record[State]} =~ ^(RUNNING|SUSPENDED|)$ ]]; then
        $terminated && ending=cancelled
        [[ $preempted_at == [0-9]* ]] && ending=preempted # with a grace time
    elif [[ ${record[Reason]} == TimeLimit ]]; then
        ending=timeout
    elif [[ $preempted_at$ended_at =~ ^[0-9]+$ ]] && ((ended_at - preempted_at <= 1)); then
        ending=preempted # and Slurm will not requeue it
    else
        ending=cancelled # or requeued by Slurm
    fi
}

# Since 24.05, Slurm marks a job whose grace time has begun, and then never calls it COMPLETED.
# `scontrol requeue` leaves the mark. Only Slurm's own requeue, when the script exits, removes it.
marked_as_preempted() {
    local major minor
    [[ ${record[State]}:${record[PreemptTime]} == RUNNING:[0-9]* ]] || return
    IFS=' .-' read -r major minor _ < <(squeue --version | grep -o '[0-9].*')
    ((10#0$major * 100 + 10#0$minor >= 2405))
}

# Prints what Slurm does with this job when it preempts it, such as REQUEUE or CANCEL.
preempt_mode() {
    local settings mode
    settings=$(scontrol show config)
    if [[ $settings == *preempt/qos* ]]; then
        mode=$(sacctmgr --noheader --parsable2 show qos "${record[QOS]}" format=PreemptMode)
        [[ ${mode,,} != cluster ]] || mode=$(sed -n 's/^PreemptMode *= //p' <<<"$settings")
    else
        mode=$(scontrol --all show partition "${record[Partition]}" | grep -o 'PreemptMode=[^ ]*')
    fi
    echo "${mode^^}"
}

# Lets the jobs that wait for this one's success start once it has ended, however Slurm records that.
release_dependents() {
    local own=${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID} waiting next old new
    waiting=$(squeue --all --noheader --user="$UID" --states=pending --format='%F %E') || return
    while read -r next old; do
        new=$(sed -E "s/(_\*)?\([a-z]*\)//g; s/afterok(:$own([,?]|$))/afterany\1/" <<<"$old")
        scontrol update "JobId=$next" "Dependency=$new" || return
    done < <(grep -E "afterok:$own(_\*)?\(" <<<"$waiting")
}

# Fails only if it is worth trying again. A job that was cancelled meanwhile must not come back.
try_requeue() {
    local answer
    read_ending
    [[ $ending != cancelled ]] || quit 75 "ended by Slurm; $file keeps its checkpoints"
    answer=$(scontrol requeue "$job_id" 2>&1) && exit 75
    say "$answer"
    [[ $answer == *@(disabled|denied|Invalid)* ]]
}

requeue() {
    ((${SLURM_RESTART_COUNT:-0} < max_requeues)) ||
        quit 75 "requeued $max_requeues times, which is GAMECENSUS_MAX_REQUEUES: submit it again"
    if marked_as_preempted; then
        [[ ${record[Requeue]} == 1 && $(preempt_mode) == *REQUEUE* ]] &&
            quit 75 "leaving it to Slurm to requeue"
        remember preempted
    fi
    say "requeueing"
    patiently try_requeue
    quit 75 "cannot requeue: submit it again, with --chain N"
}

# Prints two numbers, one of which rises when the file gains work. A long unit saves before it ends.
file_progress() {
    local numbers
    numbers=$(file_status units_done,saved_seconds)
    echo "${numbers:-0,0}"
}

# Sets `crashed` if the launch lost a rank or a node, and exits if the program itself failed.
judge_status() {
    # Rank 0 aborts a launch that has a silent worker, and srun may then kill it before it can exit
    # with 75. It has given up the lock by then.
    [[ ${launcher[0]:-}:$status == srun:137 && $(file_status lock) == none ]] && status=75

    # Once asked to stop, a launcher may report anything but the program's own errors. Open MPI 5
    # reports 0 when it has lost a node.
    crashed=false
    case $status in
    75) ;;
    1 | 2 | 3 | 126 | 127) quit "$status" "failed with exit status $status" ;;
    *) $warned || [[ $ending ]] || crashed=true ;;
    esac
}

# Decides what follows an attempt that left the file unfinished, and exits.
carry_on() {
    local before=$1 progress ending crashed
    progress=$(file_progress)
    read_ending
    [[ $ending != cancelled ]] || quit 75 "ended by Slurm; $file keeps its checkpoints"
    judge_status
    if $crashed; then
        say "a rank or its node was lost (exit status $status)"
        [[ $progress != "$before" ]] || remember "crashed at $progress"
        (($(times_remembered "crashed at $progress") + 0 < max_fruitless_crashes)) ||
            quit $((status ? status : 1)) "failed $max_fruitless_crashes times with no new checkpoint"
    elif [[ $progress == "$before" && $ending != preempted ]]; then
        quit 1 "no progress: this attempt saved no work in $file." \
            "Allow more time, or start a new file with a larger 'units'"
    fi

    say "stopped with ${progress%,*} units done${ending:+ ($ending)}"
    [[ -n $link ]] || requeue
    ((${link%/*} < ${link#*/})) ||
        quit 75 "the chain ended before $file was finished: submit it again"
    [[ -z $ending ]] || patiently release_dependents
    quit 0 "the next job of the chain goes on"
}

# Exits, once the program has given its verdict on a finished file.
finish() {
    if (($1 == 0)); then
        read_record
        if marked_as_preempted || (($(times_remembered preempted))); then
            say "Slurm may show this job as PREEMPTED, so its dependents are released"
            patiently release_dependents
        fi
    fi
    rm -f -- "$file.requeues"
    exit "$1"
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
    progress_before=$(file_progress)
    choose_launcher
    status=75
    $warned || $terminated || attempt
    file_is_finished || carry_on "$progress_before"
    say "$file is finished"
    ((status == 0 || status == 3)) && finish "$status"
fi

# On a finished file this computes nothing, and gives the verdict that a launcher may have lost.
"$program" "${command[@]}"
finish $?
