"""The command `plot`: its files, its keys, and how it finds a Python."""

import os
import sys
from pathlib import Path

import pytest

from harness import run


@pytest.fixture(autouse=True)
def result(scratch_folder, monkeypatch):
    monkeypatch.setenv("GAMECENSUS_PYTHON", sys.executable)
    run("oeis", "A342947", "-o", "it's $a 100% é.h5")
    os.link("it's $a 100% é.h5", "walk.h5")


def python_in(folder, *options):
    """A python3 of its own folder. With -S -E it sees no installed package."""
    path = Path(folder, "python3").absolute()
    path.parent.mkdir()
    path.write_text(f'#!/bin/sh\nexec "{sys.executable}" {" ".join(options)} "$@"\n')
    path.chmod(0o755)
    return path


def test_stored_keys_apply_until_another_table_is_named():
    pytest.importorskip("matplotlib")
    run("plot", "it's $a 100% é.h5", "-o", "black 100%.svg")
    picture = Path("black 100%.svg").read_text()
    assert "trapped on 3828" in picture and "trapped on 300" not in picture
    run("plot", "walk.h5", "--table", "units", "-o", "units.PDF")
    assert Path("units.PDF").read_bytes().startswith(b"%PDF")


def test_a_python_without_the_packages_is_passed_over(monkeypatch):
    pytest.importorskip("matplotlib")
    monkeypatch.delenv("GAMECENSUS_PYTHON")
    folders = [python_in("bare", "-S", "-E").parent, python_in("full").parent, os.environ["PATH"]]
    monkeypatch.setenv("PATH", ":".join(map(str, folders)))
    assert run("plot", "walk.h5", "-o", "walk.png").stdout == ""
    assert Path("walk.png").read_bytes().startswith(b"\x89PNG")


def test_a_named_python_is_the_only_one_tried(monkeypatch):
    monkeypatch.setenv("GAMECENSUS_PYTHON", str(python_in("bare", "-S", "-E")))
    assert "pip install h5py matplotlib" in run("plot", "walk.h5", "-o", "a.png", status=2).stderr
    monkeypatch.setenv("GAMECENSUS_PYTHON", "./absent")
    assert "cannot run './absent'" in run("plot", "walk.h5", "-o", "a.png", status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("walk.h5", "needs -o"),
        ("walk.h5 -o walk.h5", ".png, .svg or .pdf"),
        ("absent.h5 -o a.png", "absent.h5"),
        ("walk.h5 --where piece= -o a.png", "COLUMN=VALUE"),
        ("walk.h5 --figure-size 800x600 -o a.png", "in inches, each from 1 to 100"),
        ("absent.pgn -o a.png", "absent.pgn: cannot read it"),
        ("walk.h5 --where piece=3 -o a.png", "no row of the table 'trails' has piece = 3"),
    ],
)
def test_refusals(arguments, message):
    pytest.importorskip("matplotlib")
    errors = run("plot", *arguments.split(), status=2).stderr
    assert message in errors and errors.count("gamecensus: ") == 1
    assert not Path("a.png").exists()
