"""The installed tree, after it has been moved. scripts/check-install holds the slower checks."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from harness import PROGRAM, ROOT, run


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    output("cmake", "--install", PROGRAM.parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


def commands():
    listing = run("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    return [line.split()[0] for line in listing.splitlines()]


def flags(command):
    return set(re.findall(r"^  (?:-o, )?(--[a-z-]+)", run(command, "--help").stdout, re.M))


def test_the_program_finds_its_data_through_a_link(prefix):
    Path("link").symlink_to(prefix / "bin/gamecensus")
    assert output("./link", "oeis", "A342948", "-o", "walk.h5").endswith("\n583 406\n")
    assert f"{prefix}/share/gamecensus/slurm/" in output("./link", "submit", "A342948", "--dry-run")
    pytest.importorskip("matplotlib")
    output("./link", "plot", "walk.h5", "-o", "walk.png")
    assert Path("walk.png").stat().st_size > 0


def test_the_python_package(prefix):
    run("perft", "--depth", 3, "-o", "main.h5")
    code = (
        "import gamecensus as g; print(g.load('main.h5').tables['counts']['nodes'][3], g.__file__)"
    )
    environment = {**os.environ, "PYTHONPATH": str(prefix / "share/gamecensus/python")}
    assert output(sys.executable, "-c", code, env=environment).startswith(f"8902 {prefix}")


def test_a_c_program_finds_the_library(prefix):
    output("cmake", "-S", ROOT / "tests/consumer", "-B", ".", f"-DCMAKE_PREFIX_PATH={prefix}")
    output("cmake", "--build", ".")
    assert output("./consumer", "4") == "197281\n"


def test_the_library_exports_just_what_its_headers_declare(prefix):
    headers = "".join(path.read_text() for path in prefix.glob("include/gamecensus/*.h"))
    (library,) = prefix.glob("lib*/**/libgamecensus.so")
    exported = output("nm", "-D", "--defined-only", library).split()[2::3]
    assert set(exported) == set(re.findall(r"\b(gamecensus_\w+)\(", headers))


def test_the_man_page_has_every_command_and_key(prefix):
    path = prefix / "share/man/man1/gamecensus.1"
    page = path.read_text().replace("\\-", "-")
    assert re.findall(r"^\.SS (\w+)", page, re.M) == commands()
    entries = set(re.findall(r"^\.TP\n\\fB(?:-o, )?(--[a-z-]+)", page, re.M))
    assert entries == {"--version"}.union(*map(flags, commands()))
    if shutil.which("groff"):
        assert (
            subprocess.run(["groff", "-man", "-ww", "-z", path], capture_output=True).stderr == b""
        )


def complete(prefix, line):
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _gamecensus "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}" """
    completion = prefix / "share/bash-completion/completions/gamecensus"
    return output(
        "bash", "-c", script, completion, prefix / "bin/gamecensus", *line.split(" ")
    ).split()


def test_completion(prefix):
    assert complete(prefix, "") == [*commands(), "--help", "--version"]
    for command in commands():
        assert set(complete(prefix, f"{command} --")) == flags(command)
    assert complete(prefix, "perft --dep") == ["--depth"]
    formats = "table csv json bfile data json-strings latex markdown".split()
    assert complete(prefix, "export a.h5 --format ") == formats
    assert complete(prefix, "walk --board dia") == ["diagonal", "diamond"]
    assert complete(prefix, "walk --table p") == ["pieces", "path"]
    assert complete(prefix, "perft --kernel r") == ["reference"]
    assert complete(prefix, "run ") == []  # so that bash offers files
