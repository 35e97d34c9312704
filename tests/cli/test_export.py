"""Tables and sequences in every format, against what h5py reads from the same file."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import h5py
import pytest

from harness import command, rows, run


def stored(path, table):
    with h5py.File(path) as file:
        columns = {name: data[:].tolist() for name, data in file["results"][table].items()}
    return [
        {
            name: cell.decode() if isinstance(cell, bytes) else cell
            for name, cell in zip(columns, row)
        }
        for row in zip(*columns.values())
    ]


def as_text(table):
    return [{name: str(cell) for name, cell in row.items()} for row in table]


def terms(*args):
    lines = run(*args, "--format", "bfile").stdout.splitlines()
    return [tuple(map(int, line.split(" "))) for line in lines]


@pytest.mark.parametrize(
    "job",
    [
        "mirror --depth 3 --divide",
        "perft --depth 2 --divide",
        "wythoff --s 1..2 --size 12 --keep all --grundy",
        "walk --leaper 1:2..3 --pieces 2 --max-terms 30 --paths",
    ],
)
def test_every_table_in_every_format(job):
    run(*job.split(), "-o", "f.h5")
    with h5py.File("f.h5") as file:
        names = list(file["results"])
    assert len(names) >= 2
    for name in names:
        expected = stored("f.h5", name)
        export = ["export", "f.h5", "--table", name]
        assert json.loads(run(*export, "--format", "json").stdout) == expected
        assert rows(*export) == as_text(expected)
        header, *lines = (line.split() for line in run(*export).stdout.splitlines())
        assert [dict(zip(header, line)) for line in lines] == as_text(expected)


def test_a_table_is_aligned():
    printed = run("walk", "--board", "spiral,half", "--column", "board,terms,status").stdout
    assert printed == "board   terms  status\nspiral   2016  trapped\nhalf      326  trapped\n"


def test_where_and_column_reach_into_the_summary():
    sweep = "walk --board spiral,half --leaper 1:2..4 --max-terms 5 --paths -o f.h5"
    run(*sweep.split())
    export = ["export", "f.h5", "--table", "path"]
    chosen = rows(*export, "--where", "Board=HALF", "--where", "leaper-n=3")
    assert chosen == as_text([row for row in stored("f.h5", "path") if row["config"] == 4])
    either = rows(*export, "--where", "leaper_n=2,leaper_n=4,n=2", "--column", "leaper_n,n")
    assert either == as_text([{"leaper_n": n, "n": 2} for n in (2, 4, 2, 4)])
    none = run(*export, "--where", "n=9", "--format", "json")
    assert json.loads(none.stdout) == []
    assert "no row" in none.stderr


def test_shift_offset_add_and_to():
    flags = ["--shift", -1, "--offset", 0, "--add", -21, "--to", 2]
    assert terms("perft", *flags) == [(0, -1), (1, 379), (2, 8881)]
    assert run("perft", *flags, "--format", "data").stdout == "-1, 379, 8881\n"


def test_a_sweep_is_indexed_by_its_swept_column():
    sweep = ["walk", "--leaper", "1:2..9", "--to", 3]
    assert terms(*sweep) == [(2, 2016), (3, 3723)]
    assert terms(*sweep, "--column", "last") == [(2, 2084), (3, 7081)]
    assert terms(*sweep, "--table", "pieces") == [(2, 2016), (3, 3723)]


def test_a_cut_row_ends_a_sequence_unless_assumed_infinite():
    sweep = "walk --board diagonal --leaper 1:1..4 --max-terms 3000 --add 10 -o f.h5"
    run(*sweep.split())
    done = run("export", "f.h5", "--format", "bfile", "--assume-infinite", "1,99")
    assert done.stdout == "1 -1\n2 2412\n"
    assert "before index 3" in done.stderr
    assert terms("export", "f.h5", "--assume-infinite", "1..3") == [
        (1, -1),
        (2, 2412),
        (3, -1),
        (4, 1562),
    ]
    assert terms("export", "f.h5", "--offset", 4) == [(4, 1562)]


def test_antidiagonals_of_an_asymmetric_array():
    game = "wythoff --game odd-even-nim --s 1..2 --size 9 --keep all --grundy -o f.h5"
    run(*game.split())
    array = {(r["x"], r["y"]): r["value"] for r in stored("f.h5", "grundy") if r["config"] == 1}
    expected = list(enumerate(array[x, d - x] for d in range(9) for x in range(d + 1)))
    export = ["export", "f.h5", "--table", "grundy", "--order", "antidiagonals"]
    assert terms(*export, "--where", "s=2") == expected
    assert terms(*export, "--where", "s=2", "--offset", 4, "--to", 7) == expected[4:8]
    assert "--where" in run(*export, "--format", "bfile", status=2).stderr


@pytest.mark.skipif("GAMECENSUS_EFFORT" not in os.environ, reason="set GAMECENSUS_EFFORT")
def test_antidiagonals_of_an_array_that_is_read_in_bands():
    side, first = 3000, (1 << 22) - 10
    run("wythoff", "--game", "odd-even-nim", "--size", side, "--grundy", "-o", "f.h5")
    with h5py.File("f.h5") as file:
        array = file["results/grundy/value"][:].reshape(side, side)
    values = [value for d in range(side) for value in array[: d + 1, d::-1].diagonal().tolist()]
    export = ["export", "f.h5", "--table", "grundy", "--order", "antidiagonals", "--offset", first]
    assert terms(*export) == list(enumerate(values[first:], first))


def test_indices_out_of_turn_print_nothing():
    run("walk", "--leaper", "1:2..3", "--max-terms", 9, "--paths", "-o", "f.h5")
    done = run("export", "f.h5", "--table", "path", "--format", "bfile", status=2)
    assert "1 follows 9" in done.stderr
    assert not done.stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("perft --depth 12 --format xml", "choose from: table, csv, json, bfile, data"),
        ("perft --depth 12 --table count", "did you mean 'counts'"),
        ("perft --depth 12 --table divide", "divide"),
        ("perft --depth 12 --column node", "did you mean 'nodes'"),
        ("perft --depth 12 --where n=", "COLUMN=VALUE"),
        ("perft --depth 12 --where n=x", "not a whole number"),
        ("perft --depth 12 --where nodes=many", "not a count"),
        ("perft --depth 12 --format bfile --column n,nodes", "one column"),
        ("perft --depth 12 --format bfile --order antidiagonals", "not an array"),
        ("perft --depth 12 --format bfile --index nodes", "cannot be an index"),
        ("perft --depth 12 --format bfile --divide", "--table counts"),
        ("walk --format bfile", "--table path"),
        ("walk --visits 1,3,30 --format bfile", "3 follows 1"),
        ("walk --visits 30..31 --table path", "paths"),
    ],
)
def test_bad_output_keys_are_refused_before_any_work(words, cause):
    assert cause in run(*words.split(), "-o", "f.h5", status=2, timeout=60).stderr
    assert not os.listdir()


@pytest.mark.parametrize("form", ["table", "csv", "json", "bfile", "data"])
def test_a_closed_pipe_is_quiet_and_a_full_disk_is_not(form):
    run("walk", "--table", "path", "--format", form, "-o", "f.h5")
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as closed, open("/dev/full", "w") as full:
        results = [
            subprocess.run(
                command("export", "f.h5"), stdout=to, stderr=subprocess.PIPE, check=False
            )
            for to in (closed, full)
        ]
    assert (results[0].returncode, results[0].stderr) == (0, b"")
    assert results[1].returncode == 1
    assert b"No space left" in results[1].stderr


def test_a_user_s_text_stays_text():
    run("perft", "--depth", 1, "-o", "f.h5")
    names = ["=1+1.h5", "@sum.h5", 'a,"b"\n\\é.h5']
    for name in names:
        shutil.copy("f.h5", Path(name))
    assert [row["file"] for row in rows("status", *names)] == ["'=1+1.h5", "'@sum.h5", names[2]]
    listed = json.loads(run("status", *names, "--format", "json").stdout)
    assert [row["file"] for row in listed] == names
