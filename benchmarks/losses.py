"""Kinds and sizes of table on which a peer wins, or comes close."""

from collections.abc import Iterator

from . import estimators, trees
from .timing import Table

TREES = [
    ("binary", 30_000, 16, 1000, 1, 2, 1),
    ("sparse", 10**5, 16, 100, 10, 2, 1),
    ("far queries", 50_000, 3, 1000, 5, 2, 1),
    ("uniform", 300, 3, 100, 1, 2, 1),
]
ESTIMATORS = [
    ("uniform", 10**4, 784, 1, 5, {}),
    ("uniform", 10**4, 784, 10, 5, {}),
    ("offset", 20_000, 300, 10, 5, {}),
    ("uniform", 20_000, 300, 10, 5, {"metric": "cosine"}),
    ("uniform", 20_000, 300, 1, 5, {"p": 1}),
    ("uniform", 150, 784, 1000, 50, {"weights": "distance"}),
    ("duplicates", 10**4, 64, 100, 5, {}),
]


def run(quick: bool) -> Iterator[Table]:
    yield from trees.compare(TREES[: 1 if quick else None])
    yield estimators.compare(ESTIMATORS[: 1 if quick else None])
