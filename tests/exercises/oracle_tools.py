"""Random inputs and comparisons that the oracles share."""

import numpy as np
from scipy.spatial import distance as scipy_distance

import kdlearn as kd

ORACLES = {}


def oracle(function):
    ORACLES[function.__name__] = function
    return function


def count(rng, least=1, most=60):
    return int(least - 1 + (most - least + 2) ** rng.random())


def cloud(rng, least=1, most=60, *, grid=None):
    """Points and a query: on a grid, with many ties, or spread out at any scale."""
    shape = (count(rng, least, most) + 1, count(rng, 1, 7))
    if rng.random() < 0.4 if grid is None else grid:
        drawn = rng.integers(-(width := count(rng, 1, 12)), width + 1, shape).astype(float)
    else:
        drawn = (rng.normal(size=shape) + rng.choice([0, 0, 5, -50])) * 10.0 ** rng.integers(-5, 8)
    return drawn[1:], drawn[0]


def tree_of(rng, points):
    if rng.random() < 0.7:
        return kd.KDTree(points, axis_rule=str(rng.choice(["cyclic", "variance", "global_variance"])))
    tree = kd.KDTree(points[:1], rebalance=False)
    for point in points[1:]:
        tree.insert(point)
    return tree


def some_labels(rng, n, most=6):
    codes = rng.geometric(rng.uniform(0.2, 0.6), n) % count(rng, 2, most)
    return (rng.permutation(list("abcdef"))[codes] if rng.random() < 0.5 else codes).tolist()


def lengths(points, query):
    return scipy_distance.cdist([query], points)[0]


def close(answer, expected, margin=1e-8):
    return np.shape(answer) == np.shape(expected) and np.allclose(answer, expected, rtol=1e-8, atol=margin)


def are_rows(answer, n):
    return all(
        isinstance(row, int | np.integer) and not isinstance(row, bool) and 0 <= row < n for row in answer
    )


def are_nearest(answer, distances, k):
    is_rows = are_rows(answer, len(distances)) and len(set(answer)) == len(answer)
    return is_rows and close(distances[list(answer)], np.sort(distances)[:k], 0)
