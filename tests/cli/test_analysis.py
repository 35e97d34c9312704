"""The Python package, on files that the program wrote."""

import fcntl
import os
import random
import re
import subprocess
from pathlib import Path

import h5py
import pytest

import gamecensus
from harness import PROGRAM, ROOT, rows, run

KINGS = ["perft", "--fen", "k7/8/8/8/8/8/8/K7 w - -", "--depth", 25]


def make(*job):
    run(*job, "-o", "result.h5")
    return gamecensus.load("result.h5")


@pytest.mark.parametrize(
    "job",
    [
        "perft --depth 4 --divide",
        "wythoff --game st,modular --k 2 --size 20 --keep all --grundy",
        "walk --pieces 2 --board diagonal",
    ],
)
def test_tables_are_those_that_export_prints(job):
    tables = make(*job.split()).tables
    assert len(tables) > 1
    for name, table in tables.items():
        loaded = [dict(zip(table, map(str, row))) for row in zip(*table.values())]
        assert loaded == rows("export", "result.h5", "--table", name)


def test_job_units_and_attempts():
    pandas = pytest.importorskip("pandas")
    result = make(*KINGS, "--split-depth", 0, "--threads", 1)
    assert (result.job["kind"], result.job["depth"]) == ("perft", 25)
    assert result.job["divide"] is False
    total = result.tables["counts"]["nodes"][25]
    assert type(total) is int and total > 2**64
    assert total in pandas.DataFrame(result.units).iloc[0].tolist()
    attempt = pandas.DataFrame(result.attempts).iloc[0]
    assert (attempt["threads"], attempt["version"]) == (1, gamecensus.__version__)


def test_a_table_longer_than_one_hashed_block():
    path = make("walk", "--leaper", "1:1", "--max-terms", 70000).tables["path"]
    assert path["n"].tolist() == list(range(1, 70001))


def test_a_lock_or_an_open_handle_does_not_matter():
    digest = make("walk").digest
    with h5py.File("result.h5", "r"):
        assert gamecensus.load(Path("result.h5")).digest == digest
    with open("result.h5", "r+b") as holder:
        fcntl.flock(holder, fcntl.LOCK_EX)
        assert gamecensus.load("result.h5").digest == digest


def test_unfinished_files_are_refused_with_the_cure():
    run("perft", "--depth", 10, "--time-limit", "0.1s", "-o", "partial.h5", status=75)
    with pytest.raises(gamecensus.ResultError, match="partial.h5 is partial.*gamecensus run"):
        gamecensus.load("partial.h5")
    run("perft", "--depth", 3, "--units", 2, "--shard", "0/2", "-o", "shard.h5")
    with pytest.raises(gamecensus.ResultError, match="shard.*gamecensus merge"):
        gamecensus.load("shard.h5")


def test_other_files_are_refused():
    Path("job.yaml").write_text("kind: walk\n")
    h5py.File("other.h5", "w").close()
    for name in ("job.yaml", "other.h5"):
        with pytest.raises(gamecensus.ResultError, match=f"{name} is not a gamecensus result"):
            gamecensus.load(name)
    with pytest.raises(FileNotFoundError):
        gamecensus.load("absent.h5")


def test_a_newer_format_is_refused_naming_both_versions():
    make("walk")
    with h5py.File("result.h5", "r+") as file:
        file.attrs.modify("format_version", 7)
    with pytest.raises(gamecensus.ResultError, match="version 7.*version 1"):
        gamecensus.load("result.h5")


def test_an_edited_value_fails_the_digest():
    make("walk")
    with h5py.File("result.h5", "r+") as file:
        file["results/path/square"][1000] += 1
    with pytest.raises(gamecensus.ResultError, match="result.h5 is damaged.*digest"):
        gamecensus.load("result.h5")


def test_damage_is_refused_or_harmless():
    def content(result):
        tables = [*result.tables.values(), result.units, result.attempts]
        return result.job, [{name: list(table[name]) for name in table} for table in tables]

    expected, whole = content(make(*KINGS)), Path("result.h5").read_bytes()
    generator, refused = random.Random(6), 0
    for case in range(40):
        damaged, place = bytearray(whole), generator.randrange(len(whole))
        damaged[place] ^= 1 << generator.randrange(8)
        Path("damaged.h5").write_bytes(damaged if case % 8 else whole[:place])
        try:
            assert content(gamecensus.load("damaged.h5")) == expected
        except gamecensus.ResultError:
            refused += 1
    assert refused > 10


def test_the_examples_in_the_manual():
    pytest.importorskip("pandas")
    pytest.importorskip("matplotlib")
    page = (ROOT / "docs/analysis.md").read_text()
    shell, python = (
        "".join(re.findall(f"```{name}\n(.*?)```", page, re.S)) for name in ("sh", "python")
    )
    script = f'gamecensus() {{ "$PROGRAM" "$@"; }}\n{shell}'
    subprocess.run(["sh", "-ec", script], env={**os.environ, "PROGRAM": str(PROGRAM)}, check=True)
    assert "assert" in python
    exec(python, {})
