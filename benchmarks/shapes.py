"""Seeded points and queries of each kind that the benchmarks use."""

import numpy as np
from sklearn.preprocessing import scale

import kdlearn as kd
from kdlearn.validation import Floats


def _some(x, rng, share):
    return rng.random((len(x), 1)) < share


def _one_hot(x, rng, levels):
    columns = x.shape[1] // levels
    return np.eye(levels)[rng.integers(levels, size=(len(x), columns))].reshape(len(x), -1)


# Each takes normal numbers, and spoils them as real tables are spoilt.
DIRTY = {
    "coded column": lambda x, rng: np.column_stack([rng.choice([1000, 2000, 5000], len(x)), x[:, 1:]]),
    "unscaled column": lambda x, rng: np.column_stack([1e4 * np.exp(x[:, 0]), x[:, 1:]]),
    "sentinels": lambda x, rng: np.where(_some(x, rng, 0.3) & (np.arange(x.shape[1]) == 1), -9999, x),
    "many sentinels": lambda x, rng: np.where(rng.random(x.shape) < 0.01, -9999, x),
    "zero rows": lambda x, rng: np.where(_some(x, rng, 0.015), 0, x),
    "far clusters": lambda x, rng: x + 100 * _some(x, rng, 0.5),
    "many clumps": lambda x, rng: x + 100 * rng.choice(rng.normal(size=(12, x.shape[1])), len(x)),
    "heavy tails": lambda x, rng: rng.standard_t(2, x.shape),
    "scaled one-hot": lambda x, rng: scale(_one_hot(x, rng, 8)),
    "one-hot": lambda x, rng: _one_hot(x, rng, 8),
    "two categories": lambda x, rng: _one_hot(x, rng, x.shape[1] // 2),
    "mixed": lambda x, rng: np.column_stack([x[:, :4], _one_hot(x[:, 4:], rng, 4)]),
}


def sample(kind: str, n: int, d: int, m: int) -> tuple[Floats, Floats]:
    """n points and m queries, drawn alike. "cities" and "digits" are real, and have a size of their own."""
    rng = np.random.default_rng(0)
    if kind in ("cities", "digits"):
        points = np.ascontiguousarray((kd.load_cities() if kind == "cities" else kd.load_digits()).X)
        return points, rng.choice(points, m) + rng.normal(0, 0.5, (m, points.shape[1]))
    if kind == "clustered":
        cluster = rng.integers(50, size=n + m)
        widths = 10 ** rng.uniform(-3, -1, (50, 1))
        both = rng.random((50, d))[cluster] + widths[cluster] * rng.normal(size=(n + m, d))
    elif kind == "duplicates":
        both = rng.choice(rng.random((n // 100, d)), n + m)
        both[n:] += rng.normal(0, 0.01, (m, d))
    elif kind == "grid":  # Whole numbers, about ten points to each place, so nearly every answer has a tie.
        both = np.floor(rng.random((n + m, d)) * round((n / 10) ** (1 / d)))
    elif kind == "binary":
        both = np.floor(2 * rng.random((n + m, d)))
    elif kind == "sparse":  # Four cells in five are 0.
        both = np.floor(256 * rng.random((n + m, d))) * (rng.random((n + m, d)) < 0.2)
    elif kind == "skewed":
        both = rng.lognormal(size=(n + m, d))
    elif kind == "offset":
        both = 1000 + rng.random((n + m, d))
    elif kind == "surface":  # Four dimensions, curved through d.
        both = np.sin(rng.random((n + m, 4)) @ rng.normal(size=(4, d)))
    elif kind in ("normal", "float32"):
        both = rng.normal(size=(n + m, d)).astype(np.float32 if kind == "float32" else np.float64)
    elif kind in DIRTY:
        both = DIRTY[kind](rng.normal(size=(n + m, d)), rng)
    else:
        both = rng.random((n + m, d))
    points, queries = both[:n], both[n:]
    if kind == "far queries":
        return points, 1e4 * rng.normal(size=(m, d))
    if kind == "sorted":
        return points[points[:, 0].argsort()], queries[queries[:, 0].argsort()]
    return points, queries


def sample_batches(kind: str, n: int, d: int, m: int) -> tuple[Floats, list[Floats]]:
    """Like `sample`, but with several batches of m queries if m is small."""
    count = max(1, (1000 if d < 8 else 100) // m)
    points, queries = sample(kind, n, d, m * count)
    return points, np.split(queries, count)


def labels(points: Floats) -> np.ndarray:
    """Three classes that follow the first column, with noise."""
    noisy = points[:, 0] + np.random.default_rng(1).normal(0, points[:, 0].std() / 2, len(points))
    return np.digitize(noisy, np.quantile(noisy, [1 / 3, 2 / 3]))
