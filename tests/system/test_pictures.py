"""What each picture shows, read back from its figure."""

import io
import shlex

import pytest

import gamecensus
from harness import run

plot = pytest.importorskip("gamecensus._plot")
pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


def draw(job, ranks=None, **keys):
    """The panels of a job's picture, which must render and be labelled."""
    run(*shlex.split(job), "-o", "result.h5", ranks=ranks)
    figure = plot.draw(gamecensus.load("result.h5"), **keys)
    figure.savefig(io.BytesIO(), format="png", dpi=20)
    panels = [axes for axes in figure.axes if axes.get_label() != "<colorbar>"]
    assert figure.texts[0].get_text()
    assert all(axes.get_xlabel() and axes.get_ylabel() for axes in panels)
    return panels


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


def test_divide():
    (axes,) = draw("perft --depth 3 --divide")
    assert sum(bar.get_width() for bar in axes.patches) == 8902


def test_positions_pairs_and_grundy_values():
    job = "wythoff --size 6 --grundy"
    (axes,) = draw(job, table="positions")
    assert points(axes.lines[0]) == [(0, 0), (1, 2), (2, 1), (3, 5), (5, 3)]
    (axes,) = draw(job, table="pairs", columns="b")
    assert [points(line) for line in axes.lines] == [[(0, 0), (1, 2), (2, 5)]]
    (axes,) = draw(job)
    assert axes.images[0].get_array()[1].tolist() == [1, 2, 0, 4, 5, 3]


def test_each_piece_has_its_start_and_trap():
    white, black = draw("walk --pieces 2 --board diagonal")
    assert legend(white) == ["start on 1", "trapped on 300"]
    assert [points(line) for line in black.lines] == [[(0, 0)], [(0, 86)]]
    assert len(black.collections[0].get_segments()) == 5502


def test_a_long_walk_is_drawn_as_squares_and_not_called_trapped():
    (axes,) = draw("walk --leaper 1:1 --max-terms 30000")
    assert axes.images[0].get_array().count() == 30000
    assert legend(axes)[1].startswith("reached max-terms")


def test_a_sweep_of_one_key_is_a_curve_without_the_unfinished_rows():
    (axes,) = draw("walk --leaper 1:1..3 --max-terms 5000", columns="last")
    curve, unfinished = map(points, axes.lines)
    assert curve == [(2, 2084), (3, 7081)]
    assert [x for x, _ in unfinished] == [1]


def test_a_sweep_of_more_keys_is_a_map_for_each_of_the_rest():
    panels = draw("wythoff --play normal,misere --s 1..5 --t 1,2,4,8 --size 6")
    assert [axes.get_title() for axes in panels] == ["normal play", "misere play"]
    assert (panels[0].get_xlabel(), panels[0].get_ylabel()) == ("s", "t")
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
    (axes,) = draw(job, conditions="play=Misère,s=1")
    assert points(axes.lines[0])[:3] == [(0, 1), (1, 0), (2, 2)]
    panels = draw(job, table="positions", conditions="s=1,s=3,play=normal")
    assert [axes.get_title() for axes in panels] == ["s = 1", "s = 3"]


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
        ("walk", {"table": "paths"}, "unknown table 'paths'"),
        ("walk", {"conditions": "peice=1"}, "no column 'peice'"),
        ("walk", {"conditions": "piece=one"}, "not an integer"),
        ("walk --start 1..2", {"columns": "status"}, "not a number"),
        ("wythoff --s 1..40 --size 5 --keep all", {"table": "positions"}, "40 panels.*--where"),
    ],
)
def test_refusals(job, keys, message):
    with pytest.raises(plot.ViewError, match=message):
        draw(job, **keys)
