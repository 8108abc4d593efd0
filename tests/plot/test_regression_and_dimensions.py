import numpy as np
import pytest
from matplotlib.collections import QuadMesh
from sklearn.neighbors import KNeighborsRegressor

import kdlearn as kd
from tests.plot.drawn import marked, parts

POUNDS, MPG = [2100, 2600, 2900, 3200, 4200], [32, 30, 20, 22, 11]


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("k", [1, 4, 30])
def test_the_curve_is_scikit_learns(k, weights):
    x, y = np.random.default_rng(0).random((2, 30))
    across, heights = np.transpose(
        marked(kd.plot.regression(x, y, k, weights=weights, span=(-2, 3)), "curve")
    )
    peer = KNeighborsRegressor(k, weights=weights, algorithm="kd_tree").fit(x[:, None], y)
    assert heights == pytest.approx(peer.predict(across[:, None]))
    assert across[0] < -2 and across[-1] > 3 and set(x) <= set(across)


@pytest.mark.parametrize(("weights", "answer"), [("uniform", 24), ("distance", 22)])
def test_a_query_shows_its_neighbours_and_its_prediction(weights, answer):
    ax = kd.plot.regression(np.c_[POUNDS], MPG, 3, weights=weights, query=3000)
    assert marked(ax, "neighbours") == [(2600, 30), (2900, 20), (3200, 22)]
    assert marked(ax, "query") == [(3000, pytest.approx(answer))]
    assert parts(ax, "band")[0].get_bbox().intervalx.tolist() == [2600, 3400]


def test_predictions_go_up_and_the_truth_across():
    ax = kd.plot.predictions([1, 2], [5, 0], name="mpg")
    assert marked(ax, "points") == [(1, 5), (2, 0)]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("true mpg", "predicted mpg")
    assert ax.get_xlim() == ax.get_ylim()


def test_images_are_read_row_by_row_from_the_top():
    ax = kd.plot.images([[1, 2, 3, 4], [0, -4, 0, 0], [0, 0, 0, 0]], "a$c", columns=2, signed=True)
    first, second, third = ax.findobj(QuadMesh)
    assert first.get_array().tolist() == [[1, 2], [3, 4]] and ax.yaxis_inverted()
    assert first.get_clim() == second.get_clim() == (-4, 4)
    (left, top), (next_left, next_top) = second.get_coordinates()[0, 0], third.get_coordinates()[0, 0]
    assert left > 1 and next_top > 1 and top == next_left == 0
    assert marked(ax, "negative") == [pytest.approx((left + 0.75, 0.25))]
    assert [text.get_text() for text in ax.texts] == ["a", "$", "c"]


def test_the_histogram_is_in_shares_of_the_farthest():
    ax = kd.plot.distance_histogram([51, 51, 151, 200])
    heights = parts(ax, "bars")[0].get_data().values
    assert {place: height for place, height in enumerate(heights) if height} == {12: 1, 37: 0.5, 49: 0.5}
    assert {x for x, _ in marked(ax, "nearest")} == {0.255}


def test_points_drop_at_right_angles_onto_the_line_through_their_mean():
    ax = kd.plot.projection([(2, 0), (6, 2)], (4, 3))
    assert np.allclose(marked(ax, "projections"), [(2.24, -0.32), (5.76, 2.32)])


@pytest.mark.parametrize(
    ("name", "arguments", "options", "message"),
    [
        ("regression", (np.ones((5, 2)), MPG), {}, "x must be one column, not 2"),
        ("regression", (POUNDS, MPG[1:]), {}, "x has 5 values, but y has 4"),
        ("regression", (POUNDS, MPG, 6), {}, "k = 6"),
        ("regression", (POUNDS, MPG), {"query": (1, 2)}, "one value of x"),
        ("regression", (POUNDS, MPG), {"weights": "near"}, "weights"),
        ("regression", (range(2001), range(2001)), {}, "at most 2,000"),
        ("predictions", ([1, 2], [1, np.nan]), {}, "predicted"),
        ("images", (np.ones((2, 5)),), {}, "square number"),
        ("images", (np.ones((101, 4)),), {}, "at most 100"),
        ("distance_histogram", ([0, 0],), {}, "above 0"),
        ("distance_histogram", ([-1, 2],), {}, "0 or more"),
        ("projection", ([(0, 1), (1, 0)], (0, 0)), {}, "points nowhere"),
    ],
)
def test_what_cannot_be_drawn_is_refused(name, arguments, options, message):
    with pytest.raises(ValueError, match=message):
        getattr(kd.plot, name)(*arguments, **options)
