"""Copying inputs for the learner, and reducing answers to plain values that are safe to judge."""

import copy
import math
import numbers
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..search.textbook.node import Node, preorder
from .trees import Tree, Unusable, copy_tree, is_node

MAX_ITEMS = 20_000
MAX_NESTING = 20


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is no number, text, collection or tree."""

    type_name: str


def fresh(value: Any) -> Any:
    """A copy that shares nothing changeable with the original. A `Tree` becomes its root."""
    if isinstance(value, Tree):
        return value.fresh_root()
    if isinstance(value, np.ndarray):
        return value.copy()
    if type(value) in (list, tuple):
        return type(value)(map(fresh, value))
    if type(value) is dict:
        return {key: fresh(item) for key, item in value.items()}
    return value if isinstance(value, int | float | str) else copy.deepcopy(value)


def as_array(value: Any) -> Any:
    """A flat list as an array. Anything else is left alone."""
    is_flat_list = isinstance(value, list) and len(value) > 0 and all(map(np.isscalar, value))
    return np.array(value) if is_flat_list else value


def as_python(value: Any) -> Any:
    """A point as a tuple and a table as a list of tuples. Anything else is left alone."""
    if not isinstance(value, np.ndarray):
        return value
    return tuple(value.tolist()) if value.ndim == 1 else [as_python(row) for row in value]


def plain(value: Any) -> Any:
    """The value in built-in numbers, text, lists, tuples, dicts and `Node`s, however it was stored."""
    items_left = MAX_ITEMS

    def convert(item: Any, depth: int) -> Any:
        nonlocal items_left
        items_left -= 1
        if items_left < 0 or depth > MAX_NESTING:
            raise Unusable("The answer goes on for ever, contains itself, or is far too large.")
        if isinstance(item, np.ndarray) and item.dtype.kind in "biuf" and item.size <= MAX_ITEMS:
            return item.tolist()
        if isinstance(item, np.ndarray | np.generic):
            item = item.tolist()
        if item is None or type(item) in (bool, int, float, str):
            return item
        if isinstance(item, numbers.Real):
            return int(item) if isinstance(item, numbers.Integral) else float(item)
        if is_node(item):
            return copy_tree(item)
        if isinstance(item, Mapping):
            return {convert(key, depth + 1): convert(entry, depth + 1) for key, entry in item.items()}
        if hasattr(item, "__array__"):
            return convert(np.asarray(item), depth + 1)
        if not isinstance(item, Iterable):
            return Opaque(type(item).__name__)
        entries = [convert(entry, depth + 1) for entry in item]
        if isinstance(item, set | frozenset):
            entries.sort(key=repr)  # A set of text has a different order in every process.
        return tuple(entries) if isinstance(item, tuple) else entries

    return convert(value, 0)


def same(a: Any, b: Any, *, margin: float = 1e-9) -> bool:
    """Whether two plain values agree: numbers to nine digits or within `margin`, lists like tuples."""
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(same(x, y, margin=margin) for x, y in zip(a, b, strict=True))
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key], margin=margin) for key in a)
    if isinstance(a, Node) and isinstance(b, Node):
        return _layout(a) == _layout(b)
    if isinstance(a, int | float) and isinstance(b, int | float):
        return a == b or (max(abs(a), abs(b)) < 1e308 and math.isclose(a, b, rel_tol=1e-9, abs_tol=margin))
    return not isinstance(a, Opaque) and bool(a == b)


def is_finite(value: Any) -> bool:
    """Whether a plain value holds no nan and no inf."""
    if isinstance(value, list | tuple):
        return all(map(is_finite, value))
    return not isinstance(value, float) or math.isfinite(value)


def size(value: Any) -> int:
    """Roughly how many numbers and labels a value holds."""
    if isinstance(value, Tree):
        return value.points.size
    if isinstance(value, np.ndarray):
        return value.size
    return sum(map(size, value)) if isinstance(value, list | tuple) else 1


def _layout(root: Node) -> list[tuple[Any, ...]]:
    return [(node.point, node.row, node.axis, not node.left, not node.right) for node, _ in preorder(root)]
