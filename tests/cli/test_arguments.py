"""The command line: flags, help, and the reference page that lists them."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import EMULATED, PROGRAM, ROOT, rows, run


def test_version_names_the_release_and_commit():
    assert re.fullmatch(r"gamecensus \d+\.\d+\.\d+ \(commit \S+\)\n", run("--version").stdout)


def test_the_reference_names_every_command_and_key():
    page = (ROOT / "docs" / "commands.md").read_text()
    commands = re.findall(r"^  ([a-z]+)  ", run("--help").stdout, re.MULTILINE)
    assert {"perft", "run", "export", "oeis"} <= set(commands)
    for name in commands:
        assert f"gamecensus {name}" in page
        text = run(name, "--help").stdout
        assert text.startswith(f"Usage: gamecensus {name} ")
        for key in re.findall(r"^  --([a-z-]+)", text, re.MULTILINE):
            assert re.search(f"`(--)?{key}[` ]", page), f"{name} --{key}"


def test_help_wins_over_mistakes_and_lists_only_what_applies():
    text = run("perft", "--dept", "--help").stdout
    assert text == run("help", "perft").stdout
    assert "--depth" in text
    assert "--leaper" not in text


@pytest.mark.parametrize(
    "flags",
    [
        "--depth=1 --divide",
        "--divide --DEPTH 1",
        "--divide true --depth 1e0",
        "--divide=yes --split_depth 1 --depth 1 --depth 1",
        "--depth 1 --divide --transpositions No --",
    ],
)
def test_spellings_of_flags(flags):
    table = rows("perft", *flags.removesuffix(" --").split())
    assert len(table) == 20
    assert run("perft", *flags.split()).stdout.startswith("move  nodes\na2a3      1\n")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "Commands:"),
        ("pertf", "unknown command 'pertf' (did you mean 'perft'?)"),
        ("perft", "needs the key 'depth'"),
        ("perft --dept 3", "unknown key '--dept' (did you mean '--depth'?)"),
        ("perft -depth 3", "two hyphens"),
        ("perft --depth", "--depth needs a value"),
        ("perft --depth --divide", "--depth needs a value"),
        ("perft --depth 3 --depth 4", "--depth is repeated"),
        ("perft --depth -1", "--depth: '-1' is negative"),
        ("perft --depth 2 --moves e4 e5", "unexpected argument 'e5'"),
        ("perft --depth 2 --leaper 1:2", "a key of the kind walk, not of perft"),
        ("perft --depth 2 --memory 4", "unit"),
        ("perft --depth 2 --shard 2/2 -o f.h5", "counts I from 0"),
        ("perft --depth 2 --kernel portabel", "did you mean 'portable'"),
        ("perft --depth 2 -o", "-o needs a file name"),
        ("export", "usage: gamecensus export FILE.h5"),
        ("export f.h5 -o g.csv", "add > FILE"),
        ("export f.h5 --depth 3", "export does not take --depth"),
        ("run absent.yaml", "absent.yaml: cannot read it"),
        ("run .", "directory"),
        ("oeis A000001", "A000001 is not in the catalogue"),
        ("oeis ../A342947", "not an A-number"),
    ],
)
def test_bad_usage_names_its_cause_and_writes_nothing(words, cause):
    done = run(*words.split(), status=2)
    assert cause in done.stderr
    assert not done.stdout
    assert not os.listdir()


def test_the_catalogue_is_listed_with_titles():
    listed = rows("oeis")
    assert [row["number"] for row in listed] == sorted(
        path.stem for path in (ROOT / "jobs" / "oeis").glob("*.yaml")
    )
    assert all(row["title"][0].isupper() for row in listed)


@pytest.mark.parametrize("number", ["A316667", "a316667", "316667"])
def test_a_sequence_by_its_number(number):
    assert run("oeis", number, "--to", 3).stdout == "1 1\n2 10\n3 3\n"
    assert not os.listdir()
    assert run("run", number, "--to", 3, "--format", "data").stdout == "1, 10, 3\n"
    assert os.listdir() == ["A316667.h5"]


@pytest.mark.skipif(EMULATED, reason="it would copy only a wrapper")
def test_an_installed_tree_finds_its_own_catalogue():
    catalogue = Path("moved tree/share/gamecensus/jobs/oeis")
    catalogue.mkdir(parents=True)
    (catalogue / "A000042.yaml").write_text("# Games\nkind: perft\nto: 2\n")
    Path("moved tree/bin").mkdir()
    Path("link").symlink_to(shutil.copy(PROGRAM, "moved tree/bin"))
    printed = subprocess.check_output(["./link", "oeis", "42"], text=True)
    assert printed == "0 1\n1 20\n2 400\n"


@pytest.mark.parametrize("name", ["a.csv", "b048987.txt", "a.PNG"])
def test_a_result_is_not_written_under_the_name_of_text_or_a_picture(name):
    assert "-o writes HDF5" in run("perft", "--depth", 1, "-o", name, status=2).stderr
    assert not os.listdir()


def test_a_kind_in_place_of_a_job_file():
    assert "'kind: perft'" in run("plan", "perft", "--depth", 1, status=2).stderr
    Path("perft").write_text("kind: perft\n")
    assert rows("run", "perft", "--depth", 1)[1]["nodes"] == "20"
