"""Choosing rows: expressions in `where` and `column`, `sort`, `unique` and `index: row`."""

import json
import math
import os
import random
import resource
import shlex
from pathlib import Path

import pytest

from harness import rows, run

SWEEP = "wythoff --play normal,misere --s 1..3 --size 30 --keep all"
GRUNDY = "wythoff --grundy --size 6 --table grundy"


def printed(command, **options):
    return run(*shlex.split(command), **options).stdout


def terms(command, **options):
    return [int(term) for term in printed(f"{command} --format data", **options).split(",")]


def test_random_choices_give_the_rows_that_python_does():
    printed(f"{SWEEP} -o f.h5")
    names = "config,n,a,b,s,play"
    table = [
        {name: value if name == "play" else int(value) for name, value in row.items()}
        for row in rows("export", "f.h5", "--table", "pairs", "--column", names)
    ]
    items = ["a", "n", "s", "play", "b-a", "-a", "gcd(a, b)", "max(a % 3, s)", "(a - 9) * 10**30"]
    tests = ["a % 2", "s != 2", "(b - a) % 3 == 1", "min(n, s) <= 2", "a and b % a", "b > 2*a*s"]
    generator = random.Random(17)
    for _ in range(40 * int(os.environ.get("GAMECENSUS_EFFORT", 1))):
        columns = generator.sample(items, generator.randint(1, 3))
        where, sort = (generator.sample(pool, generator.randint(0, 2)) for pool in (tests, items))
        unique, last = generator.random() < 0.5, generator.choice([3, 1000])

        def values(row, expressions):
            return tuple(eval(expression, {"gcd": math.gcd}, row) for expression in expressions)

        kept = [row for row in table if all(values(row, where))]
        expected = [values(row, columns) for row in sorted(kept, key=lambda r: values(r, sort))]
        expected = list(dict.fromkeys(expected)) if unique else expected
        keys = {"column": ["row", *columns], "where": where, "sort": sort}
        flags = [f"--{key}={', '.join(listed)}" for key, listed in keys.items()]
        flags += [f"--unique={unique}", "--index=row", f"--to={last}", "--format=json-strings"]
        found = json.loads(run("export", "f.h5", "--table", "pairs", *flags).stdout)
        assert found == [
            dict(zip(keys["column"], map(str, (number, *row))))
            for number, row in enumerate(expected[:last], 1)
        ], flags


def test_what_was_valid_keeps_its_meaning():
    summary = "walk --pieces 1,2 --where 'terms = 2016' --where Status=TRAPPED --format csv"
    assert printed(f"{summary} --column First-Trapped,leaper_n-leaper_m") == (
        "first_trapped,leaper_n-leaper_m\n1,1\n"
    )
    assert terms(f"{GRUNDY} --where x=1,x=2 --where 'y == 0' --index x") == [1, 2]


def test_the_diagonal_and_the_triangle_of_the_grundy_table():
    """The first terms of A047708 and A317205."""
    assert terms(f"{GRUNDY} --where 'x == y' --index x --to 6") == [0, 2, 1, 6, 7, 8, 3]
    triangle = f"{GRUNDY} --where 'y <= x' --index row --to 10"
    assert terms(triangle) == [0, 1, 2, 2, 0, 1, 3, 4, 5, 6]
    assert printed(f"{triangle} --shift -1 --format bfile").startswith("0 0\n1 1\n")
    assert printed(f"{triangle} --format csv").startswith("row,config,x,y,value\n1,0,0,0,0\n")


def test_an_array_of_expressions_or_of_fewer_lines_has_antidiagonals():
    array = f"{GRUNDY} --order antidiagonals --column 'value - 10**20' --where 'x < 3'"
    assert [term + 10**20 for term in terms(array)] == [0, 1, 1, 2, 2, 2]


def test_a_job_file_and_its_result_keep_the_keys():
    Path("job.yaml").write_text(
        "kind: walk\nstart: 1..30\nwhere: gcd(start, 2) == 1\ncolumn: last % 10\nsort: last % 10\n"
        "unique: yes\nindex: row\nformat: data\n"
    )
    lasts = terms("walk --start 1..30 --column last")[::2]
    assert terms("run job.yaml") == terms("export job.h5") == sorted({last % 10 for last in lasts})
    assert len(terms("export job.h5 --unique false")) == 15


def test_counts_are_exact_in_expressions_and_sorted_as_numbers():
    kings = "perft --fen 'k7/8/8/8/8/8/8/K7 w - -' --depth 25"
    nodes = terms(f"{kings} -o f.h5")
    assert terms("export f.h5 --column '1 - nodes'") == [1 - count for count in nodes]
    assert terms("export f.h5 --sort nodes --index row") == nodes
    assert json.loads(
        printed("export f.h5 --where 'nodes > 2**65' --column n+1,nodes+1 --format json")
    ) == [{"n+1": 26, "nodes+1": str(nodes[25] + 1)}]


def test_rows_that_do_not_fit_in_memory_are_sorted_on_disk():
    printed("wythoff --grundy --size 200 -o f.h5")
    table = [tuple(row.values())[1:] for row in rows("export", "f.h5", "--table", "grundy")]
    table = sorted(((int(value), x, y) for x, y, value in table), key=lambda row: -row[0])
    export = "export f.h5 --table grundy --sort=-value --format csv"
    Path("spare").mkdir()
    spare = {**os.environ, "TMPDIR": "spare"}
    for memory in ("1K", "300K", "1G"):  # two rounds of merging, one, and none
        lines = printed(f"{export} --column x,y --memory {memory}", env=spare).split()[1:]
        assert lines == [f"{x},{y}" for _, x, y in table]
    lines = printed(f"{export} --column x,value --unique --memory 1K", env=spare).split()[1:]
    assert lines == list(dict.fromkeys(f"{x},{value}" for value, x, _ in table))
    assert not list(Path("spare").iterdir())

    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    command = shlex.split(f"{export} --memory 1K")
    for trouble in ({"env": {**os.environ, "TMPDIR": "absent"}}, {"preexec_fn": small_files}):
        done = run(*command, status=1, **trouble)
        assert "cannot keep the rows to sort" in done.stderr and not done.stdout


def test_a_walk_at_its_limit_is_no_term_of_a_sorted_or_filtered_sequence():
    sweep = "walk --leaper 1:1..3 --max-terms 5000 --index row --format data"
    done = run(*shlex.split(f"{sweep} --sort terms --unique"))
    assert done.stdout == "2016, 3723\n" and "ends before index 3" in done.stderr
    assert "left out 1 row with status 'limit'" in run(*sweep.split(), "--where=terms<4000").stderr
    assert not run(*sweep.split(), "--where=leaper_n>1").stderr


def test_a_sequence_that_is_sorted_by_unfinished_values_has_a_warning():
    sweep = shlex.split("walk --leaper 1:2..3 --max-terms 3000 --index row --to 1 --format data")
    for flags in ("--sort last", "--sort=last+1", "--paths --table path --sort square"):
        assert "order is not final" in run(*sweep, *flags.split()).stderr
    for flags in ("--sort leaper_n", "--sort=leaper_n+1", "--sort last --where leaper_n=2"):
        assert not run(*sweep, *flags.split()).stderr


def test_unique_squares_of_a_trapped_walk_and_an_unfinished_one():
    paths = "walk --leaper 1:2..3 --max-terms 3000 --paths --table path --column square"
    squares = printed(paths).split()[1:]
    terms = run(*paths.split(), "--unique", "--index=row", "--format=data").stdout
    assert terms.strip().split(", ") == list(dict.fromkeys(squares))


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        ("--where 'x / 2'", 2, "//"),
        ("--where 'z > 1'", 2, "x, y, value, s, t"),
        ("--where 'play == normal'", 2, "only play=VALUE can test"),
        ("--where x=y", 2, "would need =="),
        ("--column vaule", 2, "did you mean 'value'"),
        ("--column 'max(x, y'", 2, "--column"),
        ("--sort row", 2, "numbered after they are sorted"),
        ("--sort x --order antidiagonals --format data", 2, "cannot be sorted"),
        ("--sort value --index y --where x=1 --format data", 2, "such as row"),
        ("--column 'y // x'", 1, "x = 0"),
    ],
)
def test_refusals(flags, status, message):
    done = run(*shlex.split(f"{GRUNDY} {flags}"), status=status)
    assert message in done.stderr and not done.stdout
