"""The short form of scripts/soak."""

import os
import re
import subprocess
import sys

import pytest

from harness import PROGRAM, ROOT

EFFORT = int(os.environ.get("GAMECENSUS_EFFORT", "1"))


@pytest.mark.parametrize(("kills", "faults"), [(20 * EFFORT, 0), (0, 40 * EFFORT)])
def test_kills_and_failed_calls_lose_nothing(kills, faults):
    soak = [sys.executable, "-B", ROOT / "scripts/soak", "--program", PROGRAM]
    soak += ["--kills", str(kills), "--faults", str(faults), "--seed", str(EFFORT)]
    done = subprocess.run(soak, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(re.search(r"(\d+) (kills|faults),", done.stdout)[1]) > (kills + faults) / 2
