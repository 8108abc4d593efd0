"""Writing values as a reader would, and the same on every platform."""

import re
import textwrap
from typing import Any

from ..search.textbook.node import Node
from ..search.textbook.text import MAX_DRAWN_NODES, draw
from .trees import nodes
from .values import Opaque

MAX_SHOWN_ITEMS = 60
NOISE = 1e-13


def show(value: Any, *, digits: int = 15) -> str:
    """A plain value as text, with numbers rounded to that many significant digits."""
    if isinstance(value, Node):
        return _drawn_with_rows(value)
    if isinstance(value, Opaque):
        return f"<an object of type {value.type_name}>"
    if isinstance(value, float):
        # What rounding leaves of a zero differs between platforms, and so does its sign.
        return "0" if abs(value) < NOISE else f"{value:.{digits}g}"
    if isinstance(value, int) and value.bit_length() > 200:
        return "<a huge whole number>"
    if isinstance(value, dict):
        pairs = (f"{show(key)}: {show(item, digits=digits)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list | tuple):
        items = [
            f"<the node of row {item.row}>" if isinstance(item, Node) else show(item, digits=digits)
            for item in value[:MAX_SHOWN_ITEMS]
        ]
        if len(value) > MAX_SHOWN_ITEMS:
            items.append(f"... {len(value) - MAX_SHOWN_ITEMS:,} more")
        return ("[{}]" if isinstance(value, list) else "({})").format(", ".join(items))
    return repr(value)


def _drawn_with_rows(root: Node) -> str:
    rows = (node.row for node in nodes(root))  # The drawing has its points in this order.
    if root.size > MAX_DRAWN_NODES:
        return f"<a tree of {root.size:,} nodes>"
    return re.sub(r"\(", lambda _: f"row {next(rows)} (", draw(root))


def clipped(text: str, *, lines: int) -> str:
    """The start of a learner's text, less memory addresses and characters that cannot be displayed."""
    text = re.sub(r" at 0x[0-9a-fA-F]+", "", text)
    text = re.sub(r"[\x00-\x08\x0b-\x1f\ud800-\udfff]", "?", text)
    kept = [line if len(line) <= 1000 else f"{line[:1000]} ..." for line in text.splitlines()]
    return "\n".join(kept if len(kept) <= lines else [*kept[:lines], "..."])


def labelled(label: str, text: str) -> str:
    """The text after its label if it is one line, and indented below it otherwise."""
    return f"{label}\n{textwrap.indent(text, '    ')}" if "\n" in text else f"{label} {text}"
