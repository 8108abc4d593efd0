import math

import numpy as np
import pytest

import kdlearn as kd

SIX = [(2, 3), (5, 4), (9, 6), (4, 7), (8, 1), (7, 2)]
SEVEN = [(5, 4), (4, 2), (3, 0), (2, 3), (9, 8), (7, 6), (6, 9)]
STORY = {"A": (5, 7), "B": (8, 6), "C": (2, 5), "D": (9, 1), "E": (4, 3), "F": (7, 9), "G": (1, 8)}


def brackets(node):
    if node is None:
        return "-"
    point = "({:g},{:g})".format(*node.point)
    if node.left is None and node.right is None:
        return point
    return f"{point}{'xy'[node.axis]}[{brackets(node.left)}, {brackets(node.right)}]"


@pytest.mark.parametrize("rule", ["cyclic", "variance", "global_variance"])
def test_six_points(rule):
    tree = kd.KDTree(SIX, axis_rule=rule)
    assert brackets(tree.root) == "(7,2)x[(5,4)y[(2,3), (4,7)], (9,6)y[(8,1), -]]"
    assert [node.row for node in tree.preorder()] == [5, 1, 0, 3, 2, 4]
    assert [node.row for node in tree.inorder()] == [0, 1, 3, 5, 4, 2]
    assert (tree.height, len(tree)) == (3, 6)


@pytest.mark.parametrize("scale", [1, 2.0**-700, 2.0**700])
@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("cyclic", "(5,4)x[(4,2)y[(3,0), (2,3)], (9,8)y[(7,6), (6,9)]]"),
        ("variance", "(5,4)y[(4,2)y[(3,0), (2,3)], (7,6)x[(6,9), (9,8)]]"),
        ("global_variance", "(5,4)y[(3,0)x[(2,3), (4,2)], (7,6)x[(6,9), (9,8)]]"),
    ],
)
def test_seven_points_tell_the_rules_apart(rule, expected, scale):
    tree = kd.KDTree(np.array(SEVEN) * scale, axis_rule=rule)
    for node in tree.preorder():
        node.point = SEVEN[node.row]
    assert brackets(tree.root) == expected


@pytest.mark.parametrize(
    ("query", "k", "second", "numbers", "answer"),
    [
        ((2.2, 4.5), 1, "replace", [3.0806, 2.8443, 0.5, 1.5133, 5.4120, 4.8], [0]),
        ((3, 4.5), 1, "replace", [2.6926, 2.0616, 0.5, 1.8028, 4.7170, 4], [0]),
        ((2.1, 4.7), 2, "push", [2.9833, 2.9833, 0.7, 1.7029, 5.5946, 4.9], [0, 1]),
    ],
)
def test_searches_in_the_six_point_tree(query, k, second, numbers, answer):
    tree = kd.KDTree(SIX)
    events = tree.trace(query, k)
    assert [(event.kind, event.node.point) for event in events] == [
        ("descend", (7, 2)),
        ("descend", (5, 4)),
        ("descend", (4, 7)),
        ("push", (4, 7)),
        (second, (5, 4)),
        ("cross", (5, 4)),
        ("descend", (2, 3)),
        ("replace", (2, 3)),
        ("reject", (7, 2)),
        ("prune", (7, 2)),
    ]
    assert [round(event.distance, 4) for event in events if event.kind != "descend"] == numbers
    assert [row for _, row in events[-1].best] == tree.query(query, k)[1].tolist() == answer
    assert events[3].reach == math.inf
    assert events[-1].reach == events[-1].best[-1][0]
    assert tree.count_visits(query, k) == 4


def test_seven_point_story():
    names, tree = list(STORY), kd.KDTree(list(STORY.values()))
    assert "".join(names[node.row] for node in tree.preorder()) == "ACEGBDF"
    events = [event for event in tree.trace((6, 2)) if event.kind != "descend"]
    assert [f"{event.kind} {names[event.node.row]}" for event in events] == [
        *("push D", "reject B", "prune B", "reject A", "cross A", "replace E", "reject C", "prune C")
    ]
    assert [round(events[step].distance, 4) for step in (0, 5)] == [3.1623, 2.2361]


def test_a_plane_exactly_at_the_reach_is_crossed():
    assert "cross" in [event.kind for event in kd.KDTree([[0], [0], [2]]).trace([1])]


def test_visits_are_few_on_even_points_and_all_on_a_circle():
    rng = np.random.default_rng(0)
    assert kd.KDTree(rng.random((4096, 2))).count_visits(rng.random((100, 2))).mean() < 25
    angles = np.linspace(0, 2 * np.pi, 500, endpoint=False)
    assert kd.KDTree(np.column_stack([np.cos(angles), np.sin(angles)])).count_visits([0, 0]) == 500


@pytest.mark.parametrize("count", [1, 2, 3, 4, 1023, 1024])
def test_equal_points_make_a_shallow_tree(count):
    assert kd.KDTree(np.ones((count, 2))).height == math.floor(math.log2(count)) + 1


def test_a_large_tree_is_not_printed():
    assert "limit is 255" in str(kd.KDTree(np.arange(256.0)[:, None]))


def test_unknown_axis_rule():
    with pytest.raises(ValueError, match="'cyclic', 'variance', 'global_variance', not 'widest'"):
        kd.KDTree(SIX, axis_rule="widest")
