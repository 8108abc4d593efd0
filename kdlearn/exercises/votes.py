"""Judging a k-NN classifier's score, on inputs where ties cannot change it."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable
from typing import Any

from .neighbours import Distances, ranked

# Scaling and summing in another order move a distance by far less than this share of it.
NEAR_TIE = 1e-7
MOST_TIED = 6


def top_labels(labels: Iterable[Any]) -> list[Any]:
    """The labels with the highest count, in the order in which they first appear."""
    counts = Counter(labels)
    most = max(counts.values())
    return [label for label, count in counts.items() if count == most]


def predict(distances: Distances, labels: list[Any], k: int) -> Any:
    """The vote of the k nearest of these rows."""
    return min(top_labels(labels[row] for row in ranked(distances)[:k]))


def is_settled(distances: Distances, labels: list[Any], k: int, truth: Any) -> bool:
    """Whether the vote is always right or always wrong, however ties in distance and votes are broken."""
    reach = sorted(distances.values())[k - 1]
    tied = [row for row, distance in distances.items() if math.isclose(distance, reach, rel_tol=NEAR_TIE)]
    inside = [row for row, distance in distances.items() if distance < reach and row not in tied]
    if len(tied) > MOST_TIED:
        return False
    outcomes = {
        winner == truth
        for extra in itertools.combinations(tied, k - len(inside))
        for winner in top_labels(labels[row] for row in (*inside, *extra))
    }
    return len(outcomes) == 1
