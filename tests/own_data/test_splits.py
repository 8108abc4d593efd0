"""Dealing rows into fair piles."""

import numpy as np
import pandas as pd
import pytest

from kdlearn.own_data import deal, group_equal_rows


@pytest.mark.parametrize("seed", range(5))
def test_every_pile_gets_its_share_of_each_class(seed):
    y = np.repeat(["a", "b", "c"], [61, 30, 9])
    shares = pd.crosstab(y, deal(y, 4, seed=seed)).to_numpy()
    assert np.abs(shares - shares.mean(axis=1, keepdims=True)).max() < 2


def test_numbers_are_spread_evenly_and_the_seed_matters():
    y = np.arange(100.0)
    assert (np.sort(deal(y, 4).reshape(25, 4)) == np.arange(4)).all()
    assert (deal(y, 4, seed=1) != deal(y, 4, seed=2)).any()


def test_a_group_is_never_parted():
    rng = np.random.default_rng(0)
    patients = rng.choice([f"p{number}" for number in range(40)], 300)
    assert pd.Series(deal(rng.random(300), 5, patients)).groupby(patients).nunique().max() == 1


def test_rows_with_the_same_gaps_and_words_are_equal():
    X = pd.DataFrame({"x": [np.nan, *range(30), np.nan, 0], "word": pd.Categorical([*"a" * 32, "b"])})
    groups = group_equal_rows(X)
    assert groups[0] == groups[31]
    assert len(set(groups)) == 32


def test_a_few_different_rows_are_split_one_by_one(capsys):
    assert len(set(group_equal_rows(np.random.default_rng(0).integers(3, size=(200, 2))))) == 200
    assert "only 9 different rows, the table is split row by row" in capsys.readouterr().out
