"""The estimators against scikit-learn's and scikit-learn-intelex's, each with its default algorithm."""

from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from math import inf

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits

import kdlearn as kd

from .shapes import DIRTY, labels, sample
from .timing import Comparison, Table, race, race_batches

PEERS = {"scikit-learn": KNeighborsClassifier}
if find_spec("sklearnex"):
    import sklearnex.neighbors

    PEERS["intelex"] = sklearnex.neighbors.KNeighborsClassifier

# Kind of data, rows, d, queries, k, options.
NARROW = [
    ("uniform", 10**5, 3, 10**4, 5, {}),
    ("uniform", 150, 4, 100, 5, {}),
    ("uniform", 10**4, 2, 10**4, 5, {}),
    ("uniform", 10**4, 3, 10**4, 15, {"weights": "distance"}),
    ("uniform", 10**6, 2, 10**5, 5, {}),
    ("uniform", 10**5, 8, 3000, 5, {}),
    ("normal", 20_000, 12, 1000, 5, {}),
]
WIDE = [
    ("normal", 30_000, 24, 3000, 7, {}),
    ("normal", 50_000, 64, 2000, 7, {}),
    ("normal", 50_000, 16, 2000, 5, {}),
    ("uniform", 500_000, 16, 200, 5, {}),
    ("uniform", 1000, 20, 250, 5, {}),
    ("normal", 500, 32, 20_000, 5, {}),
    ("normal", 5000, 48, 100, 1, {}),
    ("digits", 0, 64, 450, 5, {}),
    ("clustered", 50_000, 32, 2000, 5, {}),
    ("surface", 50_000, 32, 2000, 5, {}),
    ("uniform", 10**5, 64, 100, 5, {}),
    ("uniform", 10**4, 64, 2000, 100, {}),
    ("float32", 20_000, 96, 1000, 10, {}),
    ("offset", 20_000, 100, 1000, 5, {}),
    ("normal", 8000, 128, 1000, 15, {"weights": "distance"}),
]
WIDER = [
    ("normal", 20_000, 300, 1000, 7, {}),
    ("normal", 20_000, 768, 300, 7, {}),
    ("uniform", 2000, 784, 500, 5, {}),
    ("uniform", 10**4, 784, 100, 5, {}),
    ("float32", 20_000, 384, 500, 10, {}),
    ("sparse", 10**4, 784, 500, 5, {"weights": "distance"}),
    ("uniform", 150, 784, 1000, 50, {"weights": "distance"}),
]
SPOILT = [
    (kind, n, d, m, 7, {})
    for kind in [*DIRTY, "duplicates", "binary", "far queries"]
    for n, d, m in [(20_000, 32, 1000), (10_000, 300, 500), (800, 64, 300)]
]
OTHER_DISTANCES = [
    ("uniform", 10**4, 200, 1000, 5, {"metric": "cosine"}),
    ("float32", 20_000, 384, 300, 10, {"metric": "cosine"}),
    ("uniform", 10**4, 64, 500, 5, {"p": 1}),
    ("uniform", 10**4, 784, 100, 5, {"p": 1}),
    ("uniform", 10**4, 64, 500, 5, {"p": inf}),
    ("uniform", 5000, 64, 100, 5, {"p": 3}),
    ("uniform", 5000, 64, 100, 5, {"p": 1.5}),
]
FEW_QUERIES = [
    ("uniform", 10**5, 64, 10, 5, {}),
    ("uniform", 1000, 2, 1, 5, {}),
    ("uniform", 10**5, 3, 10, 5, {}),
    ("uniform", 150, 784, 30, 5, {}),
    ("normal", 20_000, 24, 1, 5, {}),
    ("normal", 3000, 40, 50, 5, {}),
    ("uniform", 10**4, 784, 1, 5, {}),
    ("uniform", 10**4, 784, 10, 5, {}),
    ("offset", 20_000, 300, 10, 5, {}),
    ("coded column", 20_000, 300, 10, 5, {}),
    ("duplicates", 10**4, 64, 30, 5, {}),
    ("uniform", 20_000, 300, 10, 5, {"metric": "cosine"}),
    ("uniform", 20_000, 300, 1, 5, {"p": 1}),
]
ONE_AT_A_TIME = [
    ("uniform", 10**6, 3, 1, 5, {}),
    ("uniform", 10**5, 10, 1, 5, {}),
    ("normal", 10**5, 32, 1, 5, {}),
    ("normal", 50_000, 128, 1, 5, {}),
    ("float32", 20_000, 768, 1, 5, {"metric": "cosine"}),
]
HEADER = ["Data", "Rows", "d", "Queries", "k", "Options", "Threads"]


def run(quick: bool) -> Iterator[Table]:
    for title, rows in {
        "`fit` and `predict`, under 16 columns": NARROW,
        "`fit` and `predict`, 16 to 128 columns": WIDE,
        "`fit` and `predict`, over 128 columns": WIDER,
        "`fit` and `predict`, dirty tables": SPOILT,
        "`fit` and `predict`, cosine and other p": OTHER_DISTANCES,
    }.items():
        yield compare(title, rows[: 1 if quick else None], PEERS)
    plain = {"scikit-learn": KNeighborsClassifier}
    yield compare("`fit` and `predict`, under 100 queries", FEW_QUERIES[: 1 if quick else None], plain)
    yield compare("`predict`, one query at a time", ONE_AT_A_TIME[: 1 if quick else None], plain, refit=False)


def compare(title, rows, peers, refit=True) -> Comparison:
    table = Comparison(title, HEADER)
    for kind, n, d, m, k, options in rows:
        X, queries = sample(kind, n, d, m if refit else 10)
        y = labels(X)
        check_answers(X, y, queries, k, options)
        shown = ", ".join(f"{name}={value}" for name, value in options.items())
        for threads in (1, 2):
            classes = {"kdlearn": kd.KNNClassifier, **peers}
            models = {name: make(k, n_jobs=threads, **options) for name, make in classes.items()}
            if (
                threads > 1
            ):  # Its products take their threads anyway, and n_jobs slows its small tree searches.
                models["scikit-learn, no n_jobs"] = KNeighborsClassifier(k, **options)
            with threadpool_limits(threads):
                if refit:
                    times = race({name: partial(fit_predict, models[name], X, y, queries) for name in models})
                else:
                    calls = {name: model.fit(X, y).predict for name, model in models.items()}
                    times = race_batches(calls, np.split(queries, len(queries)))
            table.add([kind, f"{len(X):,}", d, f"{m:,}", k, shown, threads], times)
    return table


def fit_predict(model, X, y, queries):
    return model.fit(X, y).predict(queries)


def check_answers(X, y, queries, k, options) -> None:
    """Against SciPy's distances and the plain scan's vote, since the peers round and break ties otherwise."""
    some = slice(None, None, -(-len(queries) // 10))
    ours, scan = (kd.KNNClassifier(k, algorithm=name, **options).fit(X, y) for name in ("auto", "brute"))
    how = {"metric": "cosine"} if "metric" in options else {"metric": "minkowski", "p": options.get("p", 2)}
    expected = np.sort(cdist(queries[some], X, **how))[:, :k]
    np.testing.assert_allclose(ours.kneighbors(queries)[0][some], expected, rtol=1e-9, atol=1e-12)
    np.testing.assert_array_equal(ours.predict(queries)[some], scan.predict(queries[some]))
