"""The main job under mpirun, and deep enough for the kernels' tables to fill up."""

from pathlib import Path

import h5py
import pytest

from harness import rows, run

PLAYS_8, MATES_8 = "201183083017", "17727425"  # the plays are from OEIS A136257


def digest(path, *flags, **options):
    last = rows("mirror", "--depth", 8, "-o", path, *flags, **options)[8]
    assert (last["plays"], last["mates"]) == (PLAYS_8, MATES_8)
    with h5py.File(path) as file:
        return file.attrs["digest"]


def test_any_number_of_ranks_gives_one_digest():
    digests = {digest(f"{ranks}.h5", "--units", 12, ranks=ranks) for ranks in (None, 1, 2, 5)}
    assert len(digests) == 1


@pytest.mark.parametrize("memory", ["16M", "64M"])
def test_tables_that_fill_up_are_counted_onward(memory):
    assert digest("small.h5", "--memory", memory, "--split-depth", 0) == digest("large.h5")


def test_a_stopped_run_resumes_with_other_ranks_and_another_kernel():
    job = ["--units", 100, "--threads", 1]
    slowly = ["--kernel", "portable", "--time-limit", "0.5s"]
    run("mirror", "--depth", 8, "-o", "job.h5", *job, *slowly, status=75)
    assert Path("job.h5.parts").is_dir()
    digest("job.h5", *job, ranks=2)
    run("verify", "job.h5", "--sample", 5)
