"""Files that are easy to misread without a word."""

import pytest

ROWS = "\n1.5,2,a\n3,4.5,b\n5,6,a\n"
LONG = 2**53 + 1


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        *(("cp1252", names) for names in ("Höhe,Länge,Art", "m²,durée,£")),
        *(("gb18030", names) for names in ("a,b,类", "面积(m2),x,k", "長度,寬度,種類", "身高,体重,王喆")),
    ],
)
def test_western_and_chinese_names_are_told_apart(load, encoding, names):
    data = load((names + ROWS).encode(encoding))
    assert [*data.feature_names, data.target_name] == names.split(",")
    assert 'encoding="cp1252"' in repr(data)


@pytest.mark.parametrize("names", ["temp °C,µg,class", "año,peso,clase"])
def test_western_names_that_also_fit_chinese_are_told_by_the_rest_of_the_table(load, names):
    data = load((names + "\n1.5,2,Iris-setosa\n3,4.5,Iris-virginica\n5,6,Iris-setosa" * 50).encode("cp1252"))
    assert [*data.feature_names, data.target_name] == names.split(",")


def test_any_encoding_beyond_ascii_is_called_a_guess(load):
    assert "The encoding is a guess" in repr(load(("x,y,学校" + ROWS).encode("gbk")))
    assert load(("x,y,学校" + ROWS).encode("gbk"), encoding="gbk").target_name == "学校"
    assert "guess" not in repr(load("x,y,school" + ROWS))
    assert "guess" not in repr(load(("x,y,学校" + ROWS).encode("utf-8-sig")))


@pytest.mark.parametrize("encoding", ["cp1251", "shift_jis", "utf-16-le", "UTF8"])
def test_a_named_encoding_is_no_guess(load, encoding):
    data = load(("рост,вес,вид" + ROWS).encode(encoding), "вид", encoding=encoding)
    assert (data.feature_names, data.y.tolist()) == (["рост", "вес"], ["a", "b", "a"])
    assert "guess" not in repr(data)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "вид"}, "no column called 'вид'.*pass encoding="),
        ({"features": ["вес"]}, "no column called 'вес'.*pass encoding="),
        ({"encoding": "utf-8"}, "not all utf-8 text"),
        ({"encoding": "russian"}, "encoding must be"),
        ({"encoding": "hex"}, "encoding must be"),
    ],
)
def test_a_wrong_encoding_is_named(load, options, message):
    with pytest.raises(ValueError, match=message):
        load(("рост,вес,вид" + ROWS).encode("cp1251"), **options)


@pytest.mark.parametrize("other", ["1", "NA", "null"])
@pytest.mark.parametrize("number", [LONG, -LONG, 2**63 + 1, 10**30 + 1])
def test_a_whole_number_that_would_be_rounded_is_refused(load, number, other):
    with pytest.raises(ValueError, match=f"line 4, column 'x': '{number}' has too many digits"):
        load(f"x,kind\n5,a\n{other},a\n{number},b\n")


def test_large_numbers_that_lose_nothing_are_kept(load):
    data = load(f"id,x,z,kind\n{LONG},{2**60},6.02e23,a\n{LONG + 2},1,2,b\n")
    assert data.X.tolist() == [[2**60, 6.02e23], [1, 2]]


def test_a_long_decimal_late_in_a_big_file_keeps_its_digits(load):
    data = load("x,kind\n" + "1.5,a\n" * 110_000 + "0.00012345678901234567,b\n")
    assert data.X[-1, 0] == 0.00012345678901234567


@pytest.mark.parametrize(
    "codes",
    [
        ["01", "1", "2"],
        ["1.1", "1.10", "1.2"],
        ["1.1", "1.10", "2b"],
        ["01", "1", "a", "b", "c"],
        [f"{LONG}", "1"],
    ],
)
@pytest.mark.parametrize(
    "form", ["x,kind\n{0}.5,{1}", "{0}.5,{1}", ",,x,kind\n,,{0}.5,{1}", 'x,kind\n"{0}",1.5,{1}']
)
def test_codes_that_look_like_numbers_stay_apart(load, codes, form):
    *header, row = form.split("\n")
    lines = [*header, *(row.format(*numbered) for numbered in enumerate(codes * 2))]
    assert load("\n".join(lines)).y.tolist() == codes * 2


@pytest.mark.parametrize("first", ["2", "word"])
def test_codes_stay_apart_far_down_a_big_file(load, first):
    data = load("x,kind\n" + f"1.5,{first}\n" * 600_000 + "1.5,01\n1.5,1\n" * 200_000)
    assert data.y[[0, -2, -1]].tolist() == [first, "01", "1"]


def test_a_quantity_written_in_two_ways_stays_a_number(load):
    data = load("x,price\n1,2.5\n2,2.50\n3,4\n4,4.0\n5,7.25\n")
    assert data.y.tolist() == [2.5, 2.5, 4, 4, 7.25]
    assert "'2.5' and '2.50' count as one number" in repr(data)


def test_a_last_column_of_missing_cells_is_still_the_last(load):
    with pytest.raises(ValueError, match="every row has a missing cell, in: column 2"):
        load("1.5,2,?\n3,4.5,?\n")


def test_a_trailing_separator_is_no_column_and_the_report_says_so(load):
    data = load("1.5,2,7,\n3,4.5,8,\n")
    assert data.y.tolist() == [7, 8]
    assert "position -1 is column 2" in repr(data)


def test_true_and_false_are_not_called_text(load):
    assert "wet (true/false" in repr(load("x,wet,kind\n1,TRUE,a\n2,false,b\n3,,b\n"))
