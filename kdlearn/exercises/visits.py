"""Watching which nodes a function reads."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from ..search.textbook import node as textbook

OnRead = Callable[[int, str], None]


@dataclass
class Visits:
    """What a function read from a tree.

    `rows` had their points read, and `axes` their axes. `entries` counts how often each row's children were
    asked for, in the order of the first time.
    """

    rows: set[int] = field(default_factory=set)
    axes: set[int] = field(default_factory=set)
    entries: Counter[int] = field(default_factory=Counter)

    def repeats_below(self, root: textbook.Node) -> bool:
        """Whether subtrees were searched again and again.

        Any style of search asks for a node's children about as often as for the root's. Searching a
        subtree twice doubles that count at each level where it happens.
        """
        return max(self.entries.values(), default=0) >= 6 * max(self.entries[root.row], 2)


@contextmanager
def watching(nodes: list[textbook.Node], on_read: OnRead | None = None) -> Iterator[Visits]:
    """Note what is read from these nodes while the block runs. `on_read` hears each row and attribute."""
    visits = Visits()
    rows = {node: node.row for node in nodes}

    class Node(textbook.Node):  # Error messages show this name, so it stays the same.
        __slots__ = ()
        __qualname__ = "Node"

        def __getattribute__(self, name: str) -> Any:
            if self in rows:
                if name == "point":
                    visits.rows.add(rows[self])
                elif name == "axis":
                    visits.axes.add(rows[self])
                elif name in ("left", "right"):
                    visits.entries[rows[self]] += 1
                if on_read:
                    on_read(rows[self], name)
            return object.__getattribute__(self, name)

    for node in nodes:
        node.__class__ = Node
    try:
        yield visits
    finally:
        for node in nodes:
            node.__class__ = textbook.Node
