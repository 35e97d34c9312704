"""gamecensus positions, as a user runs it."""

import pytest

from harness import ROOT, rows, run
from running import attribute

COLUMNS = ("positions", "single", "diagrams", "proof_games")


def census(*flags, **options):
    return [[int(row[name]) for name in COLUMNS] for row in rows("positions", *flags, **options)]


def test_the_quick_job_gives_the_published_terms():
    """OEIS A083276, A089957, A019319 and A090051."""
    last = rows("run", ROOT / "jobs" / "positions-quick.yaml")[-1]
    assert list(last.values()) == ["6", "9417681", "311642", "9260610", "298821"]


def test_mirror_chess_and_its_mates():
    """The counts are from a program that shares nothing with this one."""
    table = census("--game", "mirror", "--depth", 6, "-o", "job.h5")
    assert [row[0] for row in table] == [1, 20, 260, 2816, 26746, 227220, 1751083]
    assert [row[1] for row in table] == [1, 20, 85, 392, 1339, 4515, 16616]
    mates = rows("export", "job.h5", "--table", "mates")
    assert len(mates) == 7 * 7
    assert [" ".join(row.values()) for row in mates if row["lines"] != "0"] == [
        "4 queen 3 3",
        "5 queen 212 19",
        "6 knight 570 0",
        "6 rook 6 0",
        "6 queen 10006 74",
        "6 promotion 10 0",
    ]


@pytest.mark.parametrize(("rank_4", "legal"), [("3p4", True), ("k2p3R", False)])
def test_en_passant_counts_only_where_it_is_legal(rank_4, legal):
    """c4 may come first or last. With the rook there, taking it would uncover Black's king."""
    fen = f"{'k7' if legal else '8'}/7p/8/8/{rank_4}/8/2P5/7K w - -"
    job = ["--fen", fen, "--depth", 3]
    assert census(*job) == census(*job, "--kernel", "reference")
    positions, _, diagrams, _ = census(*job)[3]
    assert positions > diagrams or not legal


@pytest.mark.parametrize("game", ["chess", "mirror"])
def test_the_digest_ignores_how_the_job_was_run(game):
    job = ["positions", "--game", game, "--depth", 4]
    run(*job, "-o", "plain.h5")
    run(*job, "--units", 50, "--kernel", "portable", "-o", "cut.h5", ranks=2)
    run(*job, "--memory", "6M", "--threads", 3, "-o", "scant.h5")
    for shard in range(2):
        run(*job, "--units", 9, "--shard", f"{shard}/2", "-o", f"{shard}.h5")
    run("merge", "0.h5", "1.h5", "-o", "joined.h5")
    names = ("plain", "cut", "scant", "joined")
    assert len({attribute(f"{name}.h5", "digest") for name in names}) == 1
    run("verify", "cut.h5", "--sample", "20%")


def test_results_of_two_depths_are_compared():
    for depth in (4, 5):
        run("positions", "--game", "mirror", "--depth", depth, "-o", f"{depth}.h5")
    run("verify", "5.h5", "--against", "4.h5")
    run("positions", "--depth", 2, "-o", "chess.h5")
    run("verify", "chess.h5", "--against", "4.h5", status=2)


def test_moves_and_chess960():
    assert census("--depth", 1, "--moves", "e4 e5")[1] == [29] * 4
    assert census("--depth", 1, "--fen", "4k3/8/8/8/8/8/8/5KR1 w K -", "--chess960")[1][0] == 13


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--game", "mirror", "--chess960"], "no Chess960"),
        (["--game", "mirror", "--moves", "e4 d5"], "--moves"),
        (["--game", "mirror", "--fen", "k7/8/8/8/8/8/8/4K3 w - -"], "not symmetric"),
        (["--table", "mates"], "the game 'mirror'"),
        (["--memory", "1M"], "at least"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(flags, cause, tmp_path):
    assert cause in run("positions", "--depth", 3, "-o", "job.h5", *flags, status=2).stderr
    assert list(tmp_path.iterdir()) == []
