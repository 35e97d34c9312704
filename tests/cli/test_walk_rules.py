"""Compound pieces, `prefer`, `allow`, `p`, `only` and the table `unvisited`."""

import shlex

import pytest

from harness import ROOT, rows, run


def walk(flags, *columns):
    return [tuple(row[name] for name in columns) for row in rows("walk", *shlex.split(flags))]


def test_names_and_compounds_are_shown_as_numbers():
    flags = "--leaper 'Knight, king, +1:1e+0 + camel, giraffe+0:1..2' --max-terms 9"
    assert walk(flags, "leaper", "leaper_m", "leaper_n") == [
        ("1:2", "1", "2"),
        ("0:1+1:1", "-1", "-1"),
        ("1:1+1:3", "-1", "-1"),
        ("1:4+0:1", "-1", "-1"),
        ("1:4+0:2", "-1", "-1"),
    ]


def test_a_leap_that_two_parts_share_is_one_neighbour():
    flags = "--leaper 1:2,1:2+2:1 --prefer 'max(neighbours, 7)'"
    assert walk(flags, "terms", "last") == [("23015", "25809")] * 2


def spiral(count):
    """The labels by point, counted off along the spiral."""
    labels, point, step = {}, 0j, -1j
    while len(labels) < count:
        labels[point] = len(labels) + 1
        step *= 1j if point + step * 1j not in labels else 1
        point += step
    return labels


def test_every_name_means_what_python_finds():
    prefer = "(neighbours + here + n) % 3, dx*last_dx - dy*last_dy + piece*x, y*p"
    allow = "(label + n*piece + neighbours) % 5"
    labels = spiral(200**2)
    leaps = {complex(x, y) * 1j**turn for x, y in [(1, 2), (2, 1), (1, 1)] for turn in range(4)}
    places, lasts, path = [0j, 1 + 0j], [0j, 0j], [0j, 1 + 0j]
    while len(path) < 60:
        turn, options = len(path) % 2, []
        for leap in leaps:
            to, last = places[turn] + leap, lasts[turn]
            names = {"x": to.real, "y": to.imag, "dx": leap.real, "dy": leap.imag}
            names |= {"last_dx": last.real, "last_dy": last.imag, "n": len(path), "p": -2}
            names |= {"label": labels[to], "here": labels[places[turn]], "piece": turn + 1}
            names["neighbours"] = sum(to + other in path for other in leaps)
            if to not in path and eval(allow, {}, names):
                options.append((eval(prefer, {}, names), labels[to], leap))
        lasts[turn] = min(options)[2]
        places[turn] += lasts[turn]
        path.append(places[turn])
    flags = f"--leaper knight+fers --start 1+2 --p -2 --prefer '{prefer}' --allow '{allow}'"
    for kernel in ("portable", "reference"):
        found = walk(f"{flags} --max-terms 60 --table path --kernel {kernel}", "square")
        assert found == [(str(labels[point]),) for point in path]


def test_only_numbers_the_configurations_that_it_keeps():
    flags = "--leaper 1..9:2..10 --start 1..9 --p=-1,4 --max-terms 5"
    every = walk(flags, "leaper_m", "leaper_n", "start", "p", "last")
    kept = [row for row in every if (int(row[0]) * int(row[1]) + int(row[2])) % 7 < int(row[3])]
    only = "--only '(leaper_m*leaper_n + start) % 7 < p * pieces * visits'"
    found = walk(f"{flags} {only}", "config", "leaper_m", "leaper_n", "start", "p", "last")
    assert found == [(str(config), *row) for config, row in enumerate(kept)]


def test_spelling_is_no_part_of_a_job():
    first = run("walk", "--leaper", "king", "--prefer", "omega(label),-x", "-o", "a.h5")
    again = run(
        "walk", "--leaper", "wazir + 1:1", "--prefer", "[ omega( label ), - x ]", "-o", "a.h5"
    )
    assert again.stdout == first.stdout
    other = run("walk", "--leaper", "king", "--prefer", "omega(label)", "-o", "a.h5", status=2)
    assert "prefer" in other.stderr
    run("verify", "a.h5", "--sample", 1)


@pytest.mark.parametrize(
    "flags", ["--leaper 1:2,0:1,2:3 --max-terms 5000", "--board shell --leaper 12:24"]
)
def test_unvisited_lists_the_gaps_of_each_trapped_walk(flags):
    run("walk", *flags.split(), "--paths", "-o", "walk.h5")
    path, expected = rows("export", "walk.h5", "--table", "path"), []
    for row in rows("export", "walk.h5"):
        entered = {int(term["square"]) for term in path if term["config"] == row["config"]}
        gaps = [label for label in range(1, max(entered)) if label not in entered]
        if row["status"] == "trapped":
            expected += [(row["config"], str(n), str(gap)) for n, gap in enumerate(gaps, 1)]
    found = rows("export", "walk.h5", "--table", "unvisited")
    assert [tuple(row.values()) for row in found] == expected
    assert expected


def test_the_first_of_very_many_unvisited_squares_come_at_once():
    flags = "--leaper 1e6:2e6,1:2 --paths --table unvisited --to 2"
    assert walk(flags, "config", "square") == [("0", "2"), ("0", "3"), ("1", "961"), ("1", "962")]


def test_results_of_different_rules_are_not_compared():
    run("walk", "--prefer", "divisors(label)", "-o", "ruled.h5")
    run("walk", "-o", "plain.h5")
    assert "prefer" in run("verify", "ruled.h5", "--against", "plain.h5", status=2).stderr


def test_an_old_file_keeps_its_columns_and_matches_a_new_one():
    old = ROOT / "tests/fixtures/v1/walk-complete.h5"
    assert "leaper" not in rows("export", old)[0]
    assert not rows("export", old, "--table", "unvisited")  # both its walks are at their limit
    run("walk", "--start", "1..2", "--max-terms", 50, "--paths", "-o", "new.h5")
    run("verify", "new.h5", "--against", old)


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ("--leaper knigt", 2, "knight"),
        ("--leaper knight+", 2, "not M:N"),
        ("--leaper knight+0:0", 2, "0:0 does not move"),
        ("--leaper " + "+".join(["king"] * 17), 2, "32 parts"),
        ("--leaper " + "+".join(["1:1..1000000"] * 13), 2, "127 characters"),
        ("--leaper knight+1:3..5 --index leaper_n --to 9", 2, "compound"),
        ("--prefer x --choose euclid", 2, "'choose'"),
        ("--prefer lable", 2, "label, x, y, here, dx"),
        ("--allow 'label / 2'", 2, "'//'"),
        ("--allow 'x, y'", 2, "syntax error"),
        ("--only 'terms > 5'", 2, "leaper_m, leaper_n, pieces, start, visits, p"),
        ("--start 1..9 --only 'start > 9'", 2, "false for every configuration"),
        ("--start 1..9 --table unvisited", 2, "'paths'"),
        ("--only '1 // p'", 1, "division by zero in '1//p', where p = 0"),
        ("--prefer 'label**n'", 1, "overflow"),
        ("--allow 'divisors(x)' --kernel reference", 1, "domain of divisors"),
    ],
)
def test_a_faulty_rule_is_named(flags, status, words):
    done = run("walk", *shlex.split(flags), status=status)
    assert words in done.stderr
    assert not done.stdout
