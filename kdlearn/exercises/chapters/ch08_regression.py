"""Chapter 8: means, weights and rare classes."""

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from statistics import fmean, linear_regression, median
from typing import Any

import numpy as np

from ...validation import Floats
from ..exercise import Case, Exercise, Fault, Random
from ..inputs import DIGITS, TENTHS, between, clouds, label_list, pick, table
from ..neighbours import distances_in_table, is_nearer, ranked
from ..text import show
from ..values import same
from ..votes import top_labels

# Rounding in a sum of these stays far inside the margin by which answers are compared.
MODEST = (DIGITS, TENTHS, (-9, 10, 0), (0, 500, -1), (-500, 500, -2))


def regress(X: Floats, y: Floats, query: Floats, k: int) -> float:
    """Return the mean of the targets of the k rows nearest to the query."""
    return fmean(y[_nearest(X, query, k)])


def weighted_mean(targets: Floats, distances: Floats) -> float:
    """Return the mean of the targets, weighted by 1 / distance. Any at distance 0 share all the weight."""
    return _weighted(targets, distances, lambda distance: 1 / distance)


def balanced_vote(labels: list[Any], class_sizes: dict[Any, int]) -> Any:
    """Return the class with the most votes, where each vote is worth 1 / the size of its class."""
    return _leaders(labels, class_sizes)[0]


def local_line(x: Floats, y: Floats, query: float, k: int) -> float:
    """Return the height at the query of the best straight line through its k nearest rows."""
    rows = _nearest(x[:, None], np.array([query]), k)
    return _on_line(x[rows], y[rows], query)


def _nearest(X: Floats, query: Floats, k: int) -> list[int]:
    return ranked(distances_in_table(X, query))[:k]


def _has_one_neighbourhood(X: Floats, query: Floats, k: int) -> bool:
    lengths = sorted(distances_in_table(X, query).values())
    return k == len(X) or (k < len(X) and is_nearer(lengths[k - 1], lengths[k]))


def _weighted(targets: Floats, distances: Floats, weigh: Callable[[Floats], Floats]) -> float:
    exact = distances == 0
    return fmean(targets[exact]) if exact.any() else float(np.average(targets, weights=weigh(distances)))


def _leaders(labels: list[Any], class_sizes: dict[Any, int]) -> list[Any]:
    scores = {label: Fraction(count, class_sizes[label]) for label, count in Counter(labels).items()}
    return [label for label, score in scores.items() if score == max(scores.values())]


def _on_line(x: Floats, y: Floats, query: float) -> float:
    if np.ptp(x) == 0:
        return fmean(y)
    return linear_regression((x - query).tolist(), y.tolist()).intercept


def _numbers(random: Random, count: int, turn: int) -> Floats:
    return table(random, count, 1, DIGITS if turn < 60 else pick(random, MODEST))[:, 0]


def _regression_cases(random: Random) -> Iterator[Case]:
    for turn, (X, query) in enumerate(clouds(random, 300)):
        yield X, _numbers(random, len(X), turn), query, between(random, 1, len(X))


def _weighting_cases(random: Random) -> Iterator[Case]:
    for turn in range(300):
        count = between(random, 1, 3 + turn // 25)
        spans = [(1, 10, 0)] if turn < 40 else [DIGITS, (0, 3, 0), TENTHS, (1, 100, -12), (1, 100, 6)]
        distances = table(random, count, 1, pick(random, spans))[:, 0]
        yield _numbers(random, count, turn), distances if turn % 2 else np.sort(distances)


def _balancing_cases(random: Random) -> Iterator[Case]:
    for turn in range(400):
        count, classes = between(random, 1, 3 + turn // 20), between(random, 2, 3 if turn < 60 else 5)
        stored = label_list(random, count + between(random, 2, 30), classes, text=turn < 60 or None)
        yield stored[:count], dict(sorted(Counter(stored).items()))


def _line_cases(random: Random) -> Iterator[Case]:
    for turn in range(400):
        count = between(random, 2, 4 + turn // 20)
        span = DIGITS if turn < 60 else pick(random, [DIGITS, (0, 3, -1), (-40, 40, -2), (-99, 100, 2)])
        query, *x = table(random, count + 1, 1, span)[:, 0].tolist()
        yield np.array(x), _numbers(random, count, turn), query, between(random, 1 + (turn < 60), count)
    for equal in (0.1, 0.2, 0.7):  # The mean of three of these rounds away from them.
        yield np.array([equal, equal, equal, 9]), _numbers(random, 4, turn), 2.0, 3


def _judge_line(answer: Any, x: Floats, y: Floats, query: float, k: int) -> Fault | None:
    if same(answer, local_line(x, y, query, k)):
        return None
    hint = "These neighbours all have the same x, so the slope is 0. np.ptp is the safe way to find that out."
    return Fault(hint="" if np.ptp(x[_nearest(x[:, None], np.array([query]), k)]) else hint)


def _judge_balance(answer: Any, labels: list[Any], class_sizes: dict[Any, int]) -> str | None:
    if answer in _leaders(labels, class_sizes):
        return None
    scores = (f"{show(label)} {count}/{class_sizes[label]}" for label, count in Counter(labels).items())
    return f"The weighted votes are: {', '.join(scores)}."


EXERCISES = [
    Exercise(
        regress,
        _regression_cases,
        allows=lambda X, y, query, k: _has_one_neighbourhood(X, query, k),
        shrink=["k", "X y"],
        coordinates="X query",
        mistakes={
            lambda X, y, query, k: k * regress(X, y, query, k): "Your answers are the sum. Divide it by k.",
            lambda X, y, query, k: median(y[_nearest(X, query, k)]): (
                "Your answers are the median of the neighbours' targets. Return their mean."
            ),
            lambda X, y, query, k: fmean(_nearest(X, query, k)): (
                "Your answers are the mean of the row numbers. Look those rows up in y first."
            ),
            lambda X, y, query, k: y[0]: (
                "Your answers are always row 0's target. Without axis=1, np.linalg.norm and np.sum give one "
                "number for the whole table, and not one for each row."
            ),
        },
    ),
    Exercise(
        weighted_mean,
        _weighting_cases,
        shrink=["targets distances"],
        mistakes={
            lambda targets, distances: fmean(targets): "Your answers give every neighbour an equal say.",
            lambda targets, distances: _weighted(targets, distances, lambda distance: distance): (
                "Your answers give the far neighbours the most say. The weight is 1 / distance."
            ),
            lambda targets, distances: _weighted(targets, distances, lambda distance: distance**-2): (
                "Your answers weight by 1 / distance squared. The weight is 1 / distance."
            ),
            lambda targets, distances: (
                fmean(targets / distances) if distances.all() else weighted_mean(targets, distances)
            ): "Your answers divide by the number of neighbours. Divide by the sum of the weights.",
            lambda targets, distances: (
                weighted_mean(targets, distances) if distances.all() else targets[distances.argmin()]
            ): "Your answers use the first exact match alone. If there are several, take their mean.",
        },
    ),
    Exercise(
        balanced_vote,
        _balancing_cases,
        judge=_judge_balance,
        shrink=["labels"],
        mistakes={
            lambda labels, class_sizes: top_labels(labels)[0]: (
                "Your answers are the plain majority. Divide each class's count by its size first."
            ),
            lambda labels, class_sizes: max(labels, key=lambda c: labels.count(c) * class_sizes[c]): (
                "Your answers multiply by the size of the class, which favours the large ones even more."
            ),
        },
    ),
    Exercise(
        local_line,
        _line_cases,
        allows=lambda x, y, query, k: _has_one_neighbourhood(x[:, None], np.array([query]), k),
        judge=_judge_line,
        shrink=["k", "x y"],
        mistakes={
            lambda x, y, query, k: _on_line(x, y, query): (
                "Your answers match a line through all the rows. Use the k nearest only."
            ),
            lambda x, y, query, k: regress(x[:, None], y, np.array([query]), k): (
                "Your answers are the neighbours' mean. Go on from there along the line, to the query."
            ),
        },
    ),
]
