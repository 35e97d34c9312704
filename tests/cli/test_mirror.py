"""gamecensus mirror, as a user runs it."""

from pathlib import Path

import h5py
import pytest

from harness import ROOT, rows, run

# OEIS A136257
PLAYS = [1, 20, 437, 10461, 270726, 7456194, 215666696, 6485151199]
MATES = [0, 0, 0, 0, 3, 212, 10592, 449977]
ROOKS = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq -"
KERNELS = ["portable"]
if run("mirror", "--depth", 0, "--kernel", "avx2", status=None).returncode == 0:
    KERNELS += ["avx2", "mixed"]


def column(name, *flags, **options):
    return [int(row[name]) for row in rows("mirror", *flags, **options)]


def digest(name, *flags, depth=5, **options):
    run("mirror", "--depth", depth, "-o", f"{name}.h5", *flags, **options)
    with h5py.File(f"{name}.h5") as file:
        return file.attrs["digest"]


@pytest.mark.parametrize("depth", [0, 1, 2, 3, 7])
def test_the_published_terms(depth):
    table = rows("mirror", "--depth", depth)
    assert [int(row["plays"]) for row in table] == PLAYS[: depth + 1]
    assert [int(row["mates"]) for row in table] == MATES[: depth + 1]


def test_the_quick_job_leaves_a_file_that_h5py_reads():
    run("run", ROOT / "jobs" / "mirror-quick.yaml", "--depth", 6)
    with h5py.File("mirror-quick.h5") as file:
        assert [int(text) for text in file["results/counts/plays"]] == PLAYS[:7]
        assert file.attrs["unit_scheme"] == b"home-class-2"


@pytest.mark.parametrize("moves", ["e4 Nf3", "1. e4 e5 2. Nf3 Nf6", "e2e4 g1f3"])
def test_depth_counts_from_after_the_moves(moves):
    assert column("plays", "--depth", 4, "--moves", moves)[4] == 712488


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--fen", "4k3/8/8/8/8/8/P7/4K3 w - -"], "a2"),
        (["--fen", "4k3/8/8/8/8/8/8/4K3 b - -"], "Black is to move"),
        (["--moves", "d4 Qd3 Qe3 Qe6"], "Qe6"),
        (["--split-depth", 4], "use 0 to 3"),
        (["--memory", "1M"], "'memory' of at least"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(flags, cause, tmp_path):
    assert cause in run("mirror", "--depth", 3, "-o", "job.h5", *flags, status=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_divide_finds_the_first_moves_of_the_three_mates():
    table = rows("mirror", "--depth", 4, "--divide")
    assert sum(int(row["plays"]) for row in table) == PLAYS[4]
    assert {row["move"]: row["mates"] for row in table if row["mates"] != "0"} == {
        "c2c4": "1",
        "d2d4": "2",
    }


@pytest.mark.parametrize("job", [[], ["--fen", ROOKS], ["--divide"]])
def test_the_digest_ignores_how_the_job_was_run(job):
    ways = [
        *(["--split-depth", depth, "--units", 20] for depth in range(6)),
        *(["--kernel", kernel] for kernel in KERNELS),
        ["--transpositions", "false"],
        ["--memory", "64M", "--threads", 3],
        ["--units", 200],
    ]
    assert len({digest(i, *job, *flags) for i, flags in enumerate(ways)}) == 1


def test_the_reference_kernel_gives_the_same_digest():
    literal = ["--kernel", "reference"]
    assert (
        digest("fast", depth=4)
        == digest("merged", *literal, "--units", 10, depth=4)
        == digest("every line", *literal, "--transpositions", "false", depth=4)
    )


def test_counts_pass_64_bits_and_overflow_is_an_error():
    kings = ["--fen", "4k3/8/8/8/8/8/8/4K3 w - -"]
    assert column("plays", "--depth", 30, *kings)[30] > 2**64
    assert "128 bits" in run("mirror", "--depth", 60, *kings, status=1).stderr


@pytest.mark.skipif("mixed" not in KERNELS, reason="this CPU has no AVX2")
@pytest.mark.parametrize("kernel", ["auto", "avx2", "mixed"])
def test_a_sample_is_not_checked_by_the_same_circuit(kernel):
    run("mirror", "--depth", 5, "--kernel", kernel, "-o", "job.h5")
    sample = ["verify", "job.h5", "--sample", 100]
    assert "again by portable" in run(*sample).stdout
    assert "again by reference" in run(*sample, "--kernel", "reference").stdout


def test_plan_says_what_a_rank_of_pooled_threads_needs():
    Path("job.yaml").write_text("kind: mirror\ndepth: 7\nunits: 40\n")
    one, many = (rows("plan", "job.yaml", "--threads", n, "--memory", "1G")[0] for n in (1, 8))
    assert (one["threads"], many["threads"]) == ("1", "8")
    assert (one["memory"], one["nodes"]) == (many["memory"], many["nodes"])
    assert 4 <= int(many["nodes"]) <= int(many["units"])
