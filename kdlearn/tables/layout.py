"""How a table is laid out in its file, judged from the first lines."""

from collections.abc import Sequence
from dataclasses import dataclass

from kdlearn.tables.files import Text
from kdlearn.tables.header import Row, Top, column_sample
from kdlearn.tables.names import ColumnKey, distinct_names, find_column
from kdlearn.tables.separators import close_gaps, find_separator, split, usual_width


@dataclass(frozen=True)
class Layout:
    """What the first lines of a file say about the rest."""

    text: Text
    separator: str
    header: Row | None
    start: int
    """How many rows come before the data."""
    titles: int
    """How many of those are neither empty nor the header."""
    rows: list[Row]
    """The first rows of data, less the empty ones."""

    @property
    def width(self) -> int:
        return len(self.header) if self.header else usual_width(self.rows)

    def sample(self, position: int) -> Row:
        """Some tidy cells from the top of a column."""
        return column_sample(self.rows, position)

    def is_written(self, position: int) -> bool:
        """Whether there is anything at the top of a column, be it only a name or NA."""
        return bool(self.header and self.header[position]) or any(self.sample(position))

    def likely_position(self, column: ColumnKey) -> int | None:
        """Where a column is in a line, if the first lines show the table's margins and any row names."""
        written = [position for position in range(self.width) if self.is_written(position)]
        names = (self.header or [""] * self.width)[written[0] : written[-1] + 1]
        has_row_names = all(len(row) > self.width and row[-1].strip() for row in self.rows)
        try:
            return has_row_names + written[0] + find_column(column, distinct_names(names))
        except ValueError:
            return None


def find_layout(text: Text, wanted: Sequence[str]) -> Layout:
    """Find the separator, the header and the first row of data. `wanted` are names the header may hold."""
    lines = text.head()
    layout = _arrange(text, lines, find_separator(lines, wanted), wanted)
    if layout.separator in "\t " and not _is_even(layout):
        closed = _arrange(text, [close_gaps(line) for line in lines], "\t", wanted)
        if _is_even(closed) and closed.width > 1:
            with text.open() as file:
                return find_layout(Text.from_string("".join(map(close_gaps, file))), wanted)
    return layout


def _is_even(layout: Layout) -> bool:
    return all(len(row) == layout.width for row in layout.rows)


def _arrange(text: Text, lines: list[str], separator: str, wanted: Sequence[str]) -> Layout:
    rows = [row if any(map(str.strip, row)) else [] for row in split(lines, separator)]
    if not any(rows):
        if len("".join(lines)) > 100_000 and any('"' in line for line in lines):
            raise ValueError('a quote (") near the top is never closed. Close it or remove it.')
        raise ValueError("the file is empty, or has nothing in its first lines.")
    header, start = Top(rows, separator, wanted).find_header()
    titles = sum(map(bool, rows[:start])) - (header is not None)
    return Layout(text, separator, header, start, titles, [row for row in rows[start:] if row])
