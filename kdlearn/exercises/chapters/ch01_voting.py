"""Chapter 1: votes, and the linear scan."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...validation import Floats
from ..exercise import Case, Exercise, Fault, Random
from ..inputs import between, clouds, label_list, pick, table
from ..neighbours import distances_in_table, judge_nearest_rows, ranked
from ..text import show
from ..votes import top_labels


def vote(labels: list[Any]) -> Any:
    """Return the commonest label; if several tie, any of them."""
    return top_labels(labels)[0]


def shrinking_vote(labels: list[Any]) -> Any:
    """Return the commonest label; while the top count is tied, drop the last label and count again."""
    while len(leaders := top_labels(labels)) > 1:
        labels = labels[:-1]
    return leaders[0]


def scan(points: Floats, query: Floats, k: int) -> list[int]:
    """Return the rows of the k nearest points, nearest first."""
    return ranked(distances_in_table(points, query))[:k]


def ordering(points: Floats, query: Floats, k: int) -> list[int]:
    """Return the rows of the k nearest points, nearest first, and lower rows first among equals."""
    return _by_score(np.square(points - query).sum(axis=1), k)


def _by_score(scores: Floats, k: int) -> list[int]:
    return np.argsort(scores, kind="stable")[:k].tolist()


def _label_cases(random: Random) -> Iterator[Case]:
    for count in [*range(1, 13), 20, 30, 51]:
        for turn in range(40):
            yield (label_list(random, count, between(random, 2, 5), text=True if turn < 20 else None),)


def _scan_cases(random: Random) -> Iterator[Case]:
    for points, query in clouds(random, 400, most=120):
        yield points, query, between(random, 1, len(points))


def _ordering_cases(random: Random) -> Iterator[Case]:
    # A sort that is not stable shows it only on long arrays.
    for count in [*range(1, 9), 20, 40, 100]:
        for _ in range(30 if count < 10 else 12):
            span = pick(random, [(0, 3, 0), (-3, 4, 0), (-9, 10, 0), (-9, 10, 3)])
            drawn = table(random, count + 1, pick(random, [1, 2, 2, 3, 5]), span).astype(np.int64)
            yield drawn[1:], drawn[0], between(random, 1, count)


def _judge_vote(answer: Any, labels: list[Any]) -> str | None:
    if isinstance(answer, list | tuple) or answer not in labels:
        return "The answer must be one of the labels, as it appears in the list."
    if answer not in top_labels(labels):
        counts = [f"{show(label)} has {labels.count(label)}" for label in (answer, vote(labels))]
        return f"In the vote, {counts[0]} and {counts[1]}."
    return None


def _judge_scan(answer: Any, points: Floats, query: Floats, k: int) -> Fault | None:
    return judge_nearest_rows(answer, distances_in_table(points, query), k, in_tree=False)


def _judge_ordering(answer: Any, points: Floats, query: Floats, k: int) -> Fault | None:
    fault = _judge_scan(answer, points, query, k)
    if fault or list(answer) == ordering(points, query, k):
        return fault
    return Fault(
        "The distances are right, but among equally near points the lower row must come first.",
        'Sort on the pair (distance, row), or use a stable sort. np.argsort needs kind="stable" for that.',
    )


def _drop_once(labels: list[Any]) -> Any:
    return vote(labels[:-1] if len(top_labels(labels)) > 1 else labels)


SCAN_MISTAKES = {
    lambda points, query, k: _by_score(np.abs(points - query).sum(axis=1), k): (
        "Your answers match the sum of the gaps. Euclidean distance squares each gap before adding."
    ),
    lambda points, query, k: _by_score(np.square((points - query).sum(axis=1)), k): (
        "Your answers match adding the gaps and then squaring. Square each gap first."
    ),
    lambda points, query, k: _by_score(-np.square(points - query).sum(axis=1), k): (
        "Your answers are the farthest points. Sort from the smallest distance up."
    ),
    lambda points, query, k: scan(points[:, :2], query[:2], k): (
        "Your answers match using the first two columns only. A point can have any number of them."
    ),
}
SCAN_OPTIONS: dict[str, Any] = {
    "allows": lambda points, query, k: k <= len(points),
    "mistakes": SCAN_MISTAKES,
    "shrink": ["k", "points"],
    "coordinates": "points query",
}

EXERCISES = [
    Exercise(
        vote,
        _label_cases,
        judge=_judge_vote,
        shrink=["labels"],
        mistakes={
            lambda labels: max(
                labels
            ): "Your answers are the largest label. Compare the labels' counts instead.",
            lambda labels: labels[0]: "Your answers are the first label. Count every label before choosing.",
            lambda labels: labels.count(vote(labels)): "Your answers are the top count. Return its label.",
        },
    ),
    Exercise(scan, _scan_cases, judge=_judge_scan, **SCAN_OPTIONS),
    Exercise(ordering, _ordering_cases, judge=_judge_ordering, **SCAN_OPTIONS),
    Exercise(
        shrinking_vote,
        _label_cases,
        shrink=["labels"],
        mistakes={
            vote: "Your answers give a tie to the label seen first. Drop the last label and count again.",
            _drop_once: "Your answers match dropping one label only. The vote can still be tied, so repeat.",
            lambda labels: shrinking_vote(labels[::-1]): (
                "Your answers match dropping the nearest label. The farthest is the last in the list."
            ),
        },
    ),
]
