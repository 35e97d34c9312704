"""The finished mirror runs in results/, against the published terms and each other."""

import h5py
import pytest

from harness import ROOT, rows, run
from stored_results import RESULTS, assert_stored_check_agrees

DEEPEST = RESULTS / "mirror-14.h5"

# OEIS A136257, from move 9 on; and the mates as a separate program found them.
KNOWN = {
    9: ("6401210746834", "680781219"),
    10: ("207969967925893", "26046238416"),
    11: ("6875935591529309", "1001222256515"),
}


@pytest.mark.parametrize("move", [11, 12, 13, 14])
def test_a_stored_run_is_whole_and_has_the_known_terms(move):
    path = RESULTS / f"mirror-{move}.h5"
    run("verify", path, "--against", RESULTS / "mirror-11.h5")
    table = rows("export", path)
    assert {n: (table[n]["plays"], table[n]["mates"]) for n in KNOWN} == KNOWN


@pytest.mark.parametrize("move", [12, 13])
def test_the_deepest_run_repeats_each_shorter_one(move):
    assert rows("export", RESULTS / f"mirror-{move}.h5") == rows("export", DEEPEST)[: move + 1]


@pytest.mark.parametrize("kernel", ["portable", "reference"])
@pytest.mark.parametrize("move", [13, 14])
def test_a_stored_check_is_of_the_stored_run_and_agrees(move, kernel):
    assert_stored_check_agrees(f"mirror-{move}", kernel)


@pytest.mark.parametrize("measure", ["cost", "seconds"])
def test_the_random_sample_of_the_deepest_run_is_a_fiftieth_of_its_work(measure):
    sampled = [int(row["unit"]) for row in rows("export", RESULTS / "mirror-14-portable.h5")]
    with h5py.File(DEEPEST) as file:
        work = dict(zip(file["units/unit"][:], file[f"units/{measure}"][:], strict=True))
    assert sum(work[unit] for unit in sampled) >= sum(work.values()) / 50


def test_a_unit_of_each_development_build_is_checked():
    assert_stored_check_agrees("mirror-14", "portable", "builds")
    checked = [int(row["unit"]) for row in rows("export", RESULTS / "mirror-14-builds.h5")]
    with h5py.File(DEEPEST) as file:
        builds = file["attempts/commit"][:][file["units/attempt"][:]]
    assert len(set(builds[checked])) == 5
    assert sum(build in builds[checked] for build in builds) == 49


def test_the_stored_plays_past_64_bits_are_the_sum_of_the_units():
    with h5py.File(DEEPEST) as file:
        high, low = (file[f"units/plays_{half}"][:, 14].tolist() for half in ("high", "low"))
    plays = (sum(high) << 64) + sum(low)
    assert plays > 2**64
    assert rows("export", DEEPEST)[14]["plays"] == str(plays)


def test_todays_kernel_gives_the_stored_counters_of_small_units():
    sample = ["--sample", 10, "--seed", 1, "--shorter-than", "1s"]
    assert "agree" in run("verify", RESULTS / "mirror-11.h5", *sample).stdout


def test_the_b_file_and_the_readmes_give_the_last_stored_term():
    bfile = run("export", DEEPEST, "--format", "bfile").stdout
    assert (RESULTS / "b136257.txt").read_text() == bfile
    for page in (RESULTS / "README.md", ROOT / "README.md"):
        assert bfile.split()[-1] in page.read_text()


def test_the_text_for_the_oeis_has_the_stored_terms():
    data = run("export", DEEPEST, "--format", "data").stdout
    assert f"\n    {data}" in (RESULTS / "oeis.md").read_text()
