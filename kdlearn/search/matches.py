"""The answers to radius queries, which differ in length from one query to the next."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from ..validation import Floats, Rows, check_result_size

# Distances and rows for all the queries end to end, and how many belong to each query.
Matches = tuple[Floats, Rows, Rows]

NEIGHBOUR_BYTES = 16
# Up to this many matches for a typical query, making its array takes longer than filling it.
FEW_MATCHES = 16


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
    ends = counts.cumsum()
    # Each length below costs a pass over the queries, and as much again as a hundred slices.
    if ends[-1] > FEW_MATCHES * len(counts) or counts.max() >= min(len(counts) // 100, 4 * FEW_MATCHES):
        edges = [0, *ends.tolist()]
        return [distances[a:b] for a, b in pairwise(edges)], [rows[a:b] for a, b in pairwise(edges)]
    # NumPy hands out a table's rows in half the time of slices, so make a table for each length.
    pieces = np.empty((2, len(counts)), dtype=object)
    for count in np.flatnonzero(np.bincount(counts)):
        queries = np.flatnonzero(counts == count)
        cells = ends[queries, None] + np.arange(-count, 0)
        for piece, flat in zip(pieces, (distances, rows), strict=True):
            piece[queries] = np.fromiter(flat[cells], object, len(queries))
    return pieces[0].tolist(), pieces[1].tolist()
