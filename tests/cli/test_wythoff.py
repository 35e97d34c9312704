"""The wythoff kind through the command line."""

import itertools
from pathlib import Path

import pytest

from harness import ROOT, rows, run
from oeis_facts import FACTS, assert_published, last_index

NAMED = ["st", "modular", "odd-arbitrary-nim", "odd-odd-nim", "odd-even-nim"]


def numbers(arguments, *columns):
    return [tuple(int(row[c]) for c in columns) for row in rows("wythoff", *arguments.split())]


def bfile(text):
    lines = (line.split() for line in text.splitlines() if not line.startswith("#"))
    return {int(line[0]): int(line[1]) for line in lines if line}


def test_the_default_job_is_wythoffs_game():
    assert run("wythoff", "--format", "csv").stdout.splitlines() == [
        "config,game,play,s,t,k,x_moves,y_moves,diagonal,size,count,kept,formula,"
        "differs_x,differs_y",
        "0,st,normal,1,1,-1,any,any,free,1000,763,763,agrees,-1,-1",
    ]
    positions = numbers("--size 8 --table positions", "x", "y")
    assert positions == [(0, 0), (1, 2), (2, 1), (3, 5), (4, 7), (5, 3), (7, 4)]


def test_a_key_multiplies_only_the_games_that_it_applies_to():
    summary = rows(
        *("wythoff", "--game", "custom,st,modular", "--play", "normal,misère", "--t", "2,1"),
        *("--k", "3..4", "--y-moves", "1mod2,2 or 1 mod 5", "--diagonal", "free,restricted"),
        *("--size", "5,9"),
    )
    own = {
        "custom": list(itertools.product(["-1"], ["odd", "1or2mod5"], ["free", "restricted"])),
        "st": [("-1", "any", "free")],
        "modular": [("3", "0mod3", "restricted"), ("4", "0mod4", "restricted")],
    }
    expected = [
        (game, play, t, *keys, size, "none" if game == "custom" else "agrees", "0")
        for game in own
        for play, t, keys, size in itertools.product(["normal", "misere"], "21", own[game], "59")
    ]
    columns = ("game", "play", "t", "k", "y_moves", "diagonal", "size", "formula", "kept")
    assert [tuple(row[c] for c in columns) for row in summary] == expected
    assert [int(row["config"]) for row in summary] == list(range(len(expected)))


@pytest.mark.parametrize(
    "game", ["odd-odd-nim", "modular --k 4 --t 9", "custom --x-moves odd --diagonal restricted"]
)
def test_keep_stores_a_corner_and_leaves_the_numbering_alone(game):
    job = f"--game {game} --size 30"
    positions = numbers(f"{job} --table positions", "x", "y")
    pairs = [(n, a, b) for n, (a, b) in enumerate(p for p in positions if p[0] <= p[1])]
    assert numbers(f"{job} --table pairs", "n", "a", "b") == pairs
    corner = [p for p in positions if max(p) < 18]
    job += " --keep 18"
    assert numbers(f"{job} --table positions", "x", "y") == corner
    assert numbers(f"{job} --table pairs", "n", "a", "b") == [p for p in pairs if p[2] < 18]
    assert numbers(job, "count", "kept") == [(len(positions), len(corner))]


def test_a_job_of_both_plays_keeps_the_grundy_values_of_normal_play():
    job = "--play misere,normal --size 50 --keep 3 --grundy --table grundy"
    values = [0, 1, 2, 1, 2, 0, 2, 0, 1]
    expected = [(1, i // 3, i % 3, value) for i, value in enumerate(values)]
    assert numbers(job, "config", "x", "y", "value") == expected


def test_both_kernels_store_the_same_result():
    job = ["wythoff", "--game", ",".join([*NAMED, "custom"]), "--play", "normal,misere"]
    job += "--s 1..2 --t 1..3 --k 1,3 --x-moves 1or2mod4,even --diagonal free,restricted".split()
    job += "--size 22 --keep 17 --grundy".split()
    run(*job, "-o", "fast.h5")
    run(*job, "--kernel", "reference", "-o", "literal.h5")
    for table in ("summary", "positions", "pairs", "grundy"):
        fast = rows("export", "fast.h5", "--table", table)
        assert fast
        assert fast == rows("export", "literal.h5", "--table", table)


@pytest.mark.parametrize(
    ("keys", "a", "b"),
    [
        ("", "A000201", "A001950"),
        ("--t 2", "A001951", "A001952"),
        ("--t 3", "A184480", "A001956"),
        ("--s 2 --t 2", "A045671", "A045672"),
        ("--s 2 --t 3", "A045681", "A045682"),
        ("--s 3", "A045749", "A045750"),
        ("--t 2 --play misere", "A001953", "A001954"),
    ],
)
def test_published_pairs(keys, a, b):
    for column, name in (("a", a), ("b", b)):
        terms = f"--column {column} --offset {FACTS[name]['offset']} --to {last_index(name)}"
        job = f"{keys} --table pairs --format bfile {terms}"
        assert_published(name, run("wythoff", *job.split()).stdout)


def test_published_grundy_values():
    keys = "--grundy --table grundy --order antidiagonals --format bfile"
    assert_published("A004481", run("wythoff", *keys.split(), "--to", last_index("A004481")).stdout)


@pytest.mark.parametrize("game", [*NAMED, "modular --k 3"])
def test_to_reaches_the_pairs_of_the_unbounded_game(game):
    job = f"--game {game} --play misere --s 2 --table pairs"
    assert numbers(f"{job} --to 40", "n", "a", "b") == numbers(job, "n", "a", "b")[:41]


@pytest.mark.parametrize(
    "game", ["st", "st --s 3 --t 2", "modular --k 3", "odd-arbitrary-nim", "odd-even-nim", "custom"]
)
def test_to_reaches_every_position_of_a_heap(game):
    job = f"--game {game} --play misere --table positions"
    positions = numbers(job, "x", "y")
    assert numbers(f"{job} --index x --to 60", "x", "y") == [p for p in positions if p[0] <= 60]
    if "odd" not in game:  # where one row has infinitely many
        assert numbers(f"{job} --index y --to 60", "x", "y") == [p for p in positions if p[1] <= 60]
    job = job.replace("positions", "pairs")
    for place, heap in enumerate("ab"):
        pairs = [p for p in positions if p[0] <= p[1] and p[place] <= 60]
        assert numbers(f"{job} --index {heap} --to 60", "a", "b") == pairs


def test_the_partner_of_each_heap_is_published():
    job = "--table positions --index x --column y --format bfile"
    assert_published("A002251", run("wythoff", *job.split(), "--to", last_index("A002251")).stdout)


@pytest.mark.parametrize("game", ["--game custom", "--move (dx-dy)*dx*dy==0", "--terminal x<0"])
def test_without_a_formula_to_leaves_the_size_alone(game):
    job = ["wythoff", *game.split(), "--size", 300, "--table", "pairs"]
    done = run(*job, "--to", 10, "--format", "data")
    assert (done.stdout, done.stderr) == ("0, 1, 3, 4, 6, 8, 9, 11, 12, 14, 16\n", "")
    assert "short of 500" in run(*job, "--to", 500, "--format", "data").stderr


def test_asking_for_the_table_of_grundy_values_computes_them():
    run("wythoff", "--size", 5, "--table", "Grundy", "-o", "asked.h5")
    assert rows("export", "asked.h5") == rows("wythoff", "--size", 5, "--grundy", "--table=grundy")
    run("wythoff", "--size", 5, "--grundy", "-o", "asked.h5")
    run("wythoff", "--size", 5, "-o", "plain.h5")
    for command in ("export", "run"):
        assert "'grundy' true" in run(command, "plain.h5", "--table", "grundy", status=2).stderr


def test_to_ends_a_sweep():
    done = run("wythoff", "--size", "2..3", "--to", 6, "--format", "bfile")
    assert bfile(done.stdout) == {2: 1, 3: 3, 4: 3, 5: 3, 6: 5}


def test_the_largest_parameters():
    job = ["--game", ",".join(NAMED), "--play", "normal,misere", "--s", "1,1e18", "--t", "1,1e18"]
    summary = rows("wythoff", *job, "--k", "1e18", "--size", 40)
    assert {row["formula"] for row in summary} == {"agrees"}
    assert summary == rows("wythoff", *job, "--k", "1e18", "--size", 40, "--kernel", "reference")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--s 0", "at least 1"),
        ("--t -3", "at least 1"),
        ("--game modular --k 0", "at least 1"),
        ("--size 0", "at least 1"),
        ("--s 99999999999999999999", "limit is 1000000000000000000"),
        ("--size 1e10", "limit is 1000000000"),
        ("--keep -1", "'all' or"),
        ("--game odd-odd", "odd-odd-nim"),
        ("--k 2", "only to the game 'modular'"),
        ("--game odd-odd-nim --x-moves any", "only to the game 'custom'"),
        ("--game custom --y-moves 7mod5", "from 0 to 4"),
        ("--grundy --size 1e5", "side 32768"),
        ("--s 1..1e9 --t 1..1e18", "more than 100000000 configurations"),
        ("--s 1..10000 --t 1..10000 --memory 1G", "narrow the sweep"),
        ("--size 1e9 --keep 0 --memory 64M", "'memory' is 64M"),
        ("--grundy --size 30000 --memory 1G", "'memory' is 1G"),
        ("--game modular --k 1000 --size 1e6 --memory 1G", "fewer rows with 'keep'"),
        ("--s 1..2 --table pairs", "'keep'"),
        ("--table grundy --grundy=false", "'grundy' true"),
        ("--game custom --table pairs --to 5", "give 'size'"),
        ("--game odd-arbitrary-nim --table pairs --to 5", "no pair 5"),
        ("--table pairs --to 1e12", "within size 1000000000"),
        ("--to 5", "no index"),
        ("--table positions --index x --to 1e12", "within size 1000000000"),
    ],
)
def test_refusals(arguments, message):
    assert message in run("wythoff", *arguments.split(), "-o", "no.h5", status=2).stderr
    assert not list(Path().iterdir())


def test_verify_says_how_large_a_corner_it_rechecked():
    run("wythoff", "--size", 60, "-o", "small.h5")
    assert "corner" not in run("verify", "small.h5", "--sample", 100).stdout
    job = "--game modular --k 3 --s 1..100 --t 1..100 --size 300 --keep 2 --grundy -o large.h5"
    run("wythoff", *job.split())
    done = run("verify", "large.h5", "--sample", 1)
    assert "100 x 100 corner" in done.stdout


def test_the_quick_job():
    summary = rows("run", ROOT / "jobs" / "wythoff-quick.yaml")
    assert [row["formula"] for row in summary] == ["agrees"] * 18
