"""Running jobs by the installed program."""

from __future__ import annotations

import os
import subprocess
import tempfile
import warnings
from collections.abc import Iterable
from typing import Any

from ._result import Result, load


class RunError(RuntimeError):
    """The program did not finish. The text is its message, and `status` its exit status."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message, status)
        self.status = status

    def __str__(self) -> str:
        return str(self.args[0])


def run(kind: str, *, output: str | os.PathLike[str] | None = None, **keys: Any) -> Result:
    """Runs a job, or resumes the one in the file `output`, and loads its result.

    The keys are the program's, with `_` for `-`. A list or a range is a sweep, and None leaves a
    key out. With no `output`, no file is kept. Raises RunError unless the program exits with 0.
    """
    flags = [f"--{name}={spell(name, value)}" for name, value in keys.items() if value is not None]
    with tempfile.TemporaryDirectory(prefix="gamecensus-") as folder:
        path = os.path.join(folder, "result.h5") if output is None else os.fspath(output)
        quiet = [] if "quiet" in keys else ["--quiet"]
        for note in call([kind, *flags, *quiet, f"--output={path}"], subprocess.DEVNULL):
            if not note.startswith("total: "):  # of `divide`, which the table `counts` has
                warnings.warn(note, stacklevel=2)
        return load(path)


def spell(name: str, value: Any) -> str:
    """A value as the program reads it."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, str) or not isinstance(value, Iterable):
        return str(value)
    if isinstance(value, range) and value and value.step == 1:
        return f"{value[0]}..{value[-1]}"
    if not (items := [spell(name, item) for item in value]):
        raise ValueError(f"{name} is an empty list")
    return ",".join(items)


def call(arguments: list[str], stdout: Any) -> list[str]:
    """Runs the program that GAMECENSUS names, else the one on PATH, and returns its messages."""
    program = os.environ.get("GAMECENSUS") or "gamecensus"
    try:
        process = subprocess.Popen(
            [program, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=subprocess.PIPE,
            errors="replace",
        )
    except OSError as error:
        cure = "put the program on PATH, or set GAMECENSUS to its path"
        raise RunError(f"cannot run '{program}': {error.strerror}; {cure}", 127) from error
    try:
        errors = process.communicate()[1]
    except BaseException:  # such as KeyboardInterrupt: let the job save its work first
        process.terminate()
        process.communicate()
        raise
    notes = [line.removeprefix("gamecensus: ") for line in errors.splitlines()]
    if status := process.returncode:
        raise RunError("\n".join(notes) or f"the program ended with status {status}", status)
    return notes
