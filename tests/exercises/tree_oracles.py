"""The oracles of the exercises on trees and heaps."""

import numpy as np

import kdlearn as kd
from kdlearn.exercises import Tree
from tests.exercises.oracle_tools import (
    ORACLES,
    are_nearest,
    cloud,
    count,
    lengths,
    oracle,
    some_labels,
    tree_of,
)


def below(node):
    return [] if node is None else [node, *below(node.left), *below(node.right)]


def is_valid(root):
    return all(
        all(other.point[node.axis] <= node.point[node.axis] for other in below(node.left))
        and all(other.point[node.axis] >= node.point[node.axis] for other in below(node.right))
        for node in below(root)
    )


@oracle
def height(rng):
    root = tree_of(rng, cloud(rng)[0]).root if rng.random() < 0.98 else None
    levels = [[root] if root else []]
    while levels[-1]:
        levels.append([child for node in levels[-1] for child in (node.left, node.right) if child])
    return (root,), lambda answer: answer == len(levels) - 1


@oracle
def build(rng):
    points, _ = cloud(rng)

    def is_shaped(node, n, depth):
        if n == 0:
            return node is None
        is_own = node.axis == depth % points.shape[1] and tuple(node.point) == tuple(points[node.row])
        return (
            is_own
            and is_shaped(node.left, n // 2, depth + 1)
            and is_shaped(node.right, (n - 1) // 2, depth + 1)
        )

    def is_right(root):
        holds_all = sorted(node.row for node in below(root)) == list(range(len(points)))
        return holds_all and is_shaped(root, len(points), 0) and is_valid(root)

    return (points,), is_right


@oracle
def is_kd_tree(rng):
    points, stray = cloud(rng)
    tree = tree_of(rng, points)
    node, axis = tree.preorder()[rng.integers(len(points))], rng.integers(len(stray))
    node.point = (*node.point[:axis], float(stray[axis]), *node.point[axis + 1 :])
    root = tree.root if rng.random() < 0.99 else None
    valid = is_valid(root)
    return (root,), lambda answer: answer is not None and answer == valid


@oracle
def descend(rng):
    points, query = cloud(rng)
    tree = tree_of(rng, points)
    events = tree.trace(query)
    last = next(event.node for event in events if event.kind != "descend")
    return (tree.root, query), lambda answer: answer == last.row


@oracle
def nearest(rng):
    points, query = cloud(rng, most=200)
    return (tree_of(rng, points).root, query), lambda answer: are_nearest([answer], lengths(points, query), 1)


@oracle
def nearest_other_class(rng):
    points, query = cloud(rng, most=200)
    labels = some_labels(rng, len(points))
    label = labels[rng.integers(len(labels))]
    distances = np.where(np.array(labels) == label, np.inf, lengths(points, query))
    arguments = tree_of(rng, points).root, query, labels, label
    return (arguments, lambda answer: are_nearest([answer], distances, 1)) if len(set(labels)) > 1 else None


@oracle
def bounded_heap(rng):
    k, distances = count(rng, 1, 20), lengths(*cloud(rng, most=30))
    *held, new = zip((-distances).tolist(), (-rng.permutation(len(distances))).tolist(), strict=True)
    held = sorted(held)[-k:]

    def is_right(heap):
        is_heap = all(heap[(child - 1) // 2] <= heap[child] for child in range(1, len(heap)))
        is_offered = set(heap) <= {*held, new} and len(set(heap)) == len(heap)
        return is_heap and is_offered and sorted(-pair[0] for pair in heap) == sorted(distances)[:k]

    return (list(held), -new[0], -new[1], k), is_right


@oracle
def k_nearest(rng):
    points, query = cloud(rng, most=200)
    k = count(rng, 1, min(len(points), 30))
    return (tree_of(rng, points).root, query, k), lambda answer: are_nearest(
        answer, lengths(points, query), k
    )


@oracle
def radius(rng):
    on_grid = rng.random() < 0.5
    points, query = cloud(rng, most=200, grid=on_grid)
    distances = lengths(points, query)
    r = float(rng.choice(distances) * rng.uniform(0.5, 1.2))
    r = float(round(r)) if on_grid else r
    inside = np.flatnonzero(distances <= r).tolist()
    return (tree_of(rng, points).root, query, r), lambda answer: sorted(answer) == inside


ORACLES["best_first"] = nearest


def _layout(node):
    return node and (tuple(node.point), node.row, node.axis, _layout(node.left), _layout(node.right))


@oracle
def insert(rng):
    points, point = cloud(rng)
    points = points[: len(points) if rng.random() < 0.97 else 0]
    before = kd.KDTree(points).root if len(points) else None
    after = kd.KDTree(points if before else [point], rebalance=False)
    if before:
        after.insert(point)
    return (
        Tree(points, lambda _: before),
        point,
        len(points),
    ), lambda root: _layout(root) == _layout(after.root)


@oracle
def first_along(rng):
    points, _ = cloud(rng, most=200)
    axis = int(rng.integers(points.shape[1]))
    return (tree_of(rng, points).root, axis), lambda answer: answer == points[:, axis].argmin()


@oracle
def remove(rng):
    points, _ = cloud(rng)
    tree, row = tree_of(rng, points), int(rng.integers(len(points)))
    others = [(other, tuple(point)) for other, point in enumerate(points) if other != row]

    def is_right(root):
        return sorted((node.row, tuple(node.point)) for node in below(root)) == others and all(
            all(other.key(node.axis) < node.key(node.axis) for other in below(node.left))
            and all(other.key(node.axis) > node.key(node.axis) for other in below(node.right))
            for node in below(root)
        )

    return (Tree(points, lambda _: tree.root), points[row], row), is_right


@oracle
def scapegoat(rng):
    points, point = cloud(rng)
    tree = kd.KDTree(points[: (start := count(rng, 1, len(points)))], rebalance=False)
    for later in points[start:]:
        tree.insert(later)
    kinds = [event.kind for event in tree.trace(point)]
    path = [event.node for event in tree.trace(point)[: kinds.index("push")]]
    rows = [n.row for n in path if 4 * max(len(below(n.left)), len(below(n.right))) > 3 * len(below(n))]
    return (tree.root, point), lambda answer: answer == [*rows, -1][0]


def _box(rng):
    points, corner = cloud(rng, most=200)
    low, high = np.sort([corner, rng.choice(points)], axis=0)
    low[rng.random(len(low)) < 0.3], high[rng.random(len(low)) < 0.3] = -np.inf, np.inf
    inside = np.flatnonzero(((low <= points) & (points <= high)).all(axis=1)).tolist()
    return (tree_of(rng, points).root, low, high), inside


@oracle
def box(rng):
    arguments, inside = _box(rng)
    return arguments, lambda answer: sorted(answer) == inside


@oracle
def count_box(rng):
    arguments, inside = _box(rng)
    return arguments, lambda answer: answer == len(inside)
