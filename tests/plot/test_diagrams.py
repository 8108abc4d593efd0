"""The pictures of distances, of many features, of counts and of heaps."""

import numpy as np
import pytest
from matplotlib.text import Text

import kdlearn as kd
from tests import oracle
from tests.plot.drawn import FLIP, marked, parts, words

TABLE = np.random.default_rng(0).random((12, 4))
CLASSES = ["a", "b"] * 6


def texts(ax):
    return [text.get_text() for text in ax.texts]


def test_routes_are_labelled_with_their_lengths():
    assert texts(kd.plot.routes((4, 1), (1, 5))) == ["gap 3", "gap 4", "5", "a", "b"]


def test_directions_end_at_the_rows_or_on_the_unit_circle():
    assert marked(kd.plot.directions([(3, 4), (0, 2)], labels="ab"), "tip") == [(0, 2), (3, 4)]
    tips = marked(kd.plot.directions([(3, 4), (0, 2)], labels="ab", unit=True), "tip")
    np.testing.assert_allclose(tips, [(0, 1), (0.6, 0.8)])


@pytest.mark.parametrize(
    "points", [FLIP[0], [(0, 0), (1, 1), (2, 2), (3, 3), (-1, -1)]], ids=["spread", "line"]
)
def test_each_place_is_in_the_voronoi_cell_of_its_nearest_point(points):
    ax = kd.plot.voronoi(points, FLIP[1])
    for place in np.random.default_rng(0).uniform(-1, 2, (40, 2)):
        holders = [row for row in range(5) if parts(ax, f"cell {row}")[0].get_path().contains_point(place)]
        assert holders == [oracle.ranking(points, place)[1][0]]


def test_pairs_has_a_panel_for_each_pair():
    axes = kd.plot.pairs(TABLE, CLASSES, names="wxyz")
    columns = [(0, 1), (0, 2), (1, 2), (0, 3), (1, 3), (2, 3)]
    for ax, pair in zip(axes, columns, strict=True):
        assert marked(ax, "class b") == sorted(map(tuple, TABLE[1::2][:, pair]))
    assert [(ax.get_xlabel(), ax.get_ylabel()) for ax in axes[3:]] == [("w", "z"), ("x", ""), ("y", "")]


def test_three_features_are_drawn_by_class():
    ax = kd.plot.points_3d(TABLE[:, :3], CLASSES, names="xyz")
    np.testing.assert_array_equal(np.transpose(ax.lines[1].get_data_3d()), TABLE[1::2, :3])
    assert ax.get_zlabel() == "z"


def test_profiles_show_each_rows_gaps_from_the_query():
    ax = kd.plot.profiles(TABLE, CLASSES, TABLE[0], [3, 8])
    assert marked(ax, "row 8") == list(enumerate(TABLE[8] - TABLE[0]))
    assert not parts(ax, "row 1")


def test_bars_have_their_lengths_and_values():
    ax = kd.plot.bars(["a", "b"], [0.25, 0.75], form=".0%")
    assert [bar.get_width() for bar in ax.patches] == [0.25, 0.75]
    assert texts(ax) == ["25%", "75%"]


def test_a_confusion_matrix_has_the_true_class_down_the_side():
    ax = kd.plot.confusion([[5, 1], [0, 7]], "ab")
    assert {text.get_position(): text.get_text() for text in ax.texts}[1, 0] == "1"
    assert (ax.get_ylabel(), ax.yaxis_inverted()) == ("true class", True)


def test_folds_mark_the_held_out_rows():
    (mesh,) = kd.plot.folds([[0, 2], [1]], 3).collections
    assert mesh.get_array().tolist() == [[1, 0, 1], [0, 1, 0]]


def test_a_heap_puts_children_under_their_parent():
    ax = kd.plot.heap([9, 7, 8, 3, 6])
    assert words(ax, "value") == list("97836")
    x, y = np.transpose([text.get_position() for text in parts(ax, "value")])
    assert x[3] < x[1] < x[4] < x[0] < x[2]
    assert y.tolist() == [0, -1, -1, -2, -2]


@pytest.mark.parametrize(
    "draw",
    [
        lambda names: kd.plot.bars(names, [1, 2, 3]),
        lambda names: kd.plot.confusion(np.eye(3), names),
        lambda names: kd.plot.directions(TABLE[:3, :2], labels=names),
        lambda names: kd.plot.pairs(TABLE[:, :3], names * 4, names=names)[0],
        lambda names: kd.plot.points_3d(TABLE[:, :3], names * 4, names=names),
        lambda names: kd.plot.profiles(TABLE[:, :3], names * 4, TABLE[0, :3], [1], names=names),
    ],
)
def test_names_stay_text(draw):
    names = [r"$\bad$", "_under", "<b>"]
    figure = draw(names).figure
    figure.draw_without_rendering()
    assert set(names) <= {text.get_text() for text in figure.findobj(Text)}


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: kd.plot.pairs(TABLE[:, :1], CLASSES), "from 2 to 6 columns"),
        (lambda: kd.plot.points_3d(TABLE, CLASSES), "needs 3 columns"),
        (lambda: kd.plot.pairs(np.zeros((10**6, 2)), np.zeros(10**6)), "at most 20,000"),
        (lambda: kd.plot.confusion(np.eye(2), "abc"), "each of 3 classes"),
        (lambda: kd.plot.heap(range(16)), "at most 15"),
    ],
)
def test_what_cannot_be_drawn_is_refused(draw, message):
    with pytest.raises(ValueError, match=message):
        draw()
