"""Facts about iris and wine on which the chapters' lessons rest."""

import numpy as np
import pytest
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import kdlearn as kd


def leave_one_out_errors(X, y, ks, **options):
    return (kd.select_k(X, y, ks=ks, cv="loo", **options).fold_scores == 0).sum(axis=0).tolist()


def test_iris_errors_and_how_rounding_moves_them():
    iris, ks = kd.load_iris(), range(1, 22, 2)
    assert leave_one_out_errors(iris.X, iris.y, ks) == [6, 6, 5, 5, 5, 4, 5, 4, 4, 3, 3]
    assert leave_one_out_errors((iris.X * 10).round(), iris.y, ks)[-6:] == [5, 5, 4, 4, 4, 5]


def test_iris_repeats_itself():
    X = kd.load_iris().X
    assert (X[101] == X[142]).all()
    assert len(X) - len(np.unique(X[:, :2], axis=0)) == 33


def test_wine_needs_scaling():
    wine = kd.load_wine()
    assert leave_one_out_errors(wine.X, wine.y, [5]) == [178 - 124]
    assert leave_one_out_errors(wine.X, wine.y, [5], standardize=True) == [178 - 173]


def test_what_iris_will_not_show():
    iris, scores = kd.load_iris(), []
    for seed in range(200):
        X, X_test, y, y_test = train_test_split(
            iris.X, iris.y, test_size=30, stratify=iris.y, random_state=seed
        )
        raw, scaled = (
            kd.KNNClassifier().fit(X, y),
            make_pipeline(StandardScaler(), kd.KNNClassifier()).fit(X, y),
        )
        scores.append([raw.score(X_test, y_test), scaled.score(X_test, y_test), raw.score(X, y)])
    assert np.mean(scores, axis=0) == pytest.approx([0.968, 0.952, 0.970], abs=0.0005)
    assert kd.KNNClassifier().fit(iris.X[:120], iris.y[:120]).score(iris.X[120:], iris.y[120:]) == 0.8
