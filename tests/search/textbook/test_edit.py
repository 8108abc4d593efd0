import copy
import math
import pickle

import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import kdlearn as kd
from tests import oracle

coordinates = st.one_of(st.integers(0, 3).map(float), st.integers(-1000, 4000).map(lambda n: n / 1000))
points = st.tuples(coordinates, coordinates, coordinates)
bounds = st.lists(st.one_of(coordinates, st.sampled_from([-math.inf, math.inf])), min_size=2, max_size=2)
ps = st.sampled_from([1, 2, math.inf])


def checked_nodes(node, balanced):
    """The nodes under this one, each checked against every plane above it."""
    if node is None:
        return []
    left, right = checked_nodes(node.left, balanced), checked_nodes(node.right, balanced)
    plane = node.point[node.axis], node.row
    assert all((below.point[node.axis], below.row) < plane for below in left)
    assert all((below.point[node.axis], below.row) > plane for below in right)
    assert node.size == len(left) + 1 + len(right)
    assert not balanced or max(len(left), len(right)) <= 0.75 * node.size
    return [*left, node, *right]


class TreeAgainstList(RuleBasedStateMachine):
    @initialize(
        first=st.lists(points, min_size=1, max_size=30),
        axis_rule=st.sampled_from(["cyclic", "variance", "global_variance"]),
        rebalance=st.booleans(),
    )
    def build(self, first, axis_rule, rebalance):
        self.tree = kd.KDTree(first, axis_rule=axis_rule, rebalance=rebalance)
        self.rebalance, self.stored, self.issued = rebalance, list(enumerate(first)), len(first)

    def ranked(self, query, p):
        return sorted((oracle.distance(point, query, p), row) for row, point in self.stored)

    @rule(point=points)
    def insert(self, point):
        assert self.tree.insert(point) == self.issued
        self.stored.append((self.issued, point))
        self.issued += 1

    @precondition(lambda self: self.stored)
    @rule(choice=st.integers(0, 999), root=st.booleans())
    def remove(self, choice, root):
        row = self.tree.root.row if root else self.stored[choice % len(self.stored)][0]
        self.tree.remove(row)
        self.stored = [entry for entry in self.stored if entry[0] != row]

    @precondition(lambda self: self.stored)
    @rule(query=points, k=st.integers(1, 8), p=ps)
    def nearest(self, query, k, p):
        k = min(k, len(self.stored))
        assert list(zip(*self.tree.query(query, k, p=p), strict=True)) == self.ranked(query, p)[:k]
        assert list(self.tree.trace(query, k, p=p)[-1].best) == self.ranked(query, p)[:k]

    @rule(query=points, r=st.integers(0, 3), p=ps)
    def radius(self, query, r, p):
        inside = [pair for pair in self.ranked(query, p) if pair[0] <= r]
        assert list(zip(*self.tree.query_radius(query, r, p=p), strict=True)) == inside
        assert self.tree.count_radius(query, r, p=p) == len(inside)

    @rule(sides=st.tuples(bounds, bounds, bounds))
    def box(self, sides):
        low, high = np.sort(sides).T
        inside = [row for row, point in self.stored if (low <= point).all() and (point <= high).all()]
        assert self.tree.query_box(low, high).tolist() == inside

    @invariant()
    def holds_just_the_list_in_a_valid_tree(self):
        nodes = checked_nodes(self.tree.root, self.rebalance)
        assert sorted((node.row, node.point) for node in nodes) == self.stored
        assert len(self.tree) == len(self.stored)


TestTreeAgainstList = TreeAgainstList.TestCase
TestTreeAgainstList.settings = settings(
    max_examples=30, stateful_step_count=200, suppress_health_check=[HealthCheck.large_base_example]
)


@pytest.mark.parametrize("slope", [1, 0], ids=["sorted", "equal"])
def test_ten_thousand_inserts_leave_a_shallow_tree(slope):
    tree = kd.KDTree([[0, 0]])
    for step in range(1, 10_001):
        tree.insert([slope * step, slope * step])
    assert tree.height <= 40
    for row in range(9_900):
        tree.remove(row)
    assert len(checked_nodes(tree.root, balanced=True)) == 101


def test_a_chain_deeper_than_the_recursion_limit_still_works():
    chain = kd.KDTree([[0, 0]], rebalance=False)
    for step in range(1, 1500):
        chain.insert([step, step])
    for tree in (pickle.loads(pickle.dumps(chain)), copy.deepcopy(chain), chain):
        assert tree.height == len(tree.inorder()) == 1500
        assert tree.query([1500, 1500], 2)[1].tolist() == [1499, 1498]
        tree.remove(1400)
        assert tree.query_box([1399, -math.inf], [1401, math.inf]).tolist() == [1399, 1401]


def test_a_tree_can_be_emptied_and_refilled():
    tree = kd.KDTree([[1, 1]])
    tree.remove(0)
    assert (tree.root, tree.height, len(tree), str(tree)) == (None, 0, 0, "(empty tree)")
    assert pickle.loads(pickle.dumps(tree)).count_radius([0, 0], 9) == 0
    with pytest.raises(ValueError, match="n_samples = 0"):
        tree.query([0, 0])
    assert tree.insert([2, 2]) == 1
    assert tree.query([0, 0])[1].tolist() == [1]


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("remove", [1], "has been removed"),
        ("remove", [7], "ever had"),
        ("remove", [-1], "ever had"),
        ("remove", [(0, 0)], "row number"),
        ("insert", [[1, math.nan]], "column 1"),
        ("insert", [[1, 2, 3]], "3 in point and 2"),
        ("insert", [[[1, 2], [3, 4]]], "one point"),
        ("query_box", [[0, 5], [1, 4]], "axis 1"),
        ("query_box", [[0, math.nan], [1, 4]], "NaN"),
        ("query_box", [[0], [1]], "1 in low and 2"),
    ],
)
def test_a_refused_call_changes_nothing(method, arguments, message):
    tree = kd.KDTree([[0, 0], [1, 1], [2, 2]])
    tree.remove(1)
    before = str(tree)
    with pytest.raises((ValueError, TypeError), match=message):
        getattr(tree, method)(*arguments)
    assert str(tree) == before
    assert tree.insert([5, 5]) == 3


def test_a_cosine_tree_has_no_boxes():
    with pytest.raises(ValueError, match="directions"):
        kd.KDTree([[1, 2]], metric="cosine").query_box([0, 0], [3, 3])
