"""Which of a file's first rows are titles, which is the header, and where the data starts."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from kdlearn.tables.names import fold
from kdlearn.tables.numerals import is_number, is_word, mostly_numbers, tidy
from kdlearn.tables.separators import usual_width

Row = list[str]
SAMPLE_CELLS = 600
MOST_TITLE_ROWS = 100


def column_sample(rows: Sequence[Row], position: int) -> Row:
    """Some tidy cells from the top of a column: fewer if there are many columns to look at."""
    most = max(20, SAMPLE_CELLS // len(rows[0])) if rows else 0
    return [tidy(row[position]) for row in rows[:most] if position < len(row)]


class Top:
    """The first rows of a file. A header is a row with words where the rows below have numbers."""

    def __init__(self, rows: list[Row], separator: str, wanted: Sequence[str]) -> None:
        self.rows, self.separator, self.wanted = rows, separator, wanted
        with_numbers = [row for row in rows if any(is_number(tidy(cell)) for cell in row)]
        self.width = usual_width(with_numbers or [row for row in rows if row])
        body = [row for row in reversed(with_numbers) if len(row) == self.width]
        self.numeric = [at for at in range(self.width) if mostly_numbers(column_sample(body, at))]
        self.usually_filled = len(_filled(body[len(body) // 2])) if body else self.width

    def find_header(self) -> tuple[Row | None, int]:
        """The column names, if there are any, and the position of the first row of data."""
        rows = self.rows
        first = next((at for at, row in enumerate(rows) if self._is_surely_data(row)), len(rows))
        above = [at for at in range(min(first, MOST_TITLE_ROWS)) if self._could_be_header(at)]
        # The names that were asked for also reveal a header that has numbers in it, or above it.
        named = [at for at in range(first, min(first + 20, len(rows))) if self._is_named_header(at)]
        if named and not any(self._hits(at) for at in above):
            return self._names(named[0]), named[0] + 1
        if above:
            best = max(above, key=self._rank)
            return self._names(best), best + 1
        if first == len(rows):
            return None, 0
        if self._numbers_are_names(first):
            return self._names(first), first + 1
        return None, next((at for at in range(first) if self._is_faulty_data(rows[at])), first)

    def _names(self, at: int) -> Row:
        first, *rest = self.rows[at]
        # numpy.savetxt puts "# " before the header.
        is_comment = self.separator == " " and first == "#" and 0 < len(rest) != self.width - 1
        names = rest if is_comment else [first.removeprefix("# "), *rest]
        return [" ".join(unicodedata.normalize("NFC", name).split()) for name in names]

    def _under_numbers(self, row: Row) -> Row:
        return [tidy(row[position]) for position in self.numeric if position < len(row)]

    def _is_surely_data(self, row: Row) -> bool:
        if len(row) < self.width or row[0] == "#" or row[0].startswith("# "):
            return False
        cells = self._under_numbers(row)
        if len(row) > self.width and 2 * sum(map(is_word, cells)) >= len(cells):
            return False  # A title that happens to hold a number.
        return 2 * len(_filled(row)) > self.usually_filled and any(map(is_number, cells))

    def _is_faulty_data(self, row: Row) -> bool:
        """Whether a row is data with missing cells or a typo, as opposed to a title."""
        if 2 * len(row) <= self.width or row[0].startswith("#"):
            return False
        cells = [cell for cell in self._under_numbers(row) if cell]
        if len(row) != self.width:
            return 2 * sum(map(is_number, cells)) > len(cells)
        return len(_filled(row)) > 1 or not any(map(is_word, cells))

    def _could_be_header(self, at: int) -> bool:
        row = self.rows[at]
        if self._hits(at) and len(row) >= self.width - 1:
            return True
        cells = self._under_numbers(row)
        words = list(filter(is_word, cells))
        if len(_filled(row)) < min(2, self.width) or (self.numeric and not words and len(row) >= self.width):
            return False
        if len(cells) > 2 * len(words) and any(map(is_number, cells)):
            return False
        if len(words) == 1 and len(words[0]) > 1 and self._shares_a_word(at):
            return False  # It has one of the classes, so it is a row of data with a typo.
        stands_apart = row[0].startswith("#") or self.rows[at + 1 : at + 2] == [[]]
        return self._fits(at) or not stands_apart

    def _is_named_header(self, at: int) -> bool:
        if len(self.rows[at]) != self.width or not self._hits(at):
            return False
        # A class is not a column's name, even if it was asked for as one.
        return any(map(is_word, self._under_numbers(self.rows[at]))) or not self._shares_a_word(at)

    def _fits(self, at: int) -> bool:
        return self.width - len(self._names(at)) in (0, 1)

    def _rank(self, at: int) -> tuple[int, bool, int, int]:
        # Rows of group names and of units have gaps and repeats that a header does not.
        fits = self._fits(at)
        return self._hits(at) * fits, fits, len(set(_filled(self._names(at)))), at if self.numeric else -at

    def _hits(self, at: int) -> int:
        words = {fold(name) for name in self.wanted if not is_number(name)}
        return len(words.intersection(map(fold, self._names(at)))) if words and self.rows[at] else 0

    def _shares_a_word(self, at: int) -> bool:
        words = [(position, cell) for position, cell in enumerate(self.rows[at]) if is_word(tidy(cell))]
        others = self.rows[:at] + self.rows[at + 1 :]
        return any(row[place : place + 1] == [word] for row in others for place, word in words)

    def _numbers_are_names(self, at: int) -> bool:
        """Whether a first row of evenly rising whole numbers is a header, as 0,1,2 or 2019,2020,label is."""
        row, below = [tidy(cell) for cell in self.rows[at]], [row for row in self.rows[at + 1 :] if row]
        numbers = [cell for cell in row if is_number(cell)]
        if not below or not all(cell.isdecimal() and len(cell) < 10 for cell in numbers):
            return False
        steps = {int(after) - int(before) for before, after in pairwise(numbers)}
        if len(steps) != 1 or min(steps) < 1 or self._shares_a_word(at):
            return False
        if self.wanted and set(self.wanted) <= set(row):
            return True
        columns = [column_sample(below, position) for position, cell in enumerate(row) if is_word(cell)]
        heads_classes = any(2 * len(set(column)) <= len(column) for column in columns)
        counts_from_zero = numbers[:2] == ["0", "1"] and len(numbers) == len(_filled(row))
        if not heads_classes and not counts_from_zero:
            return False
        whole_below = all(cell.isdecimal() for cell in self._under_numbers(below[0]))
        if numbers[:2] == ["0", "1"] and len(row) > 2 and not whole_below:
            return True  # pandas numbers the columns of a table that has no names.
        if whole_below and len(numbers) < 5 and int(numbers[0]) < 1000:
            return False  # A few small whole numbers rise evenly by chance.
        raise ValueError(
            f"line {at + 1} is ambiguous: {', '.join(row[:6])} could be column names or a row of data. "
            "If they are names, give the target by name. If they are data, add a line of names above."
        )


def _filled(row: Row) -> Row:
    return [cell for cell in row if cell.strip()]
