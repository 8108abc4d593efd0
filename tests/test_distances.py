import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.optimize import brentq
from scipy.spatial.distance import cdist

import kdlearn as kd
from tests import oracle
from tests.search.properties import searches


def test_p_changes_the_neighbour():
    ps = (1, 2, 3, 4)
    assert [kd.distance((1, 1), (5, 1), p=p) for p in (0.5, *ps, math.inf)] == [4] * 6
    assert [round(kd.distance((1, 1), (4, 4), p=p), 4) for p in ps] == [6, 4.2426, 3.7798, 3.5676]
    assert round(brentq(lambda p: kd.distance((1, 1), (4, 4), p=p) - 4, 2, 3), 4) == 2.4094


@settings(max_examples=50)
@given(case=searches())
def test_both_functions_give_the_oracles_bits(case):
    points, queries, _, p = case
    expected = [[oracle.distance(query, point, p) for point in points] for query in queries]
    assert kd.pairwise_distances(queries, points, p=p).tolist() == expected
    assert kd.distance(queries[0], points[0], p=p) == expected[0][0]


@pytest.mark.parametrize("options", [{"p": 0.5}, {"p": 1.5}, {"p": 3}, {"metric": "cosine"}], ids=str)
def test_agreement_with_scipy(options):
    a, b = np.split(np.random.default_rng(0).normal(size=(500, 11)), [200])
    expected = cdist(a, b, **{"metric": "minkowski", **options})
    np.testing.assert_allclose(kd.pairwise_distances(a, b, **options), expected, rtol=1e-12)
    assert kd.distance(a[0], b[0], **options) == pytest.approx(expected[0, 0], rel=1e-12)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_extreme_scales(scale):
    assert kd.distance([0, 0], [3 * scale, 4 * scale]) == pytest.approx(5 * scale, rel=1e-15, abs=0)
    assert kd.pairwise_distances([[0, 0]], [[0, scale], [0, 0], [3, 4]]).tolist() == [[scale, 0, 5]]


@pytest.mark.parametrize(
    ("a", "b", "options", "message"),
    [
        ([1, 2], [1, 2, 3], {}, "3 in b and 2 in a"),
        ([[1, 2]], [1, 2], {}, "one point"),
        ([1, 2], [0, 0], {"metric": "cosine"}, "zeros"),
        ([1, 2], [3, 5], {"p": 1e-5}, "overflow"),
        ([1e308], [-1e308], {}, "overflow"),
    ],
)
def test_refusals(a, b, options, message):
    with pytest.raises(ValueError, match=message):
        kd.distance(a, b, **options)


def test_a_matrix_too_large_is_refused():
    with pytest.raises(ValueError, match="4 GiB"):
        kd.pairwise_distances(np.zeros((10**6, 1)), np.zeros((10**6, 1)))


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, kdlearn; kdlearn.KDTree([[0]]).query([1]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"sklearn", "numba", "pandas", "matplotlib", "tqdm"} & set(loaded.stdout.split())
