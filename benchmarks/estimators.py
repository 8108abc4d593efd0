"""The estimators and select_k against scikit-learn's, each with its default algorithm."""

from collections.abc import Iterator
from functools import partial
from math import inf

import numpy as np
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

import kdlearn as kd

from .shapes import labels, sample
from .timing import Comparison, Table, race, timed

# Kind of data, rows, d, queries, k, options.
QUICK = [
    ("uniform", 150, 4, 30, 5, {}),
    ("uniform", 10**5, 3, 10**4, 5, {}),
    ("uniform", 10**4, 64, 2000, 5, {}),
]
FULL = [
    *QUICK,
    ("uniform", 150, 784, 30, 5, {}),
    ("uniform", 1000, 2, 1, 5, {}),
    ("uniform", 1000, 20, 250, 5, {}),
    ("digits", 0, 64, 450, 5, {}),
    ("uniform", 10**4, 2, 10**4, 5, {}),
    ("uniform", 10**4, 3, 10**4, 15, {"regress": True, "weights": "distance"}),
    ("uniform", 10**6, 2, 10**5, 5, {}),
    ("uniform", 10**5, 8, 5000, 5, {}),
    ("uniform", 20_000, 12, 2000, 5, {}),
    ("uniform", 50_000, 16, 5000, 5, {}),
    ("uniform", 10**6, 16, 500, 5, {}),
    ("clustered", 50_000, 32, 5000, 5, {}),
    ("surface", 50_000, 32, 5000, 5, {}),
    ("uniform", 10**5, 64, 1000, 5, {}),
    ("uniform", 10**5, 64, 10, 5, {}),
    ("uniform", 10**4, 64, 2000, 100, {}),
    ("uniform", 10**4, 200, 2000, 5, {"regress": True}),
    ("uniform", 2000, 784, 500, 5, {}),
    ("uniform", 10**4, 784, 100, 5, {}),
    ("sparse", 10**4, 784, 1000, 5, {"weights": "distance"}),
    ("offset", 20_000, 100, 1000, 5, {}),
    ("uniform", 20_000, 784, 2000, 5, {}),
    ("uniform", 10**4, 200, 2000, 5, {"metric": "cosine"}),
    ("uniform", 10**4, 64, 1000, 5, {"p": 1}),
    ("uniform", 10**4, 784, 200, 5, {"p": 1}),
    ("uniform", 10**4, 64, 1000, 5, {"p": inf}),
    ("uniform", 5000, 64, 200, 5, {"p": 3}),
    ("uniform", 5000, 64, 200, 5, {"p": 1.5}),
]


def run(quick: bool) -> Iterator[Table]:
    yield compare(QUICK if quick else FULL)
    yield choosing_k(quick)


def compare(rows) -> Comparison:
    table = Comparison("fit, then predict, on every core", ["Data", "Rows", "d", "Queries", "k", "Options"])
    for kind, n, d, m, k, options in rows:
        X, queries = sample(kind, n, d, m)
        calls = predictions(X, queries, k, **options)
        ours = calls["kdlearn"]()
        if kind == "duplicates":  # scikit-learn breaks ties in its own way.
            np.testing.assert_array_equal(
                ours, kd.KNNClassifier(k, algorithm="brute", **options).fit(X, labels(X)).predict(queries)
            )
        else:
            np.testing.assert_allclose(ours, calls["scikit-learn"](), rtol=1e-6)
        shown = ", ".join(name if value is True else f"{name}={value}" for name, value in options.items())
        table.add([kind, f"{len(X):,}", d, f"{m:,}", k, shown], race(calls))
    return table


def predictions(X, queries, k, *, regress=False, **options):
    """Some of scikit-learn's searches use one thread unless given n_jobs, so it runs both ways."""
    ours, theirs = (
        (kd.KNNRegressor, KNeighborsRegressor) if regress else (kd.KNNClassifier, KNeighborsClassifier)
    )
    y = X[:, 0] if regress else labels(X)
    models = {"kdlearn": ours, "scikit-learn": theirs, "scikit-learn, n_jobs=-1": partial(theirs, n_jobs=-1)}
    return {
        name: lambda model=model: model(k, **options).fit(X, y).predict(queries)
        for name, model in models.items()
    }


def choosing_k(quick: bool) -> Table:
    table = Comparison("select_k: 30 values of k, 5 folds", ["Data", "Rows", "d"])
    tables = {"iris": kd.load_iris(), "digits": kd.load_digits()}
    cases = [(name, data.X, data.y) for name, data in tables.items()]
    cases += [
        ("uniform", X, labels(X))
        for X, _ in (sample("uniform", 20_000, 3, 1), sample("uniform", 5000, 30, 1))
    ]
    for name, X, y in cases[: 1 if quick else None]:
        folds = StratifiedKFold(5, shuffle=True, random_state=0)
        grid = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": range(1, 31)}, cv=folds, refit=False)
        select = partial(kd.select_k, X, y, cv=folds)
        seconds = timed(partial(grid.fit, X, y))
        # The real tables have ties, which scikit-learn breaks in its own way.
        np.testing.assert_allclose(
            select().scores, grid.cv_results_["mean_test_score"], atol=0.014 * (name in tables) + 1e-12
        )
        table.add([name, f"{len(X):,}", X.shape[1]], {**race({"kdlearn": select}), "GridSearchCV": seconds})
    return table
