"""What an explorer says beside its pictures.

The HTML has inline styles and inherits its font and colour, so it reads the same live, in any theme, in an
untrusted notebook and on a site.
"""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from numpy.typing import NDArray

from ..plot import style
from ..plot.figure import DPI, Picture, encode, image_html
from ..plot.lettering import letter

LINE_HEIGHT = 19


class Count(NamedTuple):
    """One item of a tally. With a `share` from 0 to 1 it is a bar, and otherwise a card."""

    name: str
    value: str
    share: float | None = None
    look: dict[str, Any] | None = None


EMPTY = Count("empty", "")


class Tally(NamedTuple):
    """Some named numbers, such as the votes or the heap."""

    title: str
    counts: Sequence[Count]


@dataclass(frozen=True)
class Words:
    """Plain texts, and a legend of (name, look) pairs. `above`, `beside` and `below` give them as HTML."""

    heading: str = ""
    sentence: str = ""
    status: str = ""
    tally: Tally | None = None
    legend: Sequence[tuple[object, Any]] = ()
    code: str = ""

    @property
    def texts(self) -> list[str]:
        """Every text, in the order of reading."""
        title, counts = self.tally or ("", ())
        texts = [self.heading, self.status, self.sentence, self.code, title]
        texts += [text for count in counts for text in (count.name, count.value)]
        return [text for text in texts + [str(name) for name, _ in self.legend] if text]

    @property
    def lines(self) -> list[str]:
        """The same as plain lines, for where there are no bars or cards to set them apart."""
        title, counts = self.tally or ("", ())
        items = [f"{name}: {value}" if value else name for name, value, *_ in counts if name != EMPTY.name]
        heading = f"{self.heading} — {' '.join(self.status.split())}" if self.status else self.heading
        tally = f"{title} — {'; '.join(items)}" if items else title
        return [line for line in (heading, self.sentence, self.code, tally) if line]

    @property
    def above(self) -> str:
        """The heading, the status, the sentence and the code."""
        heading = f'<strong style="font-size: 1.15em; margin-right: 1em">{escape(self.heading)}</strong>'
        status = f'<span style="display: inline-block">{escape(self.status)}</span>'
        code = (
            self.code
            and f'<div style="font-family: monospace; white-space: pre-wrap">{escape(self.code)}</div>'
        )
        return f"<div>{heading} {status}</div><div>{escape(self.sentence)}</div>{code}"

    @property
    def beside(self) -> str:
        """The tally."""
        if self.tally is None:
            return ""
        title, counts = self.tally
        return f"<div><strong>{escape(title)}</strong></div>{''.join(map(_count_html, counts))}"

    @property
    def below(self) -> str:
        """The legend."""
        entry = '<span style="display: inline-block; margin: 2px 1em 2px 0">{} {}</span> '
        return "".join(
            entry.format(_mark_html(**look), escape(style.shorten(name))) for name, look in self.legend
        )

    def around(self, pixels: NDArray[Any], scale: float) -> NDArray[Any]:
        """A picture with these words drawn above it and the legend below, for where HTML cannot go."""
        width = pixels.shape[1] / scale
        lines = [line for text in self.lines for line in textwrap.wrap(text, int(width / 7.5), max_lines=4)]
        if not lines:
            return pixels
        # Spare lines keep the picture's size from changing with the words.
        ax = _strip(width, LINE_HEIGHT * (max(len(lines), 5 if self.sentence else 3) + 0.5), scale)
        for number, line in enumerate(lines, 1):
            letter(ax, (0, LINE_HEIGHT * number), line, 10, shift=(9, 3))
        counts = self.tally.counts if self.tally else ()
        legend = [*((count.name, count.look) for count in counts if count.look), *self.legend]
        return np.vstack([_pixels(ax), pixels, _legend_pixels(legend, width, scale)])


def _count_html(count: Count) -> str:
    name, value = escape(count.name), escape(count.value)
    if count.share is None:
        edge = f"2px solid {style.GREEN}" if value else f"2px dashed {style.RULE}"
        card = f"display: inline-block; margin: 4px 4px 0 0; padding: 2px 8px; border: {edge}"
        return f'<span style="{card}">{name} <strong>{value}</strong></span> '
    mark, colour = (_mark_html(**count.look), count.look["mfc"]) if count.look else ("", style.BLUE)
    return (
        f'<div style="margin-top: 6px">{mark} {name}: <strong>{value}</strong></div>'
        f'<div style="max-width: 20em; margin-top: 2px; border: 1px solid {style.RULE}">'
        f'<div style="width: {count.share:.1%}; height: 10px; background-color: {colour}"></div></div>'
    )


@lru_cache(maxsize=256)
def _mark_html(**look: Any) -> str:
    ax = _strip(22, 22, DPI / 96)
    style.mark(ax, [(-7, 11), (11, 11), (29, 11)], look, markevery=[1])
    return image_html(encode(_pixels(ax)), "")


def _legend_pixels(entries: Sequence[tuple[object, Any]], width: float, scale: float) -> NDArray[Any]:
    columns = style.legend_columns([style.shorten(name) for name, _ in entries], width * 72 / 96)
    ax = _strip(width, LINE_HEIGHT * (-(-len(entries) // columns) + 0.5), scale)
    style.legend(ax, entries, loc="center", ncols=columns)
    return _pixels(ax)


def _strip(width: float, height: float, scale: float) -> Axes:
    """A blank surface, measured in a browser's pixels from its top left corner."""
    figure = Picture(figsize=((width + 0.01) / 96, height / 96), dpi=96 * scale, facecolor="white")
    figure.set_layout_engine("none")
    ax = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    ax.set_axis_off()
    return ax


def _pixels(ax: Axes) -> NDArray[Any]:
    canvas: Any = FigureCanvasAgg(ax.figure)  # type: ignore[arg-type]
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())
