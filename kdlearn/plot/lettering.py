"""Text that is quick enough to change on every frame.

Matplotlib shapes and renders each glyph afresh, which would be most of a frame's time. Here the outline
of each word or digit is traced once, and a line of text is filled as a single path.
"""

import re
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from ..validation import Floats
from . import style


class Lettering(Text):
    """One level line of text, standing on its baseline. It takes the options `ha` and `gid`."""

    def __init__(self, x: float, y: float, text: str, size: float, colour: str, **more: Any) -> None:
        super().__init__(x, y, text, color=colour, fontsize=size, parse_math=False, zorder=8, **more)

    def draw(self, renderer: RendererBase) -> None:
        outline, width = _line(self.get_text())
        share = {"left": 0, "center": 0.5, "right": 1}[self.get_horizontalalignment()]
        scale = np.asarray(renderer.points_to_pixels(self.get_fontsize())).item()
        x, y = self.get_transform().transform(self.get_position())
        pen = renderer.new_gc()
        pen.set_linewidth(0)
        pen.set_snap(False)
        place = Affine2D().scale(scale).translate(x - share * width * scale, round(y))
        renderer.draw_path(pen, outline, place, to_rgba(self.get_color()))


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
    font = FontProperties(family=style.text_style()["fontfamily"])
    # Where a bar lands after the text tells how far the text advances, spaces included.
    (corners, moves), (bar, _) = (text_to_path.get_text_path(font, words) for words in (text + "|", "|"))
    outline, end = np.array(corners) / text_to_path.FONT_SCALE, len(corners) - len(bar)
    advance = outline[end, 0] - bar[0][0] / text_to_path.FONT_SCALE
    return outline[:end], np.array(moves[:end], dtype=Path.code_type), advance
