"""perft --suite and mirror --suite."""

from pathlib import Path

import pytest

import gamecensus
from harness import ROOT, rows, run
from running import attribute

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -"
KINGS = "4k3/8/8/8/8/8/8/4K3 w - -"
CLEAN = f"{START} 0 1 ;D1 20 ;D2 400\n{KINGS} ;D1 5\n"


def suite(text, *flags, kind="perft", **options):
    Path("suite.epd").write_bytes(text if isinstance(text, bytes) else text.encode())
    return rows(kind, "--suite", "suite.epd", *flags, **options)


def brief(table):
    names = ("line", "depth", "count", "expected", "found", "verdict")
    return [" ".join(row[name] for name in names) for row in table]


def test_a_row_for_each_operation():
    table = suite(CLEAN)
    assert list(table[0]) == ["line", "fen", "depth", "count", "expected", "found", "verdict"]
    assert table[2]["fen"] == f"{KINGS} 0 1"
    assert brief(table) == [
        "1 1 nodes 20 20 agrees",
        "1 2 nodes 400 400 agrees",
        "2 1 nodes 5 5 agrees",
    ]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", "\0\n").encode(),
        CLEAN.replace("\n", "\n\0").encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace(" ;", "; ").replace("\n", ";\n").strip().encode(),
        CLEAN.replace(" ;", "\t;  ").replace("\n", " # D1 7; caf\xe9\n").encode("latin-1"),
        f'{START} 5 9 D2 400; bm Qh5# d4; c0 "not ;D1 7"; D1 20;\n{KINGS};d1 5;dm 3;M1 9'.encode(),
    ],
)
def test_files_as_people_save_them_are_one_job(text):
    assert suite(CLEAN, "-o", "job.h5") == suite(text, "-o", "job.h5") == suite(text)


def test_a_mismatch_exits_3_and_is_kept():
    text = f"# counts\n\n{KINGS} ;D1 5 ;D2 26\n"
    assert brief(suite(text, "-o", "job.h5", status=3))[1] == "3 2 nodes 26 25 differs"
    assert "line 3" in run("run", "job.h5", status=3).stderr


def test_depth_limits_the_operations_and_counts_bare_lines():
    text = f"{START} ;D1 20 ;D9 1\n{KINGS} ;D3 1\n{KINGS}\n"
    table = suite(text, "--depth", 2, "-o", "job.h5")
    assert brief(table) == ["1 1 nodes 20 20 agrees", "3 2 nodes -1 25 counted"]
    assert "passed over 1 " in (note := run("run", "job.h5").stderr) and "line 2" in note
    assert gamecensus.load("job.h5").tables["suite"]["expected"].tolist() == [20, -1]
    assert suite(f"{KINGS} ;D3 1", "--depth", 2) == []


def test_mirror_has_plays_and_mates():
    table = suite(f"{START} ;D4 270726 ;M4 3", kind="mirror")
    assert brief(table) == ["1 4 mates 3 3 agrees", "1 4 plays 270726 270726 agrees"]
    table = rows("mirror", "--suite", ROOT / "tests/unit/mirror_positions.epd", "--depth", 3)
    assert len(table) > 100


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{KINGS} ;D1", "'D1' needs one count"),
        (f"{KINGS} ;D4 1,234", "'D4' needs one count"),
        (f"{KINGS} ;D1 5 D2 25", "'D1' needs one count"),
        (f"{KINGS} ;D1 {2**128}", "'D1' needs one count"),
        (f"{KINGS} ;D61 1", "greatest depth"),
        (f"{KINGS} ;D1 5 ;D1 6", "twice"),
        (f"{KINGS} ;5 ;25", "no EPD operation"),
        (f'{KINGS} ;id "open ;D1 5', "never closed"),
        (KINGS, "set the key 'depth'"),
        ("8/8/8/8/8/8/8/4K3 w - - ;D1 5", "Black has no king"),
    ],
)
def test_a_malformed_line_is_named_before_any_work(line, cause, tmp_path):
    Path("suite.epd").write_text(f"{START} ;D12 1\n# comment\n{line}\n")
    message = run("perft", "--suite", "suite.epd", "-o", "job.h5", status=2).stderr
    assert "suite.epd" in message and "line 3" in message and cause in message
    assert [path.name for path in tmp_path.iterdir()] == ["suite.epd"]


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        ("# nothing\n", [], "no position"),
        (CLEAN, ["--fen", KINGS], "--fen"),
        (CLEAN, ["--divide"], "--divide"),
        (CLEAN, ["--stats"], "--stats"),
        (CLEAN, ["--table", "counts"], "counts"),
        (" " * (8 << 20) + CLEAN, [], "8 MiB"),
        ("startpos\n" * 300000, ["--depth", 1], "16 MiB"),
        (None, [], "cannot read"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_other_refusals(text, flags, cause):
    if text is not None:
        Path("suite.epd").write_text(text)
    assert cause in run("perft", "--suite", "suite.epd", *flags, status=2).stderr


def test_the_file_holds_the_positions():
    Path("jobs").mkdir()
    Path("jobs/many.epd").write_text(CLEAN * 1000)
    Path("jobs/many.yaml").write_text("kind: perft\nsuite: many.epd\nunits: 6\n")
    for shard in range(2):
        run("run", "jobs/many.yaml", "--shard", f"{shard}/2")
    run("run", "jobs/many.yaml", ranks=2)
    Path("jobs/many.epd").write_text(CLEAN)
    assert "the suite differs" in run("run", "jobs/many.yaml", status=2).stderr
    run("merge", "many.0-of-2.h5", "many.1-of-2.h5", "-o", "joined.h5")
    assert attribute("joined.h5", "digest") == attribute("many.h5", "digest")
    assert len(rows("run", "joined.h5")) == 3000
    run("verify", "joined.h5", "--sample", "50%")
