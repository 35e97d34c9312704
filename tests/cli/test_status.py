"""The status command, and the lock that it reports."""

import json
import os
import re
import socket

import h5py
import pytest

from harness import EMULATED, rows, run
from running import PERFT, PERFT_6, SLOWLY, await_unit, column, start
from storing import SMALL, leave_partial, snapshot, status_of, stop

ENDLESS = ["perft", "--depth", 7, "--units", 5000, "--transpositions", "false", *SLOWLY]


def test_a_stopped_job_and_then_a_finished_one():
    leave_partial("a.h5")
    before = snapshot()
    stopped = status_of("a.h5")
    assert snapshot() == before
    assert (stopped["state"], stopped["attempts"], stopped["lock"]) == ("partial", "1", "none")
    assert 0 < float(stopped["percent_done"]) < 100
    assert stopped["time_left"] not in ("0s", "unknown")

    run("run", "a.h5")
    kernels = column("a.h5", "units/kernel")
    assert int(stopped["units_done"]) == kernels.count(b"reference")
    [finished] = json.loads(run("status", "a.h5", "--format", "json").stdout)
    assert finished["units_done"] == finished["units"] == len(kernels)
    assert (finished["percent_done"], finished["attempts"]) == ("100.0", 2)
    assert finished["core_hours"] == f"{sum(column('a.h5', 'units/seconds')) / 3600:.4f}"
    assert finished["last_start"].encode() == column("a.h5", "attempts/time")[1]


def test_the_time_left_follows_a_job_to_other_nodes():
    def add_attempt(shard, year, seconds_per_cost):
        run(*PERFT, "--threads", 1, "--shard", shard, "-o", "shard.h5")
        with h5py.File("shard.h5", "r+") as file:
            file["units/seconds"][:] = file["units/cost"][:] * seconds_per_cost
            file["attempts/time"][0] = f"{year}-01-01T00:00:00Z".encode()
        run("merge", "shard.h5", "--partial", "-o", "a.h5")
        os.remove("shard.h5")

    def pace():
        status = status_of("a.h5")
        days, hours = map(int, re.fullmatch(r"(\d+)d(\d+)h", status["time_left"]).groups())
        left = sum(column("a.h5", "units/cost")) * (1 - float(status["percent_done"]) / 100)
        return (24 * days + hours) * 3600 / left / day

    run(*PERFT, *SLOWLY, "--time-limit", "0.01s", "-o", "a.h5", status=75)
    day = 86400 / sum(column("a.h5", "units/cost"))
    add_attempt("0/20", 2101, 100 * day)
    assert pace() == pytest.approx(100, rel=0.01)
    add_attempt("1/200", 2103, 10 * day)  # too few units to go by alone
    assert 80 < pace() < 99
    add_attempt("2/20", 2104, 10 * day)
    assert pace() == pytest.approx(10, rel=0.01)
    add_attempt("3/20", 2102, 100 * day)  # merged last, but not the latest
    assert pace() == pytest.approx(10, rel=0.01)
    assert status_of("a.h5")["last_start"] == "2104-01-01T00:00:00Z"


def test_several_files_and_one_that_is_missing():
    run(*SMALL, "-o", "a, b.h5")
    run(*SMALL, "--shard", "1/4", "-o", "c.h5")
    whole, shard = rows("status", "a, b.h5", "absent.h5", "c.h5", status=2)
    assert (whole["file"], whole["state"]) == ("a, b.h5", "complete")
    assert (shard["state"], shard["shard"]) == ("shard", "1/4")
    assert int(shard["units"]) == len(range(1, int(whole["units"]), 4))
    assert rows("status", "c.h5", "--column", "state") == [{"state": "shard"}]


@pytest.mark.skipif(EMULATED, reason="qemu misstates its own start time, which the lock records")
def test_a_running_job_is_seen_and_keeps_a_second_run_out():
    with start(*ENDLESS, "-o", "a.h5", env=os.environ | {"SLURM_JOB_ID": "41"}) as first:
        await_unit(first, "a.h5")
        holder = f"process {first.pid} on {socket.gethostname()} in Slurm job 41"
        seen = [status_of("a.h5") for _ in range(8)]
        assert {row["lock"] for row in seen} == {holder}
        done = [int(row["units_done"]) for row in seen]
        assert done == sorted(done)
        assert holder in run(*ENDLESS, "-o", "a.h5", status=1).stderr
        stop(first)
    assert status_of("a.h5")["attempts"] == "1"


def test_a_dead_owners_lock_is_taken_at_once():
    with start(*PERFT, *SLOWLY, "-o", "a.h5") as first:
        await_unit(first, "a.h5")
        first.kill()
    assert status_of("a.h5")["lock"].endswith("(ended)")
    resumed = run("run", "a.h5")
    assert PERFT_6 in resumed.stdout
    assert "lock" not in resumed.stderr
    assert os.listdir() == ["a.h5"]
