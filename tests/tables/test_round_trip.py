"""Write random tables in random styles, and read the same numbers back."""

import csv
import io

import numpy as np
import pytest

from tests.tables.test_workbooks import workbook

# An accent before a space is not valid GB18030, so even the smallest Western table has one reading.
WORDS = {
    "ascii": (["length", "stem width", "mass", "depth", "kind"], ["setosa", "class 2", "None", "a, b; c"]),
    "western": (
        ["größe", "stem länge", "année", "año", "variété du fruit"],
        ["thé grün", "à point", "café Adélie"],
    ),
    "chinese": (["花萼长度", "花萼宽度", "重量", "高度", "种类"], ["山鸢尾", "变色鸢尾", "其他"]),
}
ENCODINGS = {"ascii": "ascii", "western": "cp1252", "chinese": "gb18030"}


def random_numbers(rng, shape):
    kind = rng.integers(4)
    if kind == 0:
        return rng.integers(-50, 5000, shape).astype(float)
    numbers = rng.normal(size=shape) * 10.0 ** rng.integers(-12 if kind == 1 else 0, 12 if kind == 1 else 4)
    return numbers if kind < 3 else numbers.round(2)


def as_text(rng, rows, separator, decimal):
    cells = [
        [
            repr(cell).removesuffix(".0").replace(".", decimal) if isinstance(cell, float) else cell
            for cell in row
        ]
        for row in rows
    ]
    end = rng.choice(["\n", "\r\n", "\r"])
    if separator == " ":
        quoted = ([f'"{cell}"' if " " in cell else cell for cell in row] for row in cells)
        return "".join("".join(cell + " " * rng.integers(1, 4) for cell in row) + end for row in quoted)
    text = io.StringIO(newline="")
    quoting = csv.QUOTE_ALL if rng.random() < 0.2 else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=separator, lineterminator=end, quoting=quoting).writerows(cells)
    return text.getvalue()


def check_round_trip(load, seed, separator):
    rng = np.random.default_rng(seed)
    language = rng.choice(list(WORDS))
    names, classes = WORDS[language]
    n, d = int(rng.choice([3, 8, 40, 350])), int(rng.integers(1, 5))
    X = random_numbers(rng, (n, d))
    y = rng.choice(classes, n) if rng.random() < 0.7 else random_numbers(rng, n)
    if separator == "workbook":  # openpyxl stores 16 digits.
        X, y = (a if a.dtype.kind == "U" else np.char.mod("%.15g", a).astype(float) for a in (X, y))
    place = int(rng.integers(d + 1))
    rows = [[*row[:place], label, *row[place:]] for row, label in zip(X.tolist(), y.tolist(), strict=True)]
    kept = np.ones(n, dtype=bool)
    for row in rng.choice(n, n // 8):
        rows[row][rng.integers(d + 1)] = rng.choice(["NA", "NaN", "?"] + [""] * (separator != " "))
        kept[row] = False

    has_header, target = rng.random() < 0.7, place
    if has_header:
        rows.insert(0, [*names[:place], names[-1], *names[place:d]])
        if rng.random() < 0.3:
            rows = [[str(number or "Id"), *row] for number, row in enumerate(rows)]
            target += 1
        if rng.random() < 0.5:
            target = f" {names[-1].upper()}"
        if rng.random() < 0.3:
            rows = [["Measurements"], *[[]] * rng.integers(2), *rows]
    for _ in range(rng.integers(3)):
        rows.insert(rng.integers(len(rows) + 1), [])

    if separator == "workbook":
        content = workbook(data=rows)
    else:
        encoding = rng.choice([ENCODINGS[language], "utf-8", "utf-8-sig", "utf-16"])
        content = as_text(rng, rows, separator, rng.choice([".", ","])).encode(encoding)
    data = load(content, target)
    np.testing.assert_array_equal(data.X, X[kept])
    assert data.y.tolist() == y[kept].tolist()
    assert not has_header or data.feature_names == names[:d]


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", " ", "workbook"])
@pytest.mark.parametrize("seed", range(60))
def test_round_trip(load, seed, separator):
    check_round_trip(load, seed, separator)
