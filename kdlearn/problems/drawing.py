"""The problems' pictures. They are SVG, because the browser's Python has no matplotlib."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence

from ..search.textbook.node import Node
from .dice import Point
from .notation import AXES, LETTERS, Branch, lettered, one_line
from .page import Picture

# The chapters' palette. Shapes tell the classes apart as well, for a printer with no colour.
INK, MUTED, RULE, FAINT = "#1f2933", "#616e7c", "#aab4be", "#e2e6ea"
BLUE, RED, ORANGE = "#0072b2", "#d5491a", "#e69f00"
SIDE, MARGIN = 220, 26
Box = tuple[tuple[float, float], ...]


def plane(
    points: Sequence[Point],
    largest: int,
    *,
    query: Point | None = None,
    colours: Sequence[str] = (),
    tree: Node | None = None,
    radii: Sequence[float] = (),
) -> Picture:
    """The points on squared paper, with the query, a tree's planes, and circles round the query."""
    unit = SIDE / (largest + 1)

    def at(point: Sequence[float]) -> tuple[float, float]:
        return MARGIN + unit * point[0], 6 + SIDE - unit * point[1]

    parts = [_text(MARGIN + SIDE, SIDE + 17, "x"), _text(MARGIN - 11, 8, "y")]
    for tick in range(largest + 2):
        parts += _line(at((tick, 0)), at((tick, largest + 1))), _line(at((0, tick)), at((largest + 1, tick)))
    for tick in range(largest + 1):
        x, y = at((tick, tick))
        parts += _text(x, SIDE + 17, tick, 10, MUTED), _text(MARGIN - 11, y, tick, 10, MUTED)
    whole = ((0, largest + 1), (0, largest + 1))
    parts += (_line(at(start), at(end), MUTED, 1.5) for start, end in _cuts(tree, whole))
    if query:
        x, y = at(query)
        parts.append(f'<clipPath id="c"><rect x="{MARGIN}" y="6" width="{SIDE}" height="{SIDE}"/></clipPath>')
        style = f'fill="none" stroke="{ORANGE}" stroke-width="1.5" clip-path="url(#c)"'
        parts += (f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{unit * r:.1f}" {style}/>' for r in radii)
        parts.append(_star(x, y))
    for row, point in enumerate(points):
        x, y = at(point)
        parts += _marker(x, y, colours[row] if colours else ""), _text(x + 9, y - 9, LETTERS[row])
    extras = [(query, "the query as a star"), (tree, "the tree's planes"), (radii, "the reach as a circle")]
    description = ", ".join(["The points on a grid", *(words for shown, words in extras if shown)])
    return _picture(MARGIN + SIDE + 8, SIDE + 28, parts, description)


def number_line(rows: Sequence[tuple[int, str, str]], largest: int) -> Picture:
    """Rows with one feature. Each is given as its value, its colour and its name."""
    unit = 500 / largest
    parts = [_line((12, 40), (512, 40), MUTED), _text(528, 40, "x")]
    for tick in range(largest + 1):
        x = 12 + unit * tick
        parts += _line((x, 37), (x, 43), MUTED), _text(x, 53, "" if tick % 2 else tick, 10, MUTED)
    for value, colour, name in rows:
        parts += _marker(12 + unit * value, 28, colour), _text(12 + unit * value, 12, name)
    return _picture(540, 64, parts, "The rows along a line: red ones as triangles, and blue ones as discs")


def kd_diagram(root: Node | None, points: Sequence[Point], faded: Collection[str] = ()) -> Picture:
    """A kd-tree, with each node's letter and point, and the axis of each level."""
    labels = {LETTERS[row]: f"{LETTERS[row]} {point}" for row, point in enumerate(points)}
    return diagram(lettered(root), labels, width=68, faded=faded, axes=True)


def diagram(
    tree: Branch | None,
    labels: Mapping[str, str],
    *,
    width: int,
    faded: Collection[str] = (),
    axes: bool = False,
    caption: str = "",
) -> Picture:
    """A tree whose nodes are boxes of this width. Each is to the right of all its left subtree."""
    nodes = list(_in_order(tree))
    step, left, top = width / 2 + 4, width / 2 + (26 if axes else 4), 36 if caption else 16
    places = {node.name: (left + step * i, top + 44 * depth) for i, (node, depth) in enumerate(nodes)}
    height = 1 + max(depth for _, depth in nodes)
    parts = [_text(12, top + 44 * depth, AXES[depth % 2], 12, MUTED) for depth in range(height) if axes]
    for node, _ in nodes:
        parts += (_line(places[node.name], places[c.name], RULE, 1.5) for c in (node.left, node.right) if c)
    for name, (x, y) in places.items():
        outline = f'stroke="{RULE}" stroke-dasharray="3 2"' if name in faded else f'stroke="{INK}"'
        box = f'x="{x - width / 2:.1f}" y="{y - 11}" width="{width}" height="22" rx="6" fill="white"'
        parts += (
            f"<rect {box} {outline}/>",
            _text(x, y, labels.get(name, name), 12, MUTED if name in faded else INK),
        )
    across = left + step * len(nodes)
    parts.append(_text(across / 2, 10, caption))
    named = ", ".join(label for name, label in labels.items() if name in places)
    description = f"{caption or 'The tree'}: {one_line(tree)}. {named}"
    return _picture(across, top + 44 * height - 28, parts, description.strip())


def _in_order(tree: Branch | None, depth: int = 0) -> Iterator[tuple[Branch, int]]:
    if tree:
        yield from _in_order(tree.left, depth + 1)
        yield tree, depth
        yield from _in_order(tree.right, depth + 1)


def _cuts(node: Node | None, box: Box) -> Iterator[tuple[Sequence[float], Sequence[float]]]:
    """The two ends of each plane that has a subtree beside it."""
    if node is None or not (node.left or node.right):
        return
    (x, y), (xs, ys) = node.point, box
    if node.axis == 0:
        yield (x, ys[0]), (x, ys[1])
        before, after = ((xs[0], x), ys), ((x, xs[1]), ys)
    else:
        yield (xs[0], y), (xs[1], y)
        before, after = (xs, (ys[0], y)), (xs, (y, ys[1]))
    yield from _cuts(node.left, before)
    yield from _cuts(node.right, after)


def _marker(x: float, y: float, colour: str) -> str:
    if colour == "red":
        return f'<path d="M{x:.1f} {y - 6:.1f}l6 10.5h-12z" fill="{RED}"/>'
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4.5" fill="{BLUE if colour else INK}"/>'


def _star(x: float, y: float) -> str:
    corners = ((3.6 if turn % 2 else 9, turn * math.pi / 5) for turn in range(10))
    outline = " ".join(f"{x + r * math.sin(angle):.1f},{y - r * math.cos(angle):.1f}" for r, angle in corners)
    return f'<polygon points="{outline}" fill="{ORANGE}" stroke="{INK}"/>'


def _line(start: Sequence[float], end: Sequence[float], colour: str = FAINT, width: float = 1) -> str:
    path = f"M{start[0]:.1f} {start[1]:.1f}L{end[0]:.1f} {end[1]:.1f}"
    return f'<path d="{path}" stroke="{colour}" stroke-width="{width}"/>'


def _text(x: float, y: float, text: object, size: int = 12, colour: str = INK) -> str:
    return f'<text x="{x:.1f}" y="{y + size * 0.35:.1f}" font-size="{size}" fill="{colour}">{text}</text>'


def _picture(width: float, height: float, parts: Sequence[str], description: str) -> Picture:
    return Picture(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}" font-family="Arial, sans-serif" text-anchor="middle">'
        f'<rect width="100%" height="100%" fill="white"/>{"".join(parts)}</svg>',
        description,
    )
