import math
import queue

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import kdlearn as kd
from kdlearn.explore import regions
from kdlearn.explore.regions import CELLS
from kdlearn.plot.plane import scatter_view
from kdlearn.plot.regions import CONTESTED, grid, landslides
from tests.plot.drawn import FLIP, colour_at, marked, regions_at, tally


def assert_shows_the_classifier(explorer, X, y, cells=CELLS):
    k, p, weights, scale = (explorer.controls[name].value for name in ("k", "p", "weights", "standardize"))
    model = kd.KNNClassifier(k, p=p, weights=weights, algorithm="brute")
    model = (make_pipeline(StandardScaler(), model) if scale else model).fit(X, y)
    places = grid(scatter_view(X), cells)[::17]
    np.testing.assert_array_equal(np.unique(y)[regions_at(explorer.figure, places)], model.predict(places))
    accuracies = [model.score(X, y)]
    if k <= 0.8 * len(X):
        accuracies += [kd.select_k(X, y, ks=[k], p=p, weights=weights, standardize=scale).best_score]
    assert tally(explorer) == [f"{accuracy:.1%}" for accuracy in accuracies]


def test_every_control_gives_the_classifiers_regions_and_scores():
    iris = kd.load_iris()
    explorer = kd.explore.decision_regions(iris.X, iris.y, names=iris.feature_names)
    moves = [("k", 6), ("k", 7), ("k", 1), ("k", 30), ("p", 0.5), ("p", math.inf), ("k", 4), ("p", 1.5)]
    moves += [("weights", "distance"), ("k", 5), ("standardize", True), ("x_feature", 3), ("y_feature", 2)]
    for name, value in moves:
        explorer.controls[name].value = value
        columns = [explorer.controls[f"{axis}_feature"].value for axis in "xy"]
        assert_shows_the_classifier(explorer, iris.X[:, columns], iris.y)
    assert explorer.figure.axes[0].get_xlabel() == "petal width (cm)"
    assert marked(explorer.figure, "class setosa") == sorted(map(tuple, iris.X[:50, [3, 2]]))


def test_k_reaches_every_row_and_then_one_class_takes_the_plane():
    explorer = kd.explore.decision_regions(*FLIP, 1)
    ax = explorer.figure.axes[0]
    assert colour_at(explorer, ax, (1.5, 1)).argmax() == 0
    explorer.controls["k"].value = explorer.controls["k"].max
    assert colour_at(explorer, ax, (1.5, 1)).argmax() == 2
    assert tally(explorer) == ["60.0%"]
    assert "k is too large for the folds" in explorer.texts
    assert "x_feature" not in explorer.controls


def test_a_large_k_gets_a_coarser_grid_and_a_small_one_gets_the_fine_grid_back():
    random = np.random.default_rng(0)
    X = random.normal(size=(260, 2))
    y = (X.sum(axis=1) + random.normal(size=260) > 0.5).astype(int)
    explorer = kd.explore.decision_regions(X, y, 201)
    assert_shows_the_classifier(explorer, X, y, 141)
    explorer.controls["k"].value = 200
    assert_shows_the_classifier(explorer, X, y)


def test_changing_the_callers_array_changes_nothing():
    X = np.array(FLIP[0], dtype=float)[:, [0, 1, 1]]
    explorer = kd.explore.decision_regions(X, FLIP[1], 1)
    before = explorer.png
    X *= 2
    explorer.controls["y_feature"].value = 2
    explorer.controls["y_feature"].value = 1
    assert explorer.png == before


@settings(max_examples=30)
@given(
    seed=st.integers(0, 1000),
    k=st.integers(1, 59),
    p=st.sampled_from([0.5, 1, 2, 3, math.inf]),
    weights=st.sampled_from(["uniform", "distance"]),
    cells=st.sampled_from([47, 60]),
)
def test_a_landslide_is_never_wrong(seed, k, p, weights, cells):
    random = np.random.default_rng(seed)
    codes = random.integers(0, 3, 60)
    X = (random.normal(size=(60, 2)) + 3 * codes[:, None]).round()  # Whole numbers bring ties.
    places, ks = grid(scatter_view(X), cells), range(k, k + 2)
    sure = landslides(kd.LinearScan(X), codes, places, ks, p, weights)
    for each in ks:
        expected = (
            kd.KNNClassifier(each, p=p, weights=weights, algorithm="brute").fit(X, codes).predict(places)
        )
        assert ((sure == CONTESTED) | (sure == expected)).all()


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_much_of_an_easy_picture_is_a_landslide(weights):
    iris = kd.load_iris()
    X, codes = iris.X[:, 2:], np.unique(iris.y, return_inverse=True)[1]
    sure = landslides(kd.LinearScan(X), codes, grid(scatter_view(X), CELLS), range(5, 6), 2, weights)
    assert np.mean(sure != CONTESTED) > 1 / 3


def test_in_a_notebook_the_first_move_starts_the_compiler_in_another_process(monkeypatch):
    commands = queue.Queue()
    monkeypatch.setattr(regions, "get_ipython", object)
    monkeypatch.setattr(regions.auto, "is_compiled", bool)
    monkeypatch.setattr(regions.subprocess, "run", lambda command, **options: commands.put(command))
    regions.compile_meanwhile.cache_clear()
    explorer = kd.explore.decision_regions(*FLIP, 1)
    assert commands.empty()
    explorer.controls["k"].value = 2
    assert "warm_up()" in commands.get(timeout=30)[-1]
