"""Moves as they are pasted. tests/unit/test_chess_text.c has the finer points."""

import pytest

from harness import rows, run


@pytest.mark.parametrize(
    ("moves", "nodes"),
    [
        ("1. e4$1 ; the king's pawn\n1… e5 ∓", "835"),
        ("% d4 {\n1. e4⇗ ≡\n%;\ne5 ⟪ ▽", "835"),
        ("e4_e5%20", "835"),
        ("1. e4 Nf6 2. e5 d5 3. exd6e.p.", "999"),
    ],
)
def test_what_is_no_move_is_passed_over(moves, nodes):
    assert rows("perft", "--depth", 2, "--moves", moves)[2]["nodes"] == nodes


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        ("1. e4 e5 1-0 1. d4 d5", "moves follow a result"),
        ("1. e4 (1. d4 d5) 1... e5", "leave out the variations"),
        ("♔f3", "'Kf3' is not a legal move"),
        ("♠f3", "is not a move"),
        ("e4 %e5", "is not a move"),
    ],
)
def test_nothing_that_may_be_a_move_is_passed_over(moves, cause):
    assert cause in run("perft", "--depth", 2, "--moves", moves, status=2).stderr


def test_any_spelling_resumes_the_same_file():
    fen = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"
    clean = run("perft", "--depth", 2, "--fen", fen, "--moves", "e1g1", "-o", "a.h5").stdout
    pasted = ["--fen", fen.replace(" ", "_"), "--moves", "e1h1"]
    assert run("perft", "--depth", 2, *pasted, "-o", "a.h5").stdout == clean
