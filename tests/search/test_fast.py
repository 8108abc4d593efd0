"""FastKDTree at sizes that give it several levels, on the inputs that its shortcuts could get wrong."""

import math

import numpy as np
import pytest
from numba import float64
from scipy.spatial import cKDTree

import kdlearn as kd
from kdlearn.search.fast import layout, packed
from kdlearn.search.fast import tree as fast
from kdlearn.search.fast.machinery import jit, lanes
from kdlearn.search.fast.metric import ROUGH_ERROR, rough_power
from tests.search.awkward import assert_same_as_scan, draw, every_kind


@every_kind
@pytest.mark.parametrize(("d", "k", "p"), [(1, 3, 2), (2, 1, 2), (3, 10, 1), (2, 150, math.inf), (5, 40, 2)])
def test_the_very_answers_of_the_scan(kind, d, k, p, monkeypatch):
    monkeypatch.setattr(fast, "MOST_QUERIES", 1)  # So that the queries are sorted, and start from home.
    points, queries = draw(kind, 3000, d, 70)
    assert_same_as_scan(kd.FastKDTree(points), points, queries, k, p)


@every_kind
@pytest.mark.parametrize("p", [0.02, 0.6, 1.5, 3, 1000])
def test_estimated_keys_lose_no_neighbour(kind, p):
    points, queries = draw(kind, 900, 3, 10)
    assert_same_as_scan(kd.FastKDTree(points), points, queries, 7, p)


@pytest.mark.parametrize("kind", ["uniform", "three values", "copies", "large offset"])
@pytest.mark.parametrize(("d", "k", "p"), [(24, 5, 1), (40, 70, 2), (700, 3, math.inf)])
def test_wide_tables(kind, d, k, p):
    points, queries = draw(kind, 100_000 // d, d, 12)
    assert_same_as_scan(kd.FastKDTree(points), points, queries, k, p)


@pytest.mark.parametrize("kind", ["uniform", "three values", "all equal", "powers of two", "one far"])
@pytest.mark.parametrize("k", [129, 2000, 5000])
def test_long_lists_are_sorted(kind, k):
    points, queries = draw(kind, 5000, 2, 2)
    assert_same_as_scan(kd.FastKDTree(points), points, queries, k, 2)


@pytest.mark.parametrize("p", [1, 2, 3, math.inf])
def test_a_large_batch_on_threads_agrees_with_scipy(p, monkeypatch):
    monkeypatch.setattr(packed, "MOST_QUERIES", 3000)
    points, queries = draw("uniform", 60_000, 3, 10_000)
    distances, rows = kd.FastKDTree(points).query(queries, 4, p=p)
    expected, expected_rows = cKDTree(points).query(queries, 4, p=p)
    np.testing.assert_allclose(distances, expected, rtol=1e-12)
    np.testing.assert_array_equal(rows, expected_rows)


@every_kind
@pytest.mark.parametrize("d", [1, 2, 30])
def test_the_tree_is_shallow_and_small_and_keeps_every_point(kind, d):
    points, _ = draw(kind, 20_000, d, 1)
    tree = kd.FastKDTree(points)
    nodes = tree._packed.tree.nodes
    assert tree._packed.tree.height <= 12
    assert ((nodes["stop"] - nodes["start"])[1:] >= layout.SMALLEST_LEAF).all()
    assert sum(np.asarray(part).nbytes for part in tree._packed.tree) <= 16 * len(points) * (d + 1)
    np.testing.assert_array_equal(tree._points(), points)


@pytest.mark.parametrize("kind", ["uniform", "all equal", "copies", "tiny", "huge", "large offset", "line"])
def test_a_query_measures_few_of_the_points(kind):
    points, queries = draw(kind, 100_000, 2, 20)
    assert packed.PackedTree(points).nearest(queries[:20], 5, 2.0, 1)[2] < 20 * 0.01 * len(points)


@pytest.mark.parametrize("shape", [(3,), (1, 3), (5, 3)])
@pytest.mark.parametrize("r", [0.0, 0.1, 0.9])
def test_the_shortcut_gives_what_the_general_way_gives(shape, r):
    points, queries = draw("uniform", 2000, 3, 5)
    tree, array = kd.FastKDTree(points), np.asfortranarray(queries[: math.prod(shape) // 3]).reshape(shape)
    for method, size in [(tree.query, 4), (tree.query_radius, r), (tree.count_radius, r)]:
        quick, general = method(array, size), method(array.tolist(), size)
        assert repr(quick) == repr(general)
        np.testing.assert_equal(quick, general)


@pytest.mark.parametrize(
    ("query", "options", "words"),
    [
        ([[0, 0], [0, math.nan]], {}, "row 1, column 1"),
        ([math.inf, 0], {"p": math.inf}, "row 0, column 0"),
        ([0, 0, 0], {}, "3 in queries"),
        ([[[0, 0]]], {}, "3 dimensions"),
        ([0, 0], {"k": 0}, "at least 1"),
        ([0, 0], {"k": 3}, "more neighbours"),
        ([0, 0], {"k": True}, "whole number"),
        ([0, 0], {"p": math.nan}, "above 0"),
        ([0, 0], {"p": True}, "p must be"),
        ([0, 0], {"workers": 0}, "workers"),
        ([-1e308, 0], {"k": 2}, "overflows"),
    ],
)
def test_the_shortcut_lets_no_bad_input_through(query, options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        kd.FastKDTree([[0, 0], [1e308, 0]]).query(np.array(query, dtype=float), **options)


def test_the_shortcut_notices_each_change_from_the_call_before():
    points, queries = draw("uniform", 500, 2, 4)
    tree, scan = kd.FastKDTree(points), kd.LinearScan(points)
    for array, k, p in [
        (queries, 1, 2),
        (queries, 2, 2),
        (queries, 2, 1),
        (queries[:1], 2, 1),
        (queries[0], 2, 1),
    ]:
        np.testing.assert_equal(tree.query(array, k, p=p), scan.query(array, k, p=p))
    for bad in ({"k": 2.0}, {"p": True}, {"workers": 0}):
        with pytest.raises((TypeError, ValueError), match="must be"):
            tree.query(queries[0], **{"k": 2, "p": 1, **bad})


def test_rough_powers_are_within_their_stated_error():
    def raise_all(values, exponent):
        for first in range(0, len(values), layout.LANES):
            some = jit.address(values, first)
            lanes.store(some, rough_power(lanes.load(some), exponent))

    kernel = jit.njit(**jit.OPTIONS)(raise_all).compile((jit.Pointer(float64), float64))
    values = 2.0 ** np.linspace(-8, 8, 2**16)
    for exponent in (0.01, 0.37, 1.0, 2.5, 100.0):
        kernel(powers := values.copy(), exponent)
        error = np.log2(powers) - exponent * np.log2(values)
        assert np.abs(error).max() < ROUGH_ERROR * (1 + exponent)


@pytest.mark.parametrize("r", [0, 0.02, 0.3])
def test_each_of_many_radius_queries_gets_its_own_matches(r):
    points, queries = draw("uniform", 1000, 2, 1500)
    distances, rows = kd.FastKDTree(points).query_radius(queries, r)
    assert (type(distances), type(rows), rows[0].dtype) == (list, list, np.intp)
    assert [sorted(found) for found in rows] == cKDTree(points).query_ball_point(queries, r).tolist()
    for query, lengths, found in zip(queries, distances, rows, strict=True):
        assert lengths.tolist() == np.sqrt(np.square(points[found] - query).sum(axis=1)).tolist()
