import numpy as np
import pytest
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    LeaveOneOut,
    ShuffleSplit,
    StratifiedKFold,
    cross_val_score,
)
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

import kdlearn as kd
from kdlearn.learn import base
from kdlearn.search.growing import GrowingIndex


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(45, 3))
    return X * [1, 30, 0.1], (X.sum(axis=1) + rng.normal(size=45)).clip(-1, 1).round()


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("cv", [4, "loo", ShuffleSplit(3, random_state=1)], ids=["folds", "loo", "splitter"])
@pytest.mark.parametrize(("standardize", "weights"), [(False, "uniform"), (True, "distance")])
def test_agreement_with_grid_search(table, task, cv, standardize, weights, monkeypatch):
    monkeypatch.setattr(base, "BLOCK_NEIGHBOURS", 50)
    ks, regression = [8, 1, 4], task == "regression"
    peer = (KNeighborsRegressor if regression else KNeighborsClassifier)(p=1, weights=weights)
    folds = (KFold if regression else StratifiedKFold)(4, shuffle=True, random_state=0)
    search = GridSearchCV(
        Pipeline([("scale", StandardScaler() if standardize else None), ("knn", peer)]),
        {"knn__n_neighbors": ks},
        cv={4: folds, "loo": LeaveOneOut()}.get(cv, cv),
        scoring="neg_mean_squared_error" if regression else "accuracy",
    ).fit(*table)
    result = kd.select_k(*table, ks=ks, cv=cv, p=1, weights=weights, standardize=standardize, task=task)
    assert result.ks.tolist() == ks
    np.testing.assert_allclose(result.scores, np.abs(search.cv_results_["mean_test_score"]))
    assert result.best_score == pytest.approx(abs(search.best_score_))


@pytest.mark.parametrize("metric", ["minkowski", "cosine"])
def test_leave_one_out_among_duplicates_equals_refitting(metric):
    rng = np.random.default_rng(0)
    X, y = rng.integers(1, 3, (40, 2)), rng.integers(0, 3, 40)
    refitted = [cross_val_score(kd.KNNClassifier(k, metric=metric), X, y, cv=LeaveOneOut()) for k in (1, 4)]
    assert (refitted == kd.select_k(X, y, ks=[1, 4], cv="loo", metric=metric).fold_scores.T).all()


def test_each_fold_is_searched_once(table, monkeypatch):
    asked, nearest = [], GrowingIndex.nearest
    monkeypatch.setattr(GrowingIndex, "nearest", lambda *given: asked.append(given[2]) or nearest(*given))
    kd.select_k(*table)
    assert asked == [30] * 5


def test_the_smallest_of_equally_good_ks_is_best():
    X = np.arange(20)[:, None] + 100 * (np.arange(20)[:, None] >= 10)
    assert kd.select_k(X, np.arange(20) >= 10, ks=[5, 3, 4]).best_k == 3


@pytest.mark.parametrize("scale", [2.0**-700, 2.0**700])
def test_standardising_undoes_an_extreme_unit(table, scale):
    X, y = table
    scaled = kd.select_k(X * [scale, 1, 1], y, standardize=True)
    assert scaled.scores.tolist() == kd.select_k(X, y, standardize=True).scores.tolist()


@pytest.mark.parametrize("labels", [["common"] * 10 + ["rare"] * 2, ["rare", "b", "c", "d"] * 3])
def test_a_rare_class_gets_a_score_and_one_warning(labels, recwarn):
    X = np.arange(12)[:, None]
    assert np.isfinite(kd.select_k(X, labels, ks=[1, 3], cv="loo").scores).all()
    assert not recwarn
    assert np.isfinite(kd.select_k(X, labels, ks=[1, 3]).scores).all()
    assert ["'rare'" in str(warning.message) for warning in recwarn] == [True]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ks": [1, 37]}, "k = 37 .* 36 rows"),
        ({"ks": [45], "cv": "loo"}, "k = 45 .* 44 rows"),
        ({"ks": range(1, 10**12)}, "too large"),
        ({"ks": []}, "empty"),
        ({"ks": 5}, "must list"),
        ({"ks": [0]}, "at least 1"),
        ({"ks": [2.5]}, "2.5"),
        ({"cv": 1}, "from 2 to the 45 rows"),
        ({"cv": 46}, "from 2 to the 45 rows"),
        ({"cv": "five"}, "'loo'"),
        ({"cv": []}, "no folds"),
        ({"task": "cluster"}, "task must"),
        ({"weights": "gaussian"}, "weights must"),
    ],
)
def test_refusals(table, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        kd.select_k(*table, **options)


@pytest.mark.parametrize(("value", "metric"), [(np.nan, "minkowski"), (0, "cosine")])
def test_a_bad_row_is_named_by_its_place_in_the_whole_table(table, value, metric):
    X, y = table
    X[40] = value
    with pytest.raises(ValueError, match="row 40"):
        kd.select_k(X, y, metric=metric)
