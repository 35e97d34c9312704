"""The Python package, on files that the program wrote."""

import fcntl
import os
import random
import re
import signal
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest

import gamecensus
from harness import PROGRAM, ROOT, rows, run
from running import await_unit

KINGS = ["perft", "--fen", "k7/8/8/8/8/8/8/K7 w - -", "--depth", 25]
PACKAGE = {**os.environ, "GAMECENSUS": str(PROGRAM), "PYTHONPATH": str(ROOT / "src/analysis")}


@pytest.fixture(autouse=True)
def program(monkeypatch):
    monkeypatch.setenv("GAMECENSUS", str(PROGRAM))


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


def test_a_flipped_bit_is_refused_or_harmless():
    make("perft", "--depth", 3, "--divide")
    count = 200 * int(os.environ.get("GAMECENSUS_EFFORT", 1))
    command = [sys.executable, "-B", ROOT / "tests/flip_bits.py", "result.h5", str(count), "6"]
    # With this, the C library fills fresh memory with bytes that crash whoever trusts them.
    refused = subprocess.check_output(command, env={**PACKAGE, "MALLOC_PERTURB_": "165"})
    assert int(refused) > 100


def test_a_file_cut_short_is_refused():
    make(*KINGS)
    whole = Path("result.h5").read_bytes()
    for length in random.Random(6).sample(range(len(whole)), 10):
        Path("short.h5").write_bytes(whole[:length])
        with pytest.raises(gamecensus.ResultError):
            gamecensus.load("short.h5")


def test_one_table_is_read_and_checked_alone():
    whole = make("walk")
    with h5py.File("result.h5", "r+") as file:
        file["results/path/square"][1000] += 1
    result = gamecensus.load("result.h5", table="summary")
    assert (list(result.tables), result.digest) == (["summary"], whole.digest)
    assert result.tables["summary"]["last"].tolist() == [2084]
    with pytest.raises(gamecensus.ResultError, match="damaged.*digest"):
        gamecensus.load("result.h5", table="path")
    with pytest.raises(gamecensus.ResultError, match="no table 'paths'.*summary, pieces, path"):
        gamecensus.load("result.h5", table="paths")


def test_frames_are_exact_unless_floats_are_asked_for():
    pytest.importorskip("pandas")
    result = make(*KINGS)
    assert result.frame()["nodes"][25] == 45329469273593925547
    floats = result.frame("counts", floats=True)
    assert np.log10(floats["nodes"])[25] == pytest.approx(19.65638)
    assert floats["n"].dtype == np.int64
    assert result.frame("attempts", floats=True)["version"][0] == gamecensus.__version__
    assert gamecensus.run("walk").frame("trails", floats=True).empty
    with pytest.raises(gamecensus.ResultError, match="no table 'count'"):
        result.frame("count")


def test_run_takes_python_values_and_keeps_no_file():
    keys = {"start": range(1, 4), "board": ("spiral", "half"), "max_terms": 1e4, "paths": False}
    result = gamecensus.run("walk", **keys, visits=np.arange(1, 2), pieces=None)
    assert not list(Path().iterdir())
    flags = "--start 1..3 --board spiral,half --max-terms 1e4"
    assert result.digest == make("walk", *flags.split()).digest
    assert gamecensus.run("wythoff", s=2, size=5).job["s"] == "2"


def test_run_raises_the_programs_errors(monkeypatch):
    with pytest.raises(gamecensus.RunError, match="^unknown key.*did you mean '--depth'") as raised:
        gamecensus.run("perft", dept=3)
    assert raised.value.status == 2
    with pytest.raises(ValueError, match="start is an empty list"):
        gamecensus.run("walk", start=range(3, 3))
    with pytest.warns(UserWarning, match="the sequence may go on"):
        gamecensus.run("walk", max_terms=5, table="path", format="bfile")
    monkeypatch.setenv("GAMECENSUS", "./absent")
    with pytest.raises(gamecensus.RunError, match="cannot run './absent'.*PATH"):
        gamecensus.run("walk")


def test_run_resumes():
    job = {"start": range(1, 2001), "units": 50, "threads": 1, "output": Path("a b.h5")}
    with pytest.raises(gamecensus.RunError) as raised:
        gamecensus.run("walk", **job, kernel="reference", time_limit="0.2s")
    assert raised.value.status == 75
    result = gamecensus.run("walk", **job)
    assert len(result.attempts["id"]) == 2
    assert result.digest == make("walk", "--start", "1..2000").digest


def test_an_interrupted_run_lets_the_job_stop_in_order():
    keys = "start=range(1, 10**6), units=10**4, threads=1, checkpoint_every='0.05s', output='a.h5'"
    code = f"import gamecensus; gamecensus.run('walk', {keys})"
    command = [sys.executable, "-B", "-c", code]
    with subprocess.Popen(command, env=PACKAGE, stderr=subprocess.PIPE, text=True) as python:
        await_unit(python, "a.h5")
        python.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in python.communicate(timeout=60)[1]
    assert Path("a.h5.parts").exists() and not Path("a.h5.lock").exists()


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
