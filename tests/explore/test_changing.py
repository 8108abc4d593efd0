import numpy as np
import pytest

import kdlearn as kd
from kdlearn.explore.history import as_script, snapshot
from tests.plot.drawn import SIX, boxes, marked, parts, words

ROAD = [(km, km) for km in range(12)]
DRIVE = [("insert", point) for point in ROAD[1:]] + [("remove", row) for row in range(6)]


def height(explorer):
    (text,) = [text for text in explorer.texts if text.startswith("height")]
    return int(text.split()[1])


def test_each_step_shows_the_points_that_are_in_the_tree():
    explorer = kd.explore.tree_changes(ROAD[:1], DRIVE, labels="ABCDEFGHIJKL")
    assert explorer.controls["step"].value == 0
    pictures = set()
    for step in range(18):
        explorer.controls["step"].value = step
        held = ROAD[max(0, step - 11) : step + 1]
        assert marked(explorer.figure, "placed") == held
        assert marked(explorer.figure, "waiting") == sorted(set(ROAD) - set(held))
        assert marked(explorer.figure, "removed") == ([ROAD[step - 12]] if step > 11 else [])
        assert sorted(words(explorer.figure.axes[-1], "node")) == ["ABCDEFGHIJKL"[x] for x, _ in held]
        pictures.add(explorer.png)
    assert len(pictures) == 18


def test_rebalancing_can_be_switched_at_any_step():
    explorer = kd.explore.tree_changes(ROAD[:1], DRIVE, labels="ABCDEFGHIJKL", rebalance=False)
    explorer.controls["play"].value = 9
    assert (height(explorer), boxes(explorer.figure, "shaded")) == (10, [])
    assert (
        explorer.words.sentence
        == "Its descent ends at I, and it becomes that node's right child. Next: insert K."
    )
    assert sorted(words(explorer.figure.axes[-1], "node")) == list("ABCDEFGHIJ")
    explorer.controls["rebalance"].value = True
    assert height(explorer) == 5
    assert "F is lopsided, with 4 of its subtree's 5 nodes on one side" in explorer.words.sentence
    assert [box[:2] for box in boxes(explorer.figure, "shaded")] == [(2, 4)]
    assert len(boxes(explorer.figure.axes[-1], "rebuilt")) == 4
    assert explorer.descriptions[1].startswith("Before the rebuild. A tree of 10 nodes and height 7.")


def test_a_removal_rings_the_heirs():
    explorer = kd.explore.tree_changes(SIX, [("remove", row) for row in (5, 4, 2, 0)], rebalance=False)
    for step, heirs in [(1, [(8, 1)]), (2, [(9, 6)]), (4, []), (3, [(4, 7), (5, 4)])]:
        explorer.controls["step"].value = step
        assert marked(explorer.figure.axes[0], "current") == heirs
        assert sorted(words(explorer.figure.axes[-1], "current")) == list(map(str, heirs))
        assert ("It is a leaf" in explorer.words.sentence) == (not heirs)
    assert "Remove (9, 6)" in explorer.texts
    assert (
        "(5, 4), its heir on x. That leaves a hole, filled by (4, 7), its heir on y."
        in explorer.words.sentence
    )


def test_a_tree_can_be_emptied_and_refilled():
    explorer = kd.explore.tree_changes([(1, 2)], [("remove", 0), ("insert", (3, 4)), ("insert", (0, 9))])
    for step, said in enumerate(["tree is empty", "root of a new tree", "left child"], 1):
        explorer.controls["step"].value = step
        assert said in explorer.words.sentence
        assert height(explorer) == len(marked(explorer.figure, "placed")) == step - 1


@pytest.mark.parametrize("rebalance", [False, True])
def test_the_history_is_that_of_a_real_tree(rebalance):
    rng = np.random.default_rng(0)
    points = np.sort(rng.integers(0, 9, (60, 2)), axis=0).astype(float)
    changes = [("insert", point) for point in points[3:]] + [("remove", row) for row in rng.permutation(60)]
    tree = kd.KDTree(points[:3], rebalance=rebalance)
    script = as_script(points[:3], changes, None)
    stages = [snapshot(script, step, rebalance=rebalance) for step in range(len(changes) + 1)]
    for (action, argument), stage in zip(changes, stages[1:], strict=True):
        getattr(tree, action)(argument)
        assert str(stage.tree) == str(tree)
    assert any(stage.scapegoat for stage in stages) == rebalance


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ([], "from 1 to 200 changes"),
        ([("insert", (1, 1))] * 201, "not 201"),
        ([(1, 1)], r'must be \("insert", point\) or \("remove", row\)'),
        ([("remove", 0), ("remove", 0)], r"changes\[1\] cannot be made. Row 0 is not in the tree"),
        ([("remove", (2, 3))], "takes a row number"),
        ([("insert", (1, 2, 3))], r"changes\[0\] cannot be made"),
    ],
)
def test_a_bad_change_is_named(changes, message):
    with pytest.raises((TypeError, ValueError), match=message):
        kd.explore.tree_changes(SIX, changes)


def test_a_tall_tree_keeps_its_names_and_is_not_cut_off():
    road = [("insert", (stop, stop)) for stop in range(1, 15)]
    explorer = kd.explore.tree_changes([(0, 0)], road, rebalance=False, labels="ABCDEFGHIJKLMNO")
    explorer.controls["step"].value = len(road)
    ax = explorer.figure.axes[-1]
    assert sorted(words(ax, "node")) == list("ABCDEFGHIJKLMNO")
    for plate in parts(ax, "node") + parts(ax, "current"):
        box = plate.get_bbox_patch().get_window_extent()
        assert ax.bbox.y0 < box.y0 < box.y1 < ax.bbox.y1
