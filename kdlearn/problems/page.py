"""Paragraphs, tables and pictures, as text and as HTML."""

import base64
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

# The styles are inline, because JupyterLab drops a style sheet from a notebook that it has not run.
CELL_STYLE = "text-align: left; vertical-align: top; padding: 0.2em 0.6em"
SPACED = "margin: 0.5em 0"


@dataclass(frozen=True)
class Picture:
    """An SVG drawing, and what it shows."""

    svg: str
    description: str


@dataclass(frozen=True)
class Grid:
    """A table. Its first row is the heading. One that a picture repeats is shown only in plain text."""

    rows: Sequence[Sequence[object]]
    is_pictured: bool = False


@dataclass(frozen=True)
class Typed:
    """A sentence that ends in something to type."""

    words: str
    code: str


# A string is a paragraph, and pictures in a list stand side by side.
Block = str | Typed | Grid | list[Picture]


@dataclass(frozen=True, repr=False)
class Page:
    """A title and what follows it. As plain text it leaves out the pictures, which add no facts."""

    title: str
    blocks: Sequence[Block]

    def __repr__(self) -> str:
        return "\n\n".join(filter(None, [self.title, *map(as_text, self.blocks)]))

    def _repr_html_(self) -> str:
        body = "".join(map(as_html, self.blocks))
        return f'<div style="max-width: 58em"><strong>{escape(self.title)}</strong>{body}</div>'


def as_text(block: Block) -> str:
    """A block for a terminal."""
    match block:
        case str():
            return textwrap.fill(block, 100)
        case Typed(words, code):
            return f"{textwrap.fill(words, 100)}\n    {code}"
        case Grid(rows):
            cells = [[str(cell) for cell in row] for row in rows]
            widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
            return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
    return ""


def as_html(block: Block) -> str:
    """A block for a notebook or a browser."""
    match block:
        case str():
            return f'<p style="{SPACED}">{escape(block)}</p>'
        case Typed(words, code):
            return f'<p style="{SPACED}">{escape(words)} <code>{escape(code)}</code></p>'
        case Grid(is_pictured=True):
            return ""
        case Grid(rows):
            body = "".join(_row(row, "td") for row in rows[1:])
            return (
                f'<div style="overflow-x: auto"><table style="{SPACED}; font-size: inherit; '
                f'table-layout: auto"><thead>{_row(rows[0], "th")}</thead><tbody>{body}</tbody></table></div>'
            )
    return f"<div>{''.join(map(_image, block))}</div>"


def _row(cells: Sequence[object], tag: str) -> str:
    row = ""
    for text in map(str, cells):
        wrapping = "; white-space: nowrap" if len(text) < 15 else ""
        row += f'<{tag} style="{CELL_STYLE}{wrapping}">{escape(text)}</{tag}>'
    return f"<tr>{row}</tr>"


def _image(picture: Picture) -> str:
    data = base64.b64encode(picture.svg.encode("utf-8")).decode("ascii")
    return (
        f'<img alt="{escape(picture.description)}" src="data:image/svg+xml;base64,{data}" '
        'style="display: inline-block; vertical-align: top; max-width: 100%; margin: 0 0.5em 0.3em 0"/>'
    )
