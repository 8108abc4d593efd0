"""Inserting and removing points, and restoring balance by rebuilding subtrees.

Each edit returns its path: the nodes, from the root down, whose subtrees changed in size.
"""

from .build import AxisRule, build
from .node import Node, inorder

# A subtree is rebuilt when one side holds more than this share of it. Height <= 1 + log(n) / log(4/3).
HEAVIEST_SHARE = 0.75


def insert(root: Node, leaf: Node, choose_axis: AxisRule) -> list[Node]:
    """Hang a new leaf where a search for it falls off the tree."""
    path = _path_toward(root, leaf)
    parent = path[-1]
    leaf.axis = choose_axis([leaf], len(path))
    if leaf.key(parent.axis) < parent.key(parent.axis):
        parent.left = leaf
    else:
        parent.right = leaf
    for node in path:
        node.size += 1
    return path


def remove(root: Node, target: Node) -> list[Node]:
    """Take out the node with `target`'s point and row. An empty path means that it was the only one."""
    path = _path_toward(root, target)
    hole = path[-1]
    while side := hole.right or hole.left:
        # The next point along the hole's axis can take its place and leave both sides valid.
        heir = _extreme(side, hole.axis, smallest=side is hole.right)
        path += _path_toward(side, heir)
        hole.point, hole.row = heir.point, heir.row
        hole = heir
    path.pop()
    if path:
        _replace_child(path[-1], hole, None)
    for node in path:
        node.size -= 1
    return path


def rebalance(path: list[Node], choose_axis: AxisRule) -> Node | None:
    """Rebuild the highest lopsided subtree on an edit's path, if any, and return the tree's root."""
    for depth, node in enumerate(path):
        if any(side and side.size > HEAVIEST_SHARE * node.size for side in (node.left, node.right)):
            # Fresh nodes keep the old subtree whole until the new one is ready, should Ctrl-C come.
            rebuilt = build([Node(old.point, old.row) for old in inorder(node)], choose_axis, depth)
            if depth == 0:
                return rebuilt
            _replace_child(path[depth - 1], node, rebuilt)
            break
    return path[0]


def _path_toward(root: Node, target: Node) -> list[Node]:
    path = [node := root]
    while node.row != target.row:
        child = node.left if target.key(node.axis) < node.key(node.axis) else node.right
        if child is None:
            break
        path.append(node := child)
    return path


def _extreme(root: Node, axis: int, *, smallest: bool) -> Node:
    """The first or last node along an axis. A plane on that axis rules out one of its sides."""
    contenders = [root]
    for node in contenders:
        toward, away = (node.left, node.right) if smallest else (node.right, node.left)
        contenders += filter(None, [toward] if node.axis == axis else [toward, away])
    return (min if smallest else max)(contenders, key=lambda node: node.key(axis))


def _replace_child(parent: Node, old: Node, new: Node | None) -> None:
    if parent.left is old:
        parent.left = new
    else:
        parent.right = new
