"""Environments in which the program's calls on the system go wrong."""

import os
import subprocess
from pathlib import Path

from harness import ROOT


def preloading(folder, source):
    """Compiles C that takes the place of some functions of the program's libraries."""
    library = Path(folder) / "preloaded.so"
    flags = ["-shared", "-fPIC", "-D_GNU_SOURCE", "-U_FORTIFY_SOURCE", "-x", "c", "-"]
    subprocess.run(["cc", *flags, "-o", library, "-ldl"], input=source, text=True, check=True)
    return os.environ | {"LD_PRELOAD": str(library)}


def with_faults(folder):
    """See scripts/faults.c. Without FAULT it only spares the waits between tries."""
    return preloading(folder, (ROOT / "scripts/faults.c").read_text())
