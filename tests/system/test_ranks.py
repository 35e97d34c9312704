"""The master and its workers under mpirun, and what they do when a rank goes wrong."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from harness import PROGRAM, command, run
from running import (
    PERFT,
    PERFT_6,
    ROWS,
    SHORTER,
    SLOWLY,
    attribute,
    await_unit,
    column,
    pid_of,
    saved_ranks,
    start,
)

MIRROR = ["mirror", "--depth", 8, "--units", 100]


@pytest.mark.parametrize("job", [MIRROR, ROWS], ids=["counters", "rows"])
def test_the_digest_ignores_the_ranks(job):
    printed = run(*job, "-o", "alone.h5").stdout
    for ranks in (1, 2, 5):
        assert run(*job, "--threads", 2, "-o", f"{ranks}.h5", ranks=ranks).stdout == printed
        assert attribute(f"{ranks}.h5", "digest") == attribute("alone.h5", "digest")
        assert column(f"{ranks}.h5", "attempts/ranks") == [ranks]
    assert len(set(column("5.h5", "units/rank"))) > 1


def test_a_sample_is_shared_among_the_ranks():
    run(*PERFT, "-o", "a.h5")
    assert "agree" in run("verify", "a.h5", "--sample", 100, "-o", "check.h5", ranks=2).stdout
    assert set(column("check.h5", "units/rank")) == {0, 1}


def test_unbound_ranks_divide_the_cores():
    run(
        *PERFT,
        "-o",
        "a.h5",
        ranks=2,
        env=os.environ | {"OMPI_MCA_hwloc_base_binding_policy": "none"},
    )
    assert column("a.h5", "attempts/threads")[0] <= max(1, len(os.sched_getaffinity(0)) // 2)


def test_only_rank_0_reads_files_or_speaks():
    Path("job.yaml").write_text("kind: perft\ndepth: 6\n")
    Path("elsewhere").mkdir()
    worker = [":", "-n", "1", "--wdir", "elsewhere", PROGRAM, "run", "job.yaml"]
    assert run("run", "job.yaml", *worker, ranks=1).stdout.count(PERFT_6) == 1
    assert not os.listdir("elsewhere")
    assert run("run", "job.yaml", "--dept", 3, ranks=3, status=2).stderr.count("--depth") == 1


def test_no_launcher_means_no_socket():
    subprocess.run(["strace", "-fo", "trace", "-e", "%network", *command(*PERFT)], check=True)
    assert "socket" not in Path("trace").read_text()


@pytest.mark.parametrize("target", ["mpirun", "worker"])
def test_a_signal_stops_every_rank_and_fewer_resume(target):
    with start(*PERFT, *SLOWLY, "-o", "a.h5", ranks=3) as mpirun:
        await_unit(mpirun, "a.h5", rank=2)
        if target == "mpirun":
            mpirun.send_signal(signal.SIGUSR1)
        else:
            os.kill(pid_of(mpirun, 2), signal.SIGTERM)
        _, errors = mpirun.communicate(timeout=60)
    assert mpirun.returncode == 75
    assert len(saved_ranks("a.h5")) == int(re.search(r"stopped by SIG\w+ with (\d+)", errors)[1])
    assert PERFT_6 in run(*PERFT, "-o", "a.h5", ranks=2).stdout
    assert column("a.h5", "attempts/ranks") == [3, 2]


def test_a_failing_unit_ends_every_rank_and_the_job_resumes():
    job = ["walk", "--leaper", "1:698..700", "--paths", "false", "-o", "a.h5"]
    failed = run(*job, "--memory", "1M", ranks=3, status=1)
    assert re.search(r"unit \d+: rank \d: .*memory", failed.stderr)
    assert attribute("a.h5", "state") == "partial"
    assert not Path("a.h5.lock").exists()
    run(*job)
    assert column("a.h5", "attempts/ranks") == [3, 1]


def test_a_stopped_worker_loses_its_units_and_the_job_ends():
    with start(*SHORTER, *SLOWLY, "-o", "a.h5", ranks=2) as mpirun:
        await_unit(mpirun, "a.h5", rank=1)
        os.kill(pid_of(mpirun, 1), signal.SIGSTOP)
        output, errors = mpirun.communicate(timeout=120)
    assert mpirun.returncode == 0
    assert output == run(*SHORTER).stdout
    assert "did not answer" in errors
    run("verify", "a.h5")
