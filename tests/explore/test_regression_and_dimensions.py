import numpy as np
import pytest
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsRegressor

import kdlearn as kd
from tests.plot.drawn import colour_at, marked, parts, tally

X, NOISE = np.random.default_rng(0).random((2, 42, 1))
Y = (10 * X + NOISE)[:, 0]


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_the_curve_and_both_errors_follow_k_and_weights(weights):
    explorer = kd.explore.regression(X, Y)
    explorer.controls["weights"].value = weights
    for k in (1, 7, 33):
        explorer.controls["k"].value = k
        peer = KNeighborsRegressor(k, weights=weights, algorithm="kd_tree").fit(X, Y)
        across, heights = np.transpose(marked(explorer.figure, "curve"))
        assert heights == pytest.approx(peer.predict(across[:, None]))
        folds = KFold(5, shuffle=True, random_state=0)
        held_out = -cross_val_score(peer, X, Y, cv=folds, scoring="neg_mean_squared_error").mean()
        errors = [float(text) for text in tally(explorer)]
        assert errors == pytest.approx([np.mean((peer.predict(X) - Y) ** 2), held_out], rel=0.005)
    assert ("k = 33, distance weights" if weights == "distance" else "k = 33") in explorer.texts


def test_at_the_largest_k_the_curve_is_the_mean_and_the_folds_have_no_score():
    explorer = kd.explore.regression(X, Y)
    explorer.controls["k"].value = explorer.controls["k"].max
    assert tally(explorer) == [f"{Y.var():.3g}"]
    assert "k is too large for the folds" in explorer.texts
    red, _, blue = colour_at(explorer, explorer.figure.axes[0], (0.1, Y.mean()))
    assert red > 2 * blue


def test_the_query_takes_its_neighbours_along():
    explorer = kd.explore.regression([2100, 2600, 2900, 3200, 4200], [32, 30, 20, 22, 11], 3, span=(0, 6000))
    explorer.controls["query"].value = 3000
    assert "at 3000, the prediction is 24" in explorer.texts
    explorer.controls["query"].value = 6000
    assert "at 6000, the prediction is 17.67" in explorer.texts
    assert marked(explorer.figure, "neighbours") == [(2900, 20), (3200, 22), (4200, 11)]


def test_a_table_of_equal_rows_can_be_explored():
    assert tally(kd.explore.regression([1] * 5, [2] * 5, 2)) == ["0", "0"]


def test_the_histogram_follows_d_and_n():
    explorer = kd.explore.distances()
    query, *points = np.random.default_rng(0).random((100, 10_001)).T
    for d, N in [(1, 10), (1, 10_000), (6, 500), (30, 1000), (100, 100), (100, 10_000)]:
        explorer.controls["d"].value, explorer.controls["N"].value = d, N
        lengths = np.linalg.norm(np.array(points)[:N, :d] - query[:d], axis=1)
        ratio = lengths.min() / lengths.max()
        assert f"d = {d}, N = {N:,}: the nearest is {ratio:.0%} as far as the farthest" in explorer.texts
        assert marked(explorer.figure, "nearest")[0][0] == pytest.approx(ratio)
        heights, edges, _ = parts(explorer.figure, "bars")[0].get_data()
        counts = np.histogram(lengths / lengths.max(), edges)[0]
        assert heights == pytest.approx(counts / counts.max())


def test_in_many_dimensions_the_near_side_of_the_picture_empties():
    explorer = kd.explore.distances()
    ax = explorer.figure.axes[0]
    assert colour_at(explorer, ax, (0.5, 0.1)).min() < 200
    explorer.controls["d"].value = 1000
    assert colour_at(explorer, ax, (0.5, 0.1)).min() == 255
    assert colour_at(explorer, ax, (0.95, 0.1)).min() < 200


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: kd.explore.regression(X[:4], Y[:4], 1), "5 rows or more"),
        (lambda: kd.explore.regression(np.c_[X, X], Y), "one column"),
        (lambda: kd.explore.regression(range(1001), range(1001)), "at most 1,000"),
        (lambda: kd.explore.regression(X, Y, weights="near"), "weights"),
        (lambda: kd.explore.distances(2.5), "whole number"),
        (lambda: kd.explore.distances(2, 10**9), "N up to 10,000"),
    ],
)
def test_what_cannot_be_explored_is_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()
