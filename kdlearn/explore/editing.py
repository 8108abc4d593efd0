"""Points that a learner can add, move and remove."""

import string
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import Any

import ipywidgets as widgets
import numpy as np
import traitlets

from ..plot import plane, style
from ..validation import Floats
from .controls import buttons


@dataclass(frozen=True, eq=False)
class Points:
    """A table, and a tag for each row: its class as a number, or its label. An edit makes a new one."""

    table: Floats
    tags: list[Any] | None = None


class Editor(traitlets.HasTraits):
    """Holds `Points` as its `value`, which an explorer follows as it does a control's."""

    value: Any = traitlets.Any()

    def __init__(
        self,
        points: Points,
        limit: int,
        k: widgets.IntSlider | None = None,
        classes: plane.Classes | None = None,
    ) -> None:
        super().__init__(value=points)
        self.first, self.limit, self.classes, self.controls = points, limit, classes, {}
        if classes:
            options = [(style.shorten(name, 18), name) for name in classes.names]
            self.controls["new_class"] = buttons("new point", options)
        if k:
            widgets.dlink((self, "value"), (k, "max"), lambda points: len(points.table))

    def now(self) -> Points:
        """The points on show."""
        return self.value

    def add(self, place: Floats, columns: Sequence[int]) -> int:
        """Add a point, and return its row. In the columns that are not on show it is its class's mean."""
        table, tags = self.value.table, self.value.tags
        self._check_room(len(table), "points")
        tag = self._new_tag()
        alike = table[np.equal(tags, tag)] if self.classes and tag in tags else table
        point = alike.mean(axis=0)
        point[list(columns)] = place
        self.value = Points(np.vstack([table, point]), tags and [*tags, tag])
        return len(table)

    def move(self, row: int, place: Floats, columns: Sequence[int]) -> None:
        """Put a point somewhere else."""
        table = self.value.table.copy()
        table[row, list(columns)] = place
        if (table != self.value.table).any():
            self.value = replace(self.value, table=table)

    def remove(self, row: int) -> None:
        """Take a point away. Those after it move up a row."""
        table, tags = self.value.table, self.value.tags
        if len(table) == 1:
            raise ValueError("The last point has to stay. Add another first.")
        self.value = Points(np.delete(table, row, axis=0), tags and tags[:row] + tags[row + 1 :])

    def reset(self) -> None:
        """Undo every edit."""
        self.value = self.first

    def code(self) -> str:
        """The edited points as Python, for a learner who gave the explorer no name."""
        points = self.now()
        if self.value is self.first:
            return ""
        if points.table.size > 1000:
            return "# These are too many to list. Give the explorer a name, and read its .points."
        code = f"points = {list(map(tuple, points.table.tolist()))}"
        return f"{code}\nclasses = {self.classes.names[points.tags].tolist()}" if self.classes else code

    def _check_room(self, used: int, what: str) -> None:
        if used >= self.limit:
            raise ValueError(f"This explorer holds at most {self.limit:,} {what}, so no more can be added.")

    def _new_tag(self) -> Any:
        if self.classes:
            return self.controls["new_class"].index
        names = chain(string.ascii_uppercase, (f"new {number}" for number in count(1)))
        return next(name for name in names if name not in (self.value.tags or ()))
