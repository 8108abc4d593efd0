"""Distances, and the two plain indexes."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

import kdlearn as kd

from .shapes import sample
from .timing import Comparison, Table, race


def run(quick: bool) -> Iterator[Table]:
    header = ["Call", "Points", "d", "Queries"]
    table = Comparison("Distances and the scan, on one thread", header)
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
    yield table
    table = Comparison("The textbook tree", header)
    points, queries = sample("uniform", 10**4, 3, 1000)
    builds = {"kdlearn": partial(kd.KDTree, points), "SciPy": partial(cKDTree, points)}
    table.add(["`KDTree(points)`", "10,000", 3, ""], race(builds))
    trees = {name: build() for name, build in builds.items()}
    for batch in (queries, queries[:1]):
        searches = {name: partial(tree.query, batch, 10) for name, tree in trees.items()}
        np.testing.assert_array_equal(searches["kdlearn"]()[1], searches["SciPy"]()[1])
        table.add(["`KDTree.query`, k = 10", "10,000", 3, f"{len(batch):,}"], race(searches))
    yield table


def scan_with_scipy(points, queries, k):
    return cdist(queries, points).argpartition(k - 1, axis=1)[:, :k]
