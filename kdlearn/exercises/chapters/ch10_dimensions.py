"""Chapter 10: the distance ratio, projection, and telling useful features from useless ones."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...validation import Floats
from ..exercise import Case, Exercise, Fault, Random
from ..inputs import DIGITS, TENTHS, between, clouds, label_list, pick, table
from ..neighbours import distances_in_table
from ..values import same

# Unit vectors at right angles, in short decimals.
TURNS = (((0.6, 0.8), (-0.8, 0.6)), ((0.8, -0.6), (0.6, 0.8)), ((0.28, 0.96), (0.96, -0.28)))


def distance_ratio(points: Floats, query: Floats) -> float:
    """Return the query's distance to the nearest point, divided by its distance to the farthest."""
    lengths = distances_in_table(points, query).values()
    return min(lengths) / max(lengths)


def project(train: Floats, rows: Floats, directions: Floats) -> Floats:
    """Return each row's position along each direction, measured from the mean of the training rows."""
    return (rows - train.mean(axis=0)) @ directions.T


def feature_scores(X: Floats, y: NDArray[Any]) -> Floats:
    """Return for each feature the share of its variance that is lost when each class is centred on 0."""
    return _per_variance(_class_means(X, y).var(axis=0), X)


def _class_means(X: Floats, y: NDArray[Any]) -> Floats:
    """The table with each row replaced by the mean of its class."""
    means = {label: X[y == label].mean(axis=0) for label in set(y)}
    return np.array([means[label] for label in y])


def _per_variance(amounts: Floats, X: Floats) -> Floats:
    return amounts / np.where(np.ptp(X, axis=0) > 0, X.var(axis=0), np.inf)


def _ratio_cases(random: Random) -> Iterator[Case]:
    yield from clouds(random, 200)
    for columns in (20, 64):
        drawn = table(random, 31, columns, TENTHS)
        yield drawn[1:], drawn[0]


def _projection_cases(random: Random) -> Iterator[Case]:
    for turn in range(200):
        columns = 2 if turn < 60 else between(random, 2, 6)
        span = DIGITS if turn < 60 else pick(random, [DIGITS, (-500, 500, -2), (0, 1000, -3)])
        train, rows = (table(random, between(random, 1, 3 + turn // 20), columns, span) for _ in range(2))
        axes = np.eye(columns)
        for first in range(0, columns - 1, 2):
            axes[first : first + 2, first : first + 2] = pick(random, TURNS)
        yield train, rows, axes[random.permutation(columns)[: between(random, 1, columns)]]


def _scoring_cases(random: Random) -> Iterator[Case]:
    for turn in range(250):
        rows, columns = between(random, 3, 4 + turn // 10), between(random, 1, 2 + turn // 60)
        spans = [DIGITS] if turn < 60 else [DIGITS, (-500, 500, -2), (-99, 100, -6), (-99, 100, 3)]
        X = np.hstack([table(random, rows, 1, pick(random, spans)) for _ in range(columns)])
        if turn % 6 == 5:
            X[:, random.randint(columns)] = pick(random, [0, 3, 0.1, 0.7])
        yield X, np.array(label_list(random, rows, between(random, 2, 4)))


def _judge_scores(answer: Any, X: Floats, y: NDArray[Any]) -> Fault | None:
    if same(answer, feature_scores(X, y).tolist()):
        return None
    hint = "A constant column scores 0. Rounding can give it a tiny variance, so find it with np.ptp."
    return Fault(hint="" if np.ptp(X, axis=0).all() else hint)


EXERCISES = [
    Exercise(
        distance_ratio,
        _ratio_cases,
        allows=lambda points, query: (points != query).any(),
        shrink=["points"],
        coordinates="points query",
        mistakes={
            lambda points, query: distance_ratio(points, query) ** 2: (
                "Your answers compare squared distances. Squaring changes a ratio, so take the roots."
            ),
            lambda points, query: 1 / (distance_ratio(points, query) or np.nan): (
                "Your answers are upside down. Divide the nearest distance by the farthest."
            ),
        },
    ),
    Exercise(
        project,
        _projection_cases,
        shrink=["train", "rows", "directions"],
        mistakes={
            lambda train, rows, directions: project(rows, rows, directions): (
                "Your answers subtract the mean of the rows being projected. Take it from the training rows."
            ),
            lambda train, rows, directions: rows @ directions.T: (
                "Your answers are measured from the origin. Subtract the training rows' mean first."
            ),
            lambda train, rows, directions: project(train, rows, directions).T: (
                "Your table is on its side. It needs a row for each row, and a column for each direction."
            ),
        },
    ),
    Exercise(
        feature_scores,
        _scoring_cases,
        allows=lambda X, y: len(set(y)) > 1,
        judge=_judge_scores,
        shrink=["X y"],
        coordinates="X",
        mistakes={
            lambda X, y: _per_variance((X - _class_means(X, y)).var(axis=0), X): (
                "Your answers are the share of the variance that is left. Subtract it from 1."
            ),
            lambda X, y: _class_means(X, y).var(axis=0): (
                "Your answers depend on the features' units. Divide by each feature's own variance."
            ),
        },
    ),
]
