"""FastKDTree on tables with many equal points, which it holds once each."""

import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kdlearn as kd
from kdlearn.search.fast import layout, packed
from tests import oracle
from tests.search.awkward import assert_same_as_scan, draw, every_kind


def grid(n, d, side):
    return np.random.default_rng(0).integers(side, size=(n, d)).astype(float)


@pytest.mark.parametrize(("d", "side"), [(1, 900), (2, 30), (3, 4), (9, 2)])
@pytest.mark.parametrize("k", [1, 2, 10, 35, 400])
@pytest.mark.parametrize("p", [1, 2, math.inf])
def test_tied_points_share_out_their_lowest_rows(d, side, k, p):
    points = grid(6000, d, side)
    tree = kd.FastKDTree(points)
    assert len(tree._packed.tree.rows) == len(np.unique(points, axis=0))
    assert_same_as_scan(tree, points, np.vstack([points[:40], points[:40] + 0.5]), k, p)


@every_kind
@pytest.mark.parametrize("fewest", [0, math.inf])
@pytest.mark.parametrize(("d", "k"), [(2, 3), (4, 90), (40, 8)])
def test_the_answers_do_not_depend_on_what_the_sample_shows(kind, fewest, d, k, monkeypatch):
    monkeypatch.setattr(packed, "FEWEST_REPEATS", fewest)
    points, queries = draw(kind, 2000, d, 12)
    points = np.vstack([points, points[::3], points[:5].repeat(70, axis=0)])
    assert_same_as_scan(kd.FastKDTree(points), points, queries, k, 2)


@given(
    st.lists(st.tuples(*[st.sampled_from([-1.0, -0.0, 0.0, 2.0])] * 2), min_size=1, max_size=40), st.data()
)
def test_small_tables_agree_with_the_oracle(points, data):
    k = data.draw(st.integers(1, len(points)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(packed, "FEWEST_REPEATS", 0)
        tree = kd.FastKDTree(points)
    distances, rows = oracle.ranking(np.array(points), np.zeros(2))
    np.testing.assert_equal(tree.query([0, 0], k), (distances[:k], rows[:k]))
    assert tree.count_radius([0, 0], distances[k - 1]) == (distances <= distances[k - 1]).sum()
    assert (len(tree), len(tree._packed.tree.rows)) == (len(points), len(set(points)))


@pytest.mark.parametrize("arrange", [np.repeat, lambda x, times, axis: np.concatenate([x] * times)])
def test_the_sample_finds_repeats_however_they_are_arranged(arrange):
    points = np.random.default_rng(0).random((20_000, 3))
    assert not packed.has_many_duplicates(points)
    assert packed.has_many_duplicates(table := arrange(points, 5, axis=0))
    found = packed.chain_equal(table)
    np.testing.assert_array_equal(found.first_rows, np.sort(np.unique(table, axis=0, return_index=True)[1]))
    assert set(found.copies[found.first_rows]) == {5}
    assert (found.next_equal == layout.NO_ROW).sum() == len(points)


@pytest.mark.parametrize("metric", ["minkowski", "cosine"])
def test_a_pickle_holds_only_the_points(metric):
    points = grid(5000, 3, 6) + 1
    tree = kd.FastKDTree(points, metric=metric)
    data = pickle.dumps(tree)
    assert len(data) < 1.01 * points.nbytes
    np.testing.assert_equal(pickle.loads(data).query(points[:50], 40), tree.query(points[:50], 40))
