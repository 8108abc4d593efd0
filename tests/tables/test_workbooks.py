import datetime
import io

import openpyxl
import pytest

TABLE = [["长度", "width", "种类"], [1.234, 2, "甲"], [3.5, None, "乙"], [0.1 + 0.25, 1e-9, "None"]]
X = [[1.234, 2], [0.35, 1e-9]]


def workbook(hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("name", ["book.xlsx", "book.csv", "book"])
def test_any_extension(load, name):
    data = load(workbook(工作表1=TABLE), "种类", name=name)
    assert (data.X.tolist(), data.y.tolist(), data.lines.tolist()) == (X, ["甲", "None"], [2, 4])
    assert "the sheet 工作表1" in repr(data)


def test_a_title_and_margins(load):
    data = load(workbook(one=[[], ["Flowers;\nall of them"], [], *([None, *row] for row in TABLE)]))
    assert (data.X.tolist(), data.lines.tolist()) == (X, [5, 7])


@pytest.mark.parametrize("target", ["种类", -1])
def test_the_sheet_with_the_table_is_found(load, target):
    book = workbook(hidden=["old"], old=[TABLE[0], [9, 9, "x"]], empty=[], notes=[["Read me"]], data=TABLE)
    data = load(book, target)
    assert data.X.tolist() == X
    assert "sheet= can choose another: empty, notes" in repr(data)


def test_a_sheet_by_name(load):
    book = workbook(first=TABLE, Second=[TABLE[0], [9, 9, "x"]])
    assert load(book, sheet="second").X.tolist() == [[9, 9]]
    with pytest.raises(ValueError, match="The sheets are: first, Second"):
        load(book, sheet="third")


def test_dates_are_text_and_numbers_may_be_stored_as_text(load):
    rows = [["day", "x", "kind"], *([datetime.date(2024, 1, day), f"{day},5", day == 1] for day in (1, 2))]
    data = load(workbook(one=rows))
    assert (data.X.tolist(), data.y.tolist()) == ([[1.5], [2.5]], [True, False])


def test_a_stored_number_is_never_read_as_thousands(load):
    with pytest.raises(ValueError, match="line 4, column 'x'"):
        load(workbook(one=[["x", "kind"], ["1,5", "a"], ["2,5", "a"], [1.234, "b"]]))


def test_a_stray_cell_in_the_far_corner_is_refused(load):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD100000"] = 1
    file = io.BytesIO()
    book.save(file)
    with pytest.raises(ValueError, match="reaches XFD100000"):
        load(file.getvalue())
