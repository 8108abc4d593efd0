"""Which of a file's first rows are titles, which is the header, and where the data starts."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from kdlearn.tables.cells import Row, usual_width
from kdlearn.tables.names import fold
from kdlearn.tables.numerals import is_number, is_word, mostly_numbers, tidy

SAMPLE_CELLS = 600
MOST_TITLE_ROWS = 100


def column_sample(rows: Sequence[Row], position: int) -> Row:
    """Some tidy cells from the top of a column: fewer if there are many columns to look at."""
    most = max(20, SAMPLE_CELLS // len(rows[0])) if rows else 0
    return [tidy(row[position]) for row in rows[:most] if position < len(row)]


class Top:
    """The first rows of a file. A header is a row with words where the rows below have numbers."""

    def __init__(self, rows: list[Row], wanted: Sequence[str]) -> None:
        self.rows, self.wanted = rows, set(map(fold, wanted))
        self.width = usual_width(rows)
        self.body = [row for row in reversed(rows) if len(row) == self.width]
        self.numeric = [at for at in range(self.width) if mostly_numbers(column_sample(self.body, at))]
        self.usually_filled = _filled(self.body[len(self.body) // 2])

    def find_header(self, told: bool | int | None) -> tuple[Row | None, int]:
        """The column names, if there are any, and the position of the first row of data."""
        top = [at for at, row in enumerate(self.rows) if row]
        start = next(filter(self._spans_the_table, top), top[0])
        if told is False:
            return None, start
        if told is not None and told is not True:
            if told - 1 not in top:
                raise ValueError(f"header={told} names a line that is blank, or is past the first 250.")
            return self._names(told - 1), told
        first = next(filter(self._is_data, top), len(self.rows))
        top = [at for at in top[:MOST_TITLE_ROWS] if at < first + 20]
        named = [at for at in top if self._hits(at) and (at < first or self._looks_like_names(at))]
        worded = [at for at in top if self.numeric and at < first and self._could_be_header(at)]
        if named or worded:
            start = max(named or worded, key=self._rank)
        elif not (told or self._heads_an_index(start) or self._is_header(start)):
            return None, start
        return self._names(start), start + 1

    def _names(self, at: int) -> Row:
        """A row's cells as column names. numpy.savetxt puts "# " before them."""
        first, *rest = self.rows[at]
        names = rest if first == "#" and len(rest) == self.width else [first.removeprefix("# "), *rest]
        return [" ".join(unicodedata.normalize("NFC", name).split()) for name in names]

    def _under_numbers(self, at: int) -> Row:
        return [tidy(self.rows[at][position]) for position in self.numeric if position < len(self.rows[at])]

    def _spans_the_table(self, at: int) -> bool:
        row, cells = self.rows[at], list(filter(None, self._under_numbers(at)))
        if row[0] == "#" or row[0].startswith("# "):
            return False
        if len(row) != self.width:
            return 2 * len(row) > self.width and 2 * sum(map(is_number, cells)) > len(cells)
        return _filled(row) > 1 or self.width == 1 or any(map(is_number, cells))

    def _is_data(self, at: int) -> bool:
        row = self.rows[at]
        is_full = len(row) >= self.width and 2 * _filled(row) > self.usually_filled
        return is_full and self._spans_the_table(at) and any(map(is_number, self._under_numbers(at)))

    def _could_be_header(self, at: int) -> bool:
        words = list(filter(is_word, cells := self._under_numbers(at)))
        if _filled(self.rows[at]) < min(2, self.width) or (not words and len(self.rows[at]) >= self.width):
            return False
        if len(cells) > 2 * len(words) and any(map(is_number, cells)):
            return False
        if len(words) == 1 and len(words[0]) > 1 and any(self._recurring(at)):
            return False  # It has one of the classes, so it is a row of data with a typo.
        stands_apart = self.rows[at][0].startswith("#") or self.rows[at + 1 : at + 2] == [[]]
        return self._fits(at) or not stands_apart

    def _looks_like_names(self, at: int) -> bool:
        # A class is not a column's name, even if it was asked for as one.
        return self._fits(at) and (any(map(is_word, self._under_numbers(at))) or not any(self._recurring(at)))

    def _fits(self, at: int) -> bool:
        names = self._names(at)
        return len(names) >= self.width - 1 and not any(names[self.width :])

    def _rank(self, at: int) -> tuple[bool, int, int, int]:
        # Rows of group names and of units have gaps and repeats that a header does not.
        different = len(set(self._names(at)) - {""})
        return self._fits(at), self._hits(at), min(different, self.width), at if self.numeric else -at

    def _hits(self, at: int) -> int:
        names = self.wanted.intersection(map(fold, self._names(at)))
        return sum(not is_number(name) for name in names) if len(self.rows[at]) >= self.width - 1 else 0

    def _recurring(self, at: int) -> list[bool]:
        """For each word of a row that stands over a column of categories, whether it is one of them."""
        others = [row for row in self.body if row is not self.rows[at]]
        words = [
            (place, cell) for place, cell in enumerate(self.rows[at][: self.width]) if is_word(tidy(cell))
        ]
        columns = [(word, [row[place] for row in others]) for place, word in words]
        return [word in cells for word, cells in columns if word in cells or len(set(cells)) < len(cells)]

    def _heads_an_index(self, at: int) -> bool:
        """pandas and R put no name over their row labels, so their header starts with an empty cell."""
        corner, *names = map(tidy, self.rows[at])
        labels = [tidy(row[0]) for row in self.rows[at + 1 :] if row]
        if corner or not all(names + labels) or len(set(labels)) < len(labels):
            return False
        if labels[:3] in (["0", "1", "2"], ["1", "2", "3"]):
            return True
        may_be_years = all(map(is_word, labels))
        are_names = all(is_word(name) or (may_be_years and name.isdecimal()) for name in names)
        return are_names and not any(self._recurring(at))

    def _is_header(self, at: int) -> bool:
        """Whether a first row is a header though it has no words over numbers. In doubt, this raises."""
        row, recurring = [tidy(cell) for cell in self.rows[at]], self._recurring(at)
        if not self.numeric:
            if len(self.body) == 1 or (recurring and not any(recurring)):
                return not self.wanted or len(self.body) > 1
            if 2 * sum(recurring) > len(recurring):
                return False
        else:
            numbers = [cell for cell in row if is_number(cell)]
            if any(recurring) or len(self.body) == 1 or not _rise_evenly(numbers):
                return False
            whole_below = all(cell.isdecimal() for row in self.body[:3] for cell in row if is_number(cell))
            from_zero = numbers[:2] == ["0", "1"]
            if (self.wanted and self.wanted <= set(row)) or (from_zero and len(row) > 2 and not whole_below):
                return True  # pandas numbers the columns of a table that has no names.
            by_chance = whole_below and len(numbers) < 5 and int(numbers[0]) < 1000
            if by_chance or not (recurring or from_zero):
                return False
        raise ValueError(
            f"line {at + 1} is ambiguous: {', '.join(row[:6])} could be column names or a row of data. "
            "Say which, with header=True for names or header=False for data."
        )


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _rise_evenly(numbers: Row) -> bool:
    if not all(cell.isdecimal() and len(cell) < 10 for cell in numbers):
        return False
    steps = {int(after) - int(before) for before, after in pairwise(numbers)}
    return len(steps) == 1 and min(steps) > 0
