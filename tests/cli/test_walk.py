"""The walk kind as a user meets it: tables, sweeps, sequences and refusals."""

import itertools

import pytest

from harness import ROOT, rows, run


def walk(flags, **options):
    return rows("walk", *flags.split(), **options)


def columns(table, *names):
    return [tuple(row[name] for name in names) for row in table]


def bfile(flags):
    done = run("walk", *flags.split(), "--format", "bfile")
    return [tuple(map(int, line.split())) for line in done.stdout.splitlines()], done.stderr


def test_the_default_is_the_trapped_knight():
    assert run("walk", "--format", "csv").stdout.splitlines() == [
        "config,board,leaper_m,leaper_n,pieces,start,stop,choose,visits,"
        "terms,last,largest,status,first_trapped,leaper,p",
        "0,spiral,1,2,1,1,all,label,1,2016,2084,3199,trapped,1,1:2,0",
    ]
    assert columns(walk("--table path")[:3], "n", "piece", "square", "x", "y") == [
        ("1", "1", "1", "0", "0"),
        ("2", "1", "10", "2", "-1"),
        ("3", "1", "3", "1", "1"),
    ]


def test_stop_first_stops_the_other_piece():
    pieces = walk("--board diagonal --pieces 2 --stop first,all --table pieces")
    assert columns(pieces, "config", "piece", "terms", "last", "status") == [
        ("0", "1", "292", "300", "trapped"),
        ("0", "2", "292", "406", "stopped"),
        ("1", "1", "292", "300", "trapped"),
        ("1", "2", "5503", "3828", "trapped"),
    ]


@pytest.mark.parametrize("start", ["1+5", "7+7+2", "3+9+3+9", "+".join("1" * 10)])
def test_trails_are_the_merged_path_sorted_by_piece(start):
    starts = start.split("+")
    flags = f"--start {start} --max-terms 3000 --table"
    path, trails = walk(f"{flags} path"), walk(f"{flags} trails")
    opening = [(str(starts.index(square) + 1), square) for square in dict.fromkeys(starts)]
    assert columns(path[: len(opening)], "piece", "square") == opening

    expected = []
    for piece, square in enumerate(starts, 1):
        own = [next(row for row in path if row["square"] == square)]
        own += [row for row in path[len(opening) :] if row["piece"] == str(piece)]
        expected += [{**row, "piece": str(piece), "n": str(n)} for n, row in enumerate(own, 1)]
    assert trails == expected


def test_every_key_sweeps_with_the_last_changing_fastest():
    summary = walk(
        "--board shell,half --leaper 1..2:3..4,0:1 --pieces 2,1 --start 4..5 --stop first,all "
        "--choose max,label --visits 1..2 --max-terms 20"
    )
    leapers = [("1", "3"), ("1", "4"), ("2", "3"), ("2", "4"), ("0", "1")]
    lists = (["shell", "half"], leapers, "21", "45", ["first", "all"], ["max", "label"], "12")
    expected = [
        (str(config), board, *leaper, *rest)
        for config, (board, leaper, *rest) in enumerate(itertools.product(*lists))
    ]
    assert [tuple(row.values())[:9] for row in summary] == expected


def test_each_piece_can_sweep_its_start():
    pieces = walk("--start 1..2+5..6 --max-terms 9 --table pieces")
    assert "".join(row["start"] for row in pieces) == "15162526"


def test_a_sweep_keeps_paths_on_request():
    assert "paths" in run("walk", "--start", "1..2", "--table", "path", status=2).stderr
    path = walk("--start 1..2 --paths --table path")
    assert [row["config"] for row in path] == ["0"] * 2016 + ["1"] * 880


def test_the_limit_is_never_reported_as_a_trap():
    cut, whole = walk("--max-terms 2015"), walk("--max-terms 2016")
    assert columns(cut, "terms", "status", "first_trapped") == [("2015", "limit", "-1")]
    assert columns(whole, "terms", "status", "first_trapped") == [("2016", "trapped", "1")]


def test_a_bfile_ends_before_a_row_at_its_limit_unless_that_is_assumed_infinite():
    sweep = "--board diagonal --leaper 1:2..5 --max-terms 5000"
    terms, warning = bfile(sweep)
    assert terms == [(2, 2402)]
    assert "limit" in warning
    terms, _ = bfile(f"{sweep} --assume-infinite 1,3,4 --add 10")
    assert terms == [(2, 2412), (3, -1), (4, 1562), (5, 297)]


def test_a_path_at_its_limit_does_not_pass_for_a_finite_sequence():
    terms, warning = bfile("--table path --max-terms 2015")
    assert len(terms) == 2015
    assert "may go on after index 2015, since the summary has status 'limit'" in warning
    assert "may go on" in run("oeis", "A342947", "--leaper", "1:3", "--max-terms", 1000).stderr
    for whole in ("--max-terms 2016", "--to 2015"):
        assert bfile(f"--table path {whole}")[1] == ""


@pytest.mark.parametrize(
    ("flags", "indices"),
    [
        ("--leaper 1:2..3 --to 5", range(2, 6)),
        ("--leaper 2..50:1 --to 3", range(2, 4)),
        ("--start 1..5 --to 1", range(1, 2)),
        ("--start 1,2,3..9 --to 4", range(1, 5)),
        ("--start 1..2+7 --to 3", range(1, 4)),
        ("--pieces 1..2 --to 3", range(1, 4)),
        ("--table path --to 7", range(1, 8)),
        ("--table path --start 1+2+3 --to 2", range(1, 3)),
        ("--table trails --start 1+2+3 --where piece=3 --to 50", range(1, 51)),
        ("--table path --board shell --to 1000", range(1, 113)),
    ],
)
def test_to_reaches_an_index(flags, indices):
    assert [index for index, _ in bfile(flags)[0]] == list(indices)


def test_labels_pass_32_bits_exactly():
    last = walk("--board diagonal --leaper 1:3 --max-terms 200000 --table path --where n=200000")[0]
    x, y = int(last["x"]), int(last["y"])
    assert int(last["square"]) == (x + y) * (x + y + 1) // 2 + y + 1 > 2**32


def test_the_kernels_print_the_same_rows():
    flags = "--board half,zigzag --leaper 2:3..4 --start 1+8 --visits 1,2 --max-terms 500 --paths"
    for table in ("summary", "pieces", "path", "trails"):
        fast = walk(f"{flags} --table {table} --kernel portable")
        assert fast
        assert fast == walk(f"{flags} --table {table} --kernel reference")


def test_the_ready_jobs_run():
    quick = rows("run", ROOT / "jobs/walk-quick.yaml")
    assert columns(quick, "terms", "last") == [("5794", "3828")]
    deep = rows("run", ROOT / "jobs/walk-deep.yaml", "--to", 4)
    assert [row["terms"] for row in deep] == ["2016", "3723", "13103"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--leaper 0:0", "0:0 does not move"),
        ("--leaper 1:2,0..3:0..3", "0:0 does not move"),
        ("--leaper 12", "not M:N"),
        ("--leaper 1:2:3", "not M:N"),
        ("--leaper 1:-2", "negative"),
        ("--leaper 1:9..3", "backwards"),
        ("--leaper 1:1e8", "10000000"),
        ("--start 0", "off the board"),
        ("--start 1+-4", "off the board"),
        ("--start 1e18", "the limit is 100000000000000000"),
        ("--start 1+1e30", "the limit is 100000000000000000"),
        ("--start 1+", "not a whole number"),
        ("--start 1+5 --pieces 3", "one start for each piece"),
        ("--start 1+5,1+2+3", "one start for each piece"),
        ("--start 1+5 --max-terms 1", "2 starts"),
        ("--start " + "+".join("1" * 101), "100 pieces"),
        ("--pieces 101", "100"),
        ("--visits 0", "at least 1"),
        ("--board spirall", "spiral"),
        ("--start 1..1e17+1..1e17", "100000000 configurations"),
        ("--start 1..1e5 --leaper 1:1..1e5", "100000000 configurations"),
        ("--table trails", "'pieces'"),
        ("--table path --paths false", "'paths'"),
        ("--to 5", "no index"),
        ("--start 10..20 --to 5", "begins after 5"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(flags, words, tmp_path):
    assert words in run("walk", *flags.split(), "-o", "walk.h5", status=2).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("flags", "words"),
    [("--leaper 0:1 --memory 16M", "raise 'memory'"), ("--leaper 0:1e7", "overflow")],
)
def test_a_walk_that_cannot_go_on_fails_with_the_cause(flags, words):
    done = run("walk", "--board", "diagonal", "--paths", "false", *flags.split(), status=1)
    assert words in done.stderr
    assert not done.stdout
