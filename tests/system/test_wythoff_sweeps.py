"""Wythoff sweeps on several ranks, in shards, interrupted, and very large."""

import h5py
import pytest

from harness import ROOT, rows, run

SWEEP = (
    *("wythoff", "--game", "st,modular,odd-even-nim,custom", "--play", "normal,misere"),
    *("--s", "1..4", "--t", "1..4", "--k", "2..3", "--x-moves", "1or2mod5"),
    *("--size", 30000, "--keep", 12, "--grundy"),
)


def digest(path):
    with h5py.File(path, "r") as file:
        return file.attrs["digest"]


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    path = tmp_path_factory.mktemp("sweep") / "plain.h5"
    run(*SWEEP, "--threads", 1, "-o", path)
    return digest(path)


def test_ranks_and_units_leave_the_result_alone(expected):
    run(*SWEEP, "--units", 150, "--threads", 1, "-o", "ranks.h5", ranks=3)
    assert digest("ranks.h5") == expected
    assert "corner" in run("verify", "ranks.h5", "--sample", 2, ranks=2).stdout


def test_shards_merge(expected):
    shards = [f"{i}.h5" for i in range(3)]
    for i, path in enumerate(shards):
        run(*SWEEP, "--shard", f"{i}/3", "-o", path)
    run("merge", *shards, "-o", "merged.h5")
    assert digest("merged.h5") == expected


def test_a_stopped_sweep_resumes(expected):
    job = (*SWEEP, "--threads", 1, "-o", "stopped.h5")
    run(*job, "--time-limit", "0.05s", status=75)
    assert "partial" in run("status", "stopped.h5").stdout
    run(*job)
    assert digest("stopped.h5") == expected


def test_a_million_configurations():
    sweep = ("--s", "1..1000", "--t", "1..1000", "--size", 8)
    [last] = rows("wythoff", *sweep, "-o", "million.h5", "--where", "config=999999")
    assert (last["s"], last["t"], last["count"]) == ("1000", "1000", "1")
    with h5py.File("million.h5", "r") as file:
        formula = file["results/summary/formula"][:]
    assert len(formula) == 1_000_000
    assert (formula == b"agrees").all()


@pytest.mark.parametrize("game", ["modular", "odd-arbitrary-nim", "odd-odd-nim", "odd-even-nim"])
def test_the_stored_sweeps_are_what_their_jobs_give(game):
    stored = ROOT / "results" / f"wythoff-{game}.h5"
    summary = rows("run", ROOT / "jobs" / f"wythoff-{game}.yaml", "-o", "again.h5")
    assert len(summary) == (8000 if game == "modular" else 800)
    assert {row["formula"] for row in summary} == {"agrees"}
    assert digest("again.h5") == digest(stored)
    run("verify", stored)
