"""Changing one row at a time, beside rebuilding a SciPy tree after each change."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.spatial import cKDTree

import kdlearn as kd

from .shapes import labels, sample
from .timing import Table, duration, race, ratio, timed

CHANGES = 2000


def run(quick: bool) -> Iterator[Table]:
    table = Table(
        f"The mean cost of one change, over {CHANGES:,} in a row (d = 3)",
        ["Change", "Points", "kdlearn", "Rebuilding with SciPy", "Ratio"],
    )
    for n in (2000, 20_000) if quick else (10**4, 10**5):
        points, extra = sample("uniform", n, 3, CHANGES)
        rebuild = partial(cKDTree, points, balanced_tree=False, compact_nodes=False)
        theirs = race({"SciPy": rebuild})["SciPy"]
        for change, seconds in (edits(points, extra) | learning(points, extra)).items():
            ours = seconds / CHANGES
            table.rows.append([change, f"{n:,}", duration(ours), duration(theirs), ratio(theirs / ours)])
    table.rows.sort(key=lambda row: str(row[0]))
    yield table


def edits(points, extra) -> dict[str, float]:
    tree = kd.KDTree(points)
    gone = np.random.default_rng(0).choice(len(points), CHANGES, replace=False)
    rising = 1 + np.sort(extra, axis=0)
    seconds = {
        "`KDTree.insert`": timed(lambda: [tree.insert(point) for point in extra]),
        "`KDTree.insert`, sorted": timed(lambda: [tree.insert(point) for point in rising]),
        "`KDTree.remove`": timed(lambda: [tree.remove(row) for row in gone]),
    }
    left = np.vstack([np.delete(points, gone, axis=0), extra, rising])
    np.testing.assert_allclose(
        tree.query(points[gone[:50]], 5)[0], cKDTree(left).query(points[gone[:50]], 5)[0]
    )
    return seconds


def learning(points, extra) -> dict[str, float]:
    X = np.vstack([points, extra])
    y, n = labels(X), len(points)
    model = kd.KNNClassifier().fit(points, y[:n])

    def learn_and_predict() -> None:
        for row in range(n, len(X)):
            model.partial_fit(X[row : row + 1], y[row : row + 1]).predict(X[row - n : row - n + 1])

    seconds = timed(learn_and_predict)
    np.testing.assert_array_equal(model.predict(extra), kd.KNNClassifier().fit(X, y).predict(extra))
    return {"`partial_fit`, then `predict`": seconds}
