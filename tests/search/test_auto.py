"""Which path `algorithm="auto"` takes, and when it turns to the compiler."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

import kdlearn as kd
from kdlearn.search import auto
from kdlearn.search.auto import AutoIndex
from tests.search.awkward import assert_same_as_scan, draw, every_kind


@pytest.fixture(autouse=True)
def warm():
    auto.warm_up()


def python(code, **environment):
    start = "import sys, numpy as np, kdlearn as kd; from kdlearn.search import auto\n"
    start += "rng = np.random.default_rng(0)\n"
    command = [sys.executable, "-c", start + code]
    result = subprocess.run(command, env=os.environ | environment, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    return result


@every_kind
@pytest.mark.parametrize(("d", "m", "p"), [(2, 60, 2), (40, 200, 2), (12, 20, 1)])
def test_the_very_answers_of_the_scan(kind, d, m, p):
    points, queries = draw(kind, 600, d, m)
    assert_same_as_scan(AutoIndex(points), points, queries, 6, p)


@pytest.mark.parametrize(
    ("n", "d", "m", "p", "tree", "products"),
    [
        (20_000, 3, 500, 2, True, False),
        (5000, 100, 300, 2, False, True),
        (5000, 100, 50, 1, True, False),
        (100_000, 2, 1, 2, False, False),
    ],
)
def test_the_shape_of_the_work_picks_the_path(n, d, m, p, tree, products):
    points, queries = draw("uniform", n, d, m)
    index = AutoIndex(points)
    index.query(queries[:m], 5, p=p)
    assert (index._tree is not None, index._rounded is not None) == (tree, products)


@pytest.mark.parametrize("flat", [True, False])
def test_a_trial_tells_a_flat_table_from_one_that_fills_its_columns(flat):
    rng = np.random.default_rng(0)
    table = rng.random((24_000, 2)) @ rng.normal(size=(2, 32)) if flat else rng.random((24_000, 32))
    index = AutoIndex(table[4000:])
    index.query(table[:4000], 3)
    assert index._share_measured is not None
    assert (index._tree is not None) == (index._rounded is None) == flat


def test_many_small_queries_earn_a_tree():
    points, queries = draw("uniform", 100_000, 2, 20)
    index = AutoIndex(points)
    answers = [index.query(query, 3)[1] for query in queries]
    assert index._tree is not None
    np.testing.assert_equal(np.array(answers), kd.LinearScan(points).query(queries, 3)[1])


def test_a_pickle_holds_only_the_points():
    points, queries = draw("uniform", 20_000, 3, 500)
    index = AutoIndex(points)
    answer, data = index.query(queries), pickle.dumps(index)
    assert len(data) < 1.01 * points.nbytes
    np.testing.assert_equal(pickle.loads(data).query(queries), answer)


def test_small_work_never_imports_numba():
    code = """
for data in (kd.load_iris(), kd.load_digits()):
    kd.KNNClassifier().fit(data.X, data.y).predict(data.X)
    kd.select_k(data.X, data.y)
kd.KNNRegressor(p=3).fit(rng.random((500, 4)), rng.random(500)).predict(rng.random((100, 4)))
kd.pairwise_distances(rng.random((1000, 8)), rng.random((1000, 8)))
index = auto.AutoIndex(rng.random((3000, 3)))
from kdlearn.search.fast import price
price.LOAD_SECONDS, price._lost_seconds = 1e-3, 0
for query in rng.random((500, 3)):
    index.query(query)
print(auto.is_compiled(), auto.is_warm(), "numba" in sys.modules)"""
    assert python(code).stdout.split() == ["True", "False", "False"]


def test_large_work_loads_the_kernels_without_compiling():
    code = "auto.AutoIndex(rng.random((200_000, 2))).query(rng.random((50_000, 2))); print(auto.is_warm())"
    result = python(code, KDLEARN_QUIET="0")
    assert (result.stdout.strip(), result.stderr) == ("True", "")


def test_with_nowhere_to_cache_it_compiles_and_says_so(tmp_path):
    code = """
auto.AutoIndex(rng.random((150, 2))).query(rng.random((40_000, 2)), 5)
print(auto.is_compiled(), "numba" in sys.modules)
import tempfile
def refuse(*arguments, **options):
    raise PermissionError
tempfile.TemporaryFile = refuse  # numba tries each cache folder with one.
print(*kd.FastKDTree([[0], [5]]).query([4])[1], auto.is_warm())"""
    result = python(code, KDLEARN_QUIET="0", NUMBA_CACHE_DIR=str(tmp_path))
    assert result.stdout.split() == ["False", "False", "1", "True"]
    assert result.stderr.count("compiling") == 1
    assert not list(tmp_path.rglob("*.nbc"))
