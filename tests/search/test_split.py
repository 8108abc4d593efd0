"""The copy that an estimator keeps of a wide table: it must hold every bit, or not be used."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import kdlearn as kd
from kdlearn.search import blocks
from kdlearn.search.split import SplitTable


@pytest.fixture
def table():
    return np.random.default_rng(0).normal(size=(2100, 32))


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("arrange", [np.asarray, np.asfortranarray, lambda x: x[::-1, ::-1]])
def test_every_bit_comes_back(table, arrange, workers, monkeypatch):
    monkeypatch.setattr(blocks, "CELLS_AT_ONCE", 2000)
    monkeypatch.setattr(blocks, "WORTH_A_THREAD_SECONDS", 0)
    edges = 2.0 ** np.arange(-125, 25, 5)[:, None] * [1, -1]
    awkward = [edges, np.nextafter(edges, 0), edges * (1 + 2.0**-24), edges * (1 - 2.0**-25), [[0.0, -0.0]]]
    table[1:122, :2] = np.vstack(awkward)
    table = arrange(table)
    split = SplitTable.attempt(table, workers)
    for restore in (split.copy, split.whole, split.copy):
        np.testing.assert_array_equal(restore().view(np.int64), table.view(np.int64))
        np.testing.assert_array_equal(split[np.array([7, 2099, 7])], table[[7, 2099, 7]])


def test_threads_share_one_restored_table(table):
    split = SplitTable.attempt(table, 1)
    with ThreadPoolExecutor(4) as pool:
        tables = list(pool.map(lambda _: split.whole(), range(8)))
    assert all(each is tables[0] for each in tables)


def test_pickling_leaves_an_estimator_as_it_was(table):
    model = kd.KNNRegressor().fit(table, table[:, 0])
    assert len(pickle.dumps(model)) < 1.05 * table.nbytes
    assert model._index._parts[0]._stored._whole is None


def test_a_caller_who_forbids_underflow_still_gets_answers():
    X = np.random.default_rng(0).normal(size=(400, 220))
    X[5] *= 1e-25
    X[6] = 2 * X[5]
    with np.errstate(all="raise"):
        assert kd.KNNRegressor(1).fit(X, np.arange(400)).predict(X[:30]).tolist() == list(range(30))


@pytest.mark.parametrize("value", [1.1e-39, -1e-60, 5e-324, 1e12, 1e39, -1e300])
def test_one_number_beyond_float32_gets_a_plain_copy(table, value):
    table[1234, 5] = value
    assert SplitTable.attempt(table, 1) is None
    model = kd.KNNRegressor().fit(table, table[:, 0])
    np.testing.assert_array_equal(model._index.points(), table)


@pytest.mark.parametrize("change", [lambda x: x + 1000, lambda x: x * 1e-9, np.zeros_like])
def test_a_table_that_needs_a_new_origin_or_unit_is_not_split(table, change):
    assert SplitTable.attempt(change(table), 1) is None


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.float16])
@pytest.mark.parametrize(("value", "word"), [(np.nan, "NaN"), (-np.inf, "-inf")])
@pytest.mark.parametrize("row", [0, 2099])
def test_a_bad_cell_is_named(table, dtype, value, word, row):
    table[row, 31] = value
    with pytest.raises(ValueError, match=f"X has {word} .*row {row}, column 31"):
        kd.KNNRegressor().fit(table.astype(dtype), np.zeros(len(table)))


@pytest.mark.parametrize("dtype", ["f8", "f4", ">f4", ">f8", "u1", "i2", "i8", "?"])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_an_estimator_answers_as_the_scan_does_and_owns_its_copy(table, dtype, weights):
    X, y, queries = (np.abs(table) * 3 // 0.7 * 0.7).astype(dtype), table[:, 0], np.abs(table[:40]) * 3
    scan = kd.KNNRegressor(weights=weights, algorithm="brute").fit(X, y)
    model = kd.KNNRegressor(weights=weights).fit(X, y)
    assert isinstance(model._index._parts[0]._stored, SplitTable)
    X[:] = 0
    np.testing.assert_array_equal(model.predict(queries), scan.predict(queries))
    np.testing.assert_equal(model.kneighbors(queries), scan.kneighbors(queries))
    np.testing.assert_equal(pickle.loads(pickle.dumps(model)).kneighbors(queries), scan.kneighbors(queries))
    for each in (model, scan):
        each.partial_fit(table, y).set_params(p=1)
    np.testing.assert_array_equal(model.predict(queries), scan.predict(queries))
