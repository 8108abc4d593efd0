"""Which columns and rows are used, and what their cells mean."""

import numpy as np
import pytest

ROWS = "1,5.5,a\n2,6.5,b\n3,7.5,a\n"


def test_features_overrides_and_orders(load):
    data = load(f"id,Stem_Length,kind\n{ROWS}", "kind", ["stem length", np.int64(0)])
    assert (data.feature_names, data.X[0].tolist()) == (["Stem_Length", "id"], [5.5, 1])


def test_repeated_names_are_told_apart(load):
    names = load(f"x,x,kind\n{ROWS}").feature_names
    assert names == ["x (column 0)", "x (column 1)"]
    assert load(f"x,x,kind\n{ROWS}", None, names[::-1]).X[0].tolist() == [5.5, 1]


@pytest.mark.parametrize("cell", ["", " ", "NA", "NA ", "NaN", "?", "n/a", "#N/A", '""', "null"])
def test_a_missing_cell_costs_its_row_only_in_a_used_column(load, cell):
    text = f"x,z,note,kind\n1,2,{cell},a\n3,{cell},hi,b\n5,6,hi,?\n7,8,hi,b\n"
    assert load(text).X.tolist() == [[1, 2], [7, 8]]
    assert load(text, features=["x"]).X.tolist() == [[1], [3], [7]]


def test_empty_text_and_date_columns_cost_nothing(load):
    data = load("blank,day,price,x,kind\n,2024-01-31,$5,1,a\n,31.01.2024,$6,2,b\n")
    assert data.X.tolist() == [[1], [2]]
    assert "blank (empty), day (text, such as '2024-01-31'), price (text, such as '$5')" in repr(data)


def test_a_column_that_starts_late_is_a_feature(load):
    assert load("x,z,kind\n" + "1,,a\n" * 400 + "2,3.5,b\n").X.tolist() == [[2, 3.5]]


def test_true_and_false_are_features_on_request(load):
    text = "x,wet,kind\n1,TRUE,a\n2,false,b\n"
    assert load(text).feature_names == ["x"]
    assert load(text, features=["wet"]).X.tolist() == [[1], [0]]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["None", "mild", "null", "-"], ["None", "mild", "null", "-"]),
        ([" a", "a ", "e\u0301", "é"], ["a", "a", "é", "é"]),
        (["$x$", "<b>", "_c", "=1"], ["$x$", "<b>", "_c", "=1"]),
        (["1", "2.0", "NA", "1"], [1, 2, 1]),
        (["1.5", "2", "3", "4"], [1.5, 2.0, 3.0, 4.0]),
        (["TRUE", "false", "", "True"], [True, False, True]),
        (["True", "FALSE"] * 5, [True, False] * 5),
        (["1", "2", "3+", "3+"], ["1", "2", "3+", "3+"]),
        (["1", "2", "None", "1"], ["1", "2", "None", "1"]),
        (["a", "b" * 500], ["a", "b" * 500]),
    ],
)
def test_targets(load, cells, expected):
    y = load("x,kind\n" + "".join(f"1.5,{cell}\n" for cell in cells), "kind").y.tolist()
    assert [(value, type(value)) for value in y] == [(value, type(value)) for value in expected]


@pytest.mark.parametrize(
    ("cells", "decimal", "expected"),
    [
        (["1,234.5", "12,000"], None, [1234.5, 12000]),
        (["1.234,5", "12.000"], None, [1234.5, 12000]),
        (["1\u00a0234,5", "12\u202f000"], None, [1234.5, 12000]),
        (["1,234", "0,125"], None, [1.234, 0.125]),
        (["1,234", "1,234,567"], None, [1234, 1234567]),
        (["1,234", "950"], ",", [1.234, 950]),
        (["1,234", "950"], ".", [1234, 950]),
        (["1.234", "950"] * 200 + ["0,5"], None, [1234, 950] * 200 + [0.5]),
        (["1.234", "950"], ",", [1234, 950]),
        (["7"] * 400 + ["7,5"], None, [7] * 400 + [7.5]),
    ],
)
def test_decimal_and_thousands_marks(load, cells, decimal, expected):
    data = load("x;kind\n" + "".join(f"{cell};a\n" for cell in cells), decimal=decimal)
    assert data.X[:, 0].tolist() == expected


def test_a_target_of_numbers_with_units_is_doubted(load):
    data = load("x,mass\n" + "".join(f"0.5,{row} kg\n" for row in range(20)))
    assert "Check: most classes have a row or two" in repr(data)


@pytest.mark.parametrize(
    ("text", "expected", "lines"),
    [
        ("x,z\n1.5,2\n3,4\n", [[1.5, 2], [3, 4]], [2, 3]),
        ("Z,note,X\n2,hi,1.5\n", [[1.5, 2]], [2]),
        ("x,z,kind\n1.5,2,\n,4,\n5,6,\n", [[1.5, 2], [5, 6]], [2, 4]),
        ("1.5,2\n3,4\n", [[1.5, 2], [3, 4]], [1, 2]),
        ("1.5,2", [[1.5, 2]], [1]),
        ("1,2\n", [[1, 2]], [1]),
        ("1,5;2\n", [[1.5, 2]], [1]),
        ("first 1.5 2\n", [[1.5, 2]], [1]),
    ],
)
def test_new_rows(load, text, expected, lines):
    data = load(text, None, ["x", "z"])
    assert (data.X.tolist(), data.lines.tolist()) == (expected, lines)
    assert (data.target_name, data.y.size) == (None, 0)


@pytest.mark.parametrize("text", ["x\n1.5\n2\n", "1.5\n2\n", "x\n1,5\n2\n", "x\n1,5\n2,0\n"])
def test_new_rows_of_one_feature(load, text):
    assert load(text, None, ["x"]).X.tolist() == [[1.5], [2]]


@pytest.mark.parametrize("text", ["r 1.5 2\n", "1.5 2\n"])
def test_new_rows_for_a_table_without_a_header(load, text):
    names = load("p 3 4 a\nq 5 6 b\n").feature_names
    assert load(text, None, names).X.tolist() == [[1.5, 2]]
