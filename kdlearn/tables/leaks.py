"""Columns that can give the target away without telling anything about a new row."""

import re
from collections import Counter
from statistics import median_low

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kdlearn.tables.columns import Column, Values
from kdlearn.tables.names import fold
from kdlearn.tables.numerals import is_whole

_RECORD = (
    "(row|sample|serial|record|case|subject|patient|customer|client|employee|member|account|user|student"
    "|item|passenger|obs|sl|sr|s)"
)
IDENTIFIER = re.compile(
    rf"(.* )?(id|uuid|identifier)|id .*|{_RECORD} ?(id|no|nr|num|number|index|idx|code( number)?)"
    r"|row( ?names?)?|.*(编号|序号|学号|[^ -~]id)"
)
# These may also be measurements, such as nitric oxide or a price index. The last is pandas' for no name.
PERHAPS_IDENTIFIER = re.compile(r"no|nr|num|number|index|idx|sample|obs|#|(unnamed: [\d ]+)?")
YEAR = re.compile(r"year|\byr\b|年")
FEWEST_COUNTED_ROWS = 10
FEWEST_ROWS_TO_A_CLASS = 3
MOST_CLASSES = 500


def is_identifier(column: Column) -> bool:
    """Whether a column's name or, in a table without names, its place and values mark it as an identifier."""
    layout = column.grid.layout
    if layout.header is None:
        # Long whole numbers that seldom fall, at the start of each line: serial numbers or time stamps.
        if column.position > 0 or not column.is_numeric:
            return False
        values = column.numbers[pd.notna(column.numbers)]
        are_long = len(values) >= FEWEST_COUNTED_ROWS and values.min() >= 10_000 and is_whole(values)
        return bool(are_long and np.mean(np.diff(values) > 0) >= 0.9)
    name = fold(re.sub(r"(?<=[a-z])(?=[A-Z])|[.\-]", " ", layout.header[layout.span[column.position]]))
    if IDENTIFIER.fullmatch(name):
        return True
    if not PERHAPS_IDENTIFIER.fullmatch(name) or (not name and column.position > 0):
        return False
    is_measured = bool(name) and column.is_parsed and not is_whole(column.numbers)
    return not is_measured and 2 * column.cells.nunique() > column.cells.count()


def why_a_leak(name: str, values: Values, target: Values | None) -> str | None:
    """What a column's values show it to be, if that is a leak."""
    has_classes = target is not None and (isinstance(target, pd.Categorical) or is_whole(target[:100]))
    if has_classes and _recodes(values, target):
        return "a likely leak: it is the target under other names"
    return "it counts the rows" if isinstance(values, np.ndarray) and _counts_rows(name, values) else None


def _counts_rows(name: str, values: NDArray) -> bool:
    """Whether these numbers count the rows, in any order, and perhaps with a few rows deleted since."""
    rows, start = len(values), values[:1000]
    if rows < FEWEST_COUNTED_ROWS or not is_whole(start) or len(np.unique(start)) < len(start):
        return False
    low, high = float(values.min()), float(values.max())
    are_years = YEAR.search(fold(name)) or 1700 <= low <= high <= 2100
    # Ages from 18 to 60 do not start where a count does.
    if are_years or not high - low < 1.1 * rows or (low > 2 and rows < 100):
        return False
    return pd.Index(values).is_unique


def _recodes(values: Values, target: Values) -> bool:
    """Whether each class has a value of its own, shared by all its rows, and most have several rows."""
    # A few rows usually show that it is not so.
    for step in (max(1, len(target) // 30), max(1, len(target) // 1000), 1):
        x, y = np.asarray(values[::step]), np.asarray(target[::step])
        known = pd.notna(x) & pd.notna(y)
        pairs = Counter(zip(x[known].tolist(), y[known].tolist(), strict=True))
        if len(pairs) > MOST_CLASSES or not len(pairs) == len(dict(pairs.keys())) == len(
            {y for _, y in pairs}
        ):
            return False
    return len(pairs) >= 2 and median_low(pairs.values()) >= FEWEST_ROWS_TO_A_CLASS
