"""Chapter 3: folds, and leaving one out."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ...validation import Floats
from ..exercise import Case, Exercise, Fault, Random
from ..inputs import DIGITS, between, label_list, pick, table
from ..neighbours import Distances, distances_in_table, ranked
from ..text import show
from ..votes import is_settled, predict


def folds(n: int, folds: int) -> list[list[int]]:
    """Return a list of folds, each a list of rows, whose sizes differ by at most 1."""
    return [list(range(fold, n, folds)) for fold in range(folds)]


def stratified_folds(labels: list[Any], folds: int) -> list[list[int]]:
    """Return a list of folds, each a list of rows, in which each class's counts differ by at most 1."""
    rows = sorted(range(len(labels)), key=labels.__getitem__)
    return [sorted(rows[fold::folds]) for fold in range(folds)]


def leave_one_out(X: Floats, y: list[Any], k: int) -> int:
    """Return how many rows are misclassified by their k nearest other rows."""
    return _errors(X, y, k, lambda distances, row: row)


def _errors(X: Floats, y: list[Any], k: int, leaves_out: Callable[[Distances, int], int | None]) -> int:
    errors = 0
    for row in range(len(X)):
        distances = distances_in_table(X, X[row])
        errors += predict(_without(distances, leaves_out(distances, row)), y, k) != y[row]
    return errors


def _without(distances: Distances, row: int | None) -> Distances:
    return {other: distance for other, distance in distances.items() if other != row}


def _fold_cases(random: Random) -> Iterator[Case]:
    yield from ((n, count) for n in range(2, 16) for count in range(2, n + 1))
    yield from ((n, pick(random, [2, 3, 5, 7, 10, n])) for n in range(16, 160, 3))


def _stratified_cases(random: Random) -> Iterator[Case]:
    for turn in range(300):
        labels = label_list(random, between(random, 2, 4 + turn // 5), between(random, 2, 5))
        yield sorted(labels) if turn % 4 == 3 else labels, between(random, 2, 7)


def _leave_one_out_cases(random: Random) -> Iterator[Case]:
    for turn in range(260):
        rows, k = between(random, 2, 4 + turn // 20), pick(random, [1, 1, 2, 3, 3, 3, 4, 5, 7])
        X = table(random, rows, pick(random, [1, 2, 2, 3, 5]), DIGITS if turn < 40 else None)
        y = label_list(random, rows, pick(random, [2, 2, 3]))
        if turn % 4 == 3:  # Twins, which a row must not be confused with.
            X[-1] = X[0]
        yield X, y, k


def _has_one_count(X: Floats, y: list[Any], k: int) -> bool:
    return k < len(X) and all(
        is_settled(_without(distances_in_table(X, X[row]), row), y, k, y[row]) for row in range(len(X))
    )


def _judge_count(answer: Any, X: Floats, y: list[Any], k: int) -> str | None:
    if answer == leave_one_out(X, y, k):
        return None
    sentences = []
    for row in range(len(X)):
        distances = _without(distances_in_table(X, X[row]), row)
        outcome = "right" if predict(distances, y, k) == y[row] else "wrong"
        sentences.append(f"Row {row} has neighbours {ranked(distances)[:k]}, whose vote is {outcome}.")
    return " ".join(sentences)


def _with_shifted_labels(X: Floats, y: list[Any], k: int) -> int:
    others = (distances_in_table(np.delete(X, row, axis=0), X[row]) for row in range(len(X)))
    return sum(predict(distances, y, k) != label for distances, label in zip(others, y, strict=True))


def _judge_partition(answer: Any, n: int, count: int) -> Fault | None:
    rows = [row for fold in answer for row in fold]
    if any(type(row) is not int for row in rows):
        return Fault("Each fold must be a list of row numbers, as integers.")
    if len(answer) != count:
        return Fault(f"There must be {count} folds, not {len(answer)}.")
    if unknown := [row for row in rows if not 0 <= row < n]:
        return Fault(f"There is no row {show(unknown[0])}. The rows are 0 to {n - 1}.")
    if missing := set(range(n)) - set(rows):
        hint = "The rows do not always divide evenly. Share out those left over, one to a fold."
        return Fault(f"Row {min(missing)} is in no fold.", hint if 0 < len(missing) == n % count else "")
    if len(rows) > n:
        return Fault(f"Row {max(rows, key=rows.count)} appears more than once.")
    return None


def _judge_folds(answer: Any, n: int, count: int) -> Fault | None:
    if fault := _judge_partition(answer, n, count):
        return fault
    sizes = [len(fold) for fold in answer]
    if max(sizes) - min(sizes) > 1:
        hint = "Deal the rows out like cards, so that no fold gets two more than another."
        return Fault(f"The folds' sizes are {show(sizes)}, but they may differ by 1 at most.", hint)
    return None


def _judge_stratified(answer: Any, labels: list[Any], count: int) -> Fault | None:
    if fault := _judge_partition(answer, len(labels), count):
        return fault
    for label in sorted(set(labels)):
        counts = [sum(labels[row] == label for row in fold) for fold in answer]
        if max(counts) - min(counts) > 1:
            return Fault(
                f"The folds hold {show(counts)} rows of class {show(label)}, but those counts may differ "
                "by 1 at most.",
                "Take one class at a time, and deal its rows out like cards.",
            )
    return None


EXERCISES = [
    Exercise(
        folds, _fold_cases, allows=lambda n, count: 2 <= count <= n, judge=_judge_folds, shrink=["n", "folds"]
    ),
    Exercise(
        leave_one_out,
        _leave_one_out_cases,
        allows=_has_one_count,
        judge=_judge_count,
        shrink=["k", "X y"],
        coordinates="X",
        mistakes={
            lambda X, y, k: _errors(X, y, k, lambda distances, row: None): (
                "Your answers match letting each row vote for itself. Leave it out of its own neighbours."
            ),
            lambda X, y, k: _errors(X, y, k, lambda distances, row: ranked(distances)[0]): (
                "Your answers match leaving out the nearest row. When two rows are identical, that may be "
                "the twin and not the row itself. Leave the row out by its number."
            ),
            _with_shifted_labels: (
                "Your answers match deleting the row from X but not from y. The later rows move up by one, "
                "so their positions no longer find their labels."
            ),
            lambda X, y, k: len(X) - leave_one_out(X, y, k): "Your answers count the rows that are right.",
            lambda X, y, k: leave_one_out(X, y, k) / len(X): "Your answers are a share. Return the count.",
        },
    ),
    Exercise(
        stratified_folds,
        _stratified_cases,
        allows=lambda labels, count: 2 <= count <= len(labels),
        judge=_judge_stratified,
        shrink=["folds", "labels"],
    ),
]
