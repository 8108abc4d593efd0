"""select_k against GridSearchCV, on every core: alone, and on the way from a file to predictions."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import kdlearn as kd

from .shapes import labels, sample
from .timing import Comparison, Table, race, timed

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)
# It can spend the cores on each search or on whole folds, so it runs both ways.
GRIDS = {"GridSearchCV": None, "GridSearchCV, n_jobs=-1": -1}
# Kind of data, rows and d.
SHAPES = [
    ("uniform", 150, 4),
    ("digits", 0, 64),
    ("uniform", 20_000, 3),
    ("normal", 5000, 30),
    ("normal", 3000, 300),
]
# Rows, columns of numbers, columns of categories, and the words in each.
FILES = [(1000, 4, 3, 4), (10_000, 4, 3, 4), (5000, 6, 8, 12)]
# Dense, as scikit-learn's search is several times slower on a sparse table.
PREPARE = make_column_transformer(
    (make_pipeline(SimpleImputer(), StandardScaler()), make_column_selector(dtype_include="number")),
    (
        OneHotEncoder(handle_unknown="ignore", sparse_output=False),
        make_column_selector(dtype_exclude="number"),
    ),
)


def run(quick: bool) -> Iterator[Table]:
    iris = kd.load_iris()
    grid_search(None, -1, refit=False).fit(iris.X, iris.y)  # Starts its processes, outside the timing.
    table = Comparison("`select_k`, 30 values of k on 5 folds", ["Data", "Rows", "d", "Transform"])
    for kind, n, d in SHAPES[: 1 if quick else None]:
        X = sample(kind, n, d, 1)[0]
        y = labels(X[:, d // 2 :])  # The digits' first column is blank.
        for transform in (None, StandardScaler()):
            select = partial(kd.select_k, X, y, cv=FOLDS, transform=transform)
            grids = {name: grid_search(transform, n_jobs, refit=False) for name, n_jobs in GRIDS.items()}
            theirs = {name: timed(partial(grid.fit, X, y)) for name, grid in grids.items()}
            expected = grids["GridSearchCV"].cv_results_["mean_test_score"]
            # The digits have ties, which scikit-learn breaks in its own way.
            tolerance = 0.014 if kind == "digits" else 1e-12
            np.testing.assert_allclose(select().scores, expected, atol=tolerance)
            cells = [kind, f"{len(X):,}", d, "a scaler" if transform else ""]
            table.add(cells, race({"kdlearn": select}) | theirs)
    yield table
    yield from_a_file(FILES[: 1 if quick else None])


def grid_search(transform, n_jobs, refit) -> GridSearchCV:
    model, name = KNeighborsClassifier(), "n_neighbors"
    if transform is not None:
        model, name = Pipeline([("prepare", transform), ("vote", model)]), "vote__n_neighbors"
    return GridSearchCV(model, {name: range(1, 31)}, cv=FOLDS, n_jobs=n_jobs, refit=refit)


def from_a_file(files) -> Table:
    title = "`load_table(mixed=True)`, `select_k(transform=)`, then `predict`; the peer reads with pandas"
    table = Comparison(title, ["Rows", "Numbers", "Categories", "Words in each"])
    for n, numbers, categories, words in files:
        with tempfile.TemporaryDirectory() as folder:
            known, new = Path(folder) / "known.csv", Path(folder) / "new.csv"
            frame = mixed_frame(n + n // 4, numbers, categories, words)
            frame[:n].to_csv(known, index=False)
            frame[n:].drop(columns="kind").to_csv(new, index=False)
            answers = {}
            theirs = {name: timed(partial(usual_way, known, new, name, answers)) for name in GRIDS}
            assert np.mean(our_way(known, new) == answers["GridSearchCV"]) > 0.99
            times = race({"kdlearn": partial(our_way, known, new)}) | theirs
        table.add([f"{n:,}", numbers, categories, words], times)
    return table


def mixed_frame(n, numbers, categories, words):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(50, 10, (n, numbers)).round(4)).add_prefix("x")
    frame["kind"] = np.array(["low", "middle", "high"])[labels(frame.to_numpy())]
    frame.loc[rng.random(n) < 0.1, "x1"] = np.nan
    for column in range(categories):
        frame[f"c{column}"] = rng.choice([f"word {letter}" for letter in "abcdefghijkl"[:words]], n)
    return frame


def our_way(known, new):
    data = kd.load_table(known, "kind", mixed=True)
    k = kd.select_k(data.X, data.y, cv=FOLDS, transform=PREPARE).best_k
    model = make_pipeline(PREPARE, kd.KNNClassifier(k)).fit(data.X, data.y)
    return model.predict(kd.load_table(new, None, data.feature_names, mixed=True).X)


def usual_way(known, new, name, answers):
    frame = pd.read_csv(known)
    grid = grid_search(PREPARE, GRIDS[name], refit=True).fit(frame.drop(columns="kind"), frame["kind"])
    answers[name] = grid.predict(pd.read_csv(new))
