"""The product scan with the kernels, which rounds the points to a grid."""

import math
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kdlearn as kd
from kdlearn.search import grid, products
from kdlearn.search.fast.layout import GRID_RADIUS
from kdlearn.search.grid import GridPoints
from kdlearn.search.products import ProductScan
from tests.indexes import kernels
from tests.search.awkward import KINDS, draw, every_kind

both_p = pytest.mark.parametrize("p", [1.0, 2.0])


@pytest.fixture(autouse=True, scope="module")
def with_kernels():
    with kernels(True):
        yield


def assert_same(points, queries, k, p):
    """The inner method is used, so that overflows are compared too."""
    index = ProductScan.around(points)
    np.testing.assert_equal(
        index._nearest(queries, k, p, 2), kd.LinearScan(points)._nearest(queries, k, p, 1)
    )
    return index


@every_kind
@both_p
@pytest.mark.parametrize(("n", "d", "k"), [(2500, 1, 1), (2500, 21, 9), (700, 100, 60), (70, 9, 70)])
def test_the_very_answers_of_the_scan(kind, n, d, k, p, monkeypatch):
    monkeypatch.setattr(grid, "MOST_COORDINATES", 2**18)
    monkeypatch.setattr(products, "MOST_QUERIES", 10)
    assert_same(*draw(kind, n, d, 12), k, p)


@settings(max_examples=150)
@given(
    kinds=st.lists(st.sampled_from(list(KINDS)), min_size=1, max_size=3),
    n=st.sampled_from([1, 15, 64, 65, 400, 1300]),
    d=st.sampled_from([1, 2, 7, 16, 33]),
    k=st.sampled_from([1, 2, 11, 12, 130]),
    p=st.sampled_from([1.0, 2.0]),
    shuffled=st.booleans(),
)
def test_tables_made_of_several_kinds(kinds, n, d, k, p, shuffled):
    points, queries = map(np.vstack, zip(*(draw(kind, n, d, 11) for kind in kinds), strict=True))
    points = np.random.default_rng(0).permutation(points) if shuffled else points
    assert_same(points, queries, min(k, len(points)), p)


@both_p
@pytest.mark.parametrize("kind", ["uniform", "tenths", "sentinels", "coded column", "outliers", "copies"])
def test_a_float32_table_is_measured_in_float64(kind, p):
    points, queries = draw(kind, 1500, 37, 20)
    assert_same(points.astype(np.float32), np.vstack([queries, points[:3].astype(np.float32)]), 8, p)


@both_p
@pytest.mark.parametrize("unit", [1, 2.0**-30, 0.1, 2.0**-530, 2.0**520])
@pytest.mark.parametrize("top", [2, 9, 40_000])
def test_ties_among_whole_numbers_go_to_the_lower_row(top, unit, p):
    table = np.random.default_rng(0).choice([0, top // 2, top], (5040, 7)) * float(unit)
    assert_same(table[40:], table[:40], 25, p)


@both_p
@pytest.mark.parametrize("speck", [1e-9, 1e-200, 5e-324])
def test_a_speck_among_whole_numbers_is_not_lost(speck, p):
    points = np.random.default_rng(0).integers(0, 2, (300, 12)) * 2.0**20
    points[0], points[1] = speck, 0
    assert_same(points, np.zeros((1, 12)), 2, p)


@both_p
def test_gaps_far_too_small_for_the_grid_still_decide(p):
    rng = np.random.default_rng(0)
    directions, radii = rng.normal(size=(600, 300)), 1 + 1e-12 * rng.permutation(600)
    shell = directions / np.linalg.norm(directions, p, axis=1, keepdims=True) * radii[:, None]
    rows = ProductScan(np.vstack([shell, 3 * shell])).query(np.zeros(300), 20, p=p)[1]
    np.testing.assert_array_equal(rows, radii.argsort()[:20])


@both_p
def test_opposite_edges_of_the_grid_do_not_overflow(p):
    rng = np.random.default_rng(0)
    core = rng.normal(size=(500, 4))
    core[::2] = 0  # So that the origin is 0.
    step = GridPoints(core, np.arange(500), p, 1)._step
    edge = (
        np.vstack([np.eye(4), -np.eye(4), np.full((1, 4), 0.5), np.full((1, 4), -0.5)]) * GRID_RADIUS * step
    )
    core[1:40:2] = np.vstack([edge, edge * 1.0001])
    assert_same(core, core[:40], 500, p)


@both_p
@pytest.mark.parametrize("kind", ["uniform", "tenths", "mixed units", "tiny", "huge"])
def test_no_point_moves_farther_than_its_error(kind, p):
    points = draw(kind, 32, 50, 0)[0]
    rounded = GridPoints(points, np.arange(32), p, 1)._grid
    for point, error in zip(points, rounded.errors, strict=True):
        steps = [Fraction(x) / Fraction(rounded.step) for x in point]
        moved = sum(abs(x - round(x)) ** int(p) for x in steps)
        assert error == 0 or moved <= Fraction(error) ** int(p) <= moved + Fraction(1, 1000)
    assert np.count_nonzero(rounded.errors) > 24


def test_rows_that_hold_a_sentinel_do_not_coarsen_the_others_grid():
    points = draw("sentinels", 2000, 20, 0)[0]
    on_grid = GridPoints(points, np.arange(len(points)), 2.0, 1)
    np.testing.assert_array_equal(on_grid._beyond, (points == -9999).any(axis=1).nonzero()[0])
    assert on_grid._step < 1e-3 and on_grid._error < math.inf


@both_p
def test_a_crowd_that_differs_only_in_the_order_of_its_sums(p):
    rng = np.random.default_rng(0)
    assert_same(rng.permuted(np.tile(rng.random(100), (2000, 1)), axis=1), np.zeros((1, 100)), 5, p)


def test_a_crowd_whose_squares_underflow():
    points = np.random.default_rng(0).normal(size=(2000, 20))
    assert_same(points / np.linalg.norm(points, axis=1, keepdims=True) * 1e-161, np.zeros((1, 20)), 5, 2.0)


@both_p
def test_a_query_just_off_the_grid_finds_a_point_just_on_it(p):
    points = np.random.default_rng(0).normal(size=(500, 1))
    on_grid = GridPoints(points, np.arange(500), p, 1)
    near_edge = (on_grid._origin + GRID_RADIUS + np.array([[-10], [40], [10]])) * on_grid._step
    points[1:3] = near_edge[:2]
    assert_same(points, near_edge[2:], 1, p)


def test_a_point_that_only_rounding_brought_onto_the_grid_is_within_reach():
    points = np.zeros((60, 10_000))
    points[1::3], points[1], points[4] = 100, 200.49, 200.6
    assert_same(points, np.full((1, 10_000), 200.51), 1, 2.0)


def test_a_sample_that_overrates_a_tight_core_leaves_the_rest_a_grid():
    rng = np.random.default_rng(215)
    points = rng.normal(size=(4000, 30)) * np.where(rng.random((4000, 1)) < 0.12, 1e-3, 1)
    on_grid = GridPoints(points, np.arange(4000), 2.0, 1)
    assert len(on_grid._beyond) > 3500 and max(on_grid._error, on_grid._next._error) < math.inf


@every_kind
def test_numpy_may_be_told_to_raise_on_underflow(kind):
    points, queries = draw(kind, 300, 9, 4)
    points[:, 0] = 1e-310
    with np.errstate(all="raise"):
        assert_same(points, queries, 3, 2.0)


@pytest.mark.parametrize(("kind", "count"), [("uniform", 1), ("coded column", 3)])
def test_only_large_clumps_get_cells_of_their_own(kind, count):
    index = assert_same(*draw(kind, 6000, 30, 40), 5, 2.0)
    assert len(index._cells[1]) == count


@both_p
@pytest.mark.parametrize("kind", ["uniform", "three values", "line", "tiny"])
@pytest.mark.parametrize("d", [1, 2, 30])
def test_queries_at_every_distance_from_the_grid(kind, d, p):
    points, rng = draw(kind, 1000, d, 0)[0], np.random.default_rng(0)
    lengths = np.append(np.geomspace(0.5, 50, 300), np.geomspace(50, 1e170, 100))[:, None] * np.ptp(points)
    directions = rng.normal(size=(400, d)) * (rng.random((400, d)) < rng.random((400, 1)))
    assert_same(points, points[:400] + lengths * directions, 5, p)


@pytest.mark.parametrize("far", [20_000, 40_000, 10**6, 10**8])
def test_shrinking_a_far_query_may_lose_the_very_part_that_decides(far):
    points = np.zeros((9, 901))  # Mostly zeros, so that the origin is 0.
    points[1], points[3] = [9000, *[-300] * 900], [8992, *[300] * 900]
    # Each leans towards row 3 in every column, some by just too little to survive the rounding.
    queries = np.column_stack([np.full(200, far), np.geomspace(1e-6, 1e-4, 200)[:, None] * np.full(900, far)])
    assert_same(points, queries, 1, 2.0)


@both_p
@pytest.mark.parametrize("far", [3, 6, 30, 1000])
def test_a_far_query_tells_apart_points_that_are_nearly_as_far(far, p):
    rng = np.random.default_rng(0)
    query, near = far * rng.normal(size=4), rng.normal(size=(3000, 4))
    gaps = near - query
    radii = np.linalg.norm(query, p) * (1 + 1e-9 * rng.random((3000, 1)))
    assert_same(query + gaps / np.linalg.norm(gaps, p, axis=1, keepdims=True) * radii, query[None], 9, p)


@pytest.mark.parametrize("kind", ["uniform", "all equal", "three values"])
def test_memory_is_a_bounded_block(kind):
    points, queries = draw(kind, 20_000, 16, 3000)
    index = ProductScan(points)
    tracemalloc.start()
    index.query(queries, 2, workers=1)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 15e6  # All the distances at once would take 480 MB.
