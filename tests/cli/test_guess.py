"""The guess command. Its formulas are read back here, and held against a larger board."""

import collections
import itertools
import re
from decimal import Decimal
from pathlib import Path

import pytest

from harness import ROOT, rows, run

WYTHOFF = "dx == 0 or dy == 0 or dx == dy"
NAMED = "st,modular,odd-arbitrary-nim,odd-odd-nim,odd-even-nim"


def guesses(*keys):
    Path("game.h5").unlink(missing_ok=True)
    run("wythoff", *keys, "-o", "game.h5")
    return rows("guess", "game.h5")


def formulas(*keys):
    return {row["family"]: row["formula"] for row in guesses(*keys)}


def value(expression, **names):
    functions = {"sqrt": lambda n: Decimal(n).sqrt(), "floor": lambda x: int(x + Decimal("1e-18"))}
    exact = re.sub(r"\d+", r"Decimal(\g<0>)", expression)
    return int(eval(exact, {"Decimal": Decimal, **functions, **names}))


def clause_positions(clause, listed, size):
    """The positions of one clause of a formula, at least those below `size`."""
    if line := re.fullmatch(r"(.) = (.*) for (.) = (\d+), (\d+), \d+, \.\.\.", clause):
        heap, form, other, first, second = line.groups()
        steps = range(int(first), size, int(second) - int(first))
        pairs = [(at, value(form, **{other: at})) for at in steps]
        return pairs if heap == "y" else [(x, y) for y, x in pairs]
    a, b, first = re.fullmatch(r"[ax] = (.*), [by] = (.*?)(?: for n >= (\d+))?", clause).groups()
    used, pairs = {heap for pair in listed for heap in pair}, []
    unused = (heap for heap in itertools.count() if heap not in used)
    for n in itertools.count(int(first or 0)):
        x = next(unused) if a == "mex" else value(a, n=n)
        if x >= size:
            return pairs
        pairs.append((x, value(b, n=n, a=x)))
        used.update(pairs[-1])
    raise AssertionError


def positions_of(formula, size):
    """What a formula says, by the rules of docs/guess.md."""
    unit, body = re.fullmatch(r"(?:on floor\(x/(\d+)\) and floor\(y/\1\): )?(.*)", formula).groups()
    body, _, also = body.partition("; also ")
    unit, listed = int(unit or 1), [tuple(map(int, p)) for p in re.findall(r"(\d+), (\d+)", also)]
    found = set(listed).union(
        *(clause_positions(clause, listed, size // unit + 1) for clause in body.split("; "))
    )
    if body.startswith("a = "):
        found |= {(y, x) for x, y in found}
    block = list(itertools.product(range(unit), repeat=2))
    spread = {(x * unit + i, y * unit + j) for x, y in found for i, j in block}
    return {position for position in spread if max(position) < size}


def assert_true_on_a_larger_board(found, keys, size):
    actual = collections.defaultdict(set)
    for row in rows("wythoff", *keys, "--size", size, "--table", "positions"):
        actual[row["config"]].add((int(row["x"]), int(row["y"])))
    assert {row["config"] for row in found} == set(actual)
    for row in found:
        assert row["verdict"] == "holds", row
        assert positions_of(row["formula"], size) == actual[row["config"]], row


def test_every_named_game_has_a_formula():
    keys = f"--game {NAMED} --play normal,misere --s 1..5 --t 1..5 --k 1..3 --keep all".split()
    found = guesses(*keys, "--size", 400)
    assert len({row["config"] for row in found}) == 350
    assert_true_on_a_larger_board(found, keys, 600)


def test_it_does_not_know_the_formulas_of_the_named_games():
    for source in [*ROOT.glob("src/games/wythoff/conjecture/*"), ROOT / "src/cli/commands/guess.c"]:
        assert not re.search(r"wythoff/(formula|pairs|query)\.h|WythoffGame", source.read_text())
    assert guesses("--move", WYTHOFF) == guesses("--game", "st")


def test_wythoffs_game():
    run("wythoff", "-o", "game.h5")
    done = run("guess", "game.h5", "--format", "csv")
    assert done.stdout.splitlines() == [
        "config,family,formula,tested,verdict",
        '0,recurrence,"a = mex, b = a + n",382,holds',
        '0,beatty,"a = floor(n*(1 + sqrt(5))/2), b = floor(n*(3 + sqrt(5))/2)",382,holds',
    ]
    assert "conjectures" in done.stderr


@pytest.mark.parametrize(
    ("keys", "family", "formula"),
    [
        ("--play misere", "recurrence", "a = mex, b = a + n for n >= 2; also (0, 1), (2, 2)"),
        ("--s 3 --t 2 --play misere", "recurrence", "a = mex, b = 3*a + 2*n + 1"),
        (
            "--game modular --k 7 --t 8",
            "beatty",
            "on floor(x/7) and floor(y/7): a = floor(n*sqrt(2)), b = floor(n*(2 + sqrt(2)))",
        ),
        (
            "--game odd-arbitrary-nim --play misere --s 2 --t 3",
            "linear",
            "y = (7*x + 2)/2 for x = 0, 2, 4, ...; y = 0 for x = 1, 3, 5, ...",
        ),
        (
            "--game odd-odd-nim",
            "progression",
            "x = 0 for y = 0, 2, 4, ...; y = 0 for x = 2, 4, 6, ...",
        ),
    ],
)
def test_how_each_family_is_written(keys, family, formula):
    assert formulas(*keys.split())[family] == formula


@pytest.mark.parametrize(
    "ends",
    [
        "y == 7*x//5 + 2",
        "y == isqrt(3*x*x)",
        "y == (x + 1 + isqrt(13*x*x))//2",
    ],
)
def test_beatty_sequences_that_no_named_game_has(ends):
    """Every position can move to (0, 0), so the P-positions are that and the terminal ones."""
    keys = ["--move", "dx == x and dy == y", "--terminal", ends]
    found = guesses(*keys, "--size", 400)
    assert "beatty" in {row["family"] for row in found}
    assert_true_on_a_larger_board(found, keys, 600)


def test_every_misere_game_with_s_1_has_beatty_sequences():
    keys = ["--play", "misere", "--t", "1..6", "--keep", "all"]
    found = [row for row in guesses(*keys) if row["family"] == "beatty"]
    assert_true_on_a_larger_board(found, keys, 3000)


@pytest.mark.parametrize(
    "keys",
    [
        ["--move", WYTHOFF + " or dx*dy == 2"],  # Maharaja Nim
        ["--move", WYTHOFF + " or dx*dy == 2", "--size", 60],
        ["--terminal", "x == 700 and y == 900"],  # which only the second half shows
        ["--game", "odd-odd-nim", "--terminal", "x == 999 and y == 999"],
        ["--game", "modular", "--k", 2, "--terminal", "x == 999 and y == 0"],
        ["--size", 1],
        ["--size", 6],
        ["--size", 1, "--play", "misere"],
        ["--move", "1", "--size", 100],
        ["--move", "0", "--size", 100],
    ],
)
def test_no_formula(keys):
    assert [list(row.values()) for row in guesses(*keys)] == [["0", "", "", "0", "none"]]


def test_a_kept_corner_is_data_enough():
    assert guesses("--size", 5000, "--keep", 300) == guesses("--size", 300)


def test_additive_periods():
    periods = [row for row in guesses("--height", 9, "--grundy") if row["family"] == "period"]
    assert periods[1]["formula"] == "G(1, y + 3) = G(1, y) + 3 for y >= 0"
    table = rows("wythoff", "--height", 9, "--size", 3000, "--table", "grundy")
    values = {(int(row["x"]), int(row["y"])): int(row["value"]) for row in table}
    assert len(periods) == 9
    for row in periods:
        x, period, _, saltus, start = map(int, re.findall(r"\d+", row["formula"]))
        faults = [y for y in range(3000 - period) if values[x, y + period] != values[x, y] + saltus]
        assert max(faults, default=-1) == start - 1
        assert row["tested"] == "500"


def test_a_plain_period_and_none():
    row = ["--height", 1, "--size", 400, "--grundy", "--move"]
    assert formulas(*row, "dy < 4")["period"] == "G(0, y + 4) = G(0, y) for y >= 0"
    assert "period" not in formulas(*row, "isqrt(dy)**2 == dy")
    assert "period" not in formulas(*row, "dy < 4", "--terminal", "y == 301")


def test_it_takes_the_output_keys():
    run("wythoff", "--t", "1..3", "--keep", "all", "--table", "pairs", "-o", "sweep.h5")
    keys = ["--where", "family=recurrence", "--where", "t > 1", "--column", "t,formula"]
    assert rows("guess", "sweep.h5", *keys) == [
        {"t": str(t), "formula": f"a = mex, b = a + {t}*n"} for t in (2, 3)
    ]
    assert run("guess", "sweep.h5", "--format", "markdown").stdout.startswith("| config")


def test_refusals():
    run("wythoff", "--t", "1..2", "-o", "unkept.h5")
    run("wythoff", "--t", "1..40", "--keep", "all", "--shard", "0/2", "-o", "shard.h5")
    run("perft", "--depth", 1, "-o", "perft.h5")
    for name, message in [("unkept", "'keep'"), ("shard", "merge"), ("perft", "wythoff")]:
        done = run("guess", f"{name}.h5", status=2)
        assert message in done.stderr
        assert not done.stdout


def test_a_strip_whose_positions_all_have_small_y():
    run("wythoff", "--s", 2, "--t", 3, "--height", 60, "--size", 2000, "-o", "strip.h5")
    (found,) = rows("guess", "strip.h5", "--where", "family=recurrence")
    assert found["formula"] == "a = mex, b = 2*a + 3*n"
    assert found["tested"] == "30"
