"""A list of changes to a tree, and what the tree is like after each."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import ipywidgets as widgets
import numpy as np

from ..plot.trees import Labels
from ..search.textbook import edit
from ..search.textbook.build import AxisRule
from ..search.textbook.node import Node
from ..search.textbook.tree import KDTree
from ..validation import Floats
from .building import tags_of
from .editing import Editor, Points

Change = tuple[str, Any]


@dataclass(frozen=True, eq=False)
class Script(Points):
    """Every row that a tree ever holds, and the (action, row) of each change. Inserted rows come last."""

    changes: Sequence[tuple[str, int]] = ()

    def rows_by(self, step: int) -> int:
        """How many rows have been numbered after so many changes."""
        return len(self.table) - sum(action == "insert" for action, _ in self.changes[step:])

    def nodes(self) -> list[Node]:
        """A loose node for each row."""
        return [Node(tuple(point), row) for row, point in enumerate(self.table.tolist())]


class ScriptEditor(Editor):
    """Adding or removing a point puts a change in after the `step` on show, and steps on to it."""

    def __init__(self, script: Script, limit: int, step: widgets.IntSlider) -> None:
        super().__init__(script, limit)
        self._step = step

    def now(self) -> Points:
        removed = [row for action, row in self.value.changes[: self._step.value] if action == "remove"]
        return Points(np.delete(self.value.table[: self.value.rows_by(self._step.value)], removed, axis=0))

    def add(self, place: Floats, columns: Sequence[int]) -> int:
        script, new = self.value, self.value.rows_by(self._step.value)
        tags = script.tags and [*script.tags[:new], self._new_tag(), *script.tags[new:]]
        changes = [(action, row + (row >= new)) for action, row in script.changes]
        self._put_in(("insert", new), Script(np.insert(script.table, new, place, axis=0), tags, changes))
        return new

    def remove(self, row: int) -> None:
        changes = [change for change in self.value.changes if change != ("remove", row)]
        self._put_in(("remove", row), replace(self.value, changes=changes))

    def _put_in(self, change: tuple[str, int], script: Script) -> None:
        self._check_room(len(script.changes), "changes")
        step = self._step.value
        self.value = replace(script, changes=[*script.changes[:step], change, *script.changes[step:]])
        self._step.value = step + 1


@dataclass(frozen=True)
class Snapshot:
    """The tree after one change, which was to "insert" or "remove" `row`.

    `path` holds the nodes whose subtrees grew or shrank, and `heirs` those that took another's point, as
    they stood before any rebuild. `scapegoat` is the top of the subtree that was then rebuilt, if one was.
    `before` is the tree just before that rebuild, or else before the change.
    """

    before: KDTree
    tree: KDTree
    action: str = ""
    row: int = -1
    path: list[Node] = field(default_factory=list)
    heirs: list[Node] = field(default_factory=list)
    scapegoat: Node | None = None


def as_script(points: Floats, changes: Sequence[Change], labels: Labels) -> Script:
    """The changes by row, once each has been tried."""
    tree, table, by_row = KDTree(points), list(points), []
    for position, change in enumerate(changes):
        match change:
            case [str("insert" | "remove" as action), argument]:
                try:
                    row = getattr(tree, action)(argument)
                except (TypeError, ValueError) as error:
                    raise type(error)(f"changes[{position}] cannot be made. {error}") from None
                table += [argument] * (action == "insert")
                by_row.append((action, row if action == "insert" else int(argument)))
            case _:
                raise ValueError(
                    f'Each change must be ("insert", point) or ("remove", row), but changes[{position}] is '
                    f"{change!r}."
                )
    return Script(np.vstack(table).astype(float), tags_of(labels, len(table)), by_row)


def snapshot(script: Script, step: int, *, rebalance: bool) -> Snapshot:
    """The tree after so many changes."""
    points = script.table[: script.rows_by(0)]

    def make(tree: KDTree, action: str, row: int) -> None:
        getattr(tree, action)(script.table[row] if action == "insert" else row)

    before = KDTree(points, rebalance=rebalance)
    if step == 0:
        return Snapshot(before, before)
    for change in script.changes[: step - 1]:
        make(before, *change)
    # The last change is made apart from its rebuild, so that the lopsided tree can be shown.
    tree = copy.deepcopy(before)
    tree._rebalance = False
    earlier = {node: (node.row, node.size) for node in tree.preorder()}
    make(tree, *script.changes[step - 1])
    lopsided = copy.deepcopy(tree)
    path = [node for node in tree.preorder() if node in earlier and node.size != earlier[node][1]]
    heirs = [node for node in path if node.row != earlier[node][0]]
    if path and rebalance:
        tree.root = edit.rebalance(path, AxisRule(tree.axis_rule, points))
    kept = set(tree.preorder())
    scapegoat = next((node for node in path if node not in kept), None)
    return Snapshot(
        lopsided if scapegoat else before, tree, *script.changes[step - 1], path, heirs, scapegoat
    )
