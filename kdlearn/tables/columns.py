"""A column of cells as a feature or as a target."""

import re
import unicodedata
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kdlearn.tables.grid import Grid
from kdlearn.tables.names import is_unnamed, named_like_identifier
from kdlearn.tables.numerals import (
    LARGEST_EXACT,
    MARK_NAMES,
    MISSING,
    MISSING_NUMBER,
    find_decimal,
    is_ambiguous,
    is_number,
    is_rounded,
    is_word,
    mostly_numbers,
    tidy,
    to_number,
)

TRUTH = {"false": 0.0, "true": 1.0}
MOST_NUMBERED_CLASSES = 20
CODE = re.compile(r"\d+|\d+[.,]\d*[1-9]0*")
SPARE_ZEROS = re.compile(r"^0+(?=\d)|([.,]\d*?)0+$")
# A NumPy array of text gives every row the room of the longest label.
LONGEST_PACKED_LABEL = 40


class Column:
    """One column of a grid."""

    def __init__(self, grid: Grid, position: int) -> None:
        self.grid, self.position = grid, position
        self.name, self.cells = grid.names[position], grid.columns[position]
        self.is_parsed = self.cells.dtype.kind in "iuf"

    def why_not_a_feature(self) -> str | None:
        """The reason to leave this column out unless it is asked for, if there is one."""
        if self.is_empty():
            return "empty"
        if self.is_numeric():
            return "an identifier" if self.looks_like_identifier() and self._is_unique() else None
        sample = self._spread_sample()
        if _are_truths(sample):
            return "true/false: list it in features= to use it as 1 and 0"
        example = sample[0]
        return f"text, such as {example[:20]!r}" if re.search(r"\d", example) else "text"

    def is_empty(self) -> bool:
        if self.is_parsed:
            return bool(pd.isna(self.cells.iloc[0]) and self.cells.isna().all())
        return not self._spread_sample()

    def is_numeric(self) -> bool:
        return self.is_parsed or mostly_numbers(self._spread_sample())

    def looks_like_identifier(self) -> bool:
        if self.grid.header is None:
            return False
        if self.position == 0 and is_unnamed(self.grid.header[0]):
            return True
        name = self.grid.header[self.position]
        if not named_like_identifier(name, whole_numbers=True):
            return False
        whole = not self.is_parsed or _is_whole(self.cells.to_numpy())
        return named_like_identifier(name, whole_numbers=whole)

    @cached_property
    def numbers(self) -> NDArray:
        """The cells as numbers, with NaN for a missing one. Any other cell is an error."""
        values = self.cells.to_numpy() if self.is_parsed else self._convert()
        if values.dtype.kind == "f" and (infinite := np.isinf(values)).any():
            raise self._bad_cell(infinite, "is infinite or too large to hold. Correct it, or write NA.")
        if values.dtype.kind != "f" or not self.is_parsed:
            self._check_exact(values)
        return values

    def missing_targets(self) -> NDArray[np.bool_]:
        """Which rows have no target."""
        if self._targets_are_numbers:
            return np.isnan(self.numbers)
        missing = np.array([label in MISSING for label in self.labels])
        codes = self._distinct[0]
        return missing[codes] if missing[:-1].any() else codes == -1

    def targets(self, rows: NDArray[np.bool_] | slice) -> NDArray:
        """The cells of these rows, none of them missing, as numbers or as class labels."""
        if self._targets_are_numbers:
            values = self.numbers[rows]
            return (
                values.astype(np.int64) if values.dtype.kind == "f" and _is_whole(values) else values.copy()
            )
        codes, labels = self._distinct[0][rows], self.labels[:-1]
        if _are_truths(labels):
            return np.array([label.lower() == "true" for label in labels])[codes]
        packed = max(map(len, labels)) <= LONGEST_PACKED_LABEL
        return np.array(labels, dtype=str if packed else object).take(codes, mode="clip")

    @cached_property
    def labels(self) -> list[str]:
        """Each different cell as a class label."""
        return [unicodedata.normalize("NFC", cell).strip() for cell in self._distinct[1]]

    @cached_property
    def twins(self) -> list[tuple[str, str]]:
        """Pairs of cells that differ only by zeros, as 01 and 1 or 1.1 and 1.10 do. 2.0 is plainly 2."""
        first_seen: dict[str, str] = {}
        cells = [] if self.is_parsed else filter(CODE.fullmatch, self.labels)
        pairs = ((first_seen.setdefault(SPARE_ZEROS.sub(r"\1", cell), cell), cell) for cell in cells)
        return [(first, cell) for first, cell in pairs if first != cell]

    @cached_property
    def _targets_are_numbers(self) -> bool:
        return self.is_parsed or (
            self.is_numeric() and not self._holds_codes() and not self._mixes_numbers_and_classes()
        )

    @cached_property
    def _distinct(self) -> tuple[NDArray[np.integer], list[str]]:
        """Each different cell once, and each row's place in that list. A missing cell has the last place."""
        if isinstance(self.cells.dtype, pd.CategoricalDtype):
            codes, cells = self.cells.cat.codes.to_numpy(), self.cells.cat.categories
        else:
            codes, cells = pd.factorize(self.cells)
        return codes, [*cells, ""]

    def _is_unique(self) -> bool:
        rises = (
            self.is_parsed and (self.cells.array[1:] > self.cells.array[:-1]).all()
        )  # Quicker than hashing.
        return bool(rises or self.cells.dropna().is_unique)

    def _spread_sample(self) -> list[str]:
        """Tidy cells that are not missing, from all the way down the column."""
        for step in (max(1, len(self.cells) // 500), 1):
            cells = (tidy(cell) for cell in self.cells.iloc[::step].dropna())
            if present := [cell for cell in cells if cell not in MISSING]:
                break
        return present

    def _holds_codes(self) -> bool:
        """Whether the cells are names of classes that would merge or change if they were read as numbers."""
        few = len(self.labels) - 1 <= min(MOST_NUMBERED_CLASSES, len(self.cells) / 2)
        padded = any(re.match(r"0\d", cell) for pair in self.twins for cell in pair)
        return padded or (few and bool(self.twins)) or any(map(is_rounded, self.labels))

    def _check_exact(self, values: NDArray) -> None:
        huge = np.flatnonzero((values >= LARGEST_EXACT) | (values <= -LARGEST_EXACT))
        rounded = np.zeros(len(values), dtype=bool)
        rounded[huge] = [is_rounded(tidy(str(cell))) for cell in self.cells.iloc[huge]]
        if rounded.any():
            raise self._bad_cell(
                rounded,
                "has too many digits to hold exactly. Subtract a constant from the column, "
                "or use features= to leave it out.",
            )

    def _mixes_numbers_and_classes(self) -> bool:
        """Whether the words among the numbers are classes, as in 1, 2, 3, "4 or more", and not typos."""
        codes, cells = self._distinct
        cells = [tidy(cell) for cell in cells]
        numbers = list(filter(is_number, cells))
        if len(numbers) > MOST_NUMBERED_CLASSES or not all(cell.lstrip("+-").isdecimal() for cell in numbers):
            return False
        uses = np.bincount(codes[codes >= 0], minlength=len(cells))
        words = {
            cell: count for cell, count in zip(cells, uses, strict=True) if is_word(cell) or cell == "None"
        }
        few_rows = len(codes) <= 10
        return bool(words) and all(
            count > 1 or (few_rows and word.isalpha()) for word, count in words.items()
        )

    def _convert(self) -> NDArray[np.float64]:
        codes, written = self._distinct
        cells = [tidy(cell) for cell in written]
        if _are_truths(cells):
            return np.array([TRUTH.get(cell.lower(), np.nan) for cell in cells])[codes]
        decimal = self.grid.decimal or find_decimal(cells, self.grid.separator)
        if decimal is None:
            ambiguous = np.array([is_ambiguous(cell, self.grid.separator) for cell in cells])[codes]
            if ambiguous.any():
                raise self._bad_cell(
                    ambiguous,
                    "is ambiguous: its mark could start the decimals or set off the thousands. "
                    'Say which mark starts the decimals, with decimal="," or decimal=".".',
                )
            decimal = "."
        values = [np.nan if cell in MISSING_NUMBER else to_number(cell, decimal) for cell in cells]
        bad = np.array([value is None for value in values])[codes]
        if bad.any():
            problem = "is not a number. Correct it, write NA, or use features= to leave the column out."
            if is_number(cells[codes[bad.argmax()]]):
                problem = f"does not fit the decimal {MARK_NAMES[decimal]} of the other numbers. Correct it."
            elif bad[0] and self.grid.header is None:
                problem += " If this line holds the column names, give the target by name."
            raise self._bad_cell(bad, problem)
        return np.array(values, dtype=np.float64)[codes]

    def _bad_cell(self, bad: NDArray[np.bool_], problem: str) -> ValueError:
        row = int(bad.argmax())
        cell = str(self.cells.iloc[row]).strip()[:60]
        others = f" The column has {bad.sum():,} such cells." if bad.sum() > 1 else ""
        return ValueError(f"line {self.cells.index[row]}, column {self.name!r}: {cell!r} {problem}{others}")


def _are_truths(cells: list[str]) -> bool:
    return all(cell.lower() in TRUTH or cell in MISSING for cell in cells)


def _is_whole(values: NDArray) -> bool:
    """Whether every value that is not missing is a whole number that a float holds exactly."""
    parts = (values[:100], values) if values.dtype.kind == "f" else ()  # The first few usually settle it.
    return not any(
        ((np.abs(part - np.rint(part)) > 0) | (np.abs(part) > LARGEST_EXACT)).any() for part in parts
    )
