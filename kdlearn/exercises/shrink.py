"""Making a failing input smaller and plainer, for as long as it still fails in the same way."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from .attempt import Attempt, Trial, line_budget
from .exercise import Case, Exercise
from .trees import Tree, balanced
from .values import fresh, size

# Effort is counted in inputs tried, not in seconds, so that every machine arrives at the same input.
EFFORT = 1_000
HANDFUL = 30

Named = dict[str, Any]


def shrink(trial: Trial, failure: Attempt, shows: Callable[[Attempt], object] = bool) -> Attempt:
    """The smallest failure found by taking one simplifying step after another. It passes the test `shows`."""
    exercise, effort = trial.exercise, float(EFFORT)
    assert failure.fault
    kind = failure.fault.kind
    while True:
        named = dict(zip(exercise.parameters, failure.case, strict=True))
        for change in _changes(exercise, named):
            case = tuple((named | change).values())
            if effort <= 0:
                return failure
            if not _is_fair(exercise, case):
                effort -= size(case) / 200
                continue
            attempt = trial.attempt(case)
            if attempt.fault and attempt.fault.kind == "greedy":
                return failure
            was_stopped = attempt.fault and attempt.fault.kind == "endless"
            effort -= 1 + (line_budget(case) / 500 if was_stopped else size(case) / 50)
            if attempt.fault and attempt.fault.kind == kind and shows(attempt):
                failure = attempt
                break
        else:
            return failure


def _is_fair(exercise: Exercise, case: Case) -> bool:
    """Whether the exercise allows this input, and its own model answer is right there."""
    try:
        return bool(exercise.allows(*fresh(case))) and not exercise.fault(exercise.expected(case), case)
    except (ArithmeticError, LookupError, ValueError):
        return False


def _changes(exercise: Exercise, named: Named) -> Iterator[Named]:
    """New values for some of the arguments, the boldest changes first."""
    for group in exercise.shrink:
        yield from _fewer_rows({name: named[name] for name in group.split()})
    for name, value in named.items():
        if isinstance(value, Tree) and value.build is not balanced:
            yield {name: Tree(value.points)}
    coordinates = {name: named[name] for name in exercise.coordinates.split()}
    if coordinates:
        yield from _fewer_columns(coordinates)
        digits, coincidences = _digits(coordinates), _coincidences(coordinates)
        for change in _other_numbers(coordinates):
            if _digits(change) < digits and _coincidences(change) <= coincidences:
                yield change


def _fewer_rows(group: Named) -> Iterator[Named]:
    name, first = next(iter(group.items()))
    if isinstance(first, int):
        yield from ({name: lower} for lower in sorted({1, 2, first // 2, first - 1}) if 0 < lower < first)
        return
    count = len(first.points if isinstance(first, Tree) else first)
    run = count // 2
    while run:
        for start in range(0, count, run):
            kept = [row for row in range(count) if not start <= row < start + run]
            yield {name: _take(value, kept) for name, value in group.items()}
        run //= 2


def _take(value: Any, rows: list[int]) -> Any:
    return (
        [value[row] for row in rows] if isinstance(value, list) else _apply(value, lambda table: table[rows])
    )


def _fewer_columns(group: Named) -> Iterator[Named]:
    arrays = {name: value for name, value in group.items() if _numbers(value).ndim}
    width = _numbers(next(iter(arrays.values()))).shape[-1]
    # A tree keeps two dimensions, because then it can be drawn.
    if width > (2 if any(isinstance(value, Tree) for value in arrays.values()) else 1):
        for column in range(width):
            drop = partial(np.delete, obj=column, axis=-1)
            yield {name: _apply(value, drop) for name, value in arrays.items()}


def _other_numbers(group: Named) -> Iterator[Named]:
    largest = max(float(np.abs(_numbers(value)).max(initial=0)) for value in group.values())
    exponent = int(f"{largest:e}".partition("e")[2])
    for shift in (-exponent, 1 - exponent, -1, 1):
        for places in (0, 1, 12):
            tidy = partial(_rescaled, factor=10.0**shift, places=places)
            yield {name: _apply(value, tidy) for name, value in group.items()}
    if size(tuple(group.values())) <= HANDFUL:
        for name, value in group.items():
            for position, number in enumerate(_numbers(value).ravel().tolist()):
                for other in dict.fromkeys([0, round(number), float(f"{number:.1g}"), math.fabs(number)]):
                    yield group | {name: _apply(value, partial(_with_entry, position=position, number=other))}


def _rescaled(numbers: Any, *, factor: float, places: int) -> Any:
    return (np.round(numbers * factor, places) + 0).astype(numbers.dtype)  # Adding 0 turns -0.0 into 0.


def _with_entry(numbers: Any, *, position: int, number: float) -> Any:
    changed = numbers.copy()
    changed.flat[position] = number
    return changed


def _digits(group: Named) -> int:
    """How much there is to read in these numbers."""
    return sum(len(f"{x + 0:.15g}") for value in group.values() for x in _numbers(value).ravel().tolist())


def _coincidences(group: Named) -> int:
    """How often the query lies on a point's plane. That makes an example look like a special case."""
    trees = [value for value in group.values() if isinstance(value, Tree)]
    return int((trees[0].points == group["query"]).sum()) if trees and "query" in group else 0


def _numbers(value: Any) -> Any:
    return value.points if isinstance(value, Tree) else np.asarray(value)


def _apply(value: Any, change: Callable[[Any], Any]) -> Any:
    """A tree, an array or a single number, with `change` applied to its numbers."""
    changed = change(_numbers(value))
    if isinstance(value, Tree):
        return replace(value, points=changed)
    return changed if isinstance(value, np.ndarray) else changed.tolist()
