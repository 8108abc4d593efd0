"""One small table, saved in many ways."""

import csv

import pandas as pd
import pytest

X = [[5.1, 3.5], [4.9, -3.0], [6.25, 2.0], [7.0, 0.5]]
Y = ["a", "b", "a", "b"]
BODY = "5.1,3.5,a\n4.9,-3,b\n6.25,2,a\n7,0.5,b\n"
CSV = "x,y,kind\n" + BODY
SPACED = BODY.replace(",", " ")
TABBED = BODY.replace(",", "\t")


def each_line(text, form):
    return "".join(form.format(line, number=number) + "\n" for number, line in enumerate(text.splitlines()))


WITH_HEADER = {
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "cr with a title": ("Title\n\n" + CSV).replace("\n", "\r"),
    "doubled returns": CSV.replace("\n", "\r\r\n"),
    "no last line end": CSV.strip(),
    "bars": CSV.replace(",", "|"),
    "spaces round separators": CSV.replace(",", " , "),
    "decimal commas": CSV.replace(",", ";").replace(".", ","),
    "decimal commas and tabs": CSV.replace(",", "\t").replace(".", ","),
    "decimal commas and spaces": CSV.replace(",", "  ").replace(".", ","),
    "quoted decimal commas": each_line(CSV.replace(",", '","').replace(".", ","), '"{}"'),
    "empty rows": "\n\n" + CSV.replace("\n", "\n\n") + ",,\n   \n",
    "title": "My flowers\n" + CSV,
    "title with commas": "Flowers, picked in 1936, by me, twice\n\n" + CSV,
    "title with a quote": 'Stems over 5" long\n' + CSV,
    "quoted title on two lines": '"Flowers\nof 1936",,\n' + CSV,
    "padded title": "Flowers,,\n,,\n" + CSV,
    "export details": "Exported,2024-01-31\nRows,4\n\n" + CSV,
    "group names": "size,size,\n" + CSV,
    "title over spaces": "Table 1 of the 4 flowers\nx y kind\n" + SPACED,
    "title as wide as the table": "Some fine flowers\nx y kind\n" + SPACED,
    "savetxt": "# x y kind\n" + SPACED,
    "savetxt with commas": "# " + CSV,
    "sep line": "sep=;\n" + CSV.replace(",", ";"),
    "separator after each line": each_line(CSV, "{},"),
    "separator after each row": "x,y,kind\n" + each_line(BODY, "{},"),
    "empty margin": each_line(CSV, ",,{}"),
    "indented": each_line("x y kind\n" + SPACED, "   {}  "),
    "doubled tabs": "x\ty\tkind\n" + TABBED.replace("\t-3", "\t\t-3"),
    "spaces and tabs": "x y\tkind\n" + SPACED.replace(" a", "\ta").replace(" b", "\tb"),
    "R row names": '"x","y","kind"\n' + each_line(BODY, '"{number}",{}'),
    "R row names and spaces": '"x" "y" "kind"\n' + each_line(SPACED, '"{number}" {}'),
    "R row names, shuffled": "x,y,kind\n" + each_line(BODY, '"{number}7",{}'),
    "pandas index": ",x,y,kind\n" + each_line(BODY, "{number},{}"),
    "pandas index saved twice": "Unnamed: 0,x,y,kind\n" + each_line(BODY, "{number},{}"),
    "spare separator after the header": "x,y,kind,\n" + BODY,
    "code fence": f"```csv\n{CSV}```\n",
    "totals": CSV + "23.25,3,Total\n",
    "typographic numbers": CSV.replace("-3", "−3").replace("6.25", "６.２５"),
    "exponents": CSV.replace("6.25", "6.25E+00").replace("0.5", ".5"),
    "line break in a note": "note,x,y,kind\n" + each_line(BODY, '"one,\ntwo",{}'),
    "semicolons in a note": "note,x,y,kind\n" + each_line(BODY, "p;1;q,{}"),
}
WITHOUT_HEADER = {
    "commas": BODY + "\n",
    "spaces": SPACED,
    "doubled tabs": TABBED.replace("\t3.5", "\t\t3.5"),
    "decimal commas": BODY.replace(",", ";").replace(".", ","),
    "title": "Flowers\n" + BODY,
    "padded title": "Flowers,,\n" + BODY,
    "title over spaces": "Flowers that I measured\n\n" + SPACED,
    "comments": "# 4 flowers, 2 sizes, 1 kind, no more\n" + BODY,
    "text first": each_line(SPACED, "AAT_{number}   {}"),
    "first row missing": "NA,?,a\n" + BODY,
}


@pytest.mark.parametrize("target", ["kind", " KIND", -1])
@pytest.mark.parametrize("form", WITH_HEADER)
def test_with_a_header(load, form, target):
    data = load(WITH_HEADER[form], target)
    assert (data.X.tolist(), data.y.tolist()) == (X, Y)
    assert (data.feature_names, data.target_name) == (["x", "y"], "kind")


@pytest.mark.parametrize("form", WITHOUT_HEADER)
def test_without_a_header(load, form):
    data = load(WITHOUT_HEADER[form], name="table")
    assert (data.X.tolist(), data.y.tolist()) == (X, Y)
    assert "no column names" in repr(data)


@pytest.mark.parametrize("start", ["{number},", "r{number},", '"row {number}",'])
def test_row_names_without_a_sure_sign_need_the_option(load, start):
    text = '"x","y","kind"\n' + each_line(BODY, start + "{}")
    with pytest.raises(ValueError, match="line 2 has 4 cells, but the header has 3.*row_names=True"):
        load(text)
    data = load(text, row_names=True)
    assert (data.feature_names, data.X.tolist(), data.y.tolist()) == (["x", "y"], X, Y)


def test_a_spare_separator_after_the_header_draws_no_remark(load):
    assert len(load("x,y,kind,\n" + BODY).notes) == 1


@pytest.mark.parametrize(
    ("text", "header", "names", "rows"),
    [
        ("2019,2020,kind\n" + BODY, True, ["2019", "2020"], X),
        ("2019,2020,kind\n" + BODY, False, ["column 0", "column 1"], [[2019, 2020], *X]),
        ("Title\n7,3,c\n" + BODY, True, ["7", "3"], X),
        ("p,q,r\n1,2,3\n7,3,c\n" + BODY, 3, ["7", "3"], X),
    ],
)
def test_the_header_option_settles_it(load, text, header, names, rows):
    data = load(text, header=header)
    assert (data.feature_names, data.X.tolist()) == (names, rows)


def test_the_sep_option_settles_it(load):
    text = "a;b,c\n" + "red;big,yes\nblue;big,no\nred;small,no\n" * 2
    with pytest.raises(ValueError, match="either semicolons or commas.*sep="):
        load(text, mixed=True)
    assert load(text, mixed=True, sep=",").y.tolist() == ["yes", "no", "no"] * 2
    assert load(CSV.replace(",", ":"), sep=":").X.tolist() == X


def test_lines_are_the_files_own(load):
    data = load("Title\n\nx,kind\n1,a\n\n?,b\n3,b\n")
    assert data.lines.tolist() == [4, 7]
    assert "1 row with a missing cell: line 6" in repr(data)


def test_names_with_spaces_between_wider_gaps(load):
    data = load("stem length   stem width  kind\n" + BODY.replace(",", "   ").replace("a\n", "a one\n"))
    assert (data.feature_names, data.X.tolist(), data.y[0]) == (["stem length", "stem width"], X, "a one")


def test_an_empty_cell_between_tabs_is_not_a_doubled_tab(load):
    data = load("x\ty\tkind\n1\t\ta\n" + TABBED)
    assert (data.X.tolist(), data.lines[0]) == (X, 3)


@pytest.mark.parametrize(
    ("header", "target"), [("0,1,2", -1), ("0,1,2", "2"), ("0,1,kind", -1), ("2019,2020,kind", "kind")]
)
def test_names_that_are_numbers(load, header, target):
    data = load(f"{header}\n{BODY}", target)
    assert (data.feature_names, data.X.tolist()) == (header.split(",")[:2], X)


@pytest.mark.parametrize("index", [range(6), range(1, 7), [41, 7, 19, 3, 88, 60], list("uvwxyz")])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC])
def test_a_table_of_words_saved_with_its_index(load, index, quoting):
    frame = pd.DataFrame({"cap": ["flat", "bell"] * 3, "edible": ["yes", "no", "no"] * 2}, index=index)
    data = load(frame.to_csv(quoting=quoting), mixed=True)
    assert (data.X.to_dict("list"), data.y.tolist()) == ({"cap": [*frame.cap]}, [*frame.edible])


@pytest.mark.parametrize("index", [range(3), ["food", "rent", "fuel"]])
def test_years_as_names_over_an_index(load, index):
    frame = pd.DataFrame({1990: [2.5, 1.5, 4.0], 1995: [3.5, 1.0, 2.0], 2005: [1.5, 7.0, 6.5]}, index=index)
    assert load(frame.to_csv()).X.tolist() == frame[[1990, 1995]].to_numpy().tolist()


@pytest.mark.parametrize("text", [",2.5,a\n1.5,3.5,b\n4.5,1.5,a\n", ",2,7\n15,3,6\n45,1,9\n"])
def test_a_gap_in_the_very_first_cell_makes_no_header(load, text):
    assert load(text, mixed=True).lines.tolist() == [1, 2, 3]


def test_a_first_row_of_rising_numbers_is_data_if_its_class_recurs(load):
    assert load("1,2,a\n" + BODY).X.tolist() == [[1, 2], *X]


def test_small_whole_numbers_are_data(load):
    assert load("1,2,a\n3,4,b\n5,6,b\n").X.tolist() == [[1, 2], [3, 4], [5, 6]]


def test_a_class_may_share_its_columns_name(load):
    assert load("x,y\n1,y\n2,n\n3,y\n", "y").y.tolist() == ["y", "n", "y"]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", "x,y,猫"),
        ("utf-8", "größe,长,👩"),
        ("utf-8-sig", "größe,长,kind"),
        ("utf-16", "长,宽,类别"),
        ("utf-16", "t (°C),µg,€"),
        ("gb18030", "长,宽,类别"),
        ("gb18030", "花萼长度,花萼宽度,种类"),
        ("cp1252", "größe,länge,art"),
        ("cp1252", "t (°C),année,€"),
    ],
)
def test_encodings(load, encoding, names):
    data = load(f"{names}\n{BODY}".encode(encoding))
    assert ([*data.feature_names, data.target_name], data.X.tolist()) == (names.split(","), X)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_is_far_down(load, encoding):
    data = load((CSV + BODY * 20_000 + "1,2,thé vert\n").encode(encoding))
    assert (len(data.y), data.y[-1]) == (80_005, "thé vert")
