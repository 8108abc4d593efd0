"""A second opinion on the exercises, sharing no inputs, model answers or judging with the checker.

Each function draws one input and returns `(arguments, is_right)`, where `is_right(answer)` may also raise.
"""

import math
from collections import Counter

import numpy as np
from scipy.spatial import distance as scipy_distance
from scipy.spatial.transform import Rotation
from sklearn import metrics, preprocessing

from tests.exercises import tree_oracles  # noqa: F401  (importing it registers them)
from tests.exercises.oracle_tools import (
    ORACLES,
    are_nearest,
    are_rows,
    close,
    cloud,
    count,
    lengths,
    oracle,
    some_labels,
)


def right_votes(distances, labels, truths, k):
    """How many rows of distances vote for their truth, or None if a tie could matter."""
    right = 0
    for row, truth in zip(distances, truths, strict=True):
        order = np.argsort(row)
        top = Counter(labels[other] for other in order[:k]).most_common(2)
        if (len(top) > 1 and top[0][1] == top[1][1]) or (k < len(row) and row[order[k - 1]] == row[order[k]]):
            return None
        right += top[0][0] == truth
    return right


@oracle
def vote(rng):
    labels = some_labels(rng, count(rng))
    return (labels,), lambda answer: labels.count(answer) == max(map(labels.count, labels))


@oracle
def shrinking_vote(rng):
    labels = some_labels(rng, count(rng))
    tallies = (np.unique(labels[:end], return_counts=True) for end in range(len(labels), 0, -1))
    winner = next(names[counts.argmax()] for names, counts in tallies if (counts == counts.max()).sum() == 1)
    return (labels,), lambda answer: answer == winner


@oracle
def scan(rng):
    points, query = cloud(rng)
    k = count(rng, 1, len(points))
    return (points, query, k), lambda answer: are_nearest(answer, lengths(points, query), k)


@oracle
def ordering(rng):
    points, query = (part.astype(int) for part in cloud(rng, most=200, grid=True))
    k, order = count(rng, 1, len(points)), np.lexsort((range(len(points)), lengths(points, query)))
    return (points, query, k), lambda answer: list(answer) == list(order[:k])


@oracle
def minkowski(rng):
    (a,), b = cloud(rng, most=1)
    p = [1, 2, 3, math.inf, rng.uniform(0.5, 10)][rng.integers(5)]
    return (a, b, p), lambda answer: close(answer, scipy_distance.minkowski(a, b, p), 0)


@oracle
def cosine(rng):
    (a,), b = cloud(rng, most=1)
    return (
        ((a, b), lambda answer: close(answer, scipy_distance.cosine(a, b))) if a.any() and b.any() else None
    )


def _tables(rng):
    points, _ = cloud(rng, least=3)
    train, test = np.split(points, [count(rng, 2, len(points) - 1)])
    if rng.random() < 0.2:
        train[:, 0] = rng.uniform(-5, 5)
    return train, test


@oracle
def scaling(rng):
    tables = _tables(rng)
    scaler, n = preprocessing.StandardScaler().fit(tables[0]), len(tables[0])
    factors = 1, np.where(np.ptp(tables[0], axis=0) == 0, 1, math.sqrt((n - 1) / n))
    right = [[scaler.transform(table) * factor for table in tables] for factor in factors]
    return tables, lambda answer: any(len(answer) == 2 and all(map(close, answer, pair)) for pair in right)


@oracle
def range_scaling(rng):
    tables = _tables(rng)
    right = list(map(preprocessing.MinMaxScaler().fit(tables[0]).transform, tables))
    return tables, lambda answer: len(answer) == 2 and all(map(close, answer, right))


def _is_balanced(answer, labels, folds):
    rows = [row for fold in answer for row in fold]
    if len(answer) != folds or not are_rows(rows, len(labels)) or sorted(rows) != list(range(len(labels))):
        return False
    return all(np.ptp([Counter(labels[row] for row in fold)[c] for fold in answer]) <= 1 for c in set(labels))


@oracle
def folds(rng):
    n = count(rng, 2, 400)
    wanted = count(rng, 2, n)
    return (n, wanted), lambda answer: _is_balanced(answer, [0] * n, wanted)


@oracle
def stratified_folds(rng):
    labels = some_labels(rng, count(rng, 2, 150))
    wanted = count(rng, 2, len(labels))
    return (labels, wanted), lambda answer: _is_balanced(answer, labels, wanted)


@oracle
def leave_one_out(rng):
    X, _ = cloud(rng, least=2, most=30)
    y, k = some_labels(rng, len(X), 3), count(rng, 1, len(X) - 1)
    right = right_votes(scipy_distance.cdist(X, X) + np.diag([np.inf] * len(X)), y, y, k)
    return None if right is None else ((X, y, k), lambda answer: answer == len(X) - right)


def _predictions(rng):
    n = count(rng)
    labels = some_labels(rng, 2 * n + 1)
    return labels[:n], labels[n:-1], labels[-1]


@oracle
def confusion(rng):
    true, predicted, extra = _predictions(rng)
    classes = rng.permutation(sorted({*true, *predicted, extra})).tolist()
    right = metrics.confusion_matrix(true, predicted, labels=classes)
    return (true, predicted, classes), lambda answer: close(answer, right)


@oracle
def precision_recall(rng):
    true, predicted, label = _predictions(rng)
    scores = metrics.precision_recall_fscore_support(true, predicted, labels=[label], zero_division=0)
    return (true, predicted, label), lambda answer: close(answer, np.ravel(scores[:2]))


@oracle
def balanced_accuracy(rng):
    true, predicted, _ = _predictions(rng)
    right = metrics.balanced_accuracy_score(true, predicted)
    return (true, predicted), lambda answer: close(answer, right)


@oracle
def evaluate(rng):
    X, _ = cloud(rng, least=3, most=40, grid=False)
    X = X * 10.0 ** rng.integers(-2, 3, X.shape[1])
    y = some_labels(rng, len(X), 3)
    train, test = np.split(rng.permutation(len(X)), [count(rng, 2, len(X) - 1)])
    k = count(rng, 1, len(train))
    distances = scipy_distance.cdist(X[test], X[train], "seuclidean", V=X[train].var(axis=0))
    right = right_votes(distances, [y[row] for row in train], [y[row] for row in test], k)
    return (
        None if right is None else ((X, y, test.tolist(), k), lambda answer: close(answer, right / len(test)))
    )


@oracle
def regress(rng):
    X, query = cloud(rng, grid=False)
    y, k = rng.normal(size=len(X)), count(rng, 1, len(X))
    right = y[scipy_distance.cdist([query], X)[0].argsort()[:k]].mean()
    return (X, y, query, k), lambda answer: close(answer, right)


@oracle
def weighted_mean(rng):
    distances = scipy_distance.cdist(*map(np.atleast_2d, cloud(rng, most=15)))[:, 0]
    targets = rng.normal(size=len(distances))
    right = np.average(targets, weights=1 / (distances + 1e-200))
    return (targets, distances), lambda answer: close(answer, right)


@oracle
def balanced_vote(rng):
    stored = some_labels(rng, count(rng, 2, 200))
    labels, sizes = stored[: count(rng, 1, len(stored))], dict(Counter(stored))
    scores = {label: labels.count(label) * math.prod(sizes.values()) // sizes[label] for label in sizes}
    return (labels, sizes), lambda answer: scores[answer] == max(scores.values())


@oracle
def local_line(rng):
    x = rng.integers(-(width := count(rng, 1, 30)), width, count(rng, 1, 30)) * 2.0 ** rng.integers(-8, 8)
    y, query = rng.normal(size=len(x)), float(rng.normal() * (np.abs(x).max() or 1))
    rows = np.flatnonzero(np.abs(x - query) <= abs(rng.choice(x) - query))
    right = np.polyfit(x[rows] - query, y[rows], int(np.ptp(x[rows]) > 0))[-1]
    return (x, y, query, len(rows)), lambda answer: close(answer, right)


@oracle
def distance_ratio(rng):
    points, query = cloud(rng)
    distances = scipy_distance.cdist([query], points)
    if not distances.any():
        return None
    return (points, query), lambda answer: close(answer, distances.min() / distances.max())


@oracle
def project(rng):
    train, rows = (rng.normal(3, size=(n, d)) for d in [count(rng, 1, 9)] for n in rng.integers(1, 9, 2))
    directions = np.linalg.qr(rng.normal(size=(train.shape[1],) * 2))[0][: count(rng, 1, train.shape[1])]
    right = np.inner(preprocessing.StandardScaler(with_std=False).fit(train).transform(rows), directions)
    return (train, rows, directions), lambda answer: close(answer, right)


@oracle
def feature_scores(rng):
    X, _ = cloud(rng, least=2)
    y = np.array(some_labels(rng, len(X)))
    membership = np.equal.outer(y, sorted(set(y))).astype(float)
    fitted = membership @ np.linalg.lstsq(membership, X, rcond=None)[0]
    right = metrics.r2_score(X, fitted, multioutput="raw_values") * (np.ptp(X, axis=0) > 0)
    return (X, y), lambda answer: np.shape(answer) == right.shape and np.allclose(answer, right)


@oracle
def baseline_error(rng):
    train, test = (rng.normal(2, 5, count(rng)).tolist() for _ in range(2))
    right = math.dist(test, [sum(train) / len(train)] * len(test)) / math.sqrt(len(test))
    return (train, test), lambda answer: close(answer, right)


@oracle
def one_hot(rng):
    train, values = (rng.choice(["ant", "bee", "Bee", "cat", "doe", "10", "9"], count(rng)) for _ in range(2))
    right = values[:, None] == np.unique(train)
    return (train.tolist(), values.tolist()), lambda answer: close(answer, right)


@oracle
def to_sphere(rng):
    latitude, longitude = rng.uniform(-90, 90), rng.uniform(-180, 180)
    right = Rotation.from_euler("yz", [-latitude, longitude], degrees=True).apply([1, 0, 0])
    return (latitude, longitude), lambda answer: math.dist(answer, right) < 1e-9


def box_and_query(rng):
    points, query = cloud(rng)
    return points.min(axis=0), points.max(axis=0), query


@oracle
def box_distance(rng):
    low, high, query = box_and_query(rng)
    nearest = [sorted(three)[1] for three in zip(low, high, query, strict=True)]
    return (low, high, query), lambda answer: close(answer, scipy_distance.euclidean(nearest, query))


@oracle
def far_corner(rng):
    low, high, query = box_and_query(rng)
    corners = np.stack(np.meshgrid(*zip(low, high, strict=True)), axis=-1).reshape(-1, len(query))
    return (low, high, query), lambda answer: close(answer, scipy_distance.cdist([query], corners).max())


def draw(name, inputs):
    """That many pairs of arguments and a test of the answer. An oracle returns None to draw again."""
    rng, found = np.random.default_rng(2024), []
    while len(found) < inputs:
        found += filter(None, [ORACLES[name](rng)])
    return found
