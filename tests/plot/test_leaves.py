"""The picture and the explorer of a search among buckets."""

import numpy as np
import pytest

import kdlearn as kd
from tests import oracle
from tests.plot.drawn import boxes, marked, parts

POINTS = np.random.default_rng(0).random((300, 2))


@pytest.mark.parametrize("test", ["planes", "boxes"])
@pytest.mark.parametrize("size", [1, 16, 300])
@pytest.mark.parametrize("query", [(0.4, 0.6), (2, 1.5)])
def test_the_ball_passes_through_the_nearest_point_which_was_measured(test, size, query):
    ax = kd.plot.buckets(POINTS, query, size, test=test)
    distances, rows = oracle.ranking(POINTS, query)
    np.testing.assert_allclose(np.hypot(*(parts(ax, "ball")[0].get_xydata() - query).T), distances[0])
    assert tuple(POINTS[rows[0]]) in marked(ax, "measured")
    assert f"{len(boxes(ax, 'opened'))} of {len(boxes(ax, 'buckets'))} buckets" in ax.get_title()
    assert f"{len(marked(ax, 'measured'))} of 300 points" in ax.get_title()


def test_boxes_open_fewer_buckets_than_planes_for_a_distant_query():
    planes, tight = (
        set(marked(kd.plot.buckets(POINTS, (2, 1.5), 8, test=test), "measured"))
        for test in ("planes", "boxes")
    )
    assert tight < planes


def test_the_explorer_follows_each_control():
    explorer = kd.explore.buckets(POINTS, (2, 1.5))
    for name, value in [("test", "boxes"), ("size", 5), ("query_x", 0.5), ("query_y", 0.5)]:
        before = explorer.png
        explorer.controls[name].value = value
        assert explorer.png != before
    assert kd.plot.buckets(POINTS, (0.5, 0.5), 5, test="boxes").get_title() in explorer.texts


@pytest.mark.parametrize(
    ("options", "words"), [({"size": 0}, "size"), ({"test": "balls"}, "'planes', 'boxes'")]
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(ValueError, match=words):
        kd.plot.buckets(POINTS, (0, 0), **options)
