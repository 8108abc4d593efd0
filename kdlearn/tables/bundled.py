"""The tables that come with the course. data/README.md gives their sources and licences."""

import csv
from dataclasses import replace

import numpy as np

from kdlearn.paths import DATA
from kdlearn.tables.table import Table, counted


def load_iris() -> Table:
    """150 iris flowers of three species, with four measurements each, sorted by species.

    >>> load_iris()
    iris.csv: 150 rows, 4 features
      Features: sepal length (cm), sepal width (cm), petal length (cm), petal width (cm)
      Target: species, with the classes setosa (50), versicolor (50), virginica (50)
    """
    return _load("iris.csv")


def load_wine() -> Table:
    """178 wines from three cultivars, with 13 chemical measurements on very different scales."""
    return _load("wine.csv")


def load_digits() -> Table:
    """1,797 handwritten digits. `X[i].reshape(8, 8)` is a picture, with ink from 0 to 16."""
    return _load("digits.csv", target_type=int)


def load_cars() -> Table:
    """392 cars from 1970 to 1982, with six features. The target is a number: miles per gallon."""
    return _load("cars.csv", features=slice(1, -1), target_type=float)


def load_penguins() -> Table:
    """342 penguins of three species, with four body measurements each."""
    names = ["bill length (mm)", "bill depth (mm)", "flipper length (mm)", "body mass (g)"]
    return replace(_load("penguins.csv", features=slice(2, 6), target=0), feature_names=names)


def load_cities() -> Table:
    """The world's cities, largest first: X is latitude and longitude in degrees, and y is like "Lima, PE"."""
    return _load("cities.csv")


def _load(name: str, *, features: slice = slice(-1), target: int = -1, target_type: type = str) -> Table:
    # These files have a known form, so the first chapters need not wait for pandas to import.
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    complete = {line: row for line, row in enumerate(rows, start=2) if "NA" not in row[features]}
    left_out = len(rows) - len(complete)
    return Table(
        X=np.array([row[features] for row in complete.values()], dtype=np.float64),
        y=np.array([target_type(row[target]) for row in complete.values()]),
        feature_names=header[features],
        target_name=header[target],
        lines=np.array(list(complete), dtype=np.intp),
        source=name,
        notes=[f"Left out {counted(left_out, 'row')} with a missing cell"] if left_out else [],
    )
