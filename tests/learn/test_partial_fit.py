import numpy as np
import pytest

import kdlearn as kd
from kdlearn.search.growing import GrowingIndex
from tests.indexes import every_algorithm


@every_algorithm
@pytest.mark.parametrize("estimator", [kd.KNNClassifier, kd.KNNRegressor])
@pytest.mark.parametrize("metric", ["minkowski", "cosine"])
def test_rows_added_in_pieces_answer_as_one_fit(estimator, algorithm, metric):
    rng = np.random.default_rng(0)
    X, queries = rng.integers(1, 6, (1500, 3)), rng.integers(1, 6, (20, 3))
    y = rng.integers(0, 3, 1500) - np.arange(1500) // 400  # New classes keep coming, and sort first.
    options = {"metric": metric, "weights": "distance", "algorithm": algorithm}
    model, start = estimator(**options), 0
    for end in (6, 7, 900, 901, 902, 1100, 1101, 1500):
        model.partial_fit(X[start:end], y[start:end])
        whole, start = estimator(**options).fit(X[:end], y[:end]), end
        assert model.predict(queries).tolist() == whole.predict(queries).tolist()
        np.testing.assert_array_equal(model.kneighbors(queries), whole.kneighbors(queries))


def test_new_and_announced_classes():
    model = kd.KNNClassifier(1).partial_fit([[0]], ["m"], classes=["z", "m"])
    model.partial_fit([[5]], ["a longer name"])
    assert model.classes_.tolist() == ["a longer name", "m", "z"]
    assert model.predict_proba([[0], [5]]).tolist() == [[0, 1, 0], [1, 0, 0]]


@pytest.mark.parametrize("classes", [None, [], [5]])
@pytest.mark.parametrize("first", [np.uint64, np.int64])
@pytest.mark.parametrize("second", [np.uint64, np.int64, int])
def test_large_whole_labels_stay_whole(classes, first, second):
    model = kd.KNNClassifier(1).partial_fit([[0]], np.array([2**60 + 1], dtype=first), classes=classes)
    model.partial_fit([[5]], [second(2**60 + 2)], classes=classes)
    assert model.predict([[0], [5]]).tolist() == [2**60 + 1, 2**60 + 2]
    assert model.classes_.dtype.kind in "iu"


@pytest.mark.parametrize(("X", "y"), [([[1]], [3]), ([[1]], [None]), ([[1, 2]], ["b"]), ([[np.nan]], ["b"])])
def test_refused_rows_change_nothing(X, y):
    model = kd.KNNClassifier(1).fit([[0]], ["a"])
    with pytest.raises((ValueError, TypeError)):
        model.partial_fit(X, y)
    assert (model.n_samples_fit_, model.classes_.tolist(), model.predict([[1]])[0]) == (1, ["a"], "a")


def test_adding_a_row_leaves_the_large_part_alone():
    built = []

    class CountingScan(kd.LinearScan):
        def _build(self, points):
            built.append(len(points))
            super()._build(points)

    index = GrowingIndex(CountingScan(np.zeros((50_000, 1))))
    for _ in range(2_000):
        index.add(np.ones((1, 1)))
    assert len(index) == 52_000
    assert max(built[1:]) <= 2_000
    assert np.mean(built[1:]) < 100
