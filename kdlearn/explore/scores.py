"""The two scores beside a model's picture: on its own rows, and cross-validated."""

import math
import warnings
from collections.abc import Iterable
from typing import Any

from numpy.typing import ArrayLike

from ..learn.selection import select_k
from ..validation import Floats
from .words import Count, Tally

FOLDS = 5


def held_out_scores(X: Floats, y: ArrayLike, ks: Iterable[int], **options: Any) -> dict[int, float]:
    """The score from `select_k` of each k that a fold has enough rows for."""
    folds = min(FOLDS, len(X))
    ks = [k for k in ks if k <= len(X) - math.ceil(len(X) / folds)]
    # A worked example has fewer rows in a class than folds.
    with warnings.catch_warnings(action="ignore"):
        return dict(zip(ks, select_k(X, y, ks=ks, cv=folds, **options).scores, strict=True)) if ks else {}


def scores(title: str, training: float, held_out: float | None, *, full: float, form: str) -> Tally:
    """The score on the training rows and the cross-validated one. A score of `full` fills a bar."""
    counts = [
        Count(name, "k is too large for the folds", 0)
        if score is None
        else Count(name, format(score, form), min(score / full, 1))
        for name, score in (("training rows", training), ("cross-validated", held_out))
    ]
    return Tally(title, counts)
