"""select_k with a transformer, against scikit-learn's own cross-validation."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, KFold, LeaveOneOut
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import kdlearn as kd

RNG = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {"a": RNG.normal(size=40), "b": RNG.normal(0, 99, 40), "word": RNG.choice([*"pqrstu"], 40)}
)
VALUES = FRAME["a"].to_numpy() + (FRAME["word"] == "p").to_numpy()
FRAME.loc[::7, "b"] = np.nan
FRAME.index = FRAME.index[::-1]
PREPARE = make_column_transformer(
    (make_pipeline(SimpleImputer(), StandardScaler()), ["a", "b"]),
    (OneHotEncoder(handle_unknown="ignore", sparse_output=False), ["word"]),
)


@pytest.mark.parametrize("cv", [KFold(4, shuffle=True, random_state=1), LeaveOneOut()], ids=["folds", "loo"])
@pytest.mark.parametrize("task", ["classification", "regression"])
def test_scores_agree_with_a_grid_search(task, cv):
    regression = task == "regression"
    y = VALUES if regression else np.where(VALUES > 0, "up", "down")
    peer = Pipeline(
        [("prepare", PREPARE), ("knn", (KNeighborsRegressor if regression else KNeighborsClassifier)())]
    )
    scoring = "neg_mean_squared_error" if regression else "accuracy"
    grid = GridSearchCV(peer, {"knn__n_neighbors": [1, 5]}, cv=cv, scoring=scoring, refit=False).fit(FRAME, y)
    result = kd.select_k(FRAME, y, ks=[1, 5], cv=cv, transform=PREPARE, task=task)
    np.testing.assert_allclose(result.scores, np.abs(grid.cv_results_["mean_test_score"]))
    assert not hasattr(PREPARE, "transformers_")


def test_a_transformer_that_reads_the_target_cannot_leak_it():
    X, y = RNG.normal(size=(100, 2000)), np.arange(100) % 2
    assert kd.select_k(SelectKBest(k=20).fit_transform(X, y), y, ks=[5]).best_score > 0.75
    assert kd.select_k(X, y, ks=[5], transform=SelectKBest(k=20)).best_score < 0.65


def test_standardising_comes_after_the_transformer_and_lists_work():
    X, y = RNG.normal(size=(60, 3)) * [1, 5, 9], np.arange(60) % 2
    both = kd.select_k(X, y, transform=make_pipeline(PCA(2), StandardScaler()))
    np.testing.assert_allclose(
        kd.select_k(X.tolist(), y, transform=PCA(2), standardize=True).scores, both.scores
    )


@pytest.mark.parametrize("transform", [StandardScaler, np.log, "scale"])
def test_what_is_no_transformer_is_refused(transform):
    with pytest.raises(TypeError, match="transform must be"):
        kd.select_k(FRAME, VALUES, transform=transform)
