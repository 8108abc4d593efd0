"""From neighbours to predictions.

Each function takes a row of neighbours for each query, nearest first, and yields an answer for each k in
the rising sequence `ks`. The neighbours for one k start those for the next, so nothing is counted twice.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ..validation import Floats, Rows

WEIGHTS = ("uniform", "distance")


def neighbour_weights(distances: Floats, weights: str) -> Floats | None:
    """None for an equal say, else weights in proportion to 1 / distance. Exact matches share all the say."""
    if weights == "uniform":
        return None
    nearest = distances[:, :1]
    # A power of two on top changes no ratio, and keeps 1 / distance from overflowing.
    scale = np.ldexp(0.5, np.frexp(nearest)[1])
    with np.errstate(all="ignore"):
        return np.where(nearest == 0, distances == 0, scale / distances)


def class_shares(
    codes: Rows, weights: Floats | None, class_count: int, ks: Sequence[int]
) -> Iterator[Floats]:
    """Each class's share of the vote, of shape (queries, classes). `codes` number the classes from 0."""
    tallies = np.zeros(len(codes) * class_count)
    first_cell = np.arange(0, len(tallies), class_count)[:, None]
    totals = None if weights is None else np.cumsum(weights, axis=1)
    for counted, k in zip([0, *ks], ks, strict=False):
        votes = 1.0 if weights is None else weights[:, counted:k].ravel()
        np.add.at(tallies, (first_cell + codes[:, counted:k]).ravel(), votes)
        yield tallies.reshape(-1, class_count) / (k if totals is None else totals[:, k - 1 : k])


def winners(codes: Rows, weights: Floats | None, class_count: int, ks: Sequence[int]) -> Iterator[Rows]:
    """The class with the largest share; of tied classes, the first."""
    if class_count <= 16 * codes.shape[1]:
        yield from (shares.argmax(axis=1) for shares in class_shares(codes, weights, class_count, ks))
        return
    # With far more classes than neighbours, each query holds a vote among only the classes that it met.
    query = np.arange(len(codes))
    met = np.sort(codes, axis=1)
    apart = query[:, None] * class_count
    places = np.searchsorted((met + apart).ravel(), codes + apart) - query[:, None] * codes.shape[1]
    yield from (met[query, place] for place in winners(places, weights, codes.shape[1], ks))


def means(values: Floats, weights: Floats | None, ks: Sequence[int]) -> Iterator[Floats]:
    """The weighted mean of the neighbours' values."""
    sums = np.cumsum(values if weights is None else values * weights, axis=1)
    totals = None if weights is None else np.cumsum(weights, axis=1)
    return (sums[:, k - 1] / (k if totals is None else totals[:, k - 1]) for k in ks)
