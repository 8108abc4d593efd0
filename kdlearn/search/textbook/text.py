"""Drawing a tree as text."""

from .node import Node, Point

MAX_DRAWN_NODES = 255


def axis_name(axis: int, dimensions: int) -> str:
    """x, y and z in up to three dimensions; x0, x1, ... beyond."""
    return "xyz"[axis] if dimensions <= 3 else f"x{axis}"


def point_text(point: Point) -> str:
    """A point as a reader would write it: (7, 2)."""
    return f"({', '.join(f'{value:.12g}' for value in point)})"


def draw(root: Node | None) -> str:
    """One line for each node, indented under its parent."""
    if root is None:
        return "(empty tree)"
    if root.size > MAX_DRAWN_NODES:
        return (
            f"A tree of {root.size:,} points is too large to print: the limit is {MAX_DRAWN_NODES}. "
            "Print a tree of fewer points, or walk this one with preorder()."
        )
    return "\n".join(_lines(root, "", ""))


def _lines(node: Node | None, lead: str, indent: str) -> list[str]:
    if node is None:
        return [f"{lead}-"]
    line = lead + point_text(node.point)
    if node.left is None and node.right is None:
        return [line]
    return [
        f"{line} splits on {axis_name(node.axis, len(node.point))}",
        *_lines(node.left, f"{indent}├─ left:  ", f"{indent}│  "),
        *_lines(node.right, f"{indent}└─ right: ", f"{indent}   "),
    ]
