import numpy as np
import pytest

import kdlearn as kd


def drawn(ax, gid):
    return next(line for line in ax.lines if line.get_gid() == gid).get_xydata()


def test_each_class_has_a_strip_in_each_panel():
    axes = kd.plot.against_target([[1, 10], [2, 20], [3, 30]], ["_b", "$a$", "_b"], names=["x", "z"])
    assert [ax.get_xlabel() for ax in axes] == ["x", "z"]
    assert [(tick.get_text(), tick.get_parse_math()) for tick in axes[0].get_yticklabels()] == [
        ("$a$", False),
        ("_b", False),
    ]
    assert drawn(axes[1], "strip 1").round().tolist() == [[10, 1], [30, 1]]


def test_a_numeric_target_is_the_height():
    (ax,) = kd.plot.against_target([[1], [2]], [0.5, 7.5], classes=False)
    assert drawn(ax, "strip 0").tolist() == [[1, 0.5], [2, 7.5]]


def test_a_large_table_is_cut_down_and_says_so():
    axes = kd.plot.against_target(np.zeros((6000, 13)), np.arange(6000) % 12)
    assert len(axes) == 12
    assert axes[0].figure.get_suptitle() == "Showing 12 of 13 features, 10 of 12 classes, 2,000 of 6,000 rows"


def test_many_predictions_are_sampled_and_the_title_says_so():
    ax = kd.plot.predictions(range(30_000), range(1, 30_001), title="Test rows")
    true, predicted = drawn(ax, "points").T
    assert (predicted - true).tolist() == [1] * 2000
    assert ax.get_title() == "Test rows\nShowing 2,000 of 30,000 rows"
    with pytest.raises(ValueError, match="true has 2 values, but predicted has 1"):
        kd.plot.predictions([1, 2], [3])
