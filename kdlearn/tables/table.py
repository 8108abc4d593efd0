"""What every loader returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


class FeatureNames(list[str]):
    """A list of names that remembers how its columns were read, so that new rows can be read alike."""

    categories: dict[str, list[str]]
    """The words of each feature that holds categories."""
    layouts: list[list[str]]
    """All of the table's columns, with its target and without."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Table:
    """Features and a target, with a record of what was left out. Print it to see that record."""

    X: Any
    """A row for each example and a column for each feature: floats or, with `mixed=True`, a data frame."""
    y: NDArray
    """The target of each row. It is empty if the table was read without a target."""
    feature_names: list[str]
    """The names of the columns of `X`."""
    target_name: str | None
    """The name of the column that `y` came from."""
    lines: NDArray[np.intp]
    """Where each row is in the file, counting from 1 as an editor or a spreadsheet does."""
    source: str
    """The name of the file."""
    notes: Sequence[str] = ()
    """How the file was read, and what was left out and why."""
    _layout: Any = None  # New rows keep their file's text, to be saved again beside their predictions.

    def __repr__(self) -> str:
        rows, features = self.X.shape
        words = getattr(self.feature_names, "categories", {})
        categories = [f"{name} ({len(known):,})" for name, known in words.items()]
        summary = [
            f"{self.source}: {counted(rows, 'row')}, {counted(features, 'feature')}",
            f"Features: {listed(self.feature_names)}",
            *([f"Of those, with categories: {listed(categories)}"] if categories else []),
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


def lines_listed(lines: Sequence[int] | NDArray) -> str:
    """Some line numbers, after the word line or lines."""
    return f"{'line' if len(lines) == 1 else 'lines'} {listed(lines, most=5)}"


def listed(items: Sequence[object] | NDArray, *, most: int = 15) -> str:
    """Join items with commas, and only count those past the first few.

    >>> listed("abcde", most=2)
    'a, b and 3 more'
    """
    shown = ", ".join(str(item) for item in items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"
