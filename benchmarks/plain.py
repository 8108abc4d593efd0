"""Distances, the two plain indexes, and how long it takes to start."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

import kdlearn as kd

from .shapes import sample
from .timing import Comparison, Table, duration, race

FIRST_TREE = "import kdlearn as kd; kd.FastKDTree([[0.0]]).query([0.0])"


def run(quick: bool) -> Iterator[Table]:
    table = Comparison(
        "Distances, the scan and the textbook tree, on one thread", ["Call", "Points", "d", "Queries"]
    )
    for n, d, m in [(2000, 3, 500)] if quick else [(2000, 3, 2000), (2000, 64, 500), (10**4, 3, 1)]:
        points, queries = sample("uniform", n, d, m)
        pairs = {
            "kdlearn": partial(kd.pairwise_distances, queries, points),
            "cdist": partial(cdist, queries, points),
        }
        np.testing.assert_allclose(pairs["kdlearn"](), pairs["cdist"]())
        table.add(["`pairwise_distances`", f"{n:,}", d, f"{m:,}"], race(pairs))
        scans = {
            "kdlearn": partial(kd.LinearScan(points).query, queries, 10, workers=1),
            "cdist, argpartition": partial(scan_with_scipy, points, queries, 10),
        }
        np.testing.assert_array_equal(np.sort(scans["kdlearn"]()[1]), np.sort(scans["cdist, argpartition"]()))
        table.add(["`LinearScan.query`, k = 10", f"{n:,}", d, f"{m:,}"], race(scans))
    points, queries = sample("uniform", 10**4, 3, 1000)
    builds = {"kdlearn": partial(kd.KDTree, points), "SciPy": partial(cKDTree, points)}
    table.add(["`KDTree(points)`", "10,000", 3, ""], race(builds))
    trees = {name: build() for name, build in builds.items()}
    for batch in (queries, queries[:1]):
        searches = {name: partial(tree.query, batch, 10) for name, tree in trees.items()}
        np.testing.assert_array_equal(searches["kdlearn"]()[1], searches["SciPy"]()[1])
        table.add(["`KDTree.query`, k = 10", "10,000", 3, f"{len(batch):,}"], race(searches))
    yield table
    yield from starting(quick)


def scan_with_scipy(points, queries, k):
    return cdist(queries, points).argpartition(k - 1, axis=1)[:, :k]


def starting(quick: bool) -> Iterator[Table]:
    table = Comparison("In a new process", ["What"])
    fit = "({}).fit([[0], [1]], [0, 1]).predict([[0]])"
    for what, ours, theirs in [
        ("`import kdlearn`", "import kdlearn", "import sklearn.neighbors"),
        (
            "Import, then a small fit and predict",
            "import kdlearn as kd; kd.KNNClassifier" + fit.format(1),
            "import sklearn.neighbors as nn; nn.KNeighborsClassifier" + fit.format(1),
        ),
    ]:
        times = {"kdlearn": ours, "scikit-learn": theirs}
        table.add([what], {name: min(fresh(code) for _ in range(2)) for name, code in times.items()})
    yield table
    first = Table("The first FastKDTree in a new process, imports included", ["Compiler's cache", "Time"])
    first.rows.append(["filled", duration(min(fresh(FIRST_TREE) for _ in range(2)))])
    if not quick:
        with tempfile.TemporaryDirectory() as empty:
            first.rows.append(["empty", duration(fresh(FIRST_TREE, NUMBA_CACHE_DIR=empty))])
    yield first


def fresh(code: str, **environment: str) -> float:
    """The seconds that the code takes in a new interpreter."""
    script = f"import time; start = time.perf_counter(); {code}; print(time.perf_counter() - start)"
    return float(subprocess.check_output([sys.executable, "-c", script], env=os.environ | environment))
