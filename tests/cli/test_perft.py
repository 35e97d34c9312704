"""gamecensus perft, as a user runs it."""

import h5py
import pytest

from harness import ROOT, rows, run

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -"


def nodes(*flags, **options):
    return [int(row["nodes"]) for row in rows("perft", *flags, **options)]


def digest(name, *flags, **options):
    run("perft", "--fen", KIWIPETE, "--depth", 4, "-o", f"{name}.h5", *flags, **options)
    with h5py.File(f"{name}.h5") as file:
        return file.attrs["digest"]


def test_the_quick_job_gives_the_published_terms():
    """OEIS A048987."""
    terms = [1, 20, 400, 8902, 197281, 4865609, 119060324]
    table = rows("run", ROOT / "jobs" / "perft-quick.yaml")
    assert table == [{"n": str(n), "nodes": str(term)} for n, term in enumerate(terms)]


@pytest.mark.parametrize(
    ("fen", "counts"),
    [
        ("5rk1/2p4p/2p4r/3P4/4p1b1/1Q2NqPp/PP3P1K/R4R2 b - -", [36, 1085, 37930]),
        ("3r4/p2nrpkp/2B1p3/2P2pP1/3R3Q/q7/6PP/6RK w - - 0 0", [40, 1547, 62686]),
        ("8/8/3p4/KPp4r/1R3pPk/8/4P3/8 w - c6 0 1", [16, 219, 3338]),
        ("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1", [218, 99, 19073]),
        ("8/8/8/1k6/3Pp3/8/8/4KQ2 b - d3", [6, 121, 711]),
        (f'  {KIWIPETE}   bm Nxf7; id "kiwipete";', [48, 2039, 97862]),
        ("startpos", [20, 400, 8902]),
        ("k6R/8/1K6/8/8/8/8/8 b - -", [0, 0, 0]),
    ],
)
def test_positions_as_people_bring_them(fen, counts):
    assert nodes("--depth", 3, "--fen", fen) == [1, *counts]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--fen", "4k3/8/8/8/8/8/8/4KR2 w K -"], "castling right 'K'"),
        (["--fen", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq e3"], "square e3"),
        (["--fen", "4k3/8/8/8/8/8/4R3/4K3 w - -"], "side not to move (Black) is in check"),
        (["--fen", "8/8/8/8/8/8/8/4K3 w - -"], "Black has no king"),
        (["--moves", "e4 Nf3"], "'Nf3' is not a legal move for Black"),
        (["--split-depth", 4], "use 0 to 3"),
        (["--table", "divide"], "'divide'"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(flags, cause, tmp_path):
    assert cause in run("perft", "--depth", 3, "-o", "job.h5", *flags, status=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_divide_lists_the_first_moves_in_order():
    fen = "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8"
    table = rows("perft", "--depth", 2, "--divide", "--fen", fen)
    counts = {row["move"]: int(row["nodes"]) for row in table}
    assert list(counts) == sorted(counts)
    assert (len(table), sum(counts.values())) == (44, 1486)
    assert counts["d7c8q"] == counts["d7c8r"] == 31
    assert "e1g1" in counts


def test_depth_0():
    assert nodes("--depth", 0) == [1]
    assert rows("perft", "--depth", 0, "--divide") == []


def test_every_spelling_of_the_moves_is_one_job():
    after = "rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2"
    wanted = nodes("--depth", 3, "--fen", after)
    for moves in ("e4 e5 Nf3", "1. e4 e5 2. Nf3", "e2e4 e7e5 g1f3"):
        assert nodes("--depth", 3, "--moves", moves, "-o", "job.h5") == wanted
    other = run("perft", "--depth", 3, "--moves", "e4 e5", "-o", "job.h5", status=2)
    assert "moves" in other.stderr


@pytest.mark.parametrize("divide", ["false", "true"])
def test_the_digest_ignores_how_the_job_was_run(divide):
    ways = [
        *(["--split-depth", depth] for depth in range(5)),
        ["--kernel", "portable"],
        ["--transpositions", "false"],
        ["--memory", "64M", "--threads", 3],
        ["--units", 300],
    ]
    digests = {digest(i, "--divide", divide, *flags) for i, flags in enumerate(ways)}
    assert len(digests) == 1


def test_the_reference_kernel_and_ranks_give_the_same_digest():
    assert digest("literal", "--kernel", "reference", ranks=2) == digest("fast")


def test_counts_pass_64_bits_and_overflow_is_an_error():
    kings = ["--fen", "4k3/8/8/8/8/8/8/4K3 w - -"]
    assert nodes("--depth", 30, *kings)[30] > 2**64
    assert "128 bits" in run("perft", "--depth", 60, *kings, status=1).stderr


def test_to_sets_the_depth():
    assert run("perft", "--to", 2, "--format", "bfile").stdout == "0 1\n1 20\n2 400\n"


def stats(*flags, **options):
    return [" ".join(row.values()) for row in rows("perft", "--stats", *flags, **options)]


def test_statistics():
    """Chess Programming Wiki, "Perft Results"."""
    assert stats("--depth", 6)[6] == "6 119060324 2812008 5248 0 0 809099 329 46 10828"
    ending = "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -"
    assert stats("--depth", 5, "--fen", ending)[5] == "5 674624 52051 1165 0 0 52950 1292 3 0"
    assert stats("--depth", 0) == ["0 1 0 0 0 0 0 0 0 0"]
    assert "'stats'" in run("perft", "--depth", 1, "--table", "stats", status=2).stderr


@pytest.mark.parametrize(
    "flags",
    [
        ["--divide"],
        ["--divide", "--units", 200, "--split-depth", 0],
        ["--transpositions", "false", "--units", 7],
        ["--split-depth", 3, "--units", 20],
        ["--kernel", "reference", "--units", 2],
    ],
)
def test_statistics_ignore_how_the_job_was_cut(flags):
    job = ["--depth", 3, "--fen", KIWIPETE, "--table", "stats"]
    assert stats(*job, *flags)[1:] == [
        "1 48 8 0 2 0 0 0 0 0",
        "2 2039 351 1 91 0 3 0 0 0",
        "3 97862 17102 45 3162 0 993 0 0 1",
    ]


def test_divide_tells_its_total_and_is_the_same_with_statistics():
    job = ["perft", "--depth", 3, "--divide"]
    assert "total: 8902 nodes" in run(*job).stderr
    assert rows(*job, "--stats") == rows(*job)
    assert "total: 270726 plays, 3 mates" in run("mirror", "--depth", 4, "--divide").stderr


def test_a_count_in_the_fen_that_disagrees_gets_a_warning():
    def warnings(operations, *flags):
        return run("perft", "--depth", 2, "--fen", f"{KIWIPETE} {operations}", *flags).stderr

    assert ";D2 2040, but the count is 2039" in warnings(";D1 48 ;D2 2040 ;D3 1", "-o", "job.h5")
    assert ";D1 47" in warnings(";D1 47", "-o", "job.h5")
    assert warnings(";D1 48 ;D2 2039 ;D3 1") == warnings(";D1 48", "--moves", "a3") == ""
