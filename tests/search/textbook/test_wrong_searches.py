"""The property tests can fail: each plausible mistake, put in the real search's place, turns them red."""

from functools import partial

import pytest
from hypothesis import Phase, given, settings

import kdlearn as kd
from kdlearn.distances import lp_distance
from kdlearn.search.textbook import search as search_module
from tests.search.properties import assert_exact, searches


def faulty_search(mistake, node, query, p, best, watch=None):
    if node is None:
        return
    again = partial(faulty_search, mistake, query=query, p=p, best=best)
    offset = query[node.axis] - node.point[node.axis]
    near, far = (node.left, node.right) if offset < 0 else (node.right, node.left)
    again(near)
    for _ in range(2 if mistake == "offers a point twice" else 1):
        best.offer(lp_distance(query, node.point, p), node.row)
    if far is None:
        return
    crosses = {
        "never crosses": False,
        "far child's coordinate": abs(query[node.axis] - far.point[node.axis]) <= best.reach,
        "far child's point": lp_distance(query, far.point, p) <= best.reach,
        "needs a near child": near is not None and abs(offset) <= best.reach,
        "squared distance": abs(offset) <= best.reach**2,
        "skips a plane at the reach": abs(offset) < best.reach,
    }.get(mistake, abs(offset) <= best.reach)
    for _ in range(crosses * (2 if mistake == "searches a subtree twice" else 1)):
        again(far)


@pytest.fixture
def use(monkeypatch):
    return lambda mistake: monkeypatch.setattr(search_module, "search", partial(faulty_search, mistake))


@settings(phases=[Phase.generate], report_multiple_bugs=False)
@given(case=searches())
def run_property(case):
    assert_exact(kd.KDTree(case[0]), *case)


def test_the_stand_in_passes_when_it_makes_no_mistake(use):
    use(None)
    run_property()


@pytest.mark.parametrize(
    "mistake",
    [
        "never crosses",
        "far child's coordinate",
        "far child's point",
        "needs a near child",
        "squared distance",
        "skips a plane at the reach",
        "offers a point twice",
        "searches a subtree twice",
    ],
)
def test_each_mistake_is_caught(use, mistake):
    use(mistake)
    # Too few neighbours do not fit the result's row, which NumPy reports as a ValueError.
    with pytest.raises((AssertionError, ValueError)):
        run_property()


@pytest.mark.parametrize(
    ("mistake", "points", "query", "wrong", "right"),
    [
        ("never crosses", [(0, 1), (1, 0)], (2, 3), (1, 0), (0, 1)),
        ("far child's coordinate", [(0, 2), (1, 1), (2, 3), (3, 4)], (4, 0), (2, 3), (1, 1)),
        ("far child's point", [(0, 1), (1, 4), (2, 5), (5, 3)], (3, 0), (5, 3), (0, 1)),
        ("needs a near child", [(0, 1), (2, 0)], (3, 5), (2, 0), (0, 1)),
        ("squared distance", [(0, 0.2), (0.1, 0)], (0.2, 0.2), (0.1, 0), (0, 0.2)),
    ],
)
def test_the_smallest_input_that_shows_each_mistake(use, mistake, points, query, wrong, right):
    tree = kd.KDTree(points)
    assert points[tree.query(query)[1][0]] == right
    use(mistake)
    assert points[tree.query(query)[1][0]] == wrong
