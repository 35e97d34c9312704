"""The query command."""

import math
import sys

import pytest

from harness import run


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        ("3 5", "P"),
        ("0 0", "P"),
        ("10 3", "N 5 3"),
        ("165580140 267914295", "P"),  # where a double says otherwise
        ("1e30 1_000", "N 618 1000"),
        ("--play misere 0 0", "N"),
        ("--play misere 2 2", "P"),
        ("--play misere --game modular --k 5 4 4", "N"),
        ("--game modular --k 10 --t 11 14 99", "N 14 39"),
        ("--game odd-odd-nim 1_000_000_000_000_000_000_000 0", "P"),
        ("--game custom --x-moves even --y-moves 2mod3 --diagonal restricted 3 1", "N 1 1"),
        ("--game custom --x-moves 3mod4 --y-moves even --play misere 2 0", "N"),
        ("--game custom 18541 30000", "P"),
        ("--move dx*dy*(dx-dy)*(dx*dy-p)==0 --p 2 11 19", "P"),
        ("--move dx*dy*(dx-dy)*(dx*dy-p)==0 --p 2 1 2", "N 0 0"),
        ("--move dx+dy==x 5 0", "N 0 0"),
        ("--blocks 1 4 9", "P"),
        ("--blocks 1 1 1", "N 0 1"),
        ("--terminal x==y 7 7", "P"),
        ("--terminal x==y --play misere 7 7", "N"),
    ],
)
def test_answers(arguments, answer):
    assert run("query", *arguments.split()).stdout == answer + "\n"


def test_heaps_of_a_thousand_digits():
    n = 7**1183
    a = (n + math.isqrt(5 * n * n)) // 2
    assert run("query", a, a + n).stdout == "P\n"
    assert run("query", a + n + 12345, a + 12345).stdout.split()[0] == "N"
    assert run("query", 2 * a, a).stdout == f"N {a + n} {a}\n"


def test_heaps_of_a_hundred_thousand_digits():
    sys.set_int_max_str_digits(0)
    keys = ["query", "--s", 2, "--t", 3]
    outcome, x, y = run(*keys, "1e100000", "3e100000").stdout.split()
    taken = sorted([10**100000 - int(x), 3 * 10**100000 - int(y)])
    assert outcome == "N"
    assert taken[0] == 0 < taken[1] or 0 < taken[0] <= taken[1] < 2 * taken[0] + 3
    assert run(*keys, x, y).stdout == "P\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("3", "X Y"),
        ("3 -5", "'-5' is not a heap"),
        ("3 1.5", "not a heap"),
        ("3 1,000", "not a heap"),
        ("007 3", "leading zero"),
        ("1e9999999 3", "limit is 1000000"),
        ("--s 0 3 5", "at least 1"),
        ("--s 1..2 3 5", "one value"),
        ("--k 2 3 5", "only to the game 'modular'"),
        ("--size 10 3 5", "size"),
        ("--game custom 30001 5", "limited to 30000"),
        ("--blocks 1 1e30 5", "limited to 30000"),
        ("--move dx==x 2001 5", "limited to 2000"),
        ("--blocks 1 --play misere 3 5", "no misere play"),
    ],
)
def test_refusals(arguments, message):
    done = run("query", *arguments.split(), status=2)
    assert message in done.stderr
    assert not done.stdout
