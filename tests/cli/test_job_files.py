"""Job files as people save them, and what a job takes from a stored one."""

import os
from pathlib import Path

import h5py
import pytest

from harness import rows, run

CLEAN = """\
kind: wythoff
play: misere
s: 1,2,5
size: 100
x-moves: odd
game: custom
grundy: false
memory: 4G
time-limit: 90m
"""


def stored_job(text):
    Path("job.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    run("run", "job.yaml")
    with h5py.File("job.h5") as file:
        found = dict(file["job"].attrs), file.attrs["digest"]
    os.remove("job.h5")
    return found


def test_every_form_gives_the_clean_job():
    forms = [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n").replace("misere", "misère").encode("utf-16"),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        CLEAN.rstrip(),
        "# a job\n---\n" + CLEAN.replace("\n", "  # why\n\n") + "...\n",
        CLEAN.replace("\n", "  \n").replace(": ", ":\t"),
        CLEAN.upper(),
        CLEAN.replace(" ", "\u00a0").replace("\n", "\u202f\n\u00a0\n"),
        CLEAN.replace(": ", "\u200b:\u3000").encode("utf-16"),
        f"```yaml\n{CLEAN}```\n",
        f"\r~~~\r{CLEAN}~~~".encode("utf-16"),
        CLEAN + "k: null\nkeep: ~\nfen: NULL\n",
        "".join(reversed(CLEAN.splitlines(keepends=True))),
        CLEAN.replace("x-moves", "x_moves").replace("100", '"100"').replace("false", "no"),
        CLEAN.replace("100", "1_00").replace("4G", "4GiB").replace("90m", "1h30m"),
        CLEAN.replace("100", "1e2").replace("90m", "01:30:00").replace("1,2,5", "[1, 2, 5]"),
        CLEAN.replace(" 1,2,5", "\n  - 1\n  - '2'\n  - 5").replace("90m", "0-01:30:00"),
    ]
    clean = stored_job(CLEAN)
    for form in forms:
        assert stored_job(form) == clean, form


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("kind: perft\n\ndept: 3\n", 3, "unknown key 'dept' (did you mean 'depth'?)"),
        ("kind: perft\ndepth: 3\nDepth: 3\n", 3, "repeated from line 2"),
        ("kind: perft\nsplit-depth: 1\nsplit_depth: 1\n", 3, "repeated from line 2"),
        ("kind: perft\nkind: perft\n", 2, "repeated"),
        ("kind: perft\nleaper: 1:2\n", 2, "a key of the kind walk"),
        ("kind: perft\ndepth: -1\n", 2, "negative"),
        ("kind: perft\ndepth: 2.5\n", 2, "fractional"),
        ("kind: perft\ndepth: 1e30\n", 2, "out of range"),
        ("kind: perft\ndepth: [1, 2]\n", 2, "a list is not taken"),
        ("kind: perft\ndepth:\n", 2, "has no value"),
        ("kind: perft\ndepth: 2\nsplit-depth: 3\n", 3, "depth"),
        ("kind: walk\nvisits: 5..1\n", 2, "backwards"),
        ("kind: walk\nvisits: 1,000\n", 2, "a list or a thousand"),
        ("kind: walk\nvisits: [1,000]\n", 2, "a list or a thousand"),
        ("kind: walk\ntime-limit: 4:00\n", 2, "hours or minutes"),
        ("kind: walk\nboard: spirals\n", 2, "did you mean 'spiral'"),
        ("kind: walk\ncolumn: term\n", 2, "did you mean 'terms'"),
        ("kind: walk\nleaper:\n  m: 1\n", 3, "nesting"),
        ("kind: walk\nvisits: [[1]]\n", 2, "nesting"),
        ("kind: walk\nvisits: &a 1\npieces: *a\n", 3, "alias"),
        ("kind: walk\n---\nkind: walk\n", 2, "several documents"),
        ('kind: walk\nboard: "a\\0b"\n', 2, "NUL"),
        ("kind: walk\nboard: 'spiral\nvisits: 1\n", 2, "quoted"),
        ("kind: perft\ndepth:3\nquiet: yes\n", 2, "space after the colon"),
        ("kind: perft\n  depth: 3\n", 2, "none before the key"),
        ("kind = perft\ndepth = 3\n", 1, "'key: value'"),
        ("```\nkind: perft\ndept: 1\n```\n", 3, "unknown key 'dept'"),
        ("kind: null\n", 1, "'kind' is missing"),
        ("kind: perft\ndepth: 'null'\n", 2, "null"),
        ("kind: perft\rdepth: 1\r\0\r", 3, "NUL"),
        ("kind: perft\nmoves: 1. e4 ; best\n  e5\ndepth: 1\n", 2, "'moves: |'"),
        ("kind: perft\nmoves: '1. e4 ; best\n  e5'\ndepth: 1\n", 2, "'moves: |'"),
        ("kind: perft\nmoves: >\n  1. e4 ; best\n  e5\ndepth: 1\n", 2, "'moves: |'"),
        ("- kind: perft\n", 1, "not a job file"),
        ("", 1, "empty"),
        ("depth: 3\n", 1, "'kind' is missing"),
        ("depth: 3\nkind: perf\n", 2, "did you mean 'perft'"),
        ("kind: walk\nboard: misère\n".encode("latin-1"), 2, "UTF-8"),
        ("kind: walk\r\n\r\nboard: \1\r\n".encode("utf-16"), 3, "control characters"),
    ],
)
def test_a_refusal_names_file_line_and_cause(text, line, cause):
    Path("job.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    message = run("run", "job.yaml", status=2).stderr
    assert message.startswith(f"gamecensus: job.yaml:{line}: ")
    assert cause in message
    assert os.listdir() == ["job.yaml"]


@pytest.mark.parametrize(
    "keys",
    [
        "fen: null\nmoves: e4\u00a0e5\u00a0# open",
        "moves: |\n  1. e4 ; best\n  1… e5$1",
        "moves: >\n  1. e4 e5 ; open",
        "moves: '1. e4 ; best\n\n  e5'",
    ],
)
def test_moves_in_a_job_file(keys):
    Path("job.yaml").write_text(f"kind: perft\n{keys}\ndepth: 2\n", encoding="utf-8")
    assert rows("run", "job.yaml")[2]["nodes"] == "835"


def test_the_limit_is_one_mebibyte():
    text = "kind: perft\ndepth: 1\n".ljust(1 << 20, "#")
    assert stored_job(text)
    Path("job.yaml").write_text(text + "#")
    assert "1 MiB" in run("run", "job.yaml", status=2).stderr


def test_the_result_is_named_after_the_job_in_the_current_folder():
    path = Path('a folder/l\'été "100%s" $HOME.v2.yml')
    path.parent.mkdir()
    path.write_text("kind: perft\ndepth: 3\nunits: 2\n")
    assert len(rows("run", path, "--depth", 2)) == 3
    run("run", path, "--shard", "1/2")
    assert set(os.listdir()) == {"a folder", path.stem + ".h5", path.stem + ".1-of-2.h5"}


def test_a_stored_job_passes_on_all_but_its_running_keys():
    flags = ["--depth", 3, "--split-depth", 1, "--kernel", "reference", "--units", 2]
    run("perft", *flags, "--format", "data", "--add", 1, "-o", "f.h5")
    for again in (["run", "f.h5"], ["export", "f.h5"], ["perft", "--depth", 3, "-o", "f.h5"]):
        assert run(*again).stdout == "2, 21, 401, 8903\n"
    assert run("run", "f.h5", "--add", 0, "--offset", 3).stdout == "8902\n"
    assert "depth is 3 there and 2 here" in run("run", "f.h5", "--depth", 2, status=2).stderr
    run("run", "f.h5", "--depth", 2, "-o", "g.h5")
    with h5py.File("g.h5") as file:
        assert file["job"].attrs["kernel"] == b"auto"
        assert file["job"].attrs["format"] == b"data"


def test_to_sets_a_key_unless_a_flag_does():
    Path("job.yaml").write_text("kind: perft\nto: 3\nshift: 1\nformat: bfile\n")
    assert run("run", "job.yaml").stdout == "1 1\n2 20\n3 400\n"
    assert "depth is 2 there and 3 here" in run("run", "job.h5", "--to", 4, status=2).stderr
    assert run("run", "job.yaml", "--depth", 3, "-o", "a.h5").stdout.endswith("4 8902\n")
    assert run("run", "job.h5", "--depth", 3, "-o", "b.h5").stdout.endswith("4 8902\n")
    assert run("export", "job.h5", "--to", 2).stdout == "1 1\n2 20\n"
    assert "ends at index 3" in run("export", "job.h5", "--to", 9).stderr


def test_to_warns_of_a_value_that_it_replaces():
    done = run("perft", "--depth", 2, "--to", 4, "--format", "data")
    assert done.stdout.endswith("197281\n")
    assert "warning: 'to' sets depth to 4, and the 2 that you gave" in done.stderr
    assert "sets max-terms to" in run("walk", "--table", "path", "--max-terms", 3, "--to", 9).stderr
    assert not run("perft", "--depth", "4e0", "--to", 4).stderr
    Path("job.yaml").write_text("kind: perft\ndepth: 2\nto: 3\n")
    assert "sets depth to 3" in run("run", "job.yaml").stderr
    assert not run("run", "job.yaml", "--to", 1, "-o", "a.h5").stderr


def test_another_table_is_the_same_job_without_the_first_one_s_keys():
    Path("job.yaml").write_text(
        "kind: walk\npieces: 2\ntable: trails\nwhere: piece=2\ncolumn: x\nto: 4\nformat: bfile\n"
    )
    summary = run("run", "job.yaml", "--table", "summary").stdout
    assert summary.split()[:2] == ["config", "board"]
    assert len(run("run", "job.yaml").stdout.splitlines()) == 4


def test_where_may_repeat_and_a_flag_replaces_it():
    Path("job.yaml").write_text("kind: perft\ndepth: 3\nwhere: n=1\nwhere: n=3\ncolumn: n\n")
    assert rows("run", "job.yaml") == [{"n": "1"}, {"n": "3"}]
    assert rows("run", "job.yaml", "--where", "n=2") == [{"n": "2"}]
    assert len(rows("run", "job.yaml", "--where", "")) == 4
