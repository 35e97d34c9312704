"""Tables for a paper or a page: LaTeX, Markdown and matrices; and JSON that loses no digit."""

import json
import os
import shlex
import shutil
import string
import subprocess
from pathlib import Path

import pytest

from harness import run

GRUNDY = "wythoff --grundy --size 3 --table grundy"
# `status` prints the names of files, which is the freest text that a table can hold.
NAMES = [
    string.punctuation.replace("/", ""),
    "[1in] *a* _b_ c_d --- ``e'' ,, !` ?`",
    "*é \\input{x} <b> &amp; $x$ ~~y~~",
]


def printed(command):
    return run(*shlex.split(command)).stdout


def status_of_odd_names(style):
    run("perft", "--depth", 1, "-o", "f.h5")
    for name in NAMES:
        os.link("f.h5", name)
    return run("status", "--column", "file", "--format", style, *NAMES).stdout


def test_latex_and_markdown():
    command = "walk --leaper 1:2,1:3 --column 'board,leaper_n,-last'"
    assert printed(f"{command} --format latex").splitlines() == [
        r"\begin{tabular}{lrr}",
        r"\toprule",
        r"board & leaper\_n & -last \\",
        r"\midrule",
        r"spiral & 2 & $-2084$ \\",
        r"spiral & 3 & $-7081$ \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]
    assert printed(f"{command} --format markdown").splitlines() == [
        "| board | leaper_n | -last |",
        "| :--- | ---: | ---: |",
        "| spiral | 2 | -2084 |",
        "| spiral | 3 | -7081 |",
    ]


def test_a_table_is_not_saved_with_o():
    assert "add > t.tex" in run("walk", "-o", "t.tex", "--format", "latex", status=2).stderr
    assert not Path("t.tex").exists()


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")),
    reason="needs pdflatex and pdftotext",
)
def test_latex_compiles_and_text_stays_text():
    tables = [
        status_of_odd_names("latex"),
        printed(f"{GRUNDY} --matrix --column 'x,y-1,x**2 % 3 < y' --format latex"),
        printed(f"{GRUNDY} --where x=9 --format latex"),
    ]
    head = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    Path("paper.tex").write_text("\n\n".join([head, *tables, r"\end{document}"]))
    subprocess.run(
        ["pdflatex", "-halt-on-error", "paper.tex"], stdin=subprocess.DEVNULL, check=True
    )
    text = subprocess.check_output(["pdftotext", "-raw", "paper.pdf", "-"], text=True)
    for piece in ['!"#$%&', ":;<=>?@[\\]", "{|}", "[1in] *a*", "---", "\\input{x} <b> &amp; $x$"]:
        assert piece.replace(" ", "") in "".join(text.split())


def test_markdown_shows_text_as_it_is():
    markdown = pytest.importorskip("markdown_it").MarkdownIt().enable(["table", "strikethrough"])
    cells = [token.children for token in markdown.parse(status_of_odd_names("markdown"))]
    cells = list(filter(None, cells))[1:]
    assert ["".join(part.content for part in cell) for cell in cells] == NAMES
    assert {part.type for cell in cells for part in cell} == {"text"}


def test_a_heading_stays_text_in_csv_and_json():
    command = "walk --column '-last,min(1, last)'"
    assert printed(f"{command} --format csv") == '\'-last,"min(1, last)"\n-2084,1\n'
    assert json.loads(printed(f"{command} --format json")) == [{"-last": -2084, "min(1, last)": 1}]


def test_a_matrix_in_each_format():
    assert (
        printed(f"{GRUNDY} --matrix") == "x\\y  0  1  2\n  0  0  1  2\n  1  1  2  0\n  2  2  0  1\n"
    )
    triangle = f"{GRUNDY} --matrix --where 'y >= x'"
    assert printed(f"{triangle} --format csv") == "x\\y,0,1,2\n0,0,1,2\n1,,2,0\n2,,,1\n"
    assert "2 &  &  & 1 \\\\\n" in printed(f"{triangle} --format latex")
    assert printed(f"{triangle} --format markdown").endswith("| 2 |  |  | 1 |\n")
    last = json.loads(printed(f"{triangle} --format json"))[-1]
    assert last == {"x\\y": 2, "0": None, "1": None, "2": 1}


def test_any_three_columns_make_a_matrix():
    sweep = "walk --board spiral,diagonal --leaper 1:4,1:2 --matrix --column"
    assert printed(f"{sweep} board,-leaper_n,last").splitlines() == [
        "board\\-leaper_n     -4    -2",
        "diagonal           595  1378",
        "spiral           10847  2084",
    ]
    assert printed(f"{sweep} leaper_n,board,last --format csv").split()[:2] == [
        "leaper_n\\board,diagonal,spiral",
        "2,1378,2084",
    ]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--s 1..2 --keep all", "a second begins at x = 0, y = 0; pick one with --where"),
        ("--column x,value%2,y", "more than one matrix"),
        ("--column x,y", "--column x,y,value"),
        ("--format bfile", "no sequence"),
        ("--sort value", "in the order of its rows"),
    ],
)
def test_what_is_no_matrix(flags, message):
    done = run(*GRUNDY.split(), "--matrix", *flags.split(), status=2)
    assert message in done.stderr and not done.stdout


def test_json_warns_once_of_numbers_that_readers_round():
    walk = ["walk", "--start", 10**17 - 1, "--max-terms", 3, "--table", "path", "--format"]
    done = run(*walk, "json")
    assert json.loads(done.stdout)[1]["square"] == 99999997470177884
    assert done.stderr.count("warning") == 1 and "--format json-strings" in done.stderr
    strings = run(*walk, "json-strings")
    assert not strings.stderr
    assert json.loads(strings.stdout) == json.loads(done.stdout, parse_int=str)
    for number, warns in [("2**53 - 1", False), ("1 - 2**53", False), ("-2**53", True)]:
        assert bool(run("walk", f"--column={number}", "--format=json").stderr) == warns
