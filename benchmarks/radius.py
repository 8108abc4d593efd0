"""Radius queries against SciPy and scikit-learn."""

from collections.abc import Iterator
from functools import partial
from math import inf

import numpy as np
from scipy.spatial import cKDTree
from sklearn.neighbors import KDTree

import kdlearn as kd

from .shapes import sample
from .timing import Comparison, Table, race

# Kind of data, points, d, queries, the k whose typical distance is the radius, p.
QUICK = [("uniform", 10**5, 3, 10**4, 10, 2)]
FULL = [
    *QUICK,
    ("uniform", 10**4, 2, 10**4, 1, 2),
    ("uniform", 10**5, 2, 10**4, 100, 2),
    ("uniform", 10**5, 2, 500, 3000, 2),
    ("uniform", 10**6, 3, 30_000, 30, 2),
    ("uniform", 10**5, 8, 1000, 30, 2),
    ("uniform", 10**5, 3, 10**4, 30, 1),
    ("uniform", 10**5, 3, 10**4, 30, 3),
    ("uniform", 10**5, 3, 10**4, 30, inf),
    ("uniform", 10**5, 3, 1, 30, 2),
    ("cities", 0, 2, 10**4, 30, 2),
]


def run(quick: bool) -> Iterator[Table]:
    header = ["Data", "Points", "d", "Queries", "Found by each", "p"]
    listing = Comparison("FastKDTree.query_radius (SciPy gives rows only, with no distances)", header)
    counting = Comparison("FastKDTree.count_radius", header)
    for kind, n, d, m, k, p in QUICK if quick else FULL:
        points, queries = sample(kind, n, d, m)
        ours, scipy, scikit_learn = kd.FastKDTree(points), cKDTree(points), KDTree(points, p=p)
        r = 1.001 * float(np.median(ours.query(queries[:100], k, p=p)[0][:, -1]))
        lists = {
            "kdlearn": partial(ours.query_radius, queries, r, p=p, workers=1),
            "SciPy": partial(scipy.query_ball_point, queries, r, p=p, return_sorted=False),
            "scikit-learn": partial(
                scikit_learn.query_radius, queries, r, return_distance=True, sort_results=True
            ),
        }
        counts = {
            "kdlearn": partial(ours.count_radius, queries, r, p=p, workers=1),
            "SciPy": partial(scipy.query_ball_point, queries, r, p=p, return_length=True),
            "scikit-learn": partial(scikit_learn.query_radius, queries, r, count_only=True),
        }
        np.testing.assert_array_equal(counts["kdlearn"](), counts["SciPy"]())
        for found, expected in zip(lists["kdlearn"]()[1], lists["SciPy"](), strict=True):
            assert sorted(found.tolist()) == sorted(expected)
        cells = [kind, f"{len(points):,}", d, f"{m:,}", f"{counts['kdlearn']().mean():,.0f}", p]
        listing.add(cells, race(lists, seconds=0.4))
        counting.add(cells, race(counts, seconds=0.3))
    yield from (listing, counting)
