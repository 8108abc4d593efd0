"""Chapter 7: scoring a classifier."""

from collections.abc import Iterator
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np

from ...validation import Floats
from ..exercise import Case, Exercise, Random
from ..inputs import WORDS, between, label_list, pick, table
from ..neighbours import Distances, distances_in_table
from ..votes import is_settled, predict

Labels = list[Any]


def confusion(true: Labels, predicted: Labels, classes: Labels) -> list[list[int]]:
    """Return the table of counts, with a row for each true class and a column for each predicted one."""
    pairs = list(zip(true, predicted, strict=True))
    return [[pairs.count((actual, guess)) for guess in classes] for actual in classes]


def precision_recall(true: Labels, predicted: Labels, label: Any) -> tuple[float, float]:
    """Return the pair (precision, recall) for one label, with 0 where there is nothing to divide by."""
    hits = confusion(true, predicted, [label])[0][0]
    return hits / max(predicted.count(label), 1), hits / max(true.count(label), 1)


def evaluate(X: Floats, y: Labels, test_rows: list[int], k: int) -> float:
    """Return the accuracy on the test rows, with the scaling and the neighbours taken from the other rows."""
    return _accuracy(X, y, test_rows, k)


def balanced_accuracy(true: Labels, predicted: Labels) -> float:
    """Return the mean of the recalls of the classes in `true`."""
    return _mean_recall(true, predicted, true)


def _mean_recall(true: Labels, predicted: Labels, classes: Labels) -> float:
    return fmean(precision_recall(true, predicted, label)[1] for label in sorted(set(classes)))


def _accuracy(X: Floats, y: Labels, test_rows: list[int], k: int, **leaks: Any) -> float:
    return fmean(predict(found, y, k) == y[row] for row, found in _candidates(X, test_rows, **leaks).items())


def _candidates(
    X: Floats, test_rows: list[int], *, scale_on: str = "training", test_rows_vote: bool = False
) -> dict[int, Distances]:
    """For each test row, the distance to each row that may vote on it."""
    spread = {"training": np.delete(X, test_rows, axis=0).std(axis=0), "all": X.std(axis=0), "none": 1}
    scaled = X / spread[scale_on]
    voters = [row for row in range(len(X)) if test_rows_vote or row not in test_rows]
    everyone = {row: distances_in_table(scaled, scaled[row]) for row in test_rows}
    return {row: {voter: everyone[row][voter] for voter in voters} for row in test_rows}


def _prediction_cases(random: Random) -> Iterator[Case]:
    for turn in range(300):
        count = between(random, 1, 3 + turn // 8)
        drawn = label_list(random, 2 * count, between(random, 2, 5), text=True if turn < 30 else None)
        true, accuracy = drawn[:count], pick(random, [0, 0.5, 0.8])
        yield true, [true[row] if random.rand() < accuracy else drawn[count + row] for row in range(count)]


def _classes(random: Random, true: Labels, predicted: Labels) -> Labels:
    """The classes in any order, now and then with one that never occurs."""
    absent = [pick(random, WORDS) if isinstance(true[0], str) else 2] * (random.randint(3) == 0)
    classes = sorted({*true, *predicted, *absent})
    return [classes[position] for position in random.permutation(len(classes))]


def _evaluation_cases(random: Random) -> Iterator[Case]:
    for turn in range(260):
        rows = between(random, 3, 5 + turn // 14)
        test_rows = random.permutation(rows)[: between(random, 1, rows // 2)].tolist()
        powers = [0 if turn < 80 else pick(random, [-3, -1, 0, 3]) for _ in range(pick(random, [2, 2, 3, 4]))]
        X = np.hstack([table(random, rows, 1, (0, 10 if turn < 80 else 100, power)) for power in powers])
        if turn % 2:  # A test row that is far out makes scaling on all the rows give itself away.
            X[test_rows[0], 0] = np.round(X[:, 0].max() * 9, 6)
        y = label_list(random, rows, pick(random, [2, 2, 3]))
        yield X, y, test_rows, pick(random, [1, 1, 3, 3, 4, 5])


def _has_one_accuracy(X: Floats, y: Labels, test_rows: list[int], k: int) -> bool:
    if max(test_rows) >= len(X) or k > len(X) - len(test_rows):
        return False
    if not np.ptp(np.delete(X, test_rows, axis=0), axis=0).all():
        return False
    return all(is_settled(found, y, k, y[row]) for row, found in _candidates(X, test_rows).items())


SCALING_LEAK = (
    "the mean and standard deviation come from all the rows. Take them from the training rows only."
)
VOTING_LEAK = (
    "the test rows are among the neighbours, so each one finds itself. Search the training rows only."
)
SWAPPED = "Your answers have true and predicted the wrong way round."

EXERCISES = [
    Exercise(
        confusion,
        lambda random: ((*case, _classes(random, *case)) for case in _prediction_cases(random)),
        allows=lambda true, predicted, classes: {*true, *predicted} <= {*classes},
        shrink=["true predicted", "classes"],
        mistakes={
            lambda true, predicted, classes: confusion(predicted, true, classes): (
                f"{SWAPPED} Each row of the table is one true class."
            ),
            lambda true, predicted, classes: confusion(true, predicted, sorted(classes)): (
                "Your answers put the classes in sorted order. Keep the order in which they are given."
            ),
        },
    ),
    Exercise(
        precision_recall,
        lambda random: ((*case, pick(random, _classes(random, *case))) for case in _prediction_cases(random)),
        shrink=["true predicted"],
        mistakes={
            lambda true, predicted, label: precision_recall(predicted, true, label): (
                f"{SWAPPED} Precision divides by how often the label was predicted, and recall by how "
                "often it was true."
            ),
        },
    ),
    Exercise(
        evaluate,
        _evaluation_cases,
        allows=_has_one_accuracy,
        shrink=["k", "test_rows", "X y"],
        coordinates="X",
        mistakes={
            partial(_accuracy, scale_on="all"): f"Your answers match a leak: {SCALING_LEAK}",
            partial(_accuracy, test_rows_vote=True): f"Your answers match a leak: {VOTING_LEAK}",
            partial(_accuracy, scale_on="all", test_rows_vote=True): (
                f"Your answers match two leaks. First, {VOTING_LEAK} Second, {SCALING_LEAK}"
            ),
            partial(_accuracy, scale_on="none"): (
                "Your answers match features in their own units. Divide each column by its own spread."
            ),
            lambda *case: 1 - evaluate(*case): "Your answers are the share that is wrong, not the accuracy.",
        },
    ),
    Exercise(
        balanced_accuracy,
        _prediction_cases,
        shrink=["true predicted"],
        mistakes={
            lambda true, predicted: np.mean(np.equal(true, predicted)): (
                "Your answers are the plain accuracy. Work out each class's recall, and average those."
            ),
            lambda true, predicted: _mean_recall(true, predicted, true + predicted): (
                "Your answers count classes that were only predicted. Average over the classes in true."
            ),
            lambda true, predicted: balanced_accuracy(predicted, true): f"{SWAPPED} They average precisions.",
        },
    ),
]
