"""The short form of scripts/soak."""

import os
import subprocess
import sys

from harness import PROGRAM, ROOT


def test_kills_lose_nothing():
    kills = 20 * int(os.environ.get("GAMECENSUS_EFFORT", "1"))
    soak = [sys.executable, ROOT / "scripts/soak", "--program", PROGRAM, "--kills", str(kills)]
    done = subprocess.run(soak, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"{kills} kills" in done.stdout
