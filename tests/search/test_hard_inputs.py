"""Kinds of input on which neighbour searches go wrong. Every index meets every kind."""

import math

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import kdlearn as kd
from kdlearn import validation
from tests import oracle
from tests.indexes import every_index
from tests.search.properties import assert_exact, assert_right_to_rounding

pytestmark = every_index

SQUARE = [[0, 0], [1, 0], [0, 1], [1, 1]]


def rng():
    return np.random.default_rng(0)


def test_result_shapes(make_index):
    index = make_index(SQUARE)
    assert len(index) == 4
    assert [part.shape for part in index.query([0, 0])] == [(1,), (1,)]
    assert [part.shape for part in index.query([[0, 0]] * 3)] == [(3, 1), (3, 1)]
    assert [part.shape for part in index.query(np.empty((0, 2)), 2)] == [(0, 2), (0, 2)]
    distances, rows = index.query_radius([[0, 0], [9, 9]], 1)
    assert [part.tolist() for part in distances] == [[0, 1, 1], []]
    assert [part.tolist() for part in rows] == [[0, 1, 2], []]
    assert rows[1].dtype.kind == "i"
    assert index.count_radius([[0, 0], [9, 9]], math.inf).tolist() == [4, 4]


@pytest.mark.parametrize("p", [1, 2, math.inf])
@pytest.mark.parametrize(("width", "step"), [(4, 1), (4, 0.1), (40, 1), (40, 1 / 3)])
def test_ties_go_to_the_lower_row_so_answers_are_prefixes(make_index, p, width, step):
    points = rng().integers(0, 3, (300, width)) * step
    index = make_index(points)
    assert_exact(index, points, points[:6], 5, p)
    assert (index.query(points[:40], 6, p=p)[1][:, :5] == index.query(points[:40], 5, p=p)[1]).all()


def test_order_follows_the_reported_distance_not_its_square(make_index):
    for pair in ([[5, 4], [4, 7]], [[4, 7], [5, 4]]):
        distances, rows = make_index(pair).query([2.1, 4.7], 2)
        assert distances[0] == distances[1]
        assert rows.tolist() == [0, 1]
        assert make_index(pair).query([2.1, 4.7], 1)[1].tolist() == [0]


@pytest.mark.parametrize("p", [2, 3])
def test_duplicates_come_lowest_row_first(make_index, p):
    two_points = make_index(np.tile([[1.0, 1.0], [2.0, 2.0]], (2_000, 1)))
    assert two_points.query([[1.1, 1], [2, 2]], 3, p=p)[1].tolist() == [[0, 2, 4], [1, 3, 5]]
    assert two_points.count_radius([1, 1], 0, p=p) == 2_000
    signed_zeros = make_index(np.tile([[0.0], [-0.0]], (200, 3)))
    assert signed_zeros.query([5, 5, 5], 4, p=p)[1].tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize(
    "along",
    [np.arange(900.0), -np.arange(900.0), 1.4 ** np.arange(900), 0.75 ** np.arange(900)],
    ids=["rising", "falling", "growing", "shrinking"],
)
def test_sorted_collinear_and_exponential_points(make_index, along):
    points = np.column_stack([along, 2 * along, np.zeros(900)])
    assert_exact(make_index(points), points, points[[0, 450, 899]] * 1.01, 3, 2)


@pytest.mark.parametrize("offset", [1.7e9, -1.7e12])
@pytest.mark.parametrize("width", [1, 50])
def test_large_offset(make_index, offset, width):
    points = offset + np.arange(4.0)[:, None] * np.ones(width)
    assert make_index(points).query(np.full(width, offset + 2.9), 2)[1].tolist() == [3, 2]


@pytest.mark.parametrize("p", [1000, 1e6, 1e300])
@pytest.mark.parametrize("scale", [1, 2.0**-10])
def test_large_p(make_index, p, scale):
    distances, rows = make_index(np.array([[4, 0], [3, 0]]) * scale).query([0, 0], p=p)
    assert (distances.tolist(), rows.tolist()) == ([3 * scale], [1])


@pytest.mark.parametrize("p", [0.5, 1, 2, 3, math.inf])
@pytest.mark.parametrize("scale", [1e-200, 1e200, 1e-160, 1e154, 1e-305])
def test_extreme_scale(make_index, p, scale):
    distances, rows = make_index([[3 * scale], [scale]]).query([0], p=p)
    assert (distances.tolist(), rows.tolist()) == ([scale], [1])
    points = rng().random((70, 3)) * scale
    true_distances = np.array([oracle.precise_distance(point, points[0], p) for point in points])
    assert_right_to_rounding(make_index(points), points[0], 5, true_distances, p)


def test_extreme_and_ordinary_scales_together(make_index):
    points = np.vstack(
        [rng().random((200, 2)) + 1, [[3e-200, 0], [1e-200, 0], [1e200, 3e200], [1e200, 1e200]]]
    )
    assert make_index(points).query([[0, 0], [1e200, 2.1e200]], 2)[1].tolist() == [[201, 200], [202, 203]]


def test_a_distance_that_overflows_is_refused(make_index):
    far_apart = make_index([[1.5e308, 0], [-1.5e308, 0]])
    assert far_apart.query([1.5e308, 1])[0].tolist() == [1]
    for p in (0.5, 1, 2, 3, math.inf):
        with pytest.raises(ValueError, match="overflow"):
            far_apart.query([1.5e308, 0], 2, p=p)
    with pytest.raises(ValueError, match="overflow"):
        make_index(SQUARE).query([5, 7], p=1e-4)


@pytest.mark.parametrize(
    ("dtype", "low", "high"), [("uint8", 0, 255), ("int8", -128, 127), ("bool", 0, 1), ("float16", -6e4, 6e4)]
)
def test_small_types_do_not_wrap(make_index, dtype, low, high):
    distances, _ = make_index(np.array([[high]], dtype)).query(np.array([low], dtype))
    assert distances.tolist() == [high - low]


def test_integers_that_a_float_would_round_are_refused(make_index):
    nanoseconds = 1_700_000_000_000_000_000 + np.arange(3)
    with pytest.raises(ValueError, match="row 1, column 0"):
        make_index(nanoseconds[:, None])
    with pytest.raises(ValueError, match="row 1, column 1"):
        make_index(pd.DataFrame({"level": [0.5, 1, 2], "time": nanoseconds}))


@pytest.mark.parametrize(
    "holder",
    [
        list,
        lambda rows: np.array(rows, dtype=object),
        lambda rows: pd.DataFrame(rows).astype({1: "Int64"}),
        lambda rows: pd.DataFrame(rows).astype({1: object}),
    ],
    ids=["list", "objects", "nullable column", "object column"],
)
def test_such_integers_are_refused_beside_floats_too(make_index, holder):
    base = 1_700_000_000_000_000_000
    index = make_index(holder([[0.5, base], [1.5, base + 256]]))
    for attempt in (make_index, index.query):
        with pytest.raises(ValueError, match=f"{base + 1} in row 1, column 1"):
            attempt(holder([[0.5, base], [0.5, base + 1], [0.5, base + 100]]))


@pytest.mark.parametrize(
    ("metric", "expected"),
    [("euclidean", 5), ("l2", 5), ("manhattan", 7), ("cityblock", 7), ("l1", 7), ("chebyshev", 4)],
)
def test_a_named_metric_has_its_own_p(make_index, metric, expected):
    index, origin = make_index([[3, 4]], metric=metric), np.zeros(2)
    assert index.query(origin)[0] == index.query(origin, p=3)[0] == [expected]
    assert [index.count_radius(origin, expected + extra) for extra in (-0.1, 0.0)] == [0, 1]
    assert kd.distance([3, 4], origin, metric=metric) == expected


@pytest.mark.parametrize("p", [0, -1, math.nan, -math.inf, "2", None, True])
def test_bad_p(make_index, p):
    with pytest.raises((ValueError, TypeError), match="p must be"):
        make_index(SQUARE).query([0, 0], p=p)


@pytest.mark.parametrize("options", [{"p": 0.5}, {"p": 1}, {"p": 2}, {"p": 3}, {"metric": "cosine"}], ids=str)
@pytest.mark.parametrize("width", [3, 30])
def test_a_radius_includes_its_boundary(make_index, options, width):
    points, p = rng().normal(size=(150, width)), options.get("p", 2)
    index = make_index(points[20:], metric=options.get("metric", "minkowski"))
    for query in points[:20]:
        r = index.query(query, 4, p=p)[0][-1]
        assert index.count_radius(query, r, p=p) == len(index.query_radius(query, r, p=p)[1]) == 4
        assert index.count_radius(query, np.nextafter(r, 0), p=p) == 3


@pytest.mark.parametrize("r", [-1, math.nan, [1, 2], "1"])
def test_bad_radius(make_index, r):
    with pytest.raises((ValueError, TypeError), match="r must be"):
        make_index(SQUARE).query_radius([0, 0], r)


@pytest.mark.parametrize("metric", ["minkowski", "cosine"])
@pytest.mark.parametrize(("order", "width"), [("C", 3), ("F", 3), ("C", 1)])
def test_the_callers_array_is_neither_shared_nor_changed(make_index, metric, order, width):
    original = rng().normal(size=(80, width))
    points, queries = original.copy(order), original[:5].copy()
    queries.flags.writeable = False
    index = make_index(points, metric=metric)
    assert (points == original).all()
    points *= -100
    expected = kd.LinearScan(original, metric=metric).query(queries, 3)
    np.testing.assert_array_equal(index.query(queries, 3), expected)


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf, None, "n/a", pd.NA], ids=str)
def test_a_bad_cell_is_named(make_index, bad):
    table = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [9, bad, 9]]
    index = make_index(table[:3])
    for attempt in (make_index, index.query, lambda rows: index.count_radius(rows, 1)):
        with pytest.raises((ValueError, TypeError), match="row 3, column 1"):
            attempt(table)


def test_a_masked_cell_is_missing(make_index):
    with pytest.raises(ValueError, match="row 1, column 0"):
        make_index(np.ma.masked_equal([[1, 2], [-999, 3]], -999))


@pytest.mark.parametrize(
    ("k", "message"), [(0, "at least 1, not 0"), (2.5, "not 2.5"), (5, "k = 5.*= 4"), (True, "not True")]
)
def test_bad_k(make_index, k, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make_index(SQUARE).query([0, 0], k)


@pytest.mark.parametrize(
    ("points", "message"),
    [
        ([], "0 rows"),
        (np.empty((0, 2)), "0 rows"),
        ([[], []], "no columns"),
        ([1, 2, 3], "flat list of 3"),
        ([[1, 2], [3, 4, 5]], "row 0 has 2 and row 1 has 3"),
        (np.zeros((2, 2, 2)), "3 dimensions"),
        ([[1j]], "real numbers"),
        ("iris.csv", "not str"),
        (scipy.sparse.eye(100_000), "74.5 GiB of memory, and the limit is 4 GiB"),
    ],
)
def test_bad_points(make_index, points, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make_index(points)


def test_bad_options_and_width(make_index):
    with pytest.raises(ValueError, match="3 in queries and 2 in the stored points"):
        make_index(SQUARE).query([1, 2, 3])
    with pytest.raises(ValueError, match="'minkowski', 'cosine', .* not 'taxi'"):
        make_index(SQUARE, metric="taxi")
    with pytest.raises(ValueError, match="workers"):
        make_index(SQUARE).query([0, 0], workers=0)


@pytest.mark.parametrize("scale", [1, 1e-250, 1e250])
def test_cosine_of_a_vector_with_itself_is_zero(make_index, scale):
    points = rng().normal(size=(60, 33)) * scale
    index = make_index(points, metric="cosine")
    distances, rows = index.query(points)
    assert distances.ravel().tolist() == [0] * 60
    assert rows.ravel().tolist() == list(range(60))
    assert index.count_radius(points[7], 0) == 1


def test_cosine_names_a_zero_vector(make_index):
    with pytest.raises(ValueError, match="zeros in row 2"):
        make_index([[1, 0], [0, 1], [0, 0]], metric="cosine")
    with pytest.raises(ValueError, match="zeros in row 1"):
        make_index([[1, 0]], metric="cosine").query([[1, 1], [0, 0]])


def test_columns_in_another_order_are_refused(make_index):
    table = pd.DataFrame(SQUARE, columns=["a", "b"])
    index = make_index(table)
    assert index.query(table.iloc[1])[1].tolist() == [1]
    for swapped in (table[["b", "a"]], table[["b", "a"]].iloc[1]):
        with pytest.raises(ValueError, match=r"must be \['a', 'b'\]"):
            index.query(swapped)


def test_only_a_true_count_refuses_a_radius(make_index, monkeypatch):
    monkeypatch.setattr(validation, "MAX_RESULT_BYTES", 16 * 2600)
    queries = np.where(np.arange(257) % 4 == 0, 0.0, 9.0)[:, None]
    for batch in (queries, queries[:128]):  # Evenly spaced samples of these fall on the cluster alone.
        rows = make_index(rng().random((40, 1))).query_radius(batch, 2)[1]
        assert sum(map(len, rows)) == 40 * (batch == 0).sum()


def test_a_result_too_large_is_refused(make_index, monkeypatch):
    index, queries = make_index(rng().random((4_000, 1))), np.zeros((1_000_000, 1))
    with pytest.raises(ValueError, match="limit for one result is 4 GiB"):
        index.query(queries, 4_000)
    with pytest.raises(ValueError, match="limit for one result is 4 GiB"):
        index.query_radius(queries, 2)
    monkeypatch.setattr(validation, "MAX_RESULT_BYTES", 100_000)
    mostly_far = np.where(np.arange(81) % 10 == 5, 0.0, 9.0)[:, None]
    with pytest.raises(ValueError, match="limit for one result"):
        index.query_radius(mostly_far, 2)


@pytest.mark.parametrize("nudge", [0, 1, 64, 2**20])
def test_distances_that_differ_only_in_their_last_bits(make_index, nudge):
    points = 1 + np.random.default_rng(0).permutation(100)[:, None] * nudge * 2.0**-52
    rows = make_index(points).query(np.zeros((9, 1)), 30, p=1)[1]
    assert (rows == points[:, 0].argsort(kind="stable")[:30]).all()
