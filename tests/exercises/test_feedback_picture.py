"""The picture of a missed neighbour."""

import numpy as np
from matplotlib import pyplot
from matplotlib.figure import Figure

import kdlearn as kd
from kdlearn.plot.feedback import draw_miss, miss_picture

ROOT = kd.KDTree([(2, 3), (5, 4), (9, 6), (4, 7), (8, 1), (7, 2)]).root
MISS = ROOT, np.array([3, 4.5]), ROOT.left.left, [ROOT.left.right], ROOT.left


def test_it_marks_the_points_and_the_plane():
    ax = Figure().add_subplot()
    draw_miss(ax, *MISS)
    drawn = {artist.get_gid(): artist for artist in ax.get_children()}
    assert drawn["missed"].get_xydata().tolist() == [[2, 3]]
    assert drawn["returned"].get_xydata().tolist() == [[4, 7]]
    assert drawn["query"].get_xydata().tolist() == [[3, 4.5]]
    [line] = drawn["uncrossed"].get_segments()
    assert line.tolist() == [[x, 4] for x in ax.get_xlim()]


def test_it_ignores_the_learners_style_and_leaves_no_figure():
    figures, usual = pyplot.get_fignums(), miss_picture(*MISS)
    with pyplot.style.context("dark_background"):
        assert miss_picture(*MISS) == usual
    assert pyplot.get_fignums() == figures


def test_it_can_be_drawn_when_nothing_was_returned():
    root = kd.KDTree([(1, 1)]).root
    assert miss_picture(root, np.array([1.0, 1.0]), root, [], None).startswith(b"\x89PNG")
