"""A column of cells as numbers, as categories or as a target."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kdlearn.tables.grid import Grid
from kdlearn.tables.numerals import (
    LARGEST_EXACT,
    MARK_NAMES,
    UNIT,
    find_decimal,
    is_ambiguous,
    is_number,
    is_rounded,
    is_whole,
    tidy,
    to_number,
)
from kdlearn.tables.table import listed
from kdlearn.tables.words import usual_spellings

Values: TypeAlias = NDArray | pd.Categorical

TRUTH = {"false": 0.0, "true": 1.0}
SAMPLE_ROWS = 3000
MOST_NUMBERED_CLASSES = 20
CODE = re.compile(r"\d+|\d+[.,]\d*[1-9]0*")
SPARE_ZEROS = re.compile(r"^0+(?=\d)|([.,]\d*?)0+$")
TICKET = re.compile(r"[A-Z][A-Z./]*[ -]?\d+")
# A NumPy array of text gives every row the room of the longest label.
LONGEST_PACKED_LABEL = 40


class Column:
    """One column of a grid. What its owner should know about how it was read goes into the grid's notes."""

    def __init__(self, grid: Grid, position: int) -> None:
        self.grid, self.position = grid, position
        self.name, self.cells = grid.layout.names[position], grid.frame[grid.layout.span[position]]
        self.is_parsed = self.cells.dtype.kind in "iuf"
        self._gaps, self._gaps_among_numbers = grid.options.gaps(), grid.options.gaps(among_numbers=True)

    def is_empty(self) -> bool:
        if self.is_parsed:
            return bool(pd.isna(self.cells.iloc[0]) and self.cells.isna().all())
        return not self.sample

    @cached_property
    def sample(self) -> Counter[str]:
        """How often each tidy cell occurs in a sample of the column, less the missing ones."""
        some = self.cells
        if len(some) > SAMPLE_ROWS:
            some = some.take(np.random.default_rng(0).choice(len(some), SAMPLE_ROWS, replace=False))
        if some.count() < 100:
            some = self.cells.dropna()[:SAMPLE_ROWS]
        uses = Counter[str]()
        for cell, count in Counter(some.dropna().tolist()).items():
            if (cell := tidy(str(cell))) not in self._gaps:
                uses[cell] += count
        return uses

    @cached_property
    def is_numeric(self) -> bool:
        """Whether this is a column of numbers, in which any word is a slip."""
        if self.is_parsed:
            return True
        cells = Counter(
            {cell: uses for cell, uses in self.sample.items() if cell not in self._gaps_among_numbers}
        )
        words = Counter({cell: uses for cell, uses in cells.items() if not is_number(self._bare(cell))})
        share = words.total() / cells.total() if cells else 1
        are_many = len(words) >= 5 or all(map(TICKET.fullmatch, words))
        return share <= 0.5 and not (are_many and share >= 0.05) and not self._numbers_are_categories()

    @cached_property
    def numbers(self) -> NDArray:
        """The cells as numbers, with NaN for a missing one. Any other cell is an error."""
        values = self.cells.to_numpy() if self.is_parsed else self._convert()
        if values.dtype.kind == "f" and (infinite := np.isinf(values)).any():
            raise self._bad_cell(infinite, "is infinite or too large to hold. Correct it, or write NA.")
        if values.dtype.kind != "f" or not self.is_parsed:
            huge = np.flatnonzero((values >= LARGEST_EXACT) | (values <= -LARGEST_EXACT))
            rounded = np.zeros(len(values), dtype=bool)
            rounded[huge] = [is_rounded(tidy(str(cell))) for cell in self.cells.iloc[huge]]
            if rounded.any():
                advice = "Subtract a constant from the column, or use features= to leave it out."
                raise self._bad_cell(rounded, f"has too many digits to hold exactly. {advice}")
        return values

    def categories(self, known: Sequence[str] = ()) -> pd.Categorical:
        """The cells as words, with each spelt in one way: as among the `known` words, if it is one."""
        codes, labels, uses = self._distinct
        spelling = usual_spellings(uses, known)
        if merged := [f"{label!r} as {usual!r}" for label, usual in spelling.items() if label != usual]:
            self.grid.notes.append(f"In {self.name}, read {listed(merged, most=5)}")
        if known and (new := sorted(set(spelling.values()).difference(known))):
            self.grid.notes.append(f"In {self.name}, the first table never had: {listed(new, most=5)}")
        places, words = pd.factorize(
            np.array([spelling.get(label) for label in labels], dtype=object), sort=True
        )
        return pd.Categorical.from_codes(places.astype(codes.dtype)[codes], words, validate=False)

    def target(self) -> Values:
        """The cells as numbers, or else as classes."""
        if self.is_parsed:
            return self.numbers
        uses = self._distinct[2]
        twins = _twins(uses) if any(map(is_number, self.sample)) else []
        few = len(uses) <= min(MOST_NUMBERED_CLASSES, len(self.cells) / 2)
        padded = any(re.match(r"0\d", cell) for pair in twins for cell in pair)
        # Codes that would merge or change if they were read as numbers are classes.
        are_codes = padded or (few and twins) or any(map(is_rounded, uses))
        as_numbers = self.is_numeric and not are_codes
        if len(self.cells) <= 10 and self._numbers_are_categories(lone_words=True):
            as_numbers = False
        for first, second in twins[:1]:
            reading = "one number; put a letter before codes" if as_numbers else "different classes"
            self.grid.notes.append(f"Check: {first!r} and {second!r} count as {reading}")
        if not as_numbers and 2 * len(uses) > len(self.cells) >= 20:
            advice = "if the target is a quantity, write it as plain numbers"
            self.grid.notes.append(f"Check: most classes have a row or two; {advice}")
        return self.numbers if as_numbers else self.categories()

    @cached_property
    def _distinct(self) -> tuple[NDArray[np.integer], list[str], Counter[str]]:
        """Each row's place in a list of the different cells, that list, and the uses of those not missing."""
        if isinstance(self.cells.dtype, pd.CategoricalDtype):
            codes, cells = self.cells.cat.codes.to_numpy(), self.cells.cat.categories
        else:
            codes, cells = pd.factorize(self.cells)
        # pandas codes a missing cell as -1, which is the last place.
        *counts, _ = np.roll(np.bincount(codes + 1, minlength=len(cells) + 1), -1).tolist()
        labels, uses = [], Counter[str]()
        for cell, count in zip(cells.tolist(), counts, strict=True):
            labels.append(label := unicodedata.normalize("NFC", str(cell)).strip() if count else "")
            if label not in self._gaps:
                uses[label] += count
        return codes, [*labels, ""], uses

    @cached_property
    def _unit(self) -> str:
        """The currency or per cent sign of a column of amounts."""
        signs = Counter(sign[0] for sign in map(UNIT.search, self.sample) if sign)
        return signs.most_common(1)[0][0] if signs and self.grid.options.mixed else ""

    def _bare(self, cell: str) -> str:
        return cell.replace(self._unit, "", 1).strip() if self._unit else cell

    def _numbers_are_categories(self, *, lone_words: bool = False) -> bool:
        """Whether a few whole numbers stand beside words that recur, as 2, 3 and 4 do beside 5more."""
        if sum(is_number(self._bare(cell)) for cell in self.sample) > MOST_NUMBERED_CLASSES:
            return False
        uses = self._distinct[2]
        numbers = {cell for cell in uses if is_number(self._bare(tidy(cell)))}
        if len(numbers) > MOST_NUMBERED_CLASSES or not all(cell.lstrip("+-").isdecimal() for cell in numbers):
            return False
        words = uses.keys() - numbers - (self._gaps_among_numbers - {"None"})
        return bool(words) and all(
            re.search(r"\w", word) and (uses[word] > 1 or (lone_words and word.isalpha())) for word in words
        )

    def _convert(self) -> NDArray[np.float64]:
        codes, labels, uses = self._distinct
        if all(label.lower() in TRUTH for label in uses):
            return np.array([TRUTH.get(label.lower(), np.nan) for label in labels])[codes]
        cells, separator = [self._bare(tidy(label)) for label in labels], self.grid.layout.separator
        # Amounts have had no say in the file's decimal mark.
        own = find_decimal(cells, separator) if self._unit or not self.grid.decimal else None
        decimal = self.grid.options.decimal or own or self.grid.decimal
        # In $632,700 the comma sets off thousands.
        if decimal is None and not (self._unit in ("$", "£", "¥") and separator != ";"):
            ambiguous = np.array([is_ambiguous(cell, separator) for cell in cells])[codes]
            if ambiguous.any():
                raise self._bad_cell(
                    ambiguous,
                    "is ambiguous: its mark could start the decimals or set off the thousands. "
                    'Say which mark starts the decimals, with decimal="," or decimal=".".',
                )
        decimal = decimal or "."
        values = [np.nan if cell in self._gaps_among_numbers else to_number(cell, decimal) for cell in cells]
        bad = np.array([value is None for value in values])[codes]
        if bad.any():
            cell = cells[codes[bad.argmax()]]
            problem = (
                f"is not a number. Correct it, or pass missing=[{cell[:60]!r}] if it marks a gap, "
                "or use features= to leave the column out."
            )
            if is_number(cell):
                problem = f"does not fit the decimal {MARK_NAMES[decimal]} of the other numbers. Correct it."
            elif bad[0] and self.grid.layout.header is None:
                problem += " If this line holds the column names, pass header=True."
            elif self.grid.options.mixed:
                problem += " If its numbers are only codes, use categories= to say so."
            raise self._bad_cell(bad, problem)
        if self._unit:
            self.grid.notes.append(
                f"In {self.name}, read {next(iter(self.sample))!r} and the like as numbers"
            )
        return np.array(values, dtype=np.float64)[codes]

    def _bad_cell(self, bad: NDArray[np.bool_], problem: str) -> ValueError:
        row = int(bad.argmax())
        cell = str(self.cells.iloc[row]).strip()[:60]
        others = f" The column has {bad.sum():,} such cells." if bad.sum() > 1 else ""
        return ValueError(f"line {self.cells.index[row]}, column {self.name!r}: {cell!r} {problem}{others}")


def as_labels(target: Values) -> NDArray:
    """A target with no gaps as whole numbers, floats, booleans or text."""
    if isinstance(target, np.ndarray):
        return target.astype(np.int64) if target.dtype.kind == "f" and is_whole(target) else target.copy()
    labels = target.categories.tolist()
    if all(label.lower() in TRUTH for label in labels):
        return np.array([label.lower() == "true" for label in labels])[target.codes]
    packed = max(map(len, labels)) <= LONGEST_PACKED_LABEL
    return np.array(labels, dtype=str if packed else object).take(target.codes, mode="clip")


def _twins(labels: Iterable[str]) -> list[tuple[str, str]]:
    """Pairs of cells that differ only by zeros, as 01 and 1 or 1.1 and 1.10 do. 2.0 is plainly 2."""
    first_seen: dict[str, str] = {}
    pairs = (
        (first_seen.setdefault(SPARE_ZEROS.sub(r"\1", cell), cell), cell)
        for cell in filter(CODE.fullmatch, labels)
    )
    return [(first, cell) for first, cell in pairs if first != cell]
