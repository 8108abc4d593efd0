"""Column names: finding the one that was asked for."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from numbers import Integral

from kdlearn.tables.table import listed

ColumnKey = str | int


def fold(name: str) -> str:
    """A name without the differences that do not matter: case, spacing and underscores.

    >>> fold(" Bill_Length ")
    'bill length'
    """
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def distinct_names(header: Sequence[str]) -> list[str]:
    """Give a column that has no name, or shares one, a name from its position.

    >>> distinct_names(["", "x", "x", "y"])
    ['column 0', 'x (column 1)', 'x (column 2)', 'y']
    """
    uses = Counter(header)
    return [
        f"column {position}" if not name else name if uses[name] == 1 else f"{name} (column {position})"
        for position, name in enumerate(header)
    ]


def find_column(column: ColumnKey, names: Sequence[str]) -> int:
    """The position of a column that is given by name or by position."""
    if isinstance(column, bool) or not isinstance(column, str | Integral):
        raise TypeError(f"A column is given by its name or its position, not by {column!r}.")
    if isinstance(column, Integral):
        if not -len(names) <= column < len(names):
            raise ValueError(
                f"there is no column {column}. Positions run from 0 to {len(names) - 1}, "
                f"and the columns are: {listed(names, most=60)}."
            )
        return int(column) % len(names)
    if column in names:
        return names.index(column)
    wanted = fold(str(column))
    found = [position for position, name in enumerate(names) if fold(name) == wanted]
    found = found or [at for at, name in enumerate(names) if fold(name) == f"{wanted} (column {at})".strip()]
    if len(found) > 1:
        raise ValueError(f"{column!r} is ambiguous: it names columns {listed(found)}. Give its position.")
    if not found:
        raise ValueError(
            f"there is no column called {column!r}. The columns are: {listed(names, most=60)}. "
            "A position also works: 0 is the first column and -1 the last."
        )
    return found[0]
