"""Files that an earlier build wrote still open, verify and resume."""

import shutil

import pytest

from harness import ROOT, rows, run
from running import attribute, column
from storing import status_of

# The chess counts are from the Chess Programming Wiki, "Perft Results". The walk's squares begin
# A316667, and Wythoff's game has the pairs (A000201, A001950).
MIRROR_PLAYS = [1, 20, 437, 10461, 270726, 7456194, 215666696]  # A136257
ANSWERS = {
    "mirror-complete.h5": ([], "plays", MIRROR_PLAYS[:6]),
    "mirror-partial.h5": ([], "plays", MIRROR_PLAYS),
    "mirror-divide-partial.h5": (["--table", "counts"], "plays", MIRROR_PLAYS[:6]),
    "perft-complete.h5": ([], "nodes", [1, 20, 400, 8902, 197281]),
    "perft-partial.h5": ([], "nodes", [1, 20, 400, 8902, 197281, 4865609]),
    "walk-complete.h5": (["--table", "path"], "square", [1, 10, 3, 6, 9, 4, 7, 2]),
    "wythoff-partial.h5": (["--table", "pairs"], "b", [0, 2]),
}


@pytest.mark.parametrize("name", sorted(path.name for path in ROOT.glob("tests/fixtures/v1/*.h5")))
def test_format_version_1(name):
    shutil.copytree(ROOT / "tests/fixtures/v1", ".", dirs_exist_ok=True)
    before = status_of(name)
    assert name.endswith(f"-{before['state']}.h5")
    assert int(before["units_done"]) > 0

    keys, title, expected = ANSWERS[name]
    assert [int(row[title]) for row in rows("run", name, *keys)][: len(expected)] == expected
    assert attribute(name, "state") == "complete"
    assert column(name, "units/attempt").count(0) == int(before["units_done"])
    run("verify", name, "--sample", "10%")


@pytest.mark.parametrize(
    ("name", "plays"), [("mirror-complete.h5", 51564608), ("mirror-partial.h5", MIRROR_PLAYS[6])]
)
def test_the_scheme_home_class_2(name, plays):
    shutil.copytree(ROOT / "tests/fixtures/home-class-2", ".", dirs_exist_ok=True)
    assert attribute(name, "unit_scheme") == "home-class-2"
    assert max(column(name, "units/buckets")) > 1
    assert int(rows("run", name)[6]["plays"]) == plays
    run("verify", name, "--sample", "10%")
