"""The answers to radius queries, which differ in length from one query to the next."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from ..validation import Floats, Rows, check_result_size

# Distances and rows for all the queries end to end, and how many belong to each query.
Matches = tuple[Floats, Rows, Rows]

NEIGHBOUR_BYTES = 16


def gather(blocks: Iterable[Matches]) -> Matches:
    """Join the matches of successive blocks of queries, stopping as soon as they pass the limit."""
    kept, total = [], 0
    for block in blocks:
        total += len(block[1])
        check_result_size(NEIGHBOUR_BYTES * total, "The points within r", at_least=True)
        kept.append(block)
    distances, rows, counts = (np.concatenate(part) for part in zip(*kept, strict=True))
    return distances, rows, counts


def by_query(distances: Floats, rows: Rows, counts: Rows) -> tuple[list[Floats], list[Rows]]:
    """Two lists with an array for each query."""
    edges = [0, *counts.cumsum().tolist()]
    return [distances[a:b] for a, b in pairwise(edges)], [rows[a:b] for a, b in pairwise(edges)]
