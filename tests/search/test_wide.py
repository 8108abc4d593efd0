"""The product scan, and the linear scan across the edges of its blocks."""

import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from threadpoolctl import threadpool_info

import kdlearn as kd
from kdlearn.search import products, scan
from kdlearn.search.products import ProductScan
from kdlearn.search.rounded import RoundedPoints
from kdlearn.search.split import SplitTable
from tests import oracle
from tests.search.awkward import assert_same_as_scan, draw, every_kind


@every_kind
@pytest.mark.parametrize(("n", "d", "k"), [(2500, 2, 1), (2500, 20, 9), (700, 100, 60), (70, 9, 70)])
def test_the_very_answers_of_the_scan(kind, n, d, k, monkeypatch):
    monkeypatch.setattr(products, "TILE_POINTS", 512)
    monkeypatch.setattr(products, "TILE_SCORES", 2**12)
    points, queries = draw(kind, n, d, 12)
    assert_same_as_scan(ProductScan(points), points, queries, k, 2)


def test_gaps_far_too_small_for_float32_still_decide():
    rng = np.random.default_rng(0)
    directions = rng.normal(size=(200, 300))
    radii = 1 + 1e-12 * rng.permutation(200)
    shell = directions / np.linalg.norm(directions, axis=1, keepdims=True) * radii[:, None]
    points = np.vstack([shell, 3 * shell])
    for index in (ProductScan(points), ProductScan._of_table(points, "X", 2, 1)):
        for search in (index._nearest, index._nearest_rows):
            np.testing.assert_array_equal(search(np.zeros((1, 300)), 20, 2, 1)[1][0], radii.argsort()[:20])


@pytest.mark.parametrize("kind", ["uniform", "large offset", "one far", "outliers", "tiny", "huge", "tenths"])
def test_products_serve_without_a_plain_scan(kind, monkeypatch):
    points, queries = draw(kind, 3000, 30, 20)
    ordinary = queries[:20][np.abs(queries[:20]).max(axis=1) < 10 * np.median(points)]
    monkeypatch.delattr(ProductScan, "_fallback")
    assert ProductScan(points).query(ordinary, 5)[1].shape == (len(ordinary), 5) > (10, 5)


@pytest.mark.parametrize(
    ("kind", "rounding"),
    [
        *((kind, RoundedPoints) for kind in ["uniform", "two far clusters", "mixed units", "large offset"]),
        *((kind, SplitTable) for kind in ["uniform", "tenths"]),
    ],
)
def test_scores_and_distances_are_within_their_proven_bounds(kind, rounding):
    points, queries = draw(kind, 32, 50, 3)
    rounded = rounding(points, 1)
    scale = Fraction(getattr(rounded, "_scale", 1))
    for query, factors, length in zip(queries, *rounded.factors(queries), strict=True):
        exact = [
            sum((Fraction(x) - Fraction(q)) ** 2 for x, q in zip(point, query, strict=True))
            for point in points
        ]
        scores = (rounded.table @ factors)[sorted(range(32), key=exact.__getitem__)]
        margins = rounded.margins(scores, length)
        assert (np.maximum.accumulate(scores) <= scores + margins).all()
        if np.isfinite(margins).all():
            for square, least, most in zip(
                exact, *rounded.distances(np.arange(32), factors, length), strict=True
            ):
                assert max(least, 0) ** 2 <= square * scale**2 <= most**2


@every_kind
@pytest.mark.parametrize("split", [True, False])
@pytest.mark.parametrize(("n", "d", "k"), [(2500, 3, 4), (1500, 20, 9), (300, 250, 60)])
def test_rows_found_without_distances_are_the_scans(kind, split, n, d, k, monkeypatch):
    monkeypatch.setattr(products, "FEWEST_COLUMNS_TO_SPLIT", 1 if split else 1000)
    monkeypatch.setattr(products, "FEWEST_CELLS_TO_SPLIT", 1)
    points, queries = draw(kind, n, d, 12)
    distances, rows = ProductScan._of_table(points, "X", 2, 2)._nearest_rows(queries, k, 2, 2)
    expected, expected_rows = kd.LinearScan(points)._nearest(queries, k, 2, 1)
    np.testing.assert_array_equal(rows, expected_rows)
    np.testing.assert_array_equal(np.isinf(distances), np.isinf(expected))


@pytest.mark.parametrize(
    ("kind", "index_class"),
    [("uniform", kd.LinearScan), ("uniform", ProductScan), ("all equal", ProductScan)],
)
def test_memory_is_a_bounded_block(kind, index_class):
    points, queries = draw(kind, 20_000, 2, 500)
    index = index_class(points)
    tracemalloc.start()
    index.query(queries, 2, workers=1)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 45e6  # All the distances at once would take 80 MB.


def test_blas_gets_its_threads_back():
    before = threadpool_info()
    points, queries = draw("uniform", 500, 30, 20)
    ProductScan(points).query(queries)
    assert threadpool_info() == before


@pytest.mark.parametrize("cells", [1, 7, 64, 2**15])
@pytest.mark.parametrize("k", [1, 4, 90])
@pytest.mark.parametrize("kind", ["uniform", "three values"])
def test_the_scan_is_the_same_whatever_its_block_size(cells, k, kind, monkeypatch):
    monkeypatch.setattr(scan, "BLOCK_CELLS", cells)
    points, queries = draw(kind, 150, 9, 3)
    index = kd.LinearScan(points)
    for query, distances, rows in zip(queries, *index.query(queries, k), strict=True):
        expected, expected_rows = oracle.ranking(points, query)
        np.testing.assert_equal((distances, rows), (expected[:k], expected_rows[:k]))
        np.testing.assert_equal(
            index.query_radius(query, expected[k])[1], expected_rows[expected <= expected[k]]
        )
