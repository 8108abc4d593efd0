"""Building a balanced tree: choose an axis, split at the median, repeat on each side."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ...validation import Floats, check_choice
from .node import Node

AXIS_RULES = ("cyclic", "variance", "global_variance")


class AxisRule:
    """Says which axis a node splits on. Among axes of equal variance, the first is taken."""

    def __init__(self, name: str, points: Floats) -> None:
        self.name = check_choice(name, "axis_rule", AXIS_RULES)
        self.cycle = list(range(points.shape[1])) if name == "cyclic" else axes_by_variance(points)

    def __call__(self, nodes: Sequence[Node], depth: int) -> int:
        # One point has no variance, so a leaf takes its turn in the cycle under every rule.
        if self.name == "variance" and len(nodes) > 1:
            return axes_by_variance([node.point for node in nodes])[0]
        return self.cycle[depth % len(self.cycle)]


def build(nodes: list[Node], choose_axis: AxisRule, depth: int = 0) -> Node | None:
    """Link the nodes into a balanced tree, and return its root."""
    if not nodes:
        return None
    axis = choose_axis(nodes, depth)
    nodes.sort(key=lambda node: node.key(axis))
    middle = len(nodes) // 2
    median = nodes[middle]
    median.axis, median.size = axis, len(nodes)
    median.left = build(nodes[:middle], choose_axis, depth + 1)
    median.right = build(nodes[middle + 1 :], choose_axis, depth + 1)
    return median


def axes_by_variance(points: ArrayLike) -> list[int]:
    """The axes, from the most spread out to the least."""
    table = np.asarray(points)
    offsets = table / 2 - table[0] / 2
    # Scaling by a power of two is exact, and keeps the squares from overflowing.
    offsets = np.ldexp(offsets, -np.frexp(np.abs(offsets).max())[1])
    # This is n * n times the variance. It has no division, so whole numbers that tie do so exactly.
    spread = len(offsets) * np.square(offsets).sum(axis=0) - np.square(offsets.sum(axis=0))
    return np.argsort(-spread, kind="stable").tolist()
