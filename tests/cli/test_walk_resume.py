"""A single walk that is stopped or killed goes on from its saved state, to the same result."""

import shutil
import signal
import time
from pathlib import Path

import pytest

from harness import ROOT, rows, run
from running import attribute, start
from storing import status_of

LONG = ["walk", "--leaper", "knight+dabbaba", "--paths", "false", "--max-terms", "2e7"]
# Three pieces, so that the walk is made again for each one's trail.
WITH_ROWS = ["walk", "--leaper", "gnu", "--start", "1+2+3", "--max-terms", "2e5"]
WITH_ROWS += ["--prefer", "max(neighbours, 15), label + (dx == last_dx)"]


def saved_at(path):
    state = Path(f"{path}.parts/0.state")
    return state.stat().st_mtime_ns if state.exists() else None


def interrupt(job, path, how, ranks=None):
    """Signals the job once it has saved new work, and returns how much of it is then done.

    A job that resumes may first save the state that it began with."""
    saves, deadline = {saved_at(path)}, time.monotonic() + 120
    with start(*job, "--checkpoint-every", "0.02s", "-o", path, ranks=ranks) as process:
        while len(saves) < 3:
            assert process.poll() is None, process.communicate()
            assert time.monotonic() < deadline
            time.sleep(0.005)
            saves.add(saved_at(path))
        process.send_signal(how)
        process.communicate(timeout=60)
    assert status_of(path)["state"] == "partial"
    return float(status_of(path)["percent_done"])


@pytest.mark.parametrize("job", [LONG, WITH_ROWS])
def test_a_stopped_or_killed_walk_gives_the_same_file(job):
    whole = run(*job, "-o", "whole.h5").stdout
    done = [interrupt(job, "cut.h5", how) for how in (signal.SIGTERM, signal.SIGKILL)]
    assert 0 < done[0] < done[1] < 100
    assert run(*job, "-o", "cut.h5").stdout == whole
    assert attribute("cut.h5", "digest") == attribute("whole.h5", "digest")
    assert not Path("cut.h5.parts").exists()


def test_a_walk_resumes_on_another_number_of_ranks():
    assert interrupt(LONG, "cut.h5", signal.SIGTERM) > 0
    assert interrupt(LONG, "cut.h5", signal.SIGUSR1, ranks=2) > 0
    assert run(*LONG, "-o", "cut.h5", ranks=3).stdout == run(*LONG).stdout


def test_a_state_that_an_earlier_build_saved_is_resumed():
    shutil.copytree(ROOT / "tests/fixtures/walk-state", ".", dirs_exist_ok=True)
    assert float(status_of("walk.h5")["percent_done"]) > 0
    [row] = rows("run", "walk.h5")
    assert (row["terms"], row["last"], row["status"]) == ("3935789", "3352743", "trapped")
