"""FastKDTree against the other libraries' trees: building, and the k nearest."""

from collections.abc import Iterator
from functools import partial
from math import inf

import numpy as np
from threadpoolctl import threadpool_limits

import kdlearn as kd

from .peers import builders
from .shapes import sample_batches
from .timing import Comparison, Table, race, race_batches

# Kind of data, points, d, queries, k, p, threads.
QUICK = [
    ("uniform", 10**4, 2, 10**4, 1, 2, 1),
    ("uniform", 10**5, 3, 30_000, 10, 2, 1),
    ("uniform", 10**5, 8, 3000, 10, 2, 1),
    ("uniform", 10**5, 3, 1, 10, 2, 1),
]
FULL = [
    *QUICK,
    ("uniform", 10**4, 2, 10**4, 10, 2, 1),
    ("uniform", 10**4, 3, 10**4, 100, 2, 1),
    ("uniform", 10**4, 8, 10**4, 1, 2, 1),
    ("uniform", 10**4, 2, 1, 1, 2, 1),
    ("uniform", 10**4, 3, 100, 10, 2, 1),
    ("uniform", 10**5, 2, 10**5, 1, 2, 1),
    ("uniform", 10**5, 2, 10**4, 100, 2, 1),
    ("uniform", 10**5, 8, 1000, 100, 2, 1),
    ("uniform", 10**5, 16, 200, 10, 2, 1),
    ("uniform", 10**5, 16, 1, 1, 2, 1),
    ("uniform", 10**6, 3, 200_000, 1, 2, 1),
    ("uniform", 10**6, 3, 200_000, 10, 2, 1),
    ("uniform", 10**5, 3, 30_000, 10, 1, 1),
    ("uniform", 10**5, 3, 30_000, 10, 3, 1),
    ("uniform", 10**5, 3, 30_000, 10, inf, 1),
    ("uniform", 10**5, 8, 1000, 10, 1, 1),
    ("uniform", 10**5, 8, 1000, 10, 3, 1),
    ("uniform", 10**5, 16, 500, 1, inf, 1),
    ("clustered", 10**5, 3, 30_000, 10, 2, 1),
    ("clustered", 10**5, 16, 3000, 10, 2, 1),
    ("sorted", 10**5, 2, 10**5, 1, 2, 1),
    ("sorted", 10**5, 3, 30_000, 10, 2, 1),
    ("duplicates", 10**5, 3, 30_000, 10, 2, 1),
    ("grid", 10**5, 3, 30_000, 10, 2, 1),
    ("grid", 10**5, 2, 30_000, 1, 2, 1),
    ("skewed", 10**5, 8, 1000, 10, 2, 1),
    ("cities", 0, 2, 10**5, 1, 2, 1),
    ("cities", 0, 2, 30_000, 10, 2, 1),
    ("uniform", 10**4, 2, 10**4, 1, 2, 2),
    ("uniform", 10**5, 3, 10**5, 10, 2, 2),
    ("uniform", 10**5, 8, 10**4, 10, 2, 2),
    ("uniform", 10**6, 2, 10**6, 1, 2, 2),
    ("cities", 0, 2, 10**4, 100, 2, 2),
    ("binary", 30_000, 16, 1000, 1, 2, 1),
    ("sparse", 10**5, 16, 100, 10, 2, 1),
    ("far queries", 50_000, 3, 1000, 5, 2, 1),
    ("uniform", 300, 3, 100, 1, 2, 1),
]


def run(quick: bool) -> Iterator[Table]:
    yield from compare(QUICK if quick else FULL)


def compare(rows) -> tuple[Comparison, Comparison]:
    building = Comparison("Building", ["Data", "Points", "d", "Threads"])
    querying = Comparison("`query`", ["Data", "Points", "d", "Queries", "k", "p", "Threads"])
    built = set()
    for kind, n, d, m, k, p, threads in rows:
        points, batches = sample_batches(kind, n, d, m)
        shape = kind, f"{len(points):,}", d
        with threadpool_limits(threads):
            peers = builders(p, threads)
            searches = {name: build(points) for name, build in peers.items()}
            ours = our_search(points, p, threads)
            check_answers(points, batches[0], k, p, ours(batches[0], k), searches)
            calls = {name: asking(query, k) for name, query in {"kdlearn": ours, **searches}.items()}
            querying.add([*shape, f"{m:,}", k, p, threads], race_batches(calls, batches))
            if p == 2 and (shape, threads) not in built:
                built.add((shape, threads))
                calls = {
                    name: partial(build, points)
                    for name, build in {"kdlearn": kd.FastKDTree, **peers}.items()
                }
                building.add([*shape, threads], race(calls, seconds=0.4))
    return building, querying


def our_search(points, p, threads):
    tree = kd.FastKDTree(points)
    return lambda queries, k: tree.query(queries, k, p=p, workers=threads)


def asking(query, k):
    return lambda queries: query(queries, k)


def check_answers(points, queries, k, p, answer, searches) -> None:
    """On a spread of the queries: the scan's rows, and every peer's distances."""
    some = slice(None, None, -(-len(queries) // 20))
    distances, rows = answer[0][some], answer[1][some]
    np.testing.assert_array_equal(rows, kd.LinearScan(points).query(queries[some], k, p=p)[1])
    for name, query in searches.items():
        theirs = query(np.ascontiguousarray(queries[some]), k)[0].reshape(distances.shape)
        np.testing.assert_allclose(distances**p if name == "nanoflann" else distances, theirs, rtol=1e-9)
