import math

import numpy as np
import pytest

import kdlearn as kd
from tests.plot.drawn import SIX, boxes, marked


def test_the_worked_box():
    ax = kd.plot.box_query(kd.KDTree(SIX), (3, 5), (6, 8))
    assert ax.get_title() == "1 in the box; 3 of 6 visited"
    assert boxes(ax, "box") == [(3, 5, 6, 8)]
    assert marked(ax, "best") == [(4, 7)]
    assert marked(ax, "measured") == [(5, 4), (7, 2)]
    assert marked(ax, "pruned") == [(2, 3), (8, 1), (9, 6)]
    below, beside = boxes(ax, "pruned boxes")
    assert (below[2:], beside[0]) == ((7, 4), 7)


def test_an_open_side_runs_out_of_the_picture():
    ax = kd.plot.box_query(kd.KDTree(SIX), (5, -math.inf), (math.inf, 4))
    ((left, bottom, right, top),) = boxes(ax, "box")
    assert (left, top) == (5, 4)
    assert bottom < ax.get_ylim()[0] and right > ax.get_xlim()[1]
    assert marked(ax, "best") == [(5, 4), (7, 2), (8, 1)]


def test_the_visits_are_those_of_a_search_with_walls_on_planes():
    tree = kd.KDTree(np.random.default_rng(0).integers(0, 9, (80, 2)))
    low, high, reached = (2, 4), (4, 5), [tree.root]
    for node in reached:
        plane = node.point[node.axis]
        reached += filter(
            None, [low[node.axis] <= plane and node.left, high[node.axis] >= plane and node.right]
        )
    ax = kd.plot.box_query(tree, low, high)
    assert sorted(marked(ax, "best") + marked(ax, "measured")) == sorted(node.point for node in reached)


def test_a_box_that_is_inside_out_is_refused():
    with pytest.raises(ValueError, match="low is above high"):
        kd.plot.box_query(kd.KDTree(SIX), (6, 8), (3, 5))
