"""What every loader returns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Table:
    """Features and a target, with a record of what was left out. Print it to see that record."""

    X: NDArray[np.float64]
    """One row for each example and one column for each feature."""
    y: NDArray
    """The target of each row. It is empty if the table was read without a target."""
    feature_names: list[str]
    target_name: str | None
    lines: NDArray[np.intp]
    """Where each row is in the file, counting from 1 as an editor or a spreadsheet does."""
    source: str
    notes: Sequence[str] = ()
    """How the file was read, and what was left out and why."""

    def __repr__(self) -> str:
        rows, features = self.X.shape
        summary = [
            f"{self.source}: {counted(rows, 'row')}, {counted(features, 'feature')}",
            f"Features: {listed(self.feature_names)}",
            f"Target: {self._describe_target()}",
            *self.notes,
        ]
        return "\n  ".join(summary)

    def _describe_target(self) -> str:
        if self.target_name is None:
            return "none"
        values, counts = np.unique(self.y, return_counts=True)
        if self.y.dtype.kind in "iuf":
            spread = f"from {values[0]:g} to {values[-1]:g}"
            return f"{self.target_name}, {counted(len(values), 'different number')} {spread}"
        classes = [f"{value} ({count:,})" for value, count in zip(values, counts, strict=True)]
        return f"{self.target_name}, with the classes {listed(classes, most=8)}"


def counted(count: int, noun: str) -> str:
    """Put a count before a noun.

    >>> counted(1, "row"), counted(1500, "row")
    ('1 row', '1,500 rows')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[object] | NDArray, *, most: int = 15) -> str:
    """Join items with commas, and only count those past the first few.

    >>> listed("abcde", most=2)
    'a, b and 3 more'
    """
    shown = ", ".join(str(item) for item in items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"
