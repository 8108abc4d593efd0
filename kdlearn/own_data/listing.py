"""Rows and numbers, laid out for reading."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..tables.table import Table

MOST_NEIGHBOURS = 7
MOST_FEATURES = 40
LINE_WIDTH = 110


def four_figures(value: object) -> str:
    """A number to four figures, with no exponent. A class stays as it is.

    >>> four_figures(31741.2), four_figures(2 / 3), four_figures("Adelie")
    ('31740', '0.6667', 'Adelie')
    """
    if isinstance(value, float):
        return np.format_float_positional(value, precision=4, fractional=False, trim="-")
    return str(value)


def list_neighbours(data: Table, query: int, rows: ArrayLike, distances: ArrayLike) -> None:
    """Print a row of a table beside its nearest neighbours, in the file's own words and units."""
    shown = np.append(query, np.ravel(rows)[:MOST_NEIGHBOURS])
    listing = [
        ("line in the file", data.lines[shown].tolist()),
        ("distance", ["", *(f"{distance:.2f}" for distance in np.ravel(distances)[:MOST_NEIGHBOURS])]),
        (data.target_name, data.y[shown].tolist()),
        *data.X.iloc[shown, :MOST_FEATURES].items(),
    ]
    cells = [[_as_in_a_file(cell) for cell in values] for _, values in listing]
    table = pd.DataFrame(cells, index=[name for name, _ in listing], columns=["query", *range(1, len(shown))])
    print(table.to_string(line_width=LINE_WIDTH))
    if np.size(rows) > MOST_NEIGHBOURS:
        print(f"These are the nearest {MOST_NEIGHBOURS} of the {np.size(rows)} neighbours.")
    if data.X.shape[1] > MOST_FEATURES:
        print(f"These are the first {MOST_FEATURES} of the {data.X.shape[1]:,} features.")


def _as_in_a_file(cell: object) -> str:
    if pd.isna(cell):
        return "(gap)"
    return repr(float(cell)).removesuffix(".0") if isinstance(cell, float) else str(cell)
