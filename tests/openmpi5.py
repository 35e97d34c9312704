"""The Open MPI 5 that `scripts/test --with-openmpi5` installs.

It can load a program that was built with Open MPI 4, so the tests need no second build.
"""

import os
from pathlib import Path

import pytest

PREFIX = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "gamecensus-openmpi5"


def mpirun():
    """The words that start its mpirun, with its library for the ranks. Skips if it is absent."""
    if not (PREFIX / "bin" / "mpirun").exists():
        pytest.skip("needs Open MPI 5: run scripts/test --with-openmpi5")
    return [str(PREFIX / "bin" / "mpirun"), "-x", f"LD_LIBRARY_PATH={PREFIX / 'lib'}"]
