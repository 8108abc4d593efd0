"""Text that is quick enough to change on every frame.

Matplotlib shapes and renders each glyph afresh, which would be most of a frame's time. Here the outline
of each word or digit is traced once, and a line of text is filled as a single path.
"""

import re
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, ScaledTranslation

from ..validation import Floats
from . import style
from .figure import no_font_warnings

# How far the middle of a line of text stands above its baseline, at a font size of 1.
MIDDLE = 0.33


def letter(
    ax: Axes,
    place: Any,
    text: str,
    size: float,
    colour: str = style.INK,
    *,
    shift: Any = (0, 0),
    **more: Any,
) -> Artist:
    """Write one line at a place, or a `shift` in points from it. Text shifted sideways runs away from it."""
    offset = ScaledTranslation(shift[0] / 72, shift[1] / 72, ax.figure.dpi_scale_trans)
    more["transform"] = more.get("transform", ax.transData) + offset
    more["ha"] = "left" if shift[0] > 0 else "right" if shift[0] < 0 else "center"
    look = style.text_style(size, colour)
    return ax.add_artist(Lettering(place[0], place[1], text, va="center", zorder=8, **look, **more))


class Lettering(Text):
    """One level line of text, centred on its height. Of Text's options it heeds `ha` and `bbox`."""

    def draw(self, renderer: RendererBase) -> None:
        outline, width = _line(self.get_text())
        scale = float(np.asarray(renderer.points_to_pixels(float(self.get_fontsize()))))
        x, y = self.get_transform().transform(self.get_position())
        x -= scale * width * {"left": 0, "center": 0.5, "right": 1}[self.get_horizontalalignment()]
        y -= scale * MIDDLE
        place = Affine2D().scale(scale).translate(x, round(y))
        if box := self.get_bbox_patch():
            box.set_bounds(min(0, (width - 1) / 2), MIDDLE - 0.5, max(width, 1), 1)
            box.set_mutation_scale(1)
            box.set_transform(place)
            box.draw(renderer)
        pen = renderer.new_gc()
        pen.set_linewidth(0)
        pen.set_snap(False)
        renderer.draw_path(pen, outline, place, to_rgba(self.get_color()))
        pen.restore()


def width_of(text: str, size: float) -> float:
    """How wide a line of text is, in points."""
    return size * sum(_piece(piece)[2] for piece in _pieces(text))


def _pieces(text: str) -> list[str]:
    return re.findall(r"[^\d ]+|.", text)


def _line(text: str) -> tuple[Path, float]:
    corners, moves, widths = zip(*map(_piece, _pieces(text) or " "), strict=True)
    starts = np.cumsum([0, *widths])
    placed = np.concatenate(corners)
    placed[:, 0] += np.repeat(starts[:-1], [len(piece) for piece in corners])
    return Path(placed, np.concatenate(moves)), starts[-1]


@lru_cache(maxsize=4096)
def _piece(text: str) -> tuple[Floats, Any, float]:
    """An outline's corners and pen moves, and the room that it takes, at a font size of 1."""
    font = FontProperties(family=style.text_style()["fontfamily"], size=1)
    with no_font_warnings():
        corners, moves = text_to_path.get_text_path(font, text)
        # Between two bars, the blank at either end of the text is measured too.
        full, empty = (
            text_to_path.get_text_width_height_descent(s, font, False)[0] for s in (f"|{text}|", "||")
        )
    return (
        np.reshape(corners, (-1, 2)) / text_to_path.FONT_SCALE,
        np.array(moves, Path.code_type),
        full - empty,
    )
