"""What a tree is like after each of a list of changes, and how it came to be so."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..search.textbook import edit
from ..search.textbook.build import AxisRule
from ..search.textbook.node import Node
from ..search.textbook.tree import KDTree
from ..validation import Floats

Change = tuple[str, Any]


@dataclass(frozen=True)
class Snapshot:
    """The tree after one change, which was to "insert" or "remove" `row`.

    `path` holds the nodes whose subtrees grew or shrank, and `heirs` those that took another's point, as
    they stood before any rebuild. `scapegoat` is the top of the subtree that was then rebuilt, if one was.
    """

    tree: KDTree
    action: str = ""
    row: int = -1
    path: list[Node] = field(default_factory=list)
    heirs: list[Node] = field(default_factory=list)
    scapegoat: Node | None = None


def history(points: Floats, changes: Sequence[Change], *, rebalance: bool) -> list[Snapshot]:
    """The tree as it is built, and then after each change."""
    snapshots = [Snapshot(KDTree(points, rebalance=False))]
    for position, change in enumerate(changes):
        match change:
            case [str("insert" | "remove" as action), argument]:
                try:
                    snapshots.append(_after(snapshots[-1].tree, action, argument, points, rebalance))
                except (TypeError, ValueError) as error:
                    raise type(error)(f"changes[{position}] cannot be made. {error}") from None
            case _:
                raise ValueError(
                    f'Each change must be ("insert", point) or ("remove", row), but changes[{position}] is '
                    f"{change!r}."
                )
    return snapshots


def _after(earlier: KDTree, action: str, argument: Any, points: Floats, rebalance: bool) -> Snapshot:
    tree = copy.deepcopy(earlier)
    before = {node: (node.row, node.size) for node in tree.preorder()}
    if action == "insert":
        row = tree.insert(argument)
    else:
        tree.remove(row := argument)
    path = [node for node in tree.preorder() if node in before and node.size != before[node][1]]
    heirs = [node for node in path if node.row != before[node][0]]
    # Rebalancing is done apart from the change, so that the lopsided subtree can be described.
    if path and rebalance:
        tree.root = edit.rebalance(path, AxisRule(tree.axis_rule, points))
    kept = set(tree.preorder())
    return Snapshot(tree, action, row, path, heirs, next((node for node in path if node not in kept), None))
