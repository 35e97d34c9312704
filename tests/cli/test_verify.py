"""The verify command, on sound files, damaged ones, and wrong ones whose checksums are right."""

from pathlib import Path

import h5py
import pytest

from harness import run
from running import PERFT, SLOWLY, attribute, column
from storing import manual

JOB = ["perft", "--depth", 4, "--units", 20, "--transpositions", "false"]


@pytest.fixture(autouse=True)
def result(scratch_folder):
    run(*JOB, "-o", "a.h5")


def miscount(errors, *, seal):
    """Adds to the deepest counters of some units, as a faulty kernel would have."""
    with h5py.File("a.h5", "r+") as file:
        for unit, error in errors.items():
            file["units/nodes_low"][unit, -1] = int(file["units/nodes_low"][unit, -1]) + error
            if seal:
                file["units/checksum"][unit] = manual()["checksum"](file, unit)


def test_a_sound_file_passes():
    report = run("verify", "a.h5", "--sample", "10%").stdout
    assert [line.split(":")[0] for line in report.splitlines()] == [
        "structure",
        "results",
        "sample",
    ]
    assert attribute("a.h5", "digest") in report


def test_a_changed_counter_is_named():
    miscount({3: 1}, seal=False)
    assert "unit 3" in run("verify", "a.h5", status=3).stderr


def test_a_changed_result_is_named():
    with h5py.File("a.h5", "r+") as file:
        file["results/counts/nodes"][2] = b"401"
    assert "counts" in run("verify", "a.h5", status=3).stderr


def test_a_key_edited_away_from_its_default_is_named():
    run("walk", "-o", "walk.h5")
    with h5py.File("walk.h5", "r+") as file:
        file["job"].attrs.modify("leaper", b"1:4")
    assert "'leaper' has changed" in run("verify", "walk.h5", status=1).stderr


def test_units_that_do_not_add_up_are_found():
    miscount({3: 1}, seal=True)
    assert "do not add up to row 4" in run("verify", "a.h5", status=3).stderr


def test_errors_that_cancel_are_found_by_a_sample_and_recorded():
    miscount({3: 1, 5: -1}, seal=True)
    run("verify", "a.h5")
    for _ in range(2):
        failed = run("verify", "a.h5", "--sample", 100, "-o", "check.h5", status=3)
        assert "unit 3 differs" in failed.stderr
    verdicts = column("check.h5", "results/check/verdict")
    assert [unit for unit, verdict in enumerate(verdicts) if verdict != b"agrees"] == [3, 5]
    for keys in [[], ["--quiet"], ["--threads", 1, "--time-limit", "1h"]]:
        assert "unit 3 differs" in run("verify", "check.h5", *keys, status=3).stderr
    assert "itself a check" in run("verify", "check.h5", "--sample", 1, status=2).stderr


def test_against_a_b_file():
    Path("b.txt").write_text("1 20\n2 400\n3 8902\n")
    run("verify", "a.h5", "--against", "b.txt")
    Path("b.txt").write_text("1 20\n2 400\n3 8903\n")
    assert "8903" in run("verify", "a.h5", "--against", "b.txt", status=3).stderr


def test_the_check_file_records_seed_units_kernel_and_verdict():
    def sample(name, *keys):
        run("verify", "a.h5", "--sample", 25, "--kernel", "reference", "-o", name, *keys)
        return column(name, "results/check/unit")

    units = sample("first.h5")
    with h5py.File("first.h5") as file:
        seed = file["job"].attrs["seed"]
        assert file["job"].attrs["checked-digest"].decode() == attribute("a.h5", "digest")
    assert len(units) == -(-len(column("a.h5", "units/unit")) // 4)
    assert set(column("first.h5", "results/check/kernel")) == {b"reference"}
    assert set(column("first.h5", "results/check/verdict")) == {b"agrees"}
    assert sample("again.h5", "--seed", seed) == units
    assert sample("one.h5", "--seed", 1) != sample("two.h5", "--seed", 2)
    other = run("verify", "a.h5", "--sample", 25, "--seed", 2, "-o", "one.h5", status=2)
    assert "seed is 1 there and 2 here" in other.stderr


@pytest.mark.parametrize("among", [[], ["--among", "1..399"]])
def test_a_stopped_check_resumes(among):
    run(*PERFT, "-o", "deep.h5")
    check = ["verify", "deep.h5", "--sample", 1, *among, *SLOWLY, "-o", "check.h5"]
    run(*check, "--time-limit", "0.01s", status=75)
    assert "partial" in run("status", "check.h5").stdout
    assert "gamecensus verify" in run("run", "check.h5", status=2).stderr
    assert "agree" in run(*check).stdout
    assert len(column("check.h5", "attempts/time")) == 2


def test_only_short_units_are_drawn():
    with h5py.File("a.h5", "r+") as file:
        file["units/seconds"][:] = 100
        file["units/seconds"][4:6] = 1
    run("verify", "a.h5", "--sample", 100, "--shorter-than", "2s", "-o", "check.h5")
    assert column("check.h5", "results/check/unit") == [4, 5]
    none = run("verify", "a.h5", "--sample", 100, "--shorter-than", "1s", status=2)
    assert "--shorter-than" in none.stderr


def test_only_listed_units_are_drawn():
    miscount({3: 1, 5: -1}, seal=True)
    run("verify", "a.h5", "--sample", 100, "--among", "9, 0..2, 1", "-o", "all.h5")
    assert column("all.h5", "results/check/unit") == [0, 1, 2, 9]
    run("verify", "a.h5", "--sample", 50, "--among", "6..11", "-o", "half.h5")
    half = column("half.h5", "results/check/unit")
    assert len(half) == 3
    assert set(half) < set(range(6, 12))
    failed = run("verify", "a.h5", "--sample", 100, "--among", "4..6", status=3)
    assert "unit 5 differs" in failed.stderr


def test_a_shard_is_sampled_among_the_listed_units_that_it_holds():
    run(*JOB, "--shard", "1/4", "-o", "shard.h5")
    check = ["verify", "shard.h5", "--sample", 100, "--among"]
    notice = run(*check, "0..7", "-o", "check.h5").stderr
    assert "leaving out 6 of the 8 listed units (6 in other shards, 0 too long" in notice
    assert column("check.h5", "results/check/unit") == [1, 5]
    assert "its shard holds none" in run(*check, 2, "--shorter-than", "1h", status=2).stderr


def test_the_spelling_of_a_list_does_not_make_another_check():
    for among in ("5,3,2,1,7..8", "1..3,5,7,8", "8,1..2,2..3,5,5,7"):
        run("verify", "a.h5", "--sample", 100, "--among", among, "-o", "check.h5")
    with h5py.File("check.h5") as file:
        assert file["job"].attrs["among"] == b"1..3,5,7..8"


def test_a_tiny_limit_of_time_is_still_a_limit():
    with h5py.File("a.h5", "r+") as file:
        file["units/seconds"][:] = 1
    refused = run("verify", "a.h5", "--sample", 100, "--shorter-than", "0.0000001s", status=2)
    assert "raise --shorter-than" in refused.stderr


@pytest.mark.parametrize(
    ("first", "second"),
    [(["--among", 1], ["--among", 2]), (["--among", 1], []), ([], ["--among", 1])],
)
def test_a_check_among_other_units_is_another_check(first, second):
    check = ["verify", "a.h5", "--sample", 100, "-o", "check.h5"]
    run(*check, *first)
    assert "another check (among is" in run(*check, *second, status=2).stderr
    run(*check, *first)


def test_a_forced_kernel_that_is_no_second_opinion_says_so():
    kernel = column("a.h5", "units/kernel")[0].decode()
    assert "same kernel" in run("verify", "a.h5", "--sample", 1, "--kernel", kernel).stdout


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (["--sample", 0], "percentage"),
        (["--sample", 101], "percentage"),
        (["--sample", "0,5"], "percentage"),
        (["--seed", 1], "needs --sample"),
        (["--among", 1], "--among needs --sample"),
        (["--sample", 1, "--among", "1..999"], "--among takes the numbers of units"),
        (["--sample", 1, "--among", "3..1"], "--among"),
        (["--sample", 1, "--among", -1], "--among"),
        (["--kernel", "portable"], "--kernel needs --sample"),
        (["-o", "check.h5"], "needs --sample"),
        (["--sample", 1, "-o", "a.h5"], "no check"),
    ],
)
def test_bad_usage(keys, words):
    assert words in run("verify", "a.h5", *keys, status=2).stderr


def test_an_unfinished_file_is_no_pass():
    run(*PERFT, *SLOWLY, "--time-limit", "0.01s", "-o", "b.h5", status=75)
    assert "not finished" in run("verify", "b.h5", status=2).stderr
