"""Running the program from a test."""

import csv
import io
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("GAMECENSUS", ROOT / "build" / "gamecensus"))
EMULATED = PROGRAM.name.endswith("-emulated")
# Open MPI leaks from plug-ins that it has unloaded, which no suppression can name.
MPIRUN = ["env", "LSAN_OPTIONS=detect_leaks=0", "mpirun", "--oversubscribe"]


def command(*args, ranks=None):
    """The argument list that runs the program, under mpirun if `ranks` is given."""
    launcher = [*MPIRUN, "-n", str(ranks)] if ranks else []
    return [*launcher, str(PROGRAM), *map(str, args)]


def run(*args, ranks=None, status=0, timeout=300, **options):
    """Runs the program to its end and asserts its exit status, unless that is None."""
    done = subprocess.run(
        command(*args, ranks=ranks),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=timeout,
        check=False,
        **options,
    )
    assert status is None or done.returncode == status, f"exit {done.returncode}: {done.stderr}"
    return done


def rows(*args, **options):
    """The table that a command prints, as dictionaries of text."""
    return list(csv.DictReader(io.StringIO(run(*args, "--format", "csv", **options).stdout)))
