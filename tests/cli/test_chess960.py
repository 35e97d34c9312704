"""Chess960 in perft."""

import itertools
from pathlib import Path

import pytest

from harness import rows, run

USUAL = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w HAha -"
ROOKS = "r3k2r/8/8/8/8/8/8/R3K2R w"


def first_moves(fen, *flags):
    return {row["move"] for row in rows("perft", "--depth", 1, "--divide", "--fen", fen, *flags)}


def starts():
    for men in sorted(set(itertools.permutations("RNBQKBNR"))):
        rank = "".join(men)
        if (rank.find("B") + rank.rfind("B")) % 2 and rank.find("R") < rank.find("K") < rank.rfind(
            "R"
        ):
            yield f"{rank.lower()}/pppppppp/8/8/8/8/PPPPPPPP/{rank} w KQkq -"


def test_the_sum_over_all_starts():
    """OEIS A157851."""
    Path("starts.epd").write_text("\n".join(starts()))
    for depth, total in ((0, 960), (1, 18882), (4, 181106056)):
        table = rows("perft", "--suite", "starts.epd", "--chess960", "--depth", depth)
        assert sum(int(row["found"]) for row in table) == total


def test_shredder_rights_on_the_usual_start_are_the_usual_game():
    run("perft", "--depth", 2, "-o", "job.h5")
    run("perft", "--depth", 2, "--fen", USUAL, "-o", "job.h5")
    assert {"e1g1", "e1c1"} <= first_moves(f"{ROOKS} HAha -")


def test_divide_writes_castling_as_the_king_taking_his_rook():
    moves = first_moves(f"{ROOKS} KQkq -", "--chess960")
    assert {"e1h1", "e1a1"} <= moves and not {"e1g1", "e1c1"} & moves
    assert {"e1h1", "e1a1"} <= first_moves("1r2k3/8/8/8/8/8/8/R3K2R w HAb -")
    assert {"b1a1", "b1c1"} <= first_moves("4k3/8/8/8/8/8/8/RK6 w A -")


def test_x_fen_needs_the_key():
    fen = "k7/8/8/8/8/8/8/1K2R1R1 w K -"
    assert "chess960" in run("perft", "--depth", 1, "--fen", fen, status=2).stderr
    assert first_moves(fen, "--chess960") == first_moves(fen.replace("w K", "w G"))


@pytest.mark.parametrize("move", ["O-O", "f1g1"])
def test_castling_in_moves(move):
    """King and rook change places."""
    wanted = rows("perft", "--depth", 3, "--fen", "4k3/8/8/8/8/8/8/5RK1 b - -")
    assert (
        rows("perft", "--depth", 3, "--fen", "4k3/8/8/8/8/8/8/5KR1 w G -", "--moves", move)
        == wanted
    )


def test_a_rook_that_shields_the_king_cannot_castle():
    assert "e1b1" not in first_moves("4k3/8/8/8/8/8/8/rR2K3 w B -")
    assert "e1b1" in first_moves("4k3/8/8/8/8/8/8/nR2K3 w B -")


@pytest.mark.parametrize("command", ["mirror", "lines"])
def test_mirror_chess_has_none(command):
    fen = "1r2k3/8/8/8/8/8/8/1R2K3 w Bb -"
    assert "Chess960" in run(command, "--depth", 1, "--fen", fen, status=2).stderr
