"""Launches that are not one job on the ranks of our own MPI, and very large nodes."""

import os
import shlex
import subprocess

import pytest

from faulty import preloading
from harness import MPIRUN, PROGRAM, run
from running import column

GAMECENSUS = shlex.quote(str(PROGRAM))
# A kernel with room for 4,096 CPUs, of which a process may use three.
LARGE_NODE = """
#include <errno.h>
#include <sched.h>
int sched_getaffinity(pid_t pid, size_t size, cpu_set_t *set)
{
    if (size < CPU_ALLOC_SIZE(4096))
        return errno = EINVAL, -1;
    CPU_ZERO_S(size, set);
    for (int cpu = 0; cpu < 4096; cpu += 2000)
        CPU_SET_S(cpu, size, set);
    return 0;
}
"""


def launch(*words, status):
    done = subprocess.run(
        list(map(str, words)), capture_output=True, text=True, timeout=120, check=False
    )
    assert done.returncode == status, done.stderr
    return done


@pytest.mark.parametrize(
    ("size", "rank"),
    [("PMI_SIZE", "PMI_RANK"), ("MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_RANK")],
    ids=["MPICH", "MVAPICH"],
)
def test_the_launcher_of_another_mpi_is_refused(size, rank):
    job = ["perft", "--depth", 2, "-o", "a.h5"]
    refused = run(*job, status=2, env=os.environ | {size: "3", rank: "1"})
    assert ("3 separate copies of rank 0" in refused.stderr, os.listdir()) == (True, [])
    run(*job, env=os.environ | {size: "1", rank: "0"})


def test_ranks_with_different_commands_are_refused():
    jobs = [["-n", 1, PROGRAM, "perft", "--depth", n, "-o", f"{n}.h5"] for n in (1, 2)]
    wrapper = f"{GAMECENSUS} perft --depth 3 --shard $((OMPI_COMM_WORLD_RANK / 2))/2 -o a.h5"
    for words, rank in [([*jobs[0], ":", *jobs[1]], 1), (["-n", 3, "sh", "-c", wrapper], 2)]:
        message = launch(*MPIRUN, *words, status=2).stderr
        assert message.count(f"commands differ, first those of ranks 0 and {rank}") == 1
        assert not os.listdir()


@pytest.mark.parametrize("ranks", [1, 2])
def test_only_a_command_that_computes_starts_mpi(ranks):
    run("perft", "--depth", 2, "-o", "a.h5")
    commands = ["--version", "verify a.h5", "perft --depth 1", "oeis", "run --help", "verify a.h5"]
    commands += ["perft --depth 3"] if ranks == 1 else []
    script = " && ".join(f"{GAMECENSUS} {words}" for words in commands)
    done = launch(*MPIRUN, "-n", ranks, "sh", "-c", script, status=0)
    assert done.stdout.count("structure: sound") == 2 * ranks


def test_cpus_beyond_the_first_1024_are_counted(tmp_path_factory):
    large = preloading(tmp_path_factory.mktemp("node"), LARGE_NODE)
    run("perft", "--depth", 4, "--units", 20, "-o", "a.h5", env=large)
    assert column("a.h5", "attempts/threads") == [3]
