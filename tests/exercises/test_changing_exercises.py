"""Chapter 9's exercises pass right solutions of any style, and tell wrong ones why."""

import pytest

from tests.exercises.learner import assert_passes, assert_told_why, edited

INSERT = """
def f(root, point, row):
    if root is None:
        return kd.Node(point, row, 0)
    node = root
    while True:
        side = "left" if point[node.axis] < node.point[node.axis] else "right"
        if getattr(node, side) is None:
            setattr(node, side, kd.Node(point, row, (node.axis + 1) % len(point)))
            return root
        node = getattr(node, side)
"""
FIRST = """
def f(root, axis):
    keys, stack = [], [root]
    while stack:
        if node := stack.pop():
            keys.append((node.point[axis], node.row))
            stack += [node.left] if node.axis == axis else [node.left, node.right]
    return min(keys)[1]
"""
# With no right side, this one swaps the sides over, as many books do.
REMOVE = """
def below(node):
    return [node, *below(node.left), *below(node.right)] if node else []

def f(node, point, row):
    if node.row != row:
        side = "left" if (point[node.axis], row) < node.key(node.axis) else "right"
        setattr(node, side, f(getattr(node, side), point, row))
        return node
    if node.right is None:
        node.left, node.right = None, node.left
    if node.right is None:
        return None
    heir = min(below(node.right), key=lambda other: other.key(node.axis))
    node.point, node.row = heir.point, heir.row
    node.right = f(node.right, heir.point, heir.row)
    return node
"""
REBUILD_ALL = """
def below(node):
    return [node, *below(node.left), *below(node.right)] if node else []

def build(nodes):
    if nodes:
        middle = len(nodes) // 2
        sides = build(nodes[:middle]), build(nodes[middle + 1 :])
        return kd.Node(nodes[middle].point, nodes[middle].row, 0, *sides)

def f(root, point, row):
    return build(sorted((node for node in below(root) if node.row != row), key=lambda node: node.key(0)))
"""
SCAPEGOAT = """
def f(node, point):
    if node is None:
        return -1
    near = node.left if point[node.axis] < node.point[node.axis] else node.right
    if any(4 * side.size > 3 * node.size for side in (node.left, node.right) if side):
        return node.row
    return f(near, point)
"""
BOX = """
def f(node, low, high):
    if node:
        if np.all(low <= node.point) and np.all(high >= node.point):
            yield node.row
        if low[node.axis] <= node.point[node.axis]:
            yield from f(node.left, low, high)
        if high[node.axis] >= node.point[node.axis]:
            yield from f(node.right, low, high)
"""
# This one reads a node's point before it asks whether it needs to.
COUNT = """
def f(root, low, high):
    total, stack = 0, [(root, [-math.inf] * len(low), [math.inf] * len(low))]
    while stack:
        node, least, most = stack.pop()
        if node is None:
            continue
        point, axis = node.point, node.axis
        if any(least > high) or any(most < low):
            continue
        if all(low <= least) and all(most <= high):
            total += node.size
            continue
        total += all(low <= point) and all(point <= high)
        stack.append((node.left, least, [*most[:axis], point[axis], *most[axis + 1 :]]))
        stack.append((node.right, [*least[:axis], point[axis], *least[axis + 1 :]], most))
    return total
"""

RIGHT = {
    "insert": INSERT,
    "first_along": FIRST,
    "remove": REMOVE,
    "scapegoat": SCAPEGOAT,
    "box": BOX,
    "count_box": COUNT,
}
WRONG = {
    "insert/ties go left": (edited(INSERT, "<", "<="), "lower row must come first"),
    "insert/two axes": (edited(INSERT, "len(point)", "min(2, len(point))"), "must have axis 2"),
    "insert/returns the parent": (edited(INSERT, "return root", "return node"), "must hold the rows"),
    "insert/no empty tree": (edited(INSERT, "root is None", "False"), "root = None"),
    "first_along/only left": (edited(FIRST, "node.axis == axis", "True"), "only ever goes left"),
    "first_along/never prunes": (edited(FIRST, "node.axis == axis", "False"), "never prunes"),
    "first_along/higher row": (edited(FIRST, "node.row", "-node.row", "min(", "-min("), "wrong answer"),
    "remove/takes the child": (edited(REMOVE, "below(node.right), key", "[node.right], key"), "wrong side"),
    "remove/ignores ties": (edited(REMOVE, "other.key(node.axis)", "other.point[node.axis]"), "compare keys"),
    "remove/keeps the heir": (
        edited(REMOVE, "f(node.right, heir.point, heir.row)", "node.right"),
        "hold the rows",
    ),
    "remove/keeps the point": (edited(REMOVE, "= heir.point,", "= node.point,"), "another's point"),
    "remove/rebuilds it all": (REBUILD_ALL, "leave the rest of the tree"),
    "scapegoat/at three quarters": (edited(SCAPEGOAT, "size >", "size >="), "exactly three quarters"),
    "scapegoat/near side only": (edited(SCAPEGOAT, "(node.left, node.right)", "[near]"), "wrong answer"),
    "box/one side": (edited(BOX, "if high[", "elif high["), "belongs in the answer"),
    "box/strict plane": (edited(BOX, "axis] <=", "axis] <"), "bounds count"),
    "box/any axis": (edited(BOX, "np.all", "np.any"), "outside the box"),
    "box/only prunes left": (edited(BOX, "high[node.axis] >= node.point[node.axis]", "True"), "too little"),
    "count_box/lists them": (edited(COUNT, "all(low <= least)", "False"), "too little"),
    "count_box/strict": (edited(COUNT, "least > high", "least >= high"), "wrong answer"),
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_solution_passes(name):
    assert_passes(name, RIGHT[name])


@pytest.mark.parametrize("mistake", WRONG)
def test_a_wrong_solution_is_told_why(mistake):
    assert_told_why(mistake, *WRONG[mistake])
