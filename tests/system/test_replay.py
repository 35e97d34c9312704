"""scripts/replay, on schedules small enough to work out by hand."""

import subprocess
import sys

import h5py
import pytest

from harness import ROOT, run


def replay(*arguments):
    command = [sys.executable, ROOT / "scripts/replay", "job.h5", *map(str, arguments)]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return lines[0], [line.split() for line in lines[4:]]


@pytest.mark.parametrize(
    ("state", "source", "expected"),
    [
        # The estimates put the longest unit last: 1 | 1, then 2 | 4.
        ("complete", "measured times", [["2", "5", "80.0%"], ["8", "4", "25.0%"]]),
        ("partial", "estimated costs", [["2", "5", "100.0%"], ["8", "4", "31.2%"]]),
    ],
)
def test_units_go_out_by_their_estimates(state, source, expected):
    run("walk", "--start", "1..4", "--units", 4, "-o", "job.h5")
    with h5py.File("job.h5", "r+") as file:
        file["units/cost"][:] = [1, 2, 3, 4]
        file["units/seconds"][:] = [4, 2, 1, 1]
        file.attrs.modify("state", state.encode())
    assert replay(2, 8) == (f"Simulation, from the {source} of 4 units", expected)


def test_ranks_of_several_threads_and_the_errors_of_another_file():
    run("walk", "--start", "1..4", "--units", 4, "-o", "job.h5")
    with h5py.File("job.h5", "r+") as file:
        file["units/cost"][:] = [1, 2, 3, 4]
        file["units/seconds"][:] = [3, 6, 9, 12]
        file.attrs.modify("state", b"partial")
    expected = [["2", "0.5", "100.0%"], ["8", "0.4", "31.2%"]]
    assert replay("--threads", 10, 2, 8)[1] == expected
    assert replay(2, 8, "--threads", 10, "--errors-of", "job.h5")[1] == expected
    with h5py.File("job.h5", "r+") as file:
        file["units/seconds"][:] = [12, 9, 6, 3]
    assert replay(2, 8, "--threads", 10, "--errors-of", "job.h5")[1] != expected


def test_a_stopped_job_is_replayed_for_2_to_4096_workers():
    run("perft", "--depth", 10, "--time-limit", "0.1s", "-o", "job.h5", status=75)
    title, table = replay()
    assert "estimated costs" in title
    assert [int(row[0]) for row in table] == [2**power for power in range(1, 13)]
