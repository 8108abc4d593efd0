"""mixed=True: categories, gaps and amounts."""

import numpy as np
import pandas as pd
import pytest

from kdlearn.paths import DATA
from tests.tables.test_layouts import WITH_HEADER, X

ROWS = range(120)


def column(cells):
    rng = np.random.default_rng(0)
    others = {"age": rng.normal(40, 9, len(cells)).round(1), "ok": rng.choice(["yes", "no"], len(cells))}
    return pd.DataFrame({"c": cells, **others}).to_csv(index=False)


def test_it_agrees_with_pandas(load):
    data = load((DATA / "penguins.csv").read_bytes(), "species", mixed=True)
    expected = pd.read_csv(DATA / "penguins.csv")
    assert data.y.tolist() == expected.pop("species").tolist()
    pd.testing.assert_frame_equal(
        data.X, expected.astype({"island": "category", "sex": "category", "year": float})
    )


@pytest.mark.parametrize("form", WITH_HEADER)
def test_every_layout_gives_the_same_numbers(load, form):
    assert load(WITH_HEADER[form], "kind", mixed=True).X[["x", "y"]].to_numpy().tolist() == X


def test_a_gap_costs_its_row_only_in_the_target(load):
    data = load("x,colour,kind\n1,red,a\n?,,b\n3,red,\n4,blue,b\n", mixed=True)
    assert data.lines.tolist() == [2, 3, 5]
    assert data.X.isna().to_numpy().tolist() == [[False, False], [True, True], [False, False]]


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ([f"Smith, {row}th of that name" for row in ROWS], "seldom recurs"),
        ([f"PC {row}" if row % 4 == 1 else 1000 + row * 7 for row in ROWS], "seldom recurs"),
        ([1001, "PC 17", 2002, 3003], "seldom recurs"),
        ([f"C{row // 2 * 2 if row < 40 else row}" if row % 3 else "" for row in ROWS], "seldom recurs"),
        ([f"I would say that this one was just about {row % 3} stars" for row in ROWS], "free text"),
        ([f"2024-01-{row % 9 + 1:02}" for row in ROWS], "dates or times"),
        ([f"{row / 2} kg" for row in ROWS], "numbers with units"),
    ],
)
def test_text_that_is_no_category_is_left_out_with_its_reason(load, cells, reason):
    data = load(column(cells), mixed=True)
    assert data.feature_names == load(column(cells)).feature_names == ["age"]
    assert reason in repr(data)


def test_one_word_among_hundreds_of_numbers_is_a_typo(load):
    with pytest.raises(ValueError, match="line 302, column 'c': 'PC 17' is not a number"):
        load(column([*range(0, 900, 3), "PC 17"]), mixed=True)


@pytest.mark.parametrize("words", [["2", "3", "4", "5more"], ["low", "high"], ["None", "some"], ["a", "A"]])
def test_recurring_words_are_categories(load, words):
    assert load(column(words * 30), mixed=True).X["c"].tolist() == words * 30


@pytest.mark.parametrize("header", ["", "size,colour,kind\n"])
def test_a_table_of_words_alone(load, header):
    data = load(header + "big,red,a\nsmall,red,b\nbig,blue,b\nsmall,blue,a\n", mixed=True)
    assert (data.X.iloc[0].tolist(), data.y.tolist()) == (["big", "red"], list("abba"))


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["$632,700", "$98,000", "-$5,000"], [632700, 98000, -5000]),
        (["€ 1.234,50", "€ 3,20", "€ 7"], [1234.5, 3.2, 7]),
        (["12.5%", "7%", "100 %"], [12.5, 7, 100]),
    ],
)
def test_amounts_are_numbers_as_features_and_as_targets(load, cells, numbers):
    assert load(column(cells), mixed=True).X["c"].tolist() == numbers
    assert load(column(cells), "c", mixed=True).y.tolist() == numbers


def test_two_currencies_are_not_added_up(load):
    with pytest.raises(ValueError, match="line 4, column 'c': '€7' is not a number"):
        load(column(["$5", "$6", "€7"]), mixed=True)


@pytest.mark.parametrize("other", ["rose", "ROSE", "Rose.", "Ｒｏｓｅ"])
def test_spellings_of_one_word_merge_and_the_report_says_so(load, other):
    text = column(["Rose", other, "Rose", "Tulip"])
    for data in (load(text, "c"), load(text, "c", mixed=True)):
        assert data.y.tolist() == ["Rose", "Rose", "Rose", "Tulip"]
        assert f"read {other!r} as 'Rose'" in repr(data)
    assert load(text, mixed=True).X["c"].tolist() == ["Rose", "Rose", "Rose", "Tulip"]


@pytest.mark.parametrize("words", [["a", "A"], ["mW", "MW"], ["AAbb", "AaBb", "aabb"], ["type a", "type A"]])
def test_case_that_may_be_the_meaning_is_kept(load, words):
    assert load(column(words * 3), "c").y.tolist() == words * 3


def test_options_say_what_is_a_gap(load):
    text = "x,z,region\n1,-999,NA\nNA,2,EU\n3,-,NA\n"
    data = load(text, mixed=True, missing=["-", -999], not_missing=["NA"])
    assert data.y.tolist() == ["NA", "EU", "NA"]
    np.testing.assert_array_equal(data.X, [[1, np.nan], [np.nan, 2], [3, np.nan]])


def test_codes_can_be_named_as_categories(load):
    assert load(column(["01", "2", "10"]), mixed=True, categories=["c"]).X["c"].tolist() == ["01", "2", "10"]


def test_new_rows_are_read_as_the_first_table_was(load):
    first = load(
        "doors,colour,x,kind\n" + "2,Red,1,a\n5more,Blue,2,b\n2,Blue,3,b\n5more,Red,4,a\n", mixed=True
    )
    new = load("X,colour,doors\n,RED,2\n,green,4\nNA,NA,NA\n", None, first.feature_names, mixed=True)
    assert list(new.X) == first.feature_names
    assert new.X.dtypes.map(str).tolist() == first.X.dtypes.map(str).tolist()
    assert new.X.iloc[:2, :2].to_numpy().tolist() == [["2", "Red"], ["4", "green"]]
    assert new.lines.tolist() == [2, 3, 4]
    with pytest.raises(ValueError, match="line 2, column 'x': 'big' is not a number"):
        load("x,colour,doors\nbig,red,2\n", None, first.feature_names, mixed=True)
    with pytest.raises(ValueError, match="line 3 has 2 cells"):
        load("x,colour,doors\n1,red,2\n1,2\n1,red,2\n", None, first.feature_names, mixed=True)


@pytest.mark.parametrize("row", ["?,zed,red,1.5", "zed,red,1.5", "red,1.5"])
def test_new_rows_without_names_may_keep_the_unused_columns(load, row):
    first = load("a,ann,red,1\nb,bob,red,2.5\na,cy,blue,3\nb,di,blue,4\n", 0, mixed=True)
    assert load(row, None, first.feature_names, mixed=True).X.to_numpy().tolist() == [["red", 1.5]]
