"""verify --against: b-files as people save them, and the rows that two results share."""

import hashlib
import re
from pathlib import Path

import h5py
import pytest

from harness import ROOT, rows, run

CLEAN = "0 -20\n1 -1\n2 379\n3 8881\n"


@pytest.fixture
def against():
    run("perft", "--depth", 3, "--add", -21, "-o", "f.h5")

    def compare(text, *flags, status=0):
        Path("b.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
        done = run("verify", "f.h5", "--against", "b.txt", *flags, status=status)
        return done.stderr if status else done.stdout

    return compare


def test_every_form_of_a_b_file_is_read_whole(against):
    forms = [
        CLEAN,
        "# A title, with é\n\n" + CLEAN.replace("\n", " # note\n\n") + "#" * 100_000,
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(" ", "\t"),
        "  " + CLEAN.replace(" ", " \u00a0 ").replace("\n", " \n "),
        "\ufeff" + CLEAN.replace("-", "\u2212").rstrip(),
        CLEAN.replace("379", "+0379"),
    ]
    for form in forms:
        assert "on 4 of its 4 terms" in against(form), form[:80]


def test_terms_are_compared_by_index(against):
    assert "a(2) to a(3)" in against("2 379\n3 8881\n4 " + "9" * 1000 + "\n")
    assert "a(-1) to a(0)" in against("-2 5\n-1 1\n0 20\n", "--shift", -1, "--add", 0)


def test_the_first_mismatch_gives_both_values(against):
    message = against(CLEAN.replace("379", "37").replace("8881", "1"), status=3)
    assert "a(2) = 379 in f.h5, but 37 in b.txt:3" in message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0 -20\r\n\r\n2 379\r\n", "b.txt:3: a gap"),
        (CLEAN + "4 1\n6 1\n", "b.txt:6: a gap"),
        ("0 -20\n0 -20\n", "b.txt:2: an index out of turn"),
        ("4 197260\n", "shares no index"),
        ("# nothing\n", "holds no terms"),
        ("0 -20\n1\n", "b.txt:2: '1' is not an index and a value"),
        ("3 8,881\n", "b.txt:1:"),
        ("3 8 881\n", "b.txt:1:"),
        ("3 8.881e3\n", "b.txt:1:"),
        ("9" * 19 + " 1\n", "18 digits"),
        pytest.param("0 " + "1" * 70_000, "longer than the limit", id="long line"),
        (CLEAN.encode("utf-16"), "UTF-8"),
    ],
)
def test_a_bad_b_file_is_no_pass(against, text, cause):
    assert cause in against(text, status=2)


def compare_results(first, second, status=0):
    run(*first.split(), "-o", "a.h5")
    run(*second.split(), "-o", "b.h5")
    run("verify", "b.h5", "--against", "a.h5", status=status)
    done = run("verify", "a.h5", "--against", "b.h5", status=status)
    return done.stderr if status else done.stdout


@pytest.mark.parametrize(
    ("first", "second", "shared"),
    [
        ("perft --depth 2 --divide", "perft --depth 3 --divide", 3),
        ("perft --depth 2 --divide", "perft --depth 2 --divide --split-depth 1", 23),
        # A summary row and a piece for each of four walks, listed in another order.
        ("walk --start 1..3 --stop all,first", "walk --start 4,3,2 --stop first,all", 8),
        # The summary shows only the first piece's start.
        ("walk --pieces 2 --start 1+5..7", "walk --pieces 2 --start 1+6..9", 6),
        # A walk that was cut short shares only its path.
        ("walk --max-terms 10", "walk", 10),
        ("wythoff --s 1..3", "wythoff --s 2", 1),
        # (0,0), (1,2), (3,5), (4,7) and their mirror images.
        ("wythoff --size 10", "wythoff --size 50", 7),
        ("wythoff --size 50 --keep 10", "wythoff --size 50", 12),
        (
            "wythoff --game odd-odd-nim --play misere --size 5",
            "wythoff --game odd-odd-nim --play misere --size 9",
            7,
        ),
    ],
)
def test_results_agree_on_the_rows_that_they_share(first, second, shared):
    assert f"all that they share: {shared} row" in compare_results(first, second)


def test_a_differing_row_is_named_with_both_values():
    message = compare_results("perft --depth 2", "perft --depth 2 --moves e4", status=3)
    assert "counts, n = 2: nodes is 400 in a.h5, but 600 in b.h5" in message
    assert "their jobs differ" in message


@pytest.mark.parametrize("second", ["walk --start 3..4", "perft --depth 1"])
def test_sharing_nothing_is_no_pass(second):
    assert "shares no row" in compare_results("walk --start 1..2", second, status=2)


@pytest.mark.parametrize(
    ("table", "column", "row", "cause"),
    [
        ("positions", "y", 3, "positions, config 0, x = 3, y = 5: that row is in a.h5, but not"),
        ("grundy", "value", 23, "grundy, config 0, x = 1, y = 3: value is 4 in a.h5, but 5 in"),
    ],
)
def test_a_wrong_row_is_found_in_a_square_of_another_size(table, column, row, cause):
    manual = {}
    exec(re.findall(r"```python\n(.*?)```", (ROOT / "docs/format.md").read_text(), re.S)[1], manual)
    run("wythoff", "--grundy", "--size", 10, "-o", "a.h5")
    run("wythoff", "--grundy", "--size", 20, "-o", "b.h5")
    with h5py.File("b.h5", "r+") as file:
        rows = file["results"][table]
        rows[column][row] += 1
        rows.attrs.modify("sha256", hashlib.sha256(manual["row_bytes"](rows)).hexdigest().encode())
        file.attrs.modify("digest", manual["digest"](file).encode())
    assert cause in run("verify", "a.h5", "--against", "b.h5", status=3).stderr


def test_walks_at_their_limit_agree_where_the_limit_is_the_same():
    sweep = "walk --leaper 1:1 --max-terms 50 --start"
    run(*f"{sweep} 1..3 -o a.h5".split())
    for name, job, status, words in [
        ("same.h5", f"{sweep} 1..3", 0, "6 rows"),
        ("part.h5", f"{sweep} 3..9", 0, "2 rows"),
        ("longer.h5", f"{sweep} 1..3".replace("50", "60"), 2, "shares no row"),
    ]:
        run(*job.split(), "-o", name)
        done = run("verify", "a.h5", "--against", name, status=status)
        assert words in done.stdout + done.stderr


@pytest.fixture
def engine():
    """Compares the first moves of a position, which has castling and promotion, with a text."""
    run("perft", "--fen", "7k/P7/8/8/8/8/7P/4K2R w K -", "--depth", 3, "--divide", "-o", "f.h5")

    def compare(text, status=0):
        Path("engine.txt").write_bytes(text.encode())
        done = run("verify", "f.h5", "--against", "engine.txt", status=status)
        return done.stdout + done.stderr

    compare.counts = {row["move"]: row["nodes"] for row in rows("export", "f.h5")}
    return compare


def test_every_form_of_an_engines_divide_is_read(engine):
    banner = "Engine 15.1 by its authors\ninfo string a2a3 is fine\n 8 | r | n |\nbestmove e2e4\n"
    written = {"e1g1": "O-O", "a7a8q": "a8=Q+", "a7a8n": "a7a8N", "h2h4": "h2-h4", "h1g1": "Rg1"}
    moves = list(reversed(engine.counts.items()))
    for form in [
        "{}: {}\n",
        "{} {}\r\n",
        "\ufeff  {}\t= {} nodes\r",
        " 2. {} moves = 0,{:0>3} (0.1 sec)\n",
    ]:
        for spelling in ({}, written):
            lines = "".join(form.format(spelling.get(move, move), count) for move, count in moves)
            assert "on all 14 first moves" in engine(f"{banner}{lines}\nNodes searched: 1\n")


def test_the_moves_that_differ_are_missing_or_are_extra_are_listed(engine):
    counts = {**engine.counts, "h2h3": 7, "e1c1": 5}
    del counts["e1g1"]
    text = "".join(f"{move}: {count}\n" for move, count in [*counts.items(), ("h2h4", 9)])
    assert engine(text, status=3).splitlines()[2:] == [
        f"e1g1: missing from engine.txt; {engine.counts['e1g1']} in f.h5",
        f"h2h3: differs; {engine.counts['h2h3']} in f.h5, but 7 in engine.txt",
        "e1c1: extra in engine.txt, with 5",
        "h2h4: extra in engine.txt, with 9",
        "gamecensus: mismatch between f.h5 and engine.txt: 1 with another count, 1 missing and "
        "2 extra",
    ]
    assert "check the position and the depth" in engine("h2h3: 1\n", status=3)
    assert "--table counts" in engine("0 1\n1 15\n", status=2)
    assert "engine.txt:2: the move has no count" in engine("\nh2h3:\n", status=2)
    assert "more moves than" in engine("h2h3: 1\n" * 1000, status=2)
    assert "longer than" in engine("h2h3: " + "1" * 99, status=2)
