"""What the caller can say about a file, so that it need not be guessed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral

from kdlearn.tables.names import ColumnKey
from kdlearn.tables.numerals import MISSING, MISSING_NUMBER


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of `load_table`, checked."""

    mixed: bool
    categories: Sequence[ColumnKey]
    missing: Sequence[str]
    not_missing: Sequence[str]
    header: bool | int | None
    row_names: bool
    sep: str | None
    decimal: str | None
    encoding: str | None
    sheet: str | None

    def __post_init__(self) -> None:
        if self.categories and not self.mixed:
            raise ValueError("categories= needs mixed=True.")
        if self.decimal not in (None, ".", ","):
            raise ValueError(f'decimal must be "." or ",", not {self.decimal!r}.')
        if self.sep is not None and self.sep not in list("\t;,| :~^"):
            raise ValueError(f'sep must be "\\t", " " or one of , ; | : ~ ^, not {self.sep!r}.')
        is_line = isinstance(self.header, Integral) and self.header > 0
        if not (is_line or self.header is None or self.header is False):
            raise ValueError(
                "header must be True, False, or the line that holds the column names, counting from 1, "
                f"not {self.header!r}."
            )

    def gaps(self, *, among_numbers: bool = False) -> frozenset[str]:
        """The cells that mean "missing"."""
        usual = MISSING_NUMBER if among_numbers else MISSING.difference(self.not_missing)
        return usual.union(self.missing, [""])


def as_list(items: Iterable[ColumnKey], option: str) -> list:
    """The names, positions or cells that an option lists."""
    if isinstance(items, str | set) or not isinstance(items, Iterable):
        kind = "cells" if "missing" in option else "columns"
        raise TypeError(f"{option} must be a list of {kind}, in square brackets, not {items!r}.")
    return list(items)
