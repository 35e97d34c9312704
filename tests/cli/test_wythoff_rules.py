"""Two-heap games by their own rules, through the command line, with Python as the oracle."""

import functools
import itertools
import math
import shutil
from pathlib import Path

import pytest

from harness import ROOT, rows, run

WYTHOFF = "dx == 0 or dy == 0 or dx == dy"


def numbers(columns, *keys):
    return [tuple(int(row[c]) for c in columns.split()) for row in rows("wythoff", *keys)]


def options(move, terminal, x, y):
    names = {"x": x, "y": y, "s": 2, "t": 3, "p": -1, "gcd": math.gcd}
    amounts = itertools.product(range(x + 1), range(y + 1))
    return [
        (x - dx, y - dy)
        for dx, dy in ([] if eval(terminal, names) else amounts)
        if dx + dy and eval(move, {**names, "dx": dx, "dy": dy})
    ]


@pytest.mark.parametrize("kernel", ["portable", "reference"])
@pytest.mark.parametrize(
    ("move", "terminal"),
    [
        (WYTHOFF + " or dx*dy == s", "0"),
        ("dx + s*dy == t - p or dx == dy > 4", "x*y % 7 == 3"),
        ("dx*dy == 0 and min(x, y) and (dx + dy) % min(x, y) == 0", "0"),
        ("gcd(x + dx, y) == 1 + dy", "x + y < t"),
    ],
)
def test_rules_mean_what_they_do_in_python(move, terminal, kernel):
    keys = ["--move", move, "--terminal", terminal, "--s", 2, "--t", 3, "--p", -1]
    keys += ["--size", 13, "--height", 10, "--kernel", kernel]
    cells = list(itertools.product(range(10), range(13)))
    moves = {cell: options(move, terminal, *cell) for cell in cells}

    @functools.cache
    def value(cell, misere):
        seen = {value(to, misere) for to in moves[cell]}
        return min(set(range(len(seen) + 1)) - seen) if seen else misere

    @functools.cache
    def loses(cell, blocks):
        return sum(loses(to, blocks) for to in moves[cell]) <= blocks

    for misere, play in enumerate(["normal", "misere"]):
        job = [*keys, "--play", play, "--table"]
        assert numbers("x y value", *job, "grundy") == [(*c, value(c, misere)) for c in cells]
        assert numbers("x y", *job, "positions") == [c for c in cells if value(c, misere) == 0]
    blocking = numbers("x y", *keys, "--blocks", 2, "--table", "positions")
    assert blocking == [cell for cell in cells if loses(cell, 2)]


@pytest.mark.parametrize(
    ("keys", "pairs"),
    [
        (["--move", WYTHOFF], "0,0 1,2 3,5 4,7 6,10 8,13 9,15 11,18"),
        (["--move", WYTHOFF + " or dx*dy == 2"], "0,0 1,3 2,6 4,5 7,10 8,13 9,16 11,19"),
        (["--move", WYTHOFF, "--blocks", 1], "0,0 0,1 1,3 2,2 2,5 3,7 4,6 4,9"),
        (["--blocks", 1], "0,0 0,1 1,3 2,2 2,5 3,7 4,6 4,9"),
    ],
)
def test_known_games(keys, pairs):
    found = numbers("a b", *keys, "--size", 100, "--table", "pairs", "--to", 7)
    assert " ".join(f"{a},{b}" for a, b in found) == pairs
    assert rows("wythoff", *keys, "--size", 20)[0]["formula"] == "none"


def test_misere_grundy_values_of_a_named_game():
    values = numbers("value", "--play", "misere", "--size", 3, "--table", "grundy")
    assert [value for (value,) in values] == [1, 0, 2, 0, 2, 1, 2, 1, 0]


@pytest.mark.parametrize("game", ["st", "odd-even-nim", "modular --k 3"])
@pytest.mark.parametrize("table", ["positions", "grundy"])
def test_height_keeps_the_first_rows(game, table):
    job = ["wythoff", "--game", *game.split(), "--size", 60, "--table", table]
    assert rows(*job, "--height", 5) == [row for row in rows(*job) if int(row["x"]) < 5]


def test_a_long_row_of_grundy_values():
    job = ["--height", 2, "--size", 100_000, "--table", "grundy", "--where", "y=99999"]
    assert numbers("x value", *job) == [(0, 99_999), (1, 100_000)]


def test_a_sweep_of_rules():
    keys = ["--move", "dx*dy == 0 or abs(dx - dy) < p", "--size", 200]
    swept = rows(
        "wythoff", *keys, "--p", "1..6", "--blocks", "0,1", "--only", "p % 2 and not blocks"
    )
    assert [(row["config"], row["game"], row["p"]) for row in swept] == [
        ("0", "rule", "1"),
        ("1", "rule", "3"),
        ("2", "rule", "5"),
    ]
    named = rows("wythoff", "--t", "1..5", "--only", "t % 2", "--size", 200)
    assert [row["count"] for row in swept] == [row["count"] for row in named]
    terms = run("wythoff", *keys, "--p", "1..2", "--to", 5, "--format", "data").stdout.split(",")
    assert [int(term) for term in terms[::2]] == [int(row["count"]) for row in named]


def test_a_rule_is_stored_resumed_and_verified():
    job = ["wythoff", "--p", "1..4", "--size", 120, "--keep", 40, "--grundy"]
    run(*job, "--move", WYTHOFF + " or dx*dy == p", "-o", "rule.h5")
    run(*job, "--move", "dx==0 or dy==0 or dx==dy or dx * dy==p", "-o", "rule.h5")
    assert "move" in run(*job, "--move", WYTHOFF, "-o", "rule.h5", status=2).stderr
    assert len(rows("run", "rule.h5")) == 4
    run("verify", "rule.h5", "--sample", 25)
    run(*job, "--move", WYTHOFF, "-o", "other.h5")
    assert "move" in run("verify", "rule.h5", "--against", "other.h5", status=2).stderr


def test_the_stored_files_of_the_scheme():
    shutil.copytree(ROOT / "tests/fixtures/heap-rules", ".", dirs_exist_ok=True)
    (status,) = rows("status", "partial.h5")
    assert 0 < int(status["units_done"]) < int(status["units"])
    for name in ("complete.h5", "partial.h5"):
        pairs = rows("run", name, "--table", "pairs", "--where", "p=2", "--where", "blocks=0")
        assert [row["b"] for row in pairs[:5]] == ["0", "3", "6", "5", "10"]  # Maharaja Nim
        run("verify", name, "--sample", 5)


@pytest.mark.parametrize("command", ["wythoff", "wythoff --kernel reference", "query 3 4"])
@pytest.mark.parametrize("rule", ["--move=dy%dx==0", "--move=dx%(x-3)==9", "--terminal=1//(x-3)>5"])
def test_a_rule_without_a_value_fails(command, rule):
    assert "zero" in run(*command.split(), rule, status=1).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--game rule", "needs 'move'"),
        ("--game st --move dx==1", "only to the game 'rule'"),
        ("--move dx==1 --x-moves odd", "only to the game 'custom'"),
        ("--move dz==1", "dx"),
        ("--terminal dx==1", "'dx'"),
        ("--blocks 1 --play normal,misere", "no misere play"),
        ("--blocks 0..1 --grundy", "no Sprague-Grundy values"),
        ("--blocks 1 --table grundy", "no Sprague-Grundy values"),
        ("--blocks -1", "at least 0"),
        ("--height 0", "at least 1"),
        ("--height 2000 --size 1e6 --grundy", "side 32768"),
        ("--move dx==x --size 1e5", "4000000000 positions"),
        ("--s 1..3 --only s>3", "false for every configuration"),
        ("--move dx==1 --table pairs --to 5", "give 'size'"),
    ],
)
def test_refusals(arguments, message):
    assert message in run("wythoff", *arguments.split(), "-o", "no.h5", status=2).stderr
    assert not list(Path().iterdir())
