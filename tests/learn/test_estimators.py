import math
import pickle
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, parametrize_with_checks

import kdlearn as kd
from kdlearn.learn import base
from tests import oracle
from tests.indexes import every_algorithm

both = pytest.mark.parametrize("estimator", [kd.KNNClassifier, kd.KNNRegressor])
LINE = [[0], [1], [2], [3]]


@parametrize_with_checks([kd.KNNClassifier(), kd.KNNRegressor(), kd.KNNClassifier(weights="distance")])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_the_vote_flips_between_three_and_five():
    X, y = [(1, 1), (-2, -1), (2, -2), (-1, 3), (-3, 2)], ["red"] * 2 + ["blue"] * 3
    assert [kd.KNNClassifier(k).fit(X, y).predict([(0, 0)])[0] for k in (3, 5)] == ["red", "blue"]


@every_algorithm
@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("options", [{"p": 1}, {"p": 2}, {"p": 3}, {"metric": "cosine"}], ids=str)
def test_agreement_with_scikit_learn_where_nothing_ties(algorithm, weights, options, monkeypatch):
    monkeypatch.setattr(base, "BLOCK_NEIGHBOURS", 100)
    rng = np.random.default_rng(0)
    X, queries, y = rng.normal(size=(200, 4)), rng.normal(size=(50, 4)), rng.integers(0, 4, 200)
    for ours, theirs in [(kd.KNNRegressor, KNeighborsRegressor), (kd.KNNClassifier, KNeighborsClassifier)]:
        model = ours(6, weights=weights, algorithm=algorithm, **options).fit(X, y)
        peer = theirs(6, weights=weights, **options).fit(X, y)
        np.testing.assert_allclose(model.predict(queries), peer.predict(queries))
    np.testing.assert_allclose(model.predict_proba(queries), peer.predict_proba(queries))
    np.testing.assert_allclose(model.kneighbors(queries, 9), peer.kneighbors(queries, 9))
    np.testing.assert_allclose(model.kneighbors(), peer.kneighbors())


@every_algorithm
@pytest.mark.parametrize("class_count", [3, 200])
def test_ties_in_distance_and_in_the_vote(algorithm, class_count):
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 3, (300, 4)), rng.integers(0, class_count, 300)
    tallies = [Counter(y[oracle.ranking(X, query)[1][:5]]) for query in X[:60]]
    expected = [max(sorted(tally), key=tally.get) for tally in tallies]
    assert kd.KNNClassifier(algorithm=algorithm).fit(X, y).predict(X[:60]).tolist() == expected
    weighted = kd.KNNClassifier(algorithm=algorithm, weights="distance").fit(X, y)
    assert (weighted.predict(X + 0.5) == weighted.classes_[weighted.predict_proba(X + 0.5).argmax(1)]).all()


@every_algorithm
def test_exact_matches_share_all_the_weight(algorithm):
    X, options = [[1], [1], [2]], {"weights": "distance", "algorithm": algorithm}
    assert kd.KNNRegressor(3, **options).fit(X, [10, 20, 90]).predict([[1]]).tolist() == [15]
    assert kd.KNNClassifier(3, **options).fit(X, list("abc")).predict_proba([[1]]).tolist() == [[0.5, 0.5, 0]]


@every_algorithm
@pytest.mark.parametrize(("scale", "offset"), [(1e-320, 0), (1e-200, 0), (1e200, 0), (1, 1.7e9)])
def test_weights_at_extreme_scales(algorithm, scale, offset):
    model = kd.KNNRegressor(2, weights="distance", algorithm=algorithm)
    model.fit(np.array([[1], [3], [9]]) * scale + offset, [0, 4, 100])
    assert model.predict([[offset]]) == pytest.approx([1])


def test_a_row_is_not_its_own_neighbour_even_among_duplicates():
    rows = kd.KNNRegressor(2).fit(np.ones((5, 1)), range(5)).kneighbors(return_distance=False)
    assert rows.tolist() == [[1, 2], [0, 2], [0, 1], [0, 1], [0, 1]]


@pytest.mark.parametrize(
    "labels",
    [
        ["b", "None", "猫", "b"],
        [True, False, False, True],
        [7.0, -1.0, 7.0, 3.0],
        pd.Categorical(["low", "high", "low", "mid"], ["low", "mid", "high"], ordered=True),
        pd.Series([2, 1, 2, 10], dtype="Int64"),
        pd.Series([True, False, True, True], dtype="boolean"),
        pd.Series(list("abab"), index=[3, 2, 1, 0]),
        np.array([10, 9, 10, 2], dtype=object),
    ],
)
def test_the_callers_own_labels_come_back(labels):
    expected = labels if isinstance(labels, list) else labels.tolist()
    predicted = kd.KNNClassifier(1).fit(LINE, labels).predict(LINE).tolist()
    assert [(type(label), label) for label in predicted] == [(type(label), label) for label in expected]


@pytest.mark.parametrize("labels", [[0, 0, 1, 1], [True, True, False, False], list("aabb")])
def test_labels_held_as_objects_can_be_scored(labels):
    y = np.array(labels, dtype=object)
    assert kd.KNNClassifier(1).fit(LINE, y).score(LINE, y[[0, 1, 2, 0]]) == 0.75


def test_a_grid_search_over_scikit_learns_metric_names():
    wine, grid = kd.load_wine(), {"metric": ["euclidean", "manhattan", "chebyshev"]}
    X = StandardScaler().fit_transform(wine.X) + np.random.default_rng(0).normal(0, 1e-3, wine.X.shape)
    ours, theirs = (
        GridSearchCV(model(1), grid).fit(X, wine.y) for model in (kd.KNNClassifier, KNeighborsClassifier)
    )
    np.testing.assert_allclose(ours.cv_results_["mean_test_score"], theirs.cv_results_["mean_test_score"])


@both
@every_algorithm
def test_a_sparse_table_answers_as_its_dense_form(estimator, algorithm):
    rng = np.random.default_rng(0)
    X, y = rng.integers(5, size=(80, 3)), rng.integers(3, size=80)
    sparse, dense = (
        make_pipeline(OneHotEncoder(sparse_output=choice), estimator(algorithm=algorithm))
        .fit(X, y)
        .predict(X)
        for choice in (True, False)
    )
    np.testing.assert_array_equal(sparse, dense)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["a", "b", None, "a"], "missing label .* row 2"),
        (["a", "b", math.nan, "a"], "missing label .* row 2"),
        ([1, 2, math.nan, 1], "missing label .* row 2"),
        (pd.Categorical(["a", "b", None, "a"]), "missing label .* row 2"),
        (pd.Series(["a", "b", None, "a"], dtype="string"), "missing label .* row 2"),
        (np.ma.masked_equal([1, 2, 0, 1], 0), "missing label .* row 2"),
        (["a", 1, "a", 1], "mixes text"),
        ([0.5, 1, 2, 3], "KNNRegressor"),
        ([1, 2, 3], "4 rows but y has 3"),
        (np.eye(4), "1d array"),
    ],
)
def test_bad_labels(labels, message):
    with pytest.raises((ValueError, TypeError), match=message):
        kd.KNNClassifier(1).fit(LINE, labels)


@pytest.mark.parametrize(
    ("values", "message"),
    [(list("abab"), "KNNClassifier"), ([1, None, 2, 3], "row 1"), ([1e308] * 4, "limit")],
)
def test_bad_values(values, message):
    with pytest.raises(ValueError, match=message):
        kd.KNNRegressor(1).fit(LINE, values)


@both
@pytest.mark.parametrize("option", ["n_neighbors", "p", "metric", "weights", "algorithm", "n_jobs"])
def test_a_bad_option_is_named(estimator, option):
    with pytest.raises((ValueError, TypeError), match=f"^{option} must"):
        estimator(**{option: 0}).fit(LINE, [0, 1, 0, 1])


@both
def test_mistakes_at_prediction(estimator):
    with pytest.raises(NotFittedError, match="Call fit"):
        estimator().predict(LINE)
    model = estimator().fit(LINE, [0, 1, 0, 1])
    for queries, message in [
        (LINE, "= 5 .* = 4"),
        ([[1, 2]], "2 features.* 1"),
        ([[0], [math.inf]], "row 1"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.predict(queries)
    with pytest.raises(ValueError, match="changed since fit"):
        model.set_params(n_neighbors=1, metric="cosine").predict(LINE)


@both
@pytest.mark.parametrize("names", [["a", "b"], [2020, 2021]])
def test_columns_in_another_order_are_refused(estimator, names):
    table = pd.DataFrame([[0, 1], [2, 3]], columns=names)
    with pytest.raises(ValueError, match="order"):
        estimator(1).fit(table, [0, 1]).predict(table[names[::-1]])
    check_dataframe_column_names_consistency(estimator.__name__, estimator())


@both
@every_algorithm
def test_a_model_owns_its_data_and_survives_a_bad_fit_and_a_pickle(estimator, algorithm):
    X, y = np.array(LINE, dtype=float), np.array([0.0, 1, 2, 3])
    model = estimator(1, algorithm=algorithm).fit(X, y)
    X *= 100
    y[:] = 0
    with pytest.raises(ValueError, match="row 0"):
        model.fit([[1, 2]], [math.nan])
    assert pickle.loads(pickle.dumps(model)).predict(LINE).tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("ours", "theirs"), [(kd.KNNClassifier, KNeighborsClassifier), (kd.KNNRegressor, KNeighborsRegressor)]
)
def test_grid_search_over_a_pipeline(ours, theirs):
    X, labels = kd.load_wine().X, np.unique(kd.load_wine().y, return_inverse=True)[1]
    scores = []
    for estimator in (ours, theirs):
        step = estimator.__name__.lower()
        grid = {f"{step}__n_neighbors": [1, 7], f"{step}__p": [1, 2]}
        search = GridSearchCV(make_pipeline(StandardScaler(), estimator()), grid).fit(X, labels)
        scores.append(search.cv_results_["mean_test_score"])
    np.testing.assert_allclose(*scores)
