import numpy as np
from hypothesis import assume, given, settings

import kdlearn as kd
from tests import oracle
from tests.indexes import every_index
from tests.search.properties import assert_exact, assert_right_to_rounding, searches


@every_index
@given(case=searches())
def test_rows_and_bits_match_brute_force(make_index, case):
    assert_exact(make_index(case[0]), *case)


@every_index
@settings(max_examples=40)
@given(case=searches(ps=(0.25, 0.5, 1.5, 3, 7, 1000), sizes=(1, 2, 5, 12, 70)))
def test_other_p_is_right_to_rounding(make_index, case):
    points, (query, *_), k, p = case
    index = make_index(points)
    true_distances = np.array([oracle.distance(point, query, p) for point in points])
    assert_right_to_rounding(index, query, k, true_distances, p)
    distances, rows = index.query(query, k, p=p)
    assert (distances >= np.abs(points[rows] - query).max(axis=1)).all()


@every_index
@settings(max_examples=40)
@given(case=searches(ps=(0.25, 0.5, 1 / 3, 1.5, 3, 7, 1000)))
def test_other_p_gives_the_scans_very_bits(make_index, case):
    points, queries, k, p = case
    np.testing.assert_equal(
        make_index(points).query(queries, k, p=p), kd.LinearScan(points).query(queries, k, p=p)
    )


@every_index
@settings(max_examples=40)
@given(case=searches())
def test_cosine_is_right_to_rounding(make_index, case):
    points, (query, *_), k, _ = case
    assume(points.any(axis=1).all() and query.any())
    true_distances = np.array([oracle.cosine(point, query) for point in points])
    assert_right_to_rounding(make_index(points, metric="cosine"), query, k, true_distances, atol=1e-15)


@every_index
@settings(max_examples=25)
@given(case=searches())
def test_a_batch_answers_as_its_queries_do_alone(make_index, case):
    points, queries, k, p = case
    index = make_index(points)
    r = index.query(queries[0], k, p=p)[0][-1]
    distances, rows = index.query_radius(queries, r, p=p)
    counts = index.count_radius(queries, r, p=p)
    for position, query in enumerate(queries):
        alone = index.query_radius(query, r, p=p)
        assert distances[position].tolist() == alone[0].tolist()
        assert rows[position].tolist() == alone[1].tolist()
        assert counts[position] == len(alone[1])
