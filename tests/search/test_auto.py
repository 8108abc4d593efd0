"""Which path `algorithm="auto"` takes."""

import math
import pickle

import numpy as np
import pytest

import kdlearn as kd
from kdlearn.search.auto import AutoIndex, Job, choose
from kdlearn.search.products import ProductScan
from kdlearn.search.scan import RowScan
from tests.indexes import kernels
from tests.search.awkward import assert_same_as_scan, draw, every_kind


@every_kind
@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize(
    ("d", "m", "p"), [(2, 60, 2), (40, 200, 2), (12, 20, 1), (90, 40, math.inf), (5, 9, 1.5)]
)
def test_the_very_answers_of_the_scan(kind, compiled, d, m, p):
    points, queries = draw(kind, 600, d, m)
    with kernels(compiled):
        assert_same_as_scan(AutoIndex(points), points, queries, 6, p)


@pytest.mark.parametrize(
    ("n", "d", "m", "k", "p", "compiled", "without"),
    [
        (150, 4, 30, 5, 2, kd.FastKDTree, RowScan),
        (20_000, 3, 500, 5, 2, kd.FastKDTree, ProductScan),
        (20_000, 3, 500, 0, 2, kd.FastKDTree, RowScan),
        (20_000, 100, 300, 5, 2, ProductScan, ProductScan),
        (20_000, 100, 300, 5, 1, ProductScan, RowScan),
        (20_000, 100, 300, 5, math.inf, RowScan, RowScan),
        (20_000, 100, 300, 5, 1.5, kd.FastKDTree, RowScan),
    ],
)
def test_the_shape_of_the_job_picks_the_path(n, d, m, k, p, compiled, without):
    job = Job(n, d, m, k, p)
    assert (choose(job, True), choose(job, False)) == (compiled, without)


@pytest.mark.parametrize(("d", "later"), [(3, kd.FastKDTree), (300, ProductScan)])
def test_one_query_builds_nothing_but_a_second_does(d, later):
    points, queries = draw("uniform", 10_000, d, 1)
    index = AutoIndex(points)
    with kernels(True):
        assert [type(index._path(queries[:1], 5, 2)) for _ in range(2)] == [RowScan, later]


@pytest.mark.parametrize(("flat", "path"), [(True, kd.FastKDTree), (False, ProductScan)])
def test_the_probe_tells_a_flat_table_from_one_that_fills_its_columns(flat, path):
    rng = np.random.default_rng(0)
    table = rng.random((44_000, 2)) @ rng.normal(size=(2, 32)) if flat else rng.random((44_000, 32))
    with kernels(True):
        assert type(AutoIndex(table[4000:])._path(table[:4000], 3, 2)) is path


@pytest.mark.parametrize("dtype", ["float32", "float16", "uint8", "bool"])
@pytest.mark.parametrize("compiled", [True, False])
def test_a_table_of_small_types_is_measured_in_float64(dtype, compiled):
    points, queries = draw("uniform", 3000, 40, 30)
    points = (points * 100).astype(dtype) if dtype != "bool" else points > 0.5
    with kernels(compiled):
        for p in (1, 2, 3):
            assert_same_as_scan(AutoIndex(points), points, queries * 100, 5, p)


@pytest.mark.parametrize(("metric", "cell", "words"), [("minkowski", np.nan, "NaN"), ("cosine", 0, "zeros")])
def test_a_bad_row_far_down_a_table_is_named(metric, cell, words):
    points = np.ones((100_000, 8))
    points[77_777] = cell
    with pytest.raises(ValueError, match=f"{words} .*row 77777"):
        AutoIndex(points, metric=metric)


def test_a_pickle_holds_only_the_points():
    points, queries = draw("uniform", 20_000, 3, 500)
    index = AutoIndex(points)
    answer, data = index.query(queries), pickle.dumps(index)
    assert len(data) < 1.01 * points.nbytes
    np.testing.assert_equal(pickle.loads(data).query(queries), answer)
