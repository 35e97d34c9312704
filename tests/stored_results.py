"""The finished runs in results/, and the records of their samples."""

import h5py

from harness import ROOT, rows

RESULTS = ROOT / "results"


def assert_stored_check_agrees(name, kernel, suffix=None):
    """Asserts that the kernel agrees in NAME-KERNEL.h5, or NAME-SUFFIX.h5, a check of NAME.h5."""
    record = RESULTS / f"{name}-{suffix or kernel}.h5"
    with h5py.File(record) as check, h5py.File(RESULTS / f"{name}.h5") as result:
        assert check["job"].attrs["checked-digest"] == result.attrs["digest"], record
    verdicts = {(row["kernel"], row["verdict"]) for row in rows("export", record)}
    assert verdicts == {(kernel, "agrees")}, f"{record}: {verdicts}"
