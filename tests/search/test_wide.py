"""The product scan without the kernels, and the linear scan across the edges of its blocks."""

import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import kdlearn as kd
from kdlearn.search import candidates, cells, products, scan
from kdlearn.search.products import ProductScan
from kdlearn.search.rounded import RoundedPoints
from tests import oracle
from tests.indexes import kernels
from tests.search.awkward import assert_same_as_scan, draw, every_kind


@pytest.fixture(autouse=True)
def without_kernels():
    with kernels(False):
        yield


def count_measured(monkeypatch):
    """A list that gets the number of pairs in each exact measuring."""
    measured = []

    def counting(*arguments, measure=candidates.measure_pairs):
        measured.append(len(arguments[1]))
        return measure(*arguments)

    monkeypatch.setattr(candidates, "measure_pairs", counting)
    return measured


@every_kind
@pytest.mark.parametrize(("n", "d", "k"), [(2500, 2, 1), (2500, 20, 9), (700, 100, 60), (70, 9, 70)])
def test_the_very_answers_of_the_scan(kind, n, d, k, monkeypatch):
    monkeypatch.setattr(candidates, "TILE_SCORES", 2**12)
    monkeypatch.setattr(candidates, "MOST_LISTED", 2**10)
    monkeypatch.setattr(products, "MOST_QUERIES", 10)
    points, queries = draw(kind, n, d, 12)
    assert_same_as_scan(ProductScan(points), points, queries, k, 2)


@pytest.mark.parametrize("top", [2, 4, 9, 14, 20, 40, 3000])  # From ample room for row numbers to none.
@pytest.mark.parametrize("offset", [0, 1000, 0.5])
@pytest.mark.parametrize("n", [1023, 1024, 5000])
def test_ties_among_whole_numbers_go_to_the_lower_row(top, offset, n):
    rng = np.random.default_rng(0)
    points, queries = np.split(rng.choice([0, top // 2, top], (n + 40, 7)) + offset, [n])
    points[::2] += 100 * (top == 4)  # Two cells.
    np.testing.assert_equal(ProductScan(points).query(queries, 25), kd.LinearScan(points).query(queries, 25))


def test_ties_among_one_hot_rows_need_no_measuring(monkeypatch):
    table = np.eye(300)[np.random.default_rng(0).integers(300, size=(1040, 2))].reshape(-1, 600)
    measured = count_measured(monkeypatch)
    ProductScan(table[40:])._nearest_rows(table[:40], 15, 2, 1)
    assert measured == [0]


def test_a_long_narrow_table_is_cut_into_cells():
    points, queries = draw("uniform", 20_000, 3, 200)
    index = ProductScan(points)
    assert_same_as_scan(index, points, queries, 6, 2)
    assert max(len(cell.rows) for cell in index._cells[1]) < len(points) / 2


def test_gaps_far_too_small_for_float32_still_decide():
    rng = np.random.default_rng(0)
    directions = rng.normal(size=(200, 300))
    radii = 1 + 1e-12 * rng.permutation(200)
    shell = directions / np.linalg.norm(directions, axis=1, keepdims=True) * radii[:, None]
    points = np.vstack([shell, 3 * shell])
    index = ProductScan(points)
    for search in (index._nearest, index._nearest_rows):
        np.testing.assert_array_equal(search(np.zeros((1, 300)), 20, 2, 1)[1][0], radii.argsort()[:20])


DIRT = {
    "clean": lambda x, u: x,
    "coded column": lambda x, u: np.column_stack([np.array([1e3, 2e3, 5e3])[(3 * u).astype(int)], x[:, 1:]]),
    "zero rows": lambda x, u: np.where(u[:, None] < 0.05, 0, x),
    "sentinels": lambda x, u: np.column_stack([np.where(u < 0.3, -9999, x[:, 0]), x[:, 1:]]),
    "far clusters": lambda x, u: x + 100 * (u[:, None] < 0.5),
    "unscaled column": lambda x, u: np.column_stack([1e6 * u, x[:, 1:]]),
    "one-hot": lambda x, u: 1.0 * (x.argsort(axis=1) < 2),
    "large offset": lambda x, u: x + 1.7e12,
    "tiny": lambda x, u: x * 1e-200,
    "huge": lambda x, u: x * 1e200,
    "one far": lambda x, u: np.vstack([x[:-1], np.full(x.shape[1], 1e300)]),
}


@pytest.mark.parametrize("dirt", DIRT)
@pytest.mark.parametrize("n", [1500, 6000])
def test_a_dirty_table_leaves_few_distances_to_measure(dirt, n, monkeypatch):
    rng, measured = np.random.default_rng(0), count_measured(monkeypatch)
    queries, points = np.split(DIRT[dirt](rng.normal(size=(n + 20, 300)), rng.random(n + 20)), [20])
    np.testing.assert_equal(ProductScan(points).query(queries, 7), kd.LinearScan(points).query(queries, 7))
    assert sum(measured) < 4 * 7 * len(queries)


@pytest.mark.parametrize("kind", ["uniform", "tenths", "two far clusters", "mixed units", "large offset"])
def test_a_nearer_points_score_is_within_the_proven_margin(kind):
    points, queries = draw(kind, 32, 50, 3)
    rounded = RoundedPoints(points)
    for query, factors, length in zip(queries, *rounded.factors(queries), strict=True):
        exact = [
            sum((Fraction(x) - Fraction(q)) ** 2 for x, q in zip(point, query, strict=True))
            for point in points
        ]
        scores = (rounded.table @ factors)[sorted(range(32), key=exact.__getitem__)]
        assert (np.maximum.accumulate(scores) <= scores + rounded.margins(scores, length)).all()


@every_kind
@pytest.mark.parametrize(("n", "d", "k"), [(5000, 3, 4), (1500, 20, 9), (300, 250, 60)])
def test_rows_found_without_distances_are_the_scans(kind, n, d, k):
    points, queries = draw(kind, n, d, 12)
    distances, rows = ProductScan(points)._nearest_rows(queries, k, 2, 2)
    expected, expected_rows = kd.LinearScan(points)._nearest(queries, k, 2, 1)
    np.testing.assert_array_equal(rows, expected_rows)
    np.testing.assert_array_equal(np.isinf(distances), np.isinf(expected))


def test_copies_are_counted_in_row_order():
    points = np.random.default_rng(0).integers(3, size=(2000, 4)).astype(float)
    expected = [(points[:row] == points[row]).all(axis=1).sum() for row in range(len(points))]
    assert cells.count_copies(points).tolist() == expected


def test_rows_that_only_share_a_hash_are_not_copies(monkeypatch):
    monkeypatch.setattr(cells, "_hashes", lambda points: np.ones(len(points)))
    assert not cells.count_copies(np.arange(600.0).reshape(-1, 2)).any()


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
    points, queries = draw("uniform", 500, 30, 20)
    with threadpool_limits(2, user_api="blas"):  # Whatever an earlier test may have left.
        before = threadpool_info()
        ProductScan(points).query(queries, workers=1)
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
