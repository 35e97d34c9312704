"""A stored plan is the authority: shards, `plan` and a job whose file is lost all follow it."""

import os
import shutil
from pathlib import Path

import h5py
import pytest

from harness import ROOT, rows, run
from running import PERFT, PERFT_6, attribute, column
from storing import leave_partial, snapshot, status_of

OLD = "mirror-partial.h5"  # today's planner would cut its job otherwise
MIRROR_6 = "215666696"  # A136257


@pytest.fixture(autouse=True)
def released_files(request):
    if "released" in request.node.name:
        shutil.copytree(ROOT / "tests/fixtures/v1", ".", dirs_exist_ok=True)


@pytest.mark.parametrize(
    "merge",
    [
        ["mirror-partial.0-of-2.h5", "mirror-partial.1-of-2.h5", "-o", OLD],
        ["mirror-partial.0-of-2.h5", OLD, "mirror-partial.1-of-2.h5", "-o", "all.h5"],
    ],
    ids=["into it", "with it"],
)
def test_shards_of_a_released_file_take_its_units_and_its_finished_work(merge):
    done = int(status_of(OLD)["units_done"])
    for index in range(2):
        run("run", OLD, "--shard", f"{index}/2")
        shard = f"mirror-partial.{index}-of-2.h5"
        assert attribute(shard, "plan_digest") == attribute(OLD, "plan_digest")
    run("merge", *merge)
    assert rows("export", merge[-1])[6]["plays"] == MIRROR_6
    kernels = column(merge[-1], "units/kernel")
    assert (len(kernels), kernels.count(b"reference")) == (140, done)
    run("verify", merge[-1])


def test_a_released_file_stands_in_only_for_the_shards_that_it_has_finished():
    run("run", OLD, "--shard", "0/2", "-o", "s0.h5")
    assert "shard 1/2 is missing" in run("merge", OLD, "s0.h5", "-o", "all.h5", status=2).stderr
    assert "no shard is named" in run("merge", OLD, "-o", "all.h5", status=2).stderr
    other = run("merge", "perft-partial.h5", "s0.h5", "-o", "all.h5", status=2)
    assert "perft-partial.h5 holds another job" in other.stderr


def test_plan_describes_a_released_file_and_what_is_left_of_it():
    before = snapshot()
    [plan] = rows("plan", OLD)
    assert int(plan["units"]) == 140
    assert int(plan["units_left"]) == 140 - int(status_of(OLD)["units_done"])
    assert 0 < float(plan["core_hours_left"]) < float(plan["core_hours"])
    assert snapshot() == before
    [other] = rows("plan", OLD, "--depth", 4, "--split-depth", 1)
    assert other["units"] == other["units_left"] != "140"


@pytest.mark.parametrize("loss", ["removed", "damaged copy"])
def test_parts_outlive_their_file(loss):
    leave_partial("a.h5")
    done = status_of("a.h5")["units_done"]
    os.remove("a.h5")
    if loss == "damaged copy":
        os.truncate("a.h5.parts/plan", 100)
    resumed = run(*PERFT, "-o", "a.h5")
    assert PERFT_6 in resumed.stdout
    assert f"resuming with {done} of" in resumed.stderr
    assert ("planned afresh" in resumed.stderr) == (loss == "damaged copy")
    assert os.listdir() == ["a.h5"]


def test_a_released_plan_outlives_its_file_once_this_release_has_resumed_it():
    job = ["mirror", "--depth", 6, "-o", OLD]
    run(*job, "--kernel", "reference", "--threads", 1, "--time-limit", "0.01s", status=75)
    digest = attribute(OLD, "plan_digest")
    os.remove(OLD)
    before = snapshot()
    assert "depth is 6 there" in run("mirror", "--depth", 5, "-o", OLD, status=2).stderr
    assert snapshot() == before
    resumed = run(*job)
    assert MIRROR_6 in resumed.stdout
    assert "of 140 units done" in resumed.stderr
    assert attribute(OLD, "plan_digest") == digest


def job_file_of(path):
    keys = attribute(path, "identity").split(",")
    lines = [f"kind: {attribute(path, 'kind')}"]
    with h5py.File(path, "r") as file:
        for key in keys:
            value = file["job"].attrs[key]
            lines.append(f"{key}: {value.decode() if isinstance(value, bytes) else value}")
    Path("job.yaml").write_text("\n".join(lines))


@pytest.mark.parametrize("name", ["perft-partial.h5", "wythoff-partial.h5", OLD])
def test_released_parts_count_without_their_file_if_the_job_is_cut_as_before(name):
    done = status_of(name)["units_done"]
    job_file_of(name)
    os.remove(name)
    if name == OLD:
        before = snapshot()
        assert "cut into other units" in run("run", "job.yaml", "-o", name, status=2).stderr
        assert snapshot() == before
    else:
        assert f"resuming with {done} of" in run("run", "job.yaml", "-o", name).stderr
        run("verify", name, "--sample", 10)


@pytest.mark.parametrize("order", [1, -1])
def test_a_released_shard_merges_with_one_that_has_more_columns(order):
    old = "walk-complete.h5"
    job_file_of(old)
    run("run", old, "--shard", "0/2", "-o", "old.h5")
    run("run", "job.yaml", "--shard", "1/2", "-o", "new.h5")
    run("merge", *["old.h5", "new.h5"][::order], "-o", "all.h5")
    assert attribute("all.h5", "digest") == attribute(old, "digest")
    run("verify", "all.h5", "--sample", 100)


def test_shards_with_more_columns_merge_into_a_released_file():
    old = "walk-complete.h5"
    job_file_of(old)
    run("run", "job.yaml", "--shard", "0/1", "-o", "new.h5")
    before = attribute(old, "digest")
    run("merge", "new.h5", "-o", old)
    assert attribute(old, "digest") == before


def test_a_shard_that_is_cut_otherwise_than_a_released_one_is_told_how_to_match_it():
    run("run", OLD, "--shard", "0/2", "-o", "old.h5")
    run("mirror", "--depth", 6, "--shard", "1/2", "-o", "new.h5")
    refused = run("merge", "old.h5", "new.h5", "-o", "all.h5", status=2)
    assert "cut into other units; 'gamecensus run FILE.h5 --shard" in refused.stderr
