"""A single walk that is stopped or killed goes on from its saved state, to the same result."""

import shutil
import signal
import time
from pathlib import Path

import pytest

from harness import ROOT, rows, run
from running import attribute, start
from storing import status_of

LONG = ["walk", "--leaper", "knight+dabbaba", "--paths", "false", "--max-terms", "6e7"]
# Three pieces, so that the walk is made again for each one's trail.
WITH_ROWS = ["walk", "--leaper", "gnu", "--start", "1+2+3", "--max-terms", "3e5"]
WITH_ROWS += ["--prefer", "max(neighbours, 15), label + (dx == last_dx)"]


def saved_at(path):
    state = Path(f"{path}.parts/0.state")
    return state.stat().st_mtime_ns if state.exists() else None


def interrupt(job, path, how, ranks=None):
    """Signals the job once it has saved a state."""
    before, deadline = saved_at(path), time.monotonic() + 120
    with start(*job, "--checkpoint-every", "0.02s", "-o", path, ranks=ranks) as process:
        while saved_at(path) == before:
            assert process.poll() is None, process.communicate()
            assert time.monotonic() < deadline
            time.sleep(0.005)
        process.send_signal(how)
        process.communicate(timeout=60)
    assert status_of(path)["state"] == "partial"


@pytest.mark.parametrize("job", [LONG, WITH_ROWS])
def test_a_stopped_or_killed_walk_gives_the_same_file(job):
    whole = run(*job, "-o", "whole.h5").stdout
    interrupt(job, "cut.h5", signal.SIGKILL)
    interrupt(job, "cut.h5", signal.SIGTERM)
    assert run(*job, "-o", "cut.h5").stdout == whole
    assert attribute("cut.h5", "digest") == attribute("whole.h5", "digest")
    assert not Path("cut.h5.parts").exists()


def test_a_walk_gains_ground_on_any_number_of_ranks():
    endless = ["walk", "--leaper", "wazir", "--paths", "false", "--max-terms", "2e9"]
    done, deadline = 0, time.monotonic() + 120
    for ranks in (None, 2, None):
        before = done
        while done == before:
            assert time.monotonic() < deadline
            run(*endless, "--time-limit", "0.4s", "-o", "cut.h5", ranks=ranks, status=75)
            done = float(status_of("cut.h5")["percent_done"])
        assert done > before


def test_a_state_that_an_earlier_build_saved_is_resumed():
    shutil.copytree(ROOT / "tests/fixtures/walk-state", ".", dirs_exist_ok=True)
    assert float(status_of("walk.h5")["percent_done"]) > 0
    [row] = rows("run", "walk.h5")
    assert (row["terms"], row["last"], row["status"]) == ("3935789", "3352743", "trapped")
