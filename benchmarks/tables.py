"""load_table against a pandas.read_csv that is told the format."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import kdlearn as kd

from .timing import Table, duration, race, traced

FEATURES = list("abcdef")
# Kind of file, decimals kept, the share of one column that is missing, and the format.
FILES = [
    ("clean", 3, 0, {}),
    ("decimal commas", 3, 0, {"sep": ";", "decimal": ","}),
    ("missing cells", 3, 0.02, {}),
    ("17 digits", None, 0, {}),
    ("mixed=True: two categories, a name and gaps", 3, 0.1, {}),
]


def run(quick: bool) -> Iterator[Table]:
    n = 10**5 if quick else 10**6
    header = ["File", "Size", "kdlearn", "pandas", "Times as long", "Peak memory"]
    table = Table(f"load_table on {n:,} rows of six numbers and a class, and pandas {pd.__version__}", header)
    rng = np.random.default_rng(0)
    for kind, decimals, missing, form in FILES[: 3 if quick else None]:
        # Writing is slow, so the file repeats a tenth of its rows.
        part = pd.DataFrame(rng.normal(50, 10, (n // 10, len(FEATURES))), columns=FEATURES)
        part = part if decimals is None else part.round(decimals)
        part.loc[rng.random(len(part)) < missing, "c"] = np.nan
        part["species"] = rng.choice(["setosa", "versicolor", "virginica"], len(part))
        if mixed := kind.startswith("mixed"):
            part["name"] = [f"Smith, no. {row}" for row in range(len(part))]
            part["sex"], part["port"] = (
                rng.choice(words, len(part)) for words in (["m", "f"], ["S", "C", ""])
            )
        names, rows = part.to_csv(index=False, lineterminator="\n", **form).split("\n", 1)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "table.csv"
            path.write_text(f"{names}\n{rows * 10}", encoding="utf-8")
            ours = partial(kd.load_table, path, "species", mixed=mixed)
            data, expected = ours(), pd.concat([part if mixed else part.dropna()] * 10)
            np.testing.assert_array_equal(data.X[FEATURES] if mixed else data.X, expected[FEATURES])
            np.testing.assert_array_equal(data.y, expected["species"])
            times = race({"kdlearn": ours, "pandas": partial(pd.read_csv, path, **form)}, seconds=3, rounds=7)
            size, peak = (f"{count / 1e6:.0f} MB" for count in (path.stat().st_size, traced(ours)[1]))
        slowdown = f"{times['kdlearn'] / times['pandas']:.2f}"
        table.rows.append([kind, size, *map(duration, times.values()), slowdown, peak])
    yield table
