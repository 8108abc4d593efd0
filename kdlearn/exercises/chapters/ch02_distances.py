"""Chapter 2: distances, and scaling."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...distances import distance
from ...validation import Floats
from ..exercise import Case, Exercise, Fault, Function, Random
from ..inputs import DIGITS, RANGES, between, pick, table
from ..values import plain, same

Tables = tuple[Floats, Floats]

INFINITY_HINT = (
    "At p = inf the distance is the largest gap, with each gap's sign dropped first. The formula with "
    "powers cannot give that, so it takes a branch of its own, chosen by p == np.inf."
)
SIGNED_MAXIMUM = "At p = inf your answers keep the gaps' signs. Take absolute values before the maximum."
TEST_HINT = (
    "The training table is right, and the test table is not. Scale both by the same numbers, taken from the "
    "training rows. Any that come from the test rows are a leak."
)
CONSTANT_HINT = (
    "A constant training column has no spread to divide by, so divide it by 1. To find one, compare its "
    "largest and smallest values: rounding leaves the standard deviation of 0.1, 0.1, 0.1 a little above 0."
)


def minkowski(a: Floats, b: Floats, p: float) -> float:
    """Return the Lp distance between a and b, as one number."""
    return distance(a, b, p=p)


def cosine(a: Floats, b: Floats) -> float:
    """Return 1 minus the cosine of the angle between a and b."""
    return distance(a, b, metric="cosine")


def scaling(train: Floats, test: Floats) -> Tables:
    """Return the pair of tables, standardised by each training column's mean and standard deviation."""
    return _scaled(train, test, train.mean(axis=0), train.std(axis=0))


def range_scaling(train: Floats, test: Floats) -> Tables:
    """Return the pair of tables, scaled by each training column's minimum and range."""
    return _scaled(train, test, train.min(axis=0), np.ptp(train, axis=0))


def _scaled(train: Floats, test: Floats, origin: Any, unit: Any) -> Tables:
    unit = np.where((np.ptp(train, axis=0) == 0) | (unit == 0), 1, unit)
    return (train - origin) / unit, (test - origin) / unit


def _pairs(random: Random) -> Iterator[Floats]:
    yield from (table(random, 2, 2, DIGITS) for _ in range(10))
    for columns in (1, 2, 3, 4, 9):
        for span in RANGES:
            a, b = table(random, 2, columns, span)
            yield np.array([a, b])
            yield np.array([a, pick(random, [a, -2 * a, b[::-1]])])


def _minkowski_cases(random: Random) -> Iterator[Case]:
    for p in (2, 1, 3, 1.5, 4.0, 0.5, 12, np.inf):
        yield from ((a, b, p) for a, b in _pairs(random))


def _cosine_cases(random: Random) -> Iterator[Case]:
    yield from (tuple(pair) for _ in range(2) for pair in _pairs(random))


def _table_cases(random: Random) -> Iterator[Case]:
    for turn in range(240):
        rows, extra = between(random, 2, 3 + turn // 12), between(random, 1, 2 + turn // 40)
        spans = [DIGITS if turn < 40 else pick(random, RANGES) for _ in range(between(random, 1, 4))]
        whole = np.hstack([table(random, rows + extra, 1, span) for span in spans])
        if turn >= 120 and turn % 3 == 0:
            whole[:rows, random.randint(len(spans))] = between(random, -3, 9) / pick(random, [1, 10])
        yield whole[:rows], whole[rows:]


def _can_scale(train: Floats, test: Floats) -> bool:
    # The mean of a huge constant column can round to more than the margin away from it.
    return len(train) > 1 and bool(np.all(np.abs(train[0, np.ptp(train, axis=0) == 0]) < 100))


def _judge_minkowski(answer: Any, a: Floats, b: Floats, p: float) -> Fault | None:
    if same(answer, minkowski(a, b, p), margin=0):
        return None
    return Fault(hint=INFINITY_HINT if p == math.inf else "")


def _judge_tables(answer: Any, train: Floats, *right: Tables) -> Fault | None:
    if any(same(answer, plain(tables), margin=1e-7) for tables in right):
        return None
    if len(answer) != 2 or [np.shape(part) for part in answer] != [part.shape for part in right[0]]:
        return Fault("The answer must be two tables, of the same shapes as train and test, in that order.")
    if (np.ptp(train, axis=0) == 0).any():
        return Fault(hint=CONSTANT_HINT)
    is_train_right = any(same(answer[0], plain(tables[0]), margin=1e-7) for tables in right)
    return Fault(hint=TEST_HINT if is_train_right else "")


def _judge_scaling(answer: Any, train: Floats, test: Floats) -> Fault | None:
    sample = _scaled(train, test, train.mean(axis=0), train.std(axis=0, ddof=1))
    return _judge_tables(answer, train, scaling(train, test), sample)


def _leaks(scale: Function) -> dict[Function, str]:
    return {
        lambda train, test: (scale(train, test)[0], scale(test, test)[0]): (
            "Your answers scale the test rows by their own numbers, which is a leak. Both tables must be in "
            "the same units, so work the numbers out once, from the training rows."
        ),
        lambda train, test: [scale(np.vstack([train, test]), part)[1] for part in (train, test)]: (
            "Your answers take their numbers from both tables together. That leaks the test rows into "
            "training. Use the training rows only."
        ),
        lambda train, test: [
            scale(train.reshape(-1, 1), part.reshape(-1, 1))[1].reshape(part.shape) for part in (train, test)
        ]: "Your answers use one scale for the whole table. Each column needs its own: pass axis=0.",
    }


TABLE_OPTIONS: dict[str, Any] = {
    "allows": _can_scale,
    "shrink": ["train", "test"],
    "coordinates": "train test",
}

EXERCISES = [
    Exercise(
        minkowski,
        _minkowski_cases,
        judge=_judge_minkowski,
        coordinates="a b",
        mistakes={
            lambda a, b, p: np.sum((a - b) ** p) ** (1 / p) if p < math.inf else minkowski(a, b, p): (
                "Your answers match gaps that keep their signs. Take each gap's absolute value first."
            ),
            lambda a, b, p: max(a - b) if p == math.inf else minkowski(a, b, p): SIGNED_MAXIMUM,
            lambda a, b, p: max(b - a) if p == math.inf else minkowski(a, b, p): SIGNED_MAXIMUM,
            lambda a, b, p: np.sum(np.abs(a - b) ** p): "Your answers lack the last step: the p-th root.",
            lambda a, b, p: np.sum(np.abs(a - b) ** p) / p: (
                "Your answers match total ** 1 / p, which Python reads as (total ** 1) / p. Add brackets."
            ),
            lambda a, b, p: np.sum(np.abs(a - b) ** p) ** 0.5: (
                "Your answers take the square root whatever p is. Raise the total to the power 1 / p."
            ),
        },
    ),
    Exercise(
        cosine,
        _cosine_cases,
        allows=lambda a, b: a.any() and b.any(),
        coordinates="a b",
        mistakes={
            lambda a, b: 1 - cosine(a, b): "Your answers are the cosine itself. The distance is 1 minus it.",
            lambda a, b: 1 - a @ b: "Your answers leave out dividing by the two vectors' lengths.",
            lambda a, b: 1 - a @ b / (a @ a * (b @ b)): "Your answers divide by the squared lengths.",
            lambda a, b: 1 - a @ b / math.hypot(*a) * math.hypot(*b): (
                "Your answers divide by one length and multiply by the other. Put their product in brackets."
            ),
        },
    ),
    Exercise(
        scaling,
        _table_cases,
        judge=_judge_scaling,
        mistakes=_leaks(scaling)
        | {
            lambda train, test: _scaled(train, test, train.mean(axis=0), train.var(axis=0)): (
                "Your answers divide by the variance. The standard deviation is its square root."
            ),
            lambda train, test: _scaled(train, test, 0, train.std(axis=0)): (
                "Your answers leave out subtracting the training mean."
            ),
        },
        **TABLE_OPTIONS,
    ),
    Exercise(
        range_scaling,
        _table_cases,
        judge=lambda answer, train, test: _judge_tables(answer, train, range_scaling(train, test)),
        mistakes=_leaks(range_scaling)
        | {
            lambda train, test: _scaled(train, test, train.min(axis=0), train.max(axis=0)): (
                "Your answers divide by the maximum. The range is the maximum less the minimum."
            ),
            lambda train, test: np.split(np.vstack(range_scaling(train, test)).clip(0, 1), [len(train)]): (
                "Your answers are cut off at 0 and 1. A test row may well lie outside the training range."
            ),
        },
        **TABLE_OPTIONS,
    ),
]
