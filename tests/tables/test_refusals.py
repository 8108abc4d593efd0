"""Files and arguments that get a message, never a guess."""

import gzip
import re

import numpy as np
import pytest

import kdlearn as kd
from kdlearn.tables import files, grid

BODY = "5.1,3.5,a\n4.9,3,b\n6.2,2,a\n"
CSV = "x,z,kind\n" + BODY
NOISE = np.random.default_rng(0).bytes(3000)

BAD_FILES = {
    "typo": (CSV + "7.o,1,b\n", "line 5, column 'x': '7.o' is not a number"),
    "typo far down": (CSV + BODY * 100_000 + "1,x,b\n", "line 300005, column 'z': 'x' is not a number"),
    "typo in the first row": ("5.1x,3.5,a\n" + BODY, "line 1, column 'column 0': '5.1x'"),
    "typo in the only feature": ("five,a\n4,b\n3,a\n", "line 1, column 'column 0': 'five'"),
    "typo in a numeric target": ("x,price\n1,2.5\n2,3.5\n3,4..5\n", "line 4, column 'price': '4..5'"),
    "typo among numbered classes": ("x,c\n" + "1,1\n2,2\n" * 9 + "3,l\n", "line 20, column 'c': 'l'"),
    "words at the top only": ("x,z,c\n" + "1,unknown,a\n" * 400 + BODY * 400, "has 400 such cells"),
    "underscores": (CSV + "1_000,1,b\n", "'1_000' is not a number"),
    "true among numbers": (CSV + "True,1,b\n", "'True' is not a number"),
    "spreadsheet error": (CSV + "#DIV/0!,1,b\n", "'#DIV/0!' is not a number"),
    "infinity": (CSV + "1,-inf,b\n", "line 5, column 'z': '-inf' is infinite"),
    "overflow": (CSV + "1,1e999,b\n", "line 5, column 'z'"),
    "units": ("x,z,kind\ncm,cm,\n" + BODY, "line 2, column 'x': 'cm'"),
    "second header": (CSV + CSV, "line 5, column 'x': 'x'"),
    "mixed marks": (CSV + '"7,5",1,b\n', "'7,5' does not fit the decimal point"),
    "comma in doubt": ("x;kind\n950;a\n1,234;b\n", "line 3, column 'x': '1,234' is ambiguous"),
    "quoted comma in doubt": ('x,kind\n"3,750",a\n"4,100",b\n', 'decimal=","'),
    "point in doubt": ("x;kind\n950;a\n1.234;b\n", "'1.234' is ambiguous"),
    "header in doubt": ("2019,2020,kind\n" + BODY * 2, "line 1 is ambiguous"),
    "wide row": (CSV + "1,2,3,b\n", "line 5 has 4 cells, but the header has 3"),
    "wide first row": ("x,z,kind\n1,2,3,b\n" + BODY, "line 2 has 4 cells"),
    "wide row far down": ("Title\n" + CSV + BODY * 200 + "1,2,3,b\n", "line 606 has 4 cells"),
    "wide row that starts a chunk": ("1,7,3,4\n" * 2**17 + "1,2,3,4,5\n", "line 131073 has 5 cells"),
    "every row wide": ("x,kind\n" + BODY, "line 2 has 3 cells, but the header has 2"),
    "every row wide, after whole numbers": ("a,b,c\n1,2,3,4\n5,6,7,8\n", "line 2 has 4 cells"),
    "two typos among numbered classes": ("x,c\n" + "1,1\n2,2\n" * 9 + "3,l\n4,o\n", "has 2 such cells"),
    "typo in a short target": ("x,price\n1,10\n2,20\n3,3o\n", "'3o' is not a number"),
    "first row in doubt": ("0,1\n0.5,1.2\n1.5,1.9\n", "line 1 is ambiguous"),
    "bare decimal commas": (CSV.replace(",3,", ",3.0,").replace(",2,", ",2.0,").replace(".", ","), "5 cells"),
    "short row between spaces": ("x z kind note\n1 2 3 p\n4 5 q\n6 7 8 r\n", "line 3 has 3 cells"),
    "names with spaces": ("stem length width kind\n" + BODY.replace(",", " "), "put quotes round a name"),
    "open quote": (CSV + '1,2,"b\n' + BODY, "line 5 opens a quote"),
    "two stray quotes": (CSV + '1,2,"b\n' + BODY + '1,2,"a\n' + BODY, "line 5 opens a quote"),
    "empty": ("", "empty"),
    "blank": (" \n,,\n\n", "empty"),
    "header alone": ("x,z,kind\n", "no rows"),
    "nothing but gaps": ("x,z,kind\nNA,NA,NA\nNA,NA,NA\n", "missing"),
    "words in doubt": ("colour,kind\nred,a\nblue,b\n", "header=True"),
    "no complete row": ("x,z,kind\n1,,a\n,2,b\n", "every row has a missing cell, in: x (1), z (1)"),
    "no numbers": ("colour,kind\nred,a\nred,b\nblue,b\n", "mixed=True reads categories"),
    "one column": ("x\n1\n2\n", "no column besides the target"),
    "zero byte far down": (CSV + BODY * 500 + "1\x002,3,a\n", "binary"),
    "noise": (NOISE, "binary"),
    "picture": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
    "gzip": (gzip.compress(CSV.encode()), "binary"),
    "broken workbook": (b"PK\x03\x04" + NOISE, "not a workbook"),
    "thousands marks": (
        "ID,Area,Rooms,Price\n1,83.5,2,301,700\n2,60,1,250,100\n",
        "5 cells, but the header has 4",
    ),
    "a name short": ("id,x,kind\n1,5.5,2,a\n2,6.5,3,b\n", "header may lack a name"),
    "a spare comma hides no wide row": ("x,z,kind,\n" + BODY + "1,2,300,b\n", "line 5 has 4 cells"),
    "many short rows": (
        "x,kind,note\n" + "1,a\n2,b\n3,a,hi\n" * 4,
        "line 2 has 2 cells, but the header has 3",
    ),
    "dashes in a numeric target": (
        "x,c\n" + "1,1\n2,2\n3,-\n" * 9,
        "line 4, column 'c': '-' is not a number",
    ),
    "ARFF": ("% Iris\n%\n@RELATION iris\n@ATTRIBUTE x REAL\n@DATA\n" + BODY, "ARFF"),
    "HTML": ("<!DOCTYPE html>\n<table><tr><td>1,2</td></tr></table>", "HTML"),
    "JSON": ('[\n {"x": 1, "kind": "a"},\n {"x": 2, "kind": "b"}\n]', "JSON"),
    "JSON lines": ('{"x": 1, "kind": "a"}\n{"x": 2, "kind": "b"}\n', "JSON"),
    "endless line": ("1," * 1_200_000, "limit"),
}


@pytest.mark.parametrize("fault", BAD_FILES)
def test_bad_file(load, fault):
    content, message = BAD_FILES[fault]
    with pytest.raises(ValueError, match=f"^table.csv: .*{re.escape(message)}"):
        load(content)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"target": "species"}, ValueError, "no column called 'species'. The columns are: x, z, kind"),
        ({"target": "a"}, ValueError, "no column called 'a'"),
        ({"target": 3}, ValueError, "Positions run from 0 to 2"),
        ({"target": 1.0}, TypeError, "name or its position"),
        ({"target": True}, TypeError, "name or its position"),
        ({"features": "x"}, TypeError, "list of columns"),
        ({"features": []}, ValueError, "features is empty"),
        ({"features": ["x", "kind"]}, ValueError, "give the answer away"),
        ({"features": ["x", 0]}, ValueError, "more than once"),
        ({"target": "x", "features": ["kind"]}, ValueError, "line 2, column 'kind': 'a' is not a number"),
        ({"decimal": ";"}, ValueError, "decimal must be"),
        ({"sep": ", "}, ValueError, "sep must be"),
        ({"header": 0}, ValueError, "counting from 1"),
        ({"header": 9}, ValueError, "header=9 names a line that is blank"),
        ({"missing": "-"}, TypeError, "list of cells"),
        ({"categories": ["x"]}, ValueError, "needs mixed=True"),
        ({"sheet": "one"}, ValueError, "text file"),
    ],
)
def test_bad_arguments(load, arguments, error, message):
    with pytest.raises(error, match=message):
        load(CSV, **arguments)


def test_a_name_shared_by_two_columns(load):
    with pytest.raises(ValueError, match="'x' is ambiguous: it names columns 0, 1"):
        load("x,x,kind\n" + BODY, "x")


def test_unnamed_new_rows_of_the_wrong_width(load):
    with pytest.raises(ValueError, match="3 numeric columns for 2 features"):
        load("1.5,2,3\n", None, ["x", "z"])


def test_paths_that_are_not_files(tmp_path):
    with pytest.raises(FileNotFoundError, match="no file .*absent.csv"):
        kd.load_table(tmp_path / "absent.csv", -1)
    with pytest.raises(ValueError, match="folder"):
        kd.load_table(tmp_path, -1)
    with pytest.raises(TypeError, match="name of a file"):
        kd.load_table([[1, 2]], -1)


@pytest.mark.parametrize(
    ("module", "limit", "unit"),
    [(files, "MAX_BYTES", "bytes"), (grid, "MAX_CELLS", "cells"), (grid, "MAX_COLUMNS", "columns")],
)
def test_limits(load, monkeypatch, module, limit, unit):
    monkeypatch.setattr(module, limit, 2)
    for line_end in ("\n", "\r"):
        with pytest.raises(ValueError, match=f"{unit}, and the limit is 2"):
            load(CSV.replace("\n", line_end))
