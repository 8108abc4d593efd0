"""Radius queries against SciPy and scikit-learn."""

from collections.abc import Iterator
from functools import partial
from math import inf

import numpy as np
from scipy.spatial import cKDTree
from sklearn.neighbors import KDTree

import kdlearn as kd

from .shapes import sample_batches
from .timing import Comparison, Table, race_batches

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
    listing = Comparison("`query_radius`", header)
    counting = Comparison("`count_radius`", header)
    for kind, n, d, m, k, p in QUICK if quick else FULL:
        points, batches = sample_batches(kind, n, d, m)
        queries = np.vstack(batches)
        ours, scipy, scikit_learn = kd.FastKDTree(points), cKDTree(points), KDTree(points, p=p)
        r = 1.001 * float(np.median(ours.query(queries[:100], k, p=p)[0][:, -1]))
        lists = {
            "kdlearn": partial(ours.query_radius, r=r, p=p, workers=1),
            "SciPy": partial(scipy.query_ball_point, r=r, p=p, return_sorted=False),
            "scikit-learn": partial(scikit_learn.query_radius, r=r, return_distance=True, sort_results=True),
        }
        counts = {
            "kdlearn": partial(ours.count_radius, r=r, p=p, workers=1),
            "SciPy": partial(scipy.query_ball_point, r=r, p=p, return_length=True),
            "scikit-learn": partial(scikit_learn.query_radius, r=r, count_only=True),
        }
        np.testing.assert_array_equal(counts["kdlearn"](queries), counts["SciPy"](queries))
        for found, expected in zip(lists["kdlearn"](queries)[1], lists["SciPy"](queries), strict=True):
            assert sorted(found.tolist()) == sorted(expected)
        cells = [kind, f"{len(points):,}", d, f"{m:,}", f"{counts['kdlearn'](queries).mean():,.0f}", p]
        listing.add(cells, race_batches(lists, batches))
        counting.add(cells, race_batches(counts, batches))
    yield from (listing, counting)
