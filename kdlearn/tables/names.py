"""Column names: finding the one that was asked for, and telling an identifier's."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from numbers import Integral

from kdlearn.tables.table import listed

ColumnKey = str | int

_RECORD = "(row|sample|serial|record|case|subject|patient|customer|user|student|item|passenger|obs|sl|sr|s)"
_COUNTER = "(id|no|nr|num|number|index|idx)"
IDENTIFIER = re.compile(
    rf"(.* )?(id|uuid|identifier)|id .*|({_RECORD} ?)?{_COUNTER}|row( ?names?)?|sample|obs|#"
    r"|.*(编号|序号|学号|[^ -~]id)"
)
# With decimals, these are measurements such as nitric oxide or a price index.
_MAY_BE_A_MEASUREMENT = re.compile(r"no|index|number|num|sample|obs|.* no")


def fold(name: str) -> str:
    """A name without the differences that do not matter: case, spacing and underscores.

    >>> fold(" Bill_Length ")
    'bill length'
    """
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def named_like_identifier(name: str, *, whole_numbers: bool) -> bool:
    """Whether a column of this name is likely to number the rows.

    >>> [named_like_identifier(name, whole_numbers=True) for name in ("PassengerId", "No.", "acid")]
    [True, True, False]
    """
    words = fold(re.sub(r"(?<=[a-z])(?=[A-Z])|[.\-]", " ", name))
    if not whole_numbers and _MAY_BE_A_MEASUREMENT.fullmatch(words):
        return False
    return bool(IDENTIFIER.fullmatch(words))


def is_unnamed(name: str) -> bool:
    """Whether a header's cell is empty, or is what pandas writes in place of an empty one."""
    return bool(re.fullmatch(r"(Unnamed: [\d.]+)?", name))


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


def find_column(column: ColumnKey, names: Sequence[str], advice: str = "") -> int:
    """The position of a column that is given by name or by position. `advice` is for a name not found."""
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
            f"A position also works: 0 is the first column and -1 the last. {advice}".strip()
        )
    return found[0]
