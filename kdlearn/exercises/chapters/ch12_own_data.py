"""Chapter 12: a baseline for numbers, and text as features."""

from collections.abc import Iterator
from statistics import fmean, median

from ..exercise import Case, Exercise, Random
from ..inputs import between, label_list, pick, table


def baseline_error(train: list[float], test: list[float]) -> float:
    """Return the root mean squared error on `test` of always predicting the mean of `train`."""
    return _error(fmean(train), test)


def one_hot(train: list[str], values: list[str]) -> list[list[int]]:
    """Return a row of 0s and 1s for each of `values`, with a column for each word in `train`, sorted."""
    return _encode(sorted(set(train)), values)


def _error(guess: float, test: list[float]) -> float:
    return fmean((value - guess) ** 2 for value in test) ** 0.5


def _encode(words: list[str], values: list[str]) -> list[list[int]]:
    return [[int(value == word) for word in words] for value in values]


def _target_cases(random: Random) -> Iterator[Case]:
    for turn in range(200):
        span = (0, 10, 0) if turn < 60 else pick(random, [(-9, 10, 0), (0, 1000, -3), (-99, 100, 3)])
        yield tuple(
            table(random, between(random, 1, 3 + turn // 10), 1, span)[:, 0].tolist() for _ in range(2)
        )


def _word_cases(random: Random) -> Iterator[Case]:
    for turn in range(200):
        known, asked = (between(random, 1, 3 + turn // 20) for _ in range(2))
        words = label_list(random, known + asked, between(random, 2, 5), text=True)
        yield words[:known], words[known:]


EXERCISES = [
    Exercise(
        baseline_error,
        _target_cases,
        shrink=["train", "test"],
        mistakes={
            lambda train, test: _error(fmean(test), test): (
                "Your answers predict the mean of the test rows. That is a leak: use the mean of train."
            ),
            lambda train, test: _error(fmean(train + test), test): (
                "Your answers predict the mean of all the rows. That is a leak: use the mean of train."
            ),
            lambda train, test: _error(fmean(train), train): "Your answers are scored on train, not on test.",
            lambda train, test: _error(median(train), test): "Your answers predict the median, not the mean.",
            lambda train, test: baseline_error(train, test) ** 2: "Your answers lack the final square root.",
            lambda train, test: fmean(abs(value - fmean(train)) for value in test): (
                "Your answers are the mean of the gaps. Square the gaps, average them, then take the root."
            ),
        },
    ),
    Exercise(
        one_hot,
        _word_cases,
        shrink=["train", "values"],
        mistakes={
            lambda train, values: one_hot(values, values): (
                "Your columns come from values. Take them from train, so that every table gets the same ones."
            ),
            lambda train, values: one_hot(train + values, values): (
                "Your answers add a column for a word that train lacks. Such a word gets a row of zeros."
            ),
            lambda train, values: _encode(list(dict.fromkeys(train)), values): (
                "Your columns are in the order in which the words first appear. Sort them."
            ),
            lambda train, values: _encode(sorted(train), values): (
                "Your answers have a column for every row of train. Keep each word once."
            ),
        },
    ),
]
