"""Random searches, and what must be true of their answers."""

import math

import numpy as np
from hypothesis import strategies as st

from tests import oracle

EXACT_PS = (1, 2, math.inf)


@st.composite
def searches(draw, ps=EXACT_PS, sizes=(1, 2, 3, 4, 5, 6, 7, 12, 40, 150)):
    """Points, queries, k and p: tiny and deeper trees, grids full of ties, duplicates, several scales."""
    count, width = draw(st.sampled_from(sizes)), draw(st.sampled_from([1, 2, 2, 3, 9]))
    layout = draw(st.sampled_from(["uniform", "grid", "duplicates", "stretched"]))
    scale, offset = draw(st.sampled_from([1, 0.1, 1e-9, 1e7])), draw(st.sampled_from([0, 0, -3, 1e8]))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    table = rng.random((count + 4, width))
    if layout == "grid":
        table = np.floor(table * 4)
    elif layout == "duplicates":
        table = table[rng.integers(0, 3, len(table))]
    elif layout == "stretched":
        table *= 10.0 ** rng.integers(-3, 3, width)
    table = (table + offset) * scale
    k = draw(st.one_of(st.just(1), st.integers(1, count)))
    return table[:count], table[count:], k, draw(st.sampled_from(ps))


def assert_exact(index, points, queries, k, p):
    """The same rows and the same bits as brute force, for the k nearest and within the k-th distance."""
    distances, rows = index.query(queries, k, p=p)
    for query, found_distances, found_rows in zip(queries, distances, rows, strict=True):
        true_distances, true_rows = oracle.ranking(points, query, p)
        assert found_rows.tolist() == true_rows[:k].tolist()
        assert found_distances.tolist() == true_distances[:k].tolist()
        for r in (true_distances[k - 1], np.nextafter(true_distances[k - 1], 0)):
            inside = true_distances <= r
            near_distances, near_rows = index.query_radius(query, r, p=p)
            assert near_rows.tolist() == true_rows[inside].tolist()
            assert near_distances.tolist() == true_distances[inside].tolist()
            assert index.count_radius(query, r, p=p) == inside.sum()


def assert_right_to_rounding(index, query, k, true_distances, p=2, atol=0):
    """Right but for rounding, and in exact agreement with the distances that the index itself reports."""
    everything, order = index.query(query, len(index), p=p)
    assert sorted(order) == list(range(len(index)))
    np.testing.assert_allclose(everything, true_distances[order], rtol=1e-12, atol=atol)
    pairs = list(zip(everything, order, strict=True))
    assert pairs == sorted(pairs)
    assert index.query(query, k, p=p)[1].tolist() == order[:k].tolist()
    inside = order[everything <= everything[k - 1]]
    assert index.query_radius(query, everything[k - 1], p=p)[1].tolist() == inside.tolist()
    assert index.count_radius(query, everything[k - 1], p=p) == len(inside)
