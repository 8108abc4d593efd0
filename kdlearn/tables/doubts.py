"""Things that were read as they stand, but that the table's owner should look at."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from kdlearn.tables.columns import Column
from kdlearn.tables.names import fold


def feature_doubts(columns: Sequence[Column], X: NDArray[np.float64]) -> Iterator[str]:
    """Notes on features, chosen by default, that may not be measurements."""
    for column, values in zip(columns, X.T, strict=True):
        if column.looks_like_identifier():
            yield f"Check: {column.name} is named like an identifier, but is a feature as its values repeat"
        elif len(values) >= 10 and values[0] in (0, 1) and _counts_up(values[:10]) and _counts_up(values):
            yield f"Check: {column.name} seems to count the rows; features= can leave it out"


def total_doubts(X: NDArray[np.float64], lines: NDArray[np.intp]) -> Iterator[str]:
    """A note if the last row is the sum of the others, though nothing in it says so."""
    if len(X) >= 5 and X[-1].all() and all(np.isclose(values[:-1].sum(), values[-1]) for values in X.T):
        yield f"Check: line {lines[-1]:,} is the sum of the lines above it; delete it if it holds totals"


def label_doubts(labels: Sequence[str], rows: int) -> Iterator[str]:
    """A note on classes that may be numbers with units, or one class spelled in two ways."""
    if rows >= 20 and 2 * len(labels) > rows:
        yield "Check: most classes have a row or two; if the target is a quantity, write it as plain numbers"
        return
    seen: dict[str, str] = {}
    for label in labels:
        key = fold(label).removesuffix(".")
        other = seen.setdefault(key, label)
        if len(key) > 1 and other != label:
            yield f"Check: {other!r} and {label!r} count as different classes"
            return


def spelling_doubts(target: Column, y: NDArray) -> Iterator[str]:
    """A note on how a target was read that has one number written in two ways."""
    for first, second in target.twins[:1]:
        if y.dtype.kind in "UO":
            yield f"Check: {first!r} and {second!r} count as different classes, so the target is text"
        else:
            yield f"Check: {first!r} and {second!r} count as one number; put a letter before codes"


def _counts_up(values: NDArray[np.float64]) -> bool:
    return bool((np.diff(values) == 1).all())
