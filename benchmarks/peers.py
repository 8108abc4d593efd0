"""Other libraries' trees behind one interface. A builder returns query(queries, k) -> (distances, rows)."""

from collections.abc import Callable
from functools import partial
from typing import Any

import napf
from pykdtree.kdtree import KDTree as PykdTree
from scipy.spatial import cKDTree
from sklearn.neighbors import KDTree, NearestNeighbors

from kdlearn.validation import Floats

Query = Callable[[Floats, int], Any]


def builders(p: float, threads: int) -> dict[str, Callable[[Floats], Query]]:
    """The peers that offer this p. pykdtree takes its threads from OpenMP, which the caller limits."""
    peers: dict[str, Callable[..., Query]] = {
        "SciPy": _scipy,
        "SciPy, unbalanced": partial(_scipy, balanced_tree=False, compact_nodes=False),
        "scikit-learn": _scikit_learn,
    }
    if p in (1, 2):
        peers["nanoflann"] = _nanoflann
    if p == 2:
        peers["pykdtree"] = lambda points, p, threads: PykdTree(points).query
    return {name: partial(build, p=p, threads=threads) for name, build in peers.items()}


def _scipy(points: Floats, p: float, threads: int, **options: bool) -> Query:
    return partial(cKDTree(points, **options).query, p=p, workers=threads)


def _scikit_learn(points: Floats, p: float, threads: int) -> Query:
    if threads == 1:
        return KDTree(points, p=p).query
    return NearestNeighbors(algorithm="kd_tree", p=p, n_jobs=threads).fit(points).kneighbors


def _nanoflann(points: Floats, p: float, threads: int) -> Query:
    """Its Euclidean distances are squared, and it is not charged for the roots."""
    tree = napf.KDT(points, metric=int(p), nthread=threads)
    return lambda queries, k: tree.knn_search(queries, k, threads)
