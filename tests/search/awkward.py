"""Tables large enough to reach the fast searches' own code, of kinds that could upset it."""

import numpy as np
import pytest

import kdlearn as kd

# Each turns uniform numbers from 0 to 1 into its kind.
KINDS = {
    "uniform": lambda x: x,
    "three values": lambda x: np.floor(3 * x),
    "tenths": lambda x: x.round(1),
    "nearly all zero": lambda x: 1.0 * (x > 0.99),
    "all equal": lambda x: np.full_like(x, 0.1),
    "copies": lambda x: x[(x[:, 0] * 7).astype(int)],
    "copies among others": lambda x: np.where(x[:, :1] < 0.9, 0.95, x),
    "line": lambda x: np.sort(x[:, :1], axis=0) * np.arange(1, x.shape[1] + 1),
    "large offset": lambda x: x + 1.7e12,
    "two far clusters": lambda x: x + 1e9 * (x[:, :1] < 0.5),
    "coded column": lambda x: np.column_stack(
        [np.array([1e3, 2e3, 5e3])[(3 * x[:, 0]).astype(int)], x[:, 1:]]
    ),
    "sentinels": lambda x: np.where(x < 0.02, -9999, x),
    "one far": lambda x: np.vstack([np.full(x.shape[1], 1e300), x[1:]]),
    "outliers": lambda x: np.where(x[:, :1] < 0.02, x * 1e30, x),
    "mixed units": lambda x: x * np.logspace(8, -8, x.shape[1]),
    "tiny": lambda x: x * 1e-200,
    "subnormal": lambda x: x * 1e-320,
    "huge": lambda x: x * 1e200,
    "overflowing": lambda x: (2 * x - 1) * 1.7e308,
    "powers of two": lambda x: 2.0 ** np.floor(1800 * x - 900),
}
every_kind = pytest.mark.parametrize("kind", KINDS)


def draw(kind, n, d, m):
    """n points; and m queries like them, then one of the points, an ordinary query and a distant one."""
    rng = np.random.default_rng(0)
    both = KINDS[kind](rng.random((n + m, d)))
    chosen = rng.permutation(n + m) < m
    points = both[~chosen]
    return points, np.vstack([both[chosen], points[-1], rng.random(d), 1e7 * rng.normal(size=d)])


def assert_same_as_scan(index, points, queries, k, p):
    """The same bits and rows. The inner methods are used, so that overflows are compared too."""
    scan = kd.LinearScan(points)
    expected = scan._nearest(queries, k, p, 1)
    np.testing.assert_equal(index._nearest(queries, k, float(p), 2), expected)
    r = float(expected[0][0, -1])
    np.testing.assert_equal(index._within(queries, r, float(p), 2), scan._within(queries, r, p, 1))
