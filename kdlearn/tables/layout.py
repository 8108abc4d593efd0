"""How a table is laid out in its file, judged from the first lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from kdlearn.tables.cells import (
    SEPARATOR_NAMES,
    Row,
    close_gaps,
    find_separator,
    has_uneven_gaps,
    split,
    usual_width,
)
from kdlearn.tables.files import Text
from kdlearn.tables.header import Top, column_sample
from kdlearn.tables.names import distinct_names, fold
from kdlearn.tables.numerals import mostly_numbers
from kdlearn.tables.options import Options


@dataclass(frozen=True)
class Layout:
    """What the first lines of a file say about the rest."""

    text: Text
    separator: str
    header: Row | None
    """The column names, with an empty one over any row names."""
    above: list[Row]
    """The rows before the data."""
    rows: list[Row]
    """The first rows of data, less the blank ones."""
    has_row_names: bool = False

    @cached_property
    def width(self) -> int:
        """How many cells a row may fill. A spare separator after the header adds none."""
        if self.header is None:
            return usual_width(self.rows)
        named = max((position + 1 for position, name in enumerate(self.header) if name), default=0)
        return max(named, min(len(self.header), usual_width(self.rows)))

    @cached_property
    def span(self) -> range:
        """Where the table's columns are in a row, between any row names and blank margins."""
        rows = [self.header or [], *self.rows]
        places = range(self.has_row_names, self.width)
        written = [at for at in places if any(row[at].strip() for row in rows if at < len(row))]
        return range(written[0], written[-1] + 1)

    @cached_property
    def names(self) -> list[str]:
        return distinct_names([self.header[position] if self.header else "" for position in self.span])

    def in_memory(self) -> "Layout":
        """The same, but safe from later changes to the file."""
        return replace(self, text=replace(self.text, source=self.text.read()))

    def numeric_columns(self) -> list[int]:
        return [column for column, at in enumerate(self.span) if mostly_numbers(column_sample(self.rows, at))]

    @property
    def between(self) -> str:
        """What stands between the cells, in words."""
        return SEPARATOR_NAMES.get(self.separator, f"{self.separator!r} signs")


def find_layout(text: Text, wanted: Sequence[str], options: Options) -> Layout:
    """Find the separator, the header and the first row of data. `wanted` are names the header may hold."""
    head = text.head()
    is_one_column = [fold(head.partition(b"\n")[0].decode("utf-8-sig").strip('"\r'))] == [*map(fold, wanted)]
    separator = options.sep or ("\t" if is_one_column else find_separator(head))
    if options.sep is None and has_uneven_gaps(head, separator):
        text = replace(text, source=close_gaps(text.read()))
        head, separator = text.head(), "\t"
    rows = split(head, separator)
    if not any(rows):
        cause = 'a quote (") near the top is never closed' if b'"' in head else "its first lines are empty"
        raise ValueError(f"there is no table here: {cause}.")
    header, start = Top(rows, wanted).find_header(options.header)
    layout = Layout(text, separator, header, rows[:start], [row for row in rows[start:] if row])
    if not layout.rows:
        raise ValueError("there are column names, but no rows of data below them.")
    if header and (options.row_names or _has_r_row_names(layout, head)):
        return replace(layout, header=["", *header], has_row_names=True)
    return layout


def _has_r_row_names(layout: Layout, head: bytes) -> bool:
    """R numbers its rows in quotes and leaves other numbers bare. No other sign of row names is sure."""
    if not all(len(row) == len(layout.header or []) + 1 and row[-1].strip() for row in layout.rows):
        return False
    between = re.escape(layout.separator).encode()
    marked = re.findall(rb'^"\d+"(?=%b).*%b-?[\d.]+(?:%b|\r?$)' % ((between,) * 3), head, re.MULTILINE)
    return 2 * len(marked) > len(layout.rows)
