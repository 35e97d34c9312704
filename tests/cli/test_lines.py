"""gamecensus lines, read back by pgn-extract."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import command, run

RARE_MATES = {
    "b5nk/8/8/3r4/3R4/8/8/B5NK w - -": "Rh4#",
    "8/r7/k7/1R6/1r6/K7/R7/8 w - -": "Kxb4#",
    "R2b3b/1k6/1p6/1nPp4/1NpP4/1P6/1K6/r2B3B w - d6": "cxd6#",
}


def games(pgn):
    """The moves and result of each game, on one line."""
    return [" ".join(part.split()) for part in pgn.split("\n\n")[1::2]]


def test_the_three_shortest_mates():
    assert sorted(games(run("lines", "--depth", 4, "--mates").stdout)) == [
        "1. c4 c5 2. Qa4 Qa5 3. Qc6 Qc3 4. Qxc8# 1-0",
        "1. d4 d5 2. Qd3 Qd6 3. Qf5 Qf4 4. Qxc8# 1-0",
        "1. d4 d5 2. Qd3 Qd6 3. Qh3 Qh6 4. Qxc8# 1-0",
    ]


@pytest.mark.parametrize(("depth", "plays"), [(0, 1), (1, 20), (2, 437)])
def test_each_play_has_one_game(depth, plays):
    printed = games(run("lines", "--depth", depth).stdout)
    assert len(printed) == len(set(printed)) == plays


@pytest.mark.parametrize(("fen", "mate"), RARE_MATES.items())
def test_rare_mates(fen, mate):
    assert f"1. {mate} 1-0" in games(run("lines", "--depth", 1, "--mates", "--fen", fen).stdout)


def test_the_further_tags_are_in_ascii_order():
    """As the PGN standard's export format asks, after its seven fixed tags."""
    game = run("lines", "--depth", 0, "--fen", next(iter(RARE_MATES))).stdout
    assert re.findall(r"^\[(\w+)", game, re.MULTILINE)[6:] == ["Result", "FEN", "SetUp"]


def test_a_printed_game_can_be_pasted_back():
    fen = ["--fen", "r3k3/8/8/8/8/8/8/R3K3 w Qq -"]
    game = run("lines", "--depth", 0, *fen, "--moves", "Ra2 Rb2").stdout
    assert run("lines", "--depth", 0, *fen, "--moves", game).stdout == game


def test_games_begin_with_the_moves_given():
    printed = games(run("lines", "--depth", 2, "--mates", "--moves", "c4 Qa4").stdout)
    assert printed == ["1. c4 c5 2. Qa4 Qa5 3. Qc6 Qc3 4. Qxc8# 1-0"]


@pytest.mark.parametrize(
    "flags",
    [
        ["--depth", 2],
        ["--depth", 2, "--mates", "--moves", "d4 Qd3"],
        ["--depth", 1, "--moves", "Nf3 Ng1 " * 6],
        ["--depth", 2, "--fen", "r3kq1r/1P1b4/4p1np/7p/7P/4P1NP/1p1B4/R3KQ1R w KQkq -"],
        *(["--depth", 1, "--fen", fen] for fen in RARE_MATES),
    ],
)
def test_pgn_extract_accepts_and_spells_the_games_alike(flags):
    program = shutil.which("pgn-extract", path=f"{os.environ['PATH']}:/usr/games")
    if not program:
        pytest.skip("pgn-extract is absent")
    pgn = run("lines", *flags).stdout
    Path("games.pgn").write_text(pgn)
    read = subprocess.run([program, "-s", "games.pgn"], capture_output=True, text=True, check=True)
    assert re.sub(r"Games: \d+\s*", "", read.stderr) == ""
    assert games(read.stdout) == games(pgn) != []
    assert max(map(len, re.sub(r"\[FEN.*", "", pgn).splitlines())) < 80


def test_a_closed_pipe_ends_it_quietly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command("lines", "--depth", 30), **pipes) as process:
        assert process.stdout.readline() == b'[Event "Mirror chess"]\n'
        process.stdout.close()
        assert process.wait(timeout=60) == 0
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "--depth"),
        (["--depth", 1, "--fen", "4k3/8/8/8/8/8/8/3K4 w - -"], "d1 has no match on d8"),
        (["--depth", 1, "--moves", "e4 Bc4 Bxf7"], "'Bxf7' cannot be mirrored"),
    ],
)
def test_bad_input(flags, cause):
    done = run("lines", *flags, status=2)
    assert cause in done.stderr
    assert done.stdout == ""


def mates(depth, *flags):
    return games(run("lines", "--depth", depth, "--mates", *flags).stdout)


def test_mates_by_man_are_those_that_the_census_counts():
    assert len(mates(6, "--by", "knight", "--threads", 3)) == 570
    assert all(re.search(r" R\w+# 1-0$", game) for game in mates(6, "--by", "rook"))
    assert len(mates(6, "--by", "promotion", "--memory", "8M")) == 10
    assert mates(6, "--by", "pawn") == []


def test_proof_games_and_limit_keep_the_order():
    every, proofs = mates(5), mates(5, "--proof-games")
    assert (len(every), len(proofs)) == (212, 19)
    assert proofs == [game for game in every if game in proofs]
    assert mates(5, "--by", "queen", "--limit", 7) == every[:7]
    assert len(games(run("lines", "--depth", 9, "--limit", 2).stdout)) == 2


@pytest.mark.parametrize(("fen", "man"), zip(RARE_MATES, ["rook", "king", "pawn"]))
def test_rare_mates_belong_to_the_man_that_moves(fen, man):
    assert f"1. {RARE_MATES[fen]} 1-0" in mates(1, "--fen", fen, "--by", man, "--proof-games")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--by", "king"], "add --mates"),
        (["--proof-games"], "add --mates"),
        (["--mates", "--by", "kign"], "king"),
        (["--mates", "--memory", "1M"], "at least"),
        (["--limit", 0], "--limit"),
    ],
)
def test_bad_choices_are_refused(flags, cause):
    assert cause in run("lines", "--depth", 5, *flags, status=2).stderr
