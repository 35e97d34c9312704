"""What each picture shows, read back from its figure."""

import shlex
import sys
from pathlib import Path

import pytest

import gamecensus
from harness import PROGRAM, run

plot = pytest.importorskip("gamecensus._plot")
imread = pytest.importorskip("matplotlib.image").imread
pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


@pytest.fixture(autouse=True)
def program(monkeypatch):
    monkeypatch.setenv("GAMECENSUS", str(PROGRAM))
    monkeypatch.setenv("GAMECENSUS_PYTHON", sys.executable)


def draw(job, ranks=None, **keys):
    """The panels of a job's picture. It must render, in words, with no legend over a panel."""
    run(*shlex.split(job), "-o", "result.h5", ranks=ranks)
    with plot.matplotlib.rc_context(plot.STYLE):
        figure = plot.draw(gamecensus.load("result.h5"), plot.Request("result.h5", **keys))
        figure.canvas.draw()
    panels = [axes for axes in figure.axes if axes.get_label() != "<colorbar>"]
    assert titles(panels[0])[0]
    for axes in panels:
        words = [*titles(axes), axes.get_title(), axes.get_xlabel(), axes.get_ylabel()]
        assert axes.get_xlabel() and "_" not in "".join(words)
        if axes.get_legend():
            box = axes.get_legend().get_window_extent()
            assert not any(box.overlaps(panel.bbox) for panel in panels)
            assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max)
    return panels


def titles(axes):
    return [text.get_text().replace("\n", " ") for text in axes.figure.texts]


def numbers(axes):
    return {text.get_position(): int(text.get_text()) for text in axes.texts}


def has_grid(axes):
    return any(lines.get_label() == "_grid" for lines in axes.collections)


def points(line):
    return [tuple(point) for point in line.get_xydata().tolist()]


def legend(axes):
    return [text.get_text() for text in axes.get_legend().get_texts()]


def test_growth_and_branching():
    growth, branching = draw("mirror --depth 4")
    plays, mates = map(points, growth.lines)
    assert (plays[-1], mates) == ((4, 270726), [(4, 3)])
    assert points(branching.lines[0])[:2] == [(1, 20), (2, 437 / 20)]


def test_a_game_that_is_over():
    _, branching = draw("perft --depth 3 --moves 'f3 e5 g4 Qh4'")
    assert points(branching.lines[0]) == [(1, 0)]


def test_positions_and_their_mates():
    growth, _ = draw("positions --game mirror --depth 5")
    assert legend(growth) == ["positions", "positions of one line", "diagrams", "proof games"]
    assert points(growth.lines[0])[2] == (2, 260) and growth.get_xlabel() == "move n"
    games, proofs = draw("positions --game mirror --depth 5", table="mates")
    queen = legend(games).index("queen")
    assert points(games.lines[queen]) == [(4, 3), (5, 212)]
    assert points(proofs.lines[queen]) == [(4, 3), (5, 19)]


def test_statistics():
    growth, _ = draw("perft --depth 4 --stats")
    assert points(growth.lines[legend(growth).index("checks")]) == [(3, 12), (4, 469)]


def test_a_suite():
    Path("suite.epd").write_text("startpos ;D1 20\n\nstartpos\n")
    (axes,) = draw("perft --suite suite.epd --depth 2")
    assert legend(axes) == ["agrees (1)", "counted (1)"]
    assert [points(line) for line in axes.lines] == [[(1, 20)], [(3, 400)]]


def test_divide():
    (axes,) = draw("perft --depth 3 --divide")
    assert sum(bar.get_width() for bar in axes.patches) == 8902


def test_positions_pairs_and_grundy_values():
    job = "wythoff --size 6 --grundy"
    (axes,) = draw(job, table="positions")
    assert points(axes.lines[0]) == [(0, 0), (1, 2), (2, 1), (3, 5), (5, 3)]
    assert has_grid(axes)
    (axes,) = draw(job, table="pairs", column="b")
    assert [points(line) for line in axes.lines] == [[(0, 0), (1, 2), (2, 5)]]
    (axes,) = draw(job)
    assert axes.images[0].get_array()[1].tolist() == [1, 2, 0, 4, 5, 3]
    assert [numbers(axes)[x, 1] for x in range(6)] == [1, 2, 0, 4, 5, 3]
    zeros = [(cell.get_x() + 0.5, cell.get_y() + 0.5) for cell in axes.patches]
    assert zeros == [(0, 0), (1, 2), (2, 1), (3, 5), (5, 3)]


def test_a_large_table_has_no_numbers_or_grid_until_to_makes_it_small():
    job = "wythoff --size 100 --grundy"
    assert not numbers(draw(job)[0]) and not has_grid(draw(job, table="positions")[0])
    assert len(numbers(draw(job, to=3)[0])) == 16


def test_a_strip_of_grundy_values_lies_on_its_side():
    (axes,) = draw("wythoff --grundy --height 2 --size 9")
    assert axes.get_xlabel() == "heap y" and [numbers(axes)[y, 1] for y in range(3)] == [1, 2, 0]


def test_a_title_gives_the_rule():
    (axes,) = draw("wythoff --move 'dx + dy <= p' --p 2 --size 9", to=5)
    assert titles(axes) == ["P-positions: normal play, heaps below 6, p = 2, moves with dx+dy<=p"]


def test_panels_share_their_scales():
    first, second = draw("wythoff --s 1,3 --size 80 --keep all --grundy", table="grundy")
    assert first.images[0].get_clim() == second.images[0].get_clim()
    first, second = draw("wythoff --s 1,3 --size 80 --keep all --grundy", table="pairs")
    assert first.axis() == second.axis() and first.get_xlim()[1] > 30


@pytest.mark.parametrize("board", ["spiral", "diagonal", "zigzag", "shell", "half", "diamond"])
def test_the_labels_of_squares_are_the_programs(board):
    path = gamecensus.run("walk", board=board).tables["path"]
    labels = [plot.walk.boards.label(board, x, y) for x, y in zip(path["x"], path["y"])]
    assert labels == path["square"].tolist()


def test_a_short_walk_shows_its_board():
    (axes,) = draw("walk", to=9)
    assert has_grid(axes) and axes.get_title() == "9 of 2,016 terms"
    assert [numbers(axes)[x, 1] for x in range(-1, 3)] == [5, 4, 3, 12]
    assert legend(axes) == ["start on 1"]


def test_pieces_on_one_board():
    (axes,) = draw("walk --pieces 2 --board diagonal", together=True)
    assert [len(leaps.get_segments()) for leaps in axes.collections] == [5502, 291]
    assert legend(axes)[0] == "piece 1, start on 1, trapped on 300"


def test_three_pieces_lengths_are_listed():
    (axes,) = draw("walk --pieces 3 --max-terms 9", together=True)
    assert axes.get_title() == "4, 4 and 3 terms"


def test_no_leap_is_drawn_across_terms_that_were_left_out():
    (axes,) = draw("walk --max-terms 20", where=("n % 10 < 3",))
    assert len(axes.collections[0].get_segments()) == 3
    assert titles(axes)[1] == "Only n % 10 < 3. Left out: 14 of 20 terms"


def test_a_single_walk_is_no_sweep():
    assert titles(draw("walk", table="summary")[0]) == ["Walk: spiral board, leaper 1:2"]


def test_each_piece_has_its_start_and_trap():
    white, black = draw("walk --pieces 2 --board diagonal")
    assert legend(white) == ["start on 1", "trapped on 300"]
    assert [points(line) for line in black.lines] == [[(0, 0)], [(0, 86)]]
    assert len(black.collections[0].get_segments()) == 5502
    assert white.axis() == black.axis()
    assert white.collections[0].get_clim() == black.collections[0].get_clim()


def test_a_long_walk_is_drawn_as_squares_and_not_called_trapped():
    (axes,) = draw("walk --leaper 1:1 --max-terms 30000")
    assert axes.images[0].get_array().count() == 30000
    assert legend(axes)[1].startswith("given up on")


def test_a_sweep_of_one_key_is_a_curve_without_the_unfinished_rows():
    (axes,) = draw("walk --leaper 1:1..3 --max-terms 5000", column="last")
    curve, unfinished = map(points, axes.lines)
    assert curve == [(2, 2084), (3, 7081)]
    assert [x for x, _ in unfinished] == [1]
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("n of the leaper 1:n", "last square")
    (axes,) = draw("walk --leaper 1:1..3 --max-terms 5000", column="last - terms", to=2)
    assert points(axes.lines[0]) == [(2, 68)]


def test_a_sweep_of_more_keys_is_a_map_for_each_of_the_rest():
    panels = draw("wythoff --play normal,misere --s 1..5 --t 1,2,4,8 --size 6")
    assert [axes.get_title() for axes in panels] == ["normal play", "misère play"]
    assert (panels[0].get_xlabel(), panels[0].get_ylabel()) == ("parameter s", "parameter t")
    assert panels[0].collections[0].get_array().ravel()[0] == 5


def test_a_short_logarithmic_scale_has_several_numbers():
    (axes,) = draw("wythoff --s 1..50 --t 1..8 --size 50")
    labels = {label.get_text() for label in axes.figure.axes[-1].get_yticklabels()}
    assert {"2", "5", "10", "20"} <= labels


def test_a_sweep_of_words_is_bars():
    (axes,) = draw("walk --board spiral,diagonal")
    assert [bar.get_width() for bar in axes.patches] == [2016, 2402]


def test_where_narrows_a_sweep():
    job = "wythoff --play normal,misere --s 1..3 --size 6 --keep all"
    (axes,) = draw(job, where=("play=Misère", "s < 2"))
    assert points(axes.lines[0])[:3] == [(0, 1), (1, 0), (2, 2)]
    panels = draw(job, table="positions", where=("s=1", "s=3", "play=normal"))
    assert [axes.get_title() for axes in panels] == ["s = 1", "s = 3"]
    assert titles(panels[0])[1].startswith("Only s = 1 or 3, normal play. Left out: ")
    assert titles(panels[0])[1].endswith(" P-positions (s = 2; misère play)")


def test_the_load_on_each_rank():
    load, _ = draw("perft --depth 4 --units 20", ranks=2, table="units")
    seconds = gamecensus.load("result.h5").units["seconds"].sum()
    assert len(load.patches) == 2
    assert sum(bar.get_height() for bar in load.patches) == pytest.approx(seconds)


@pytest.mark.parametrize(
    ("job", "keys", "message"),
    [
        ("walk --paths false", {}, "--paths"),
        ("wythoff --keep 0", {}, "--keep"),
        ("walk", {"table": "paths"}, "cannot draw the table 'paths'"),
        ("walk", {"where": ("peice=1",)}, "no column 'peice'"),
        ("walk", {"where": ("piece=one",)}, "not an integer"),
        ("walk --start 1..2", {"column": "status"}, "not a number"),
        ("walk --pieces 8 --max-terms 99", {"together": True}, "8 pieces.*--where"),
        ("wythoff", {"together": True}, "for a walk's path"),
        ("walk", {"to": 0}, "no row up to 0"),
        ("perft --depth 1 --divide", {"to": 1}, "no axis to end"),
        ("perft --depth 1", {"figure_size": (99, 9), "dpi": 300}, "20,000 dots"),
        ("wythoff --s 1..40 --size 5 --keep all", {"table": "positions"}, "40 panels.*--where"),
    ],
)
def test_refusals(job, keys, message):
    with pytest.raises(plot.ViewError, match=message):
        draw(job, **keys)


def test_a_title_a_size_and_dots_an_inch():
    run("perft", "--depth", 3, "-o", "f.h5")
    title = r"$5 and \frac{$ 100%"
    run("plot", "f.h5", "--figure-size", "5X2.5", "--dpi", 40, "--title", title, "-o", "f.png")
    assert imread("f.png").shape[:2] == (100, 200)
    assert plot.main("f.h5", "f.pdf") == 0
    assert b"/Type3" not in Path("f.pdf").read_bytes()
    assert b"/FontFile2" in Path("f.pdf").read_bytes()


def test_mates_as_diagrams(capsys):
    pytest.importorskip("chess")
    pytest.importorskip("cairosvg")
    Path("mates.pgn").write_text(run("lines", "--depth", 4, "--mates").stdout)
    run("plot", "mates.pgn", "--where", "game=2", "--title", "<a> & b", "-o", "mate.svg")
    svg = Path("mate.svg").read_text()
    assert svg.count("r n Q . k b n r") == svg.count("Game ") == 1
    assert "Game 2: 1.d4 d5 2.Qd3" in svg and "&lt;a&gt; &amp; b" in svg
    assert plot.main("mates.pgn", "mates.png", "to=2", "figure-size=6x3", "dpi=50") == 0
    assert imread("mates.png").shape[:2] == (150, 300)
    assert plot.main("mates.pgn", "mates.pdf") == 0
    assert b"/Type3" not in Path("mates.pdf").read_bytes()

    for games, message in [
        (run("lines", "--depth", 2).stdout, "more than 36 games"),
        ("1. e4 e5 2. Ke3 *\n", "game 1: illegal san"),
        ("no chess here\n", "has no move"),
        ("", "has no game"),
    ]:
        Path("bad.pgn").write_text(games)
        assert plot.main("bad.pgn", "bad.svg") == 2
        assert message in capsys.readouterr().err
