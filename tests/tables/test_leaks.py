"""Columns that give the target away are left out and named. Good features stay."""

import numpy as np
import pandas as pd
import pytest

ROWS = "1,5.5,a\n2,6.5,b\n3,7.5,a\n"
KINDS = np.repeat(["a", "b", "c"], 20)
MASS = np.random.default_rng(0).normal(50, 9, 60).round(1)

pytestmark = pytest.mark.parametrize("mixed", [False, True])


def table(header=True, **first):
    return pd.DataFrame({**first, "mass": MASS, "kind": KINDS}).to_csv(index=False, header=header)


@pytest.mark.parametrize(
    "name", ["id", "ID", " No. ", "index", "Row", "sample_id", "PassengerId", "userid", "序号", "#", ""]
)
def test_identifiers_are_left_out(load, mixed, name):
    data = load(f"{name},x,kind\n{ROWS}", mixed=mixed)
    assert data.feature_names == ["x"]
    assert "(an identifier)" in repr(data)


@pytest.mark.parametrize("name", ["year", "acid", "humid", "body mass index", "no of rooms", "width"])
def test_other_unique_columns_are_features(load, mixed, name):
    assert load(f"{name},x,kind\n{ROWS}", mixed=mixed).feature_names == [name, "x"]


def test_nitric_oxide_is_a_feature(load, mixed):
    assert load(f"id,NO,kind\n{ROWS}", mixed=mixed).feature_names == ["NO"]


def test_an_identifier_may_mix_numbers_and_text(load, mixed):
    assert load(f"id,x,kind\n{ROWS}C4,1,b\n", mixed=mixed).feature_names == ["x"]


LEAKS = {
    "id": (np.arange(60) // 2 * 7, "an identifier"),
    "code": (np.repeat([3, 1, 2], 20), "a likely leak"),
    "gappy": (np.where(np.arange(60) % 7, np.repeat([3, 1, 2], 20), np.nan), "a likely leak"),
    "count": (np.arange(1, 61), "it counts the rows"),
    "shuffled": (np.random.default_rng(0).permutation(60), "it counts the rows"),
    "thinned": (np.delete(np.arange(63), [5, 6, 40]), "it counts the rows"),
}


@pytest.mark.parametrize("name", LEAKS)
def test_a_leak_is_named_and_left_out_unless_asked_for(load, mixed, name):
    values, reason = LEAKS[name]
    data = load(table(**{name: values}), mixed=mixed)
    assert (data.feature_names, len(data.y)) == (["mass"], 60)
    assert f"{name} ({reason}" in repr(data)
    assert load(table(**{name: values}), features=[name, "mass"], mixed=mixed).feature_names == [name, "mass"]


def test_the_classes_under_other_words_are_a_leak(load, mixed):
    assert load(table(alias=np.repeat(["x", "y", "z"], 20)), mixed=mixed).feature_names == ["mass"]


@pytest.mark.parametrize("first", [np.arange(1, 61), 1_000_025 + np.arange(60) ** 2])
def test_row_numbers_and_serial_numbers_without_a_header(load, mixed, first):
    assert load(table(header=False, first=first), mixed=mixed).feature_names == ["column 1"]


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize(
    "first",
    [
        {"year": np.arange(1960, 2020)},
        {"year": np.repeat(np.arange(2000, 2012), 5)},
        {"age": np.arange(18, 78)},
        {"legs": np.repeat([2, 4, 4], 20)},
        {"nearly": np.append(np.repeat([1, 2, 3], 20)[:-1], 1)},
        {"apart": np.repeat([10, 20, 30], 20) + np.arange(60) % 4},
        {"salary": np.random.default_rng(0).permutation(60) * 997 + 20_000},
    ],
)
def test_sorted_years_and_strong_predictors_stay(load, mixed, header, first):
    assert len(load(table(header, **first), mixed=mixed).feature_names) == 2
