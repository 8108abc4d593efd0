"""Making figures, and showing them in a notebook."""

import base64
import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from PIL import Image

from ..validation import check_count
from . import png
from .style import dress

__all__ = ["panels"]

# A browser has 96 pixels to the inch. Pictures have twice as many, for high-density screens.
DPI = 192
MAX_PANELS = 36


class Picture(Figure):
    """A Figure that shows itself in a notebook as a sharp, small PNG, whatever the notebook's settings."""

    def draw(self, renderer: RendererBase) -> None:
        with no_font_warnings():
            super().draw(renderer)

    def _ipython_display_(self) -> None:
        from IPython.display import display

        with no_font_warnings():
            self.savefig(file := io.BytesIO(), format="tiff", dpi=DPI, bbox_inches="tight", transparent=False)
        data, metadata = bundle(png.encode(np.asarray(Image.open(file).convert("RGBA"))), "<picture>")
        display(data, metadata=metadata, raw=True)


def panels(
    n: int, *, columns: int | None = None, size: tuple[float, float] | None = None, **options: Any
) -> list[Axes]:
    """A list of `n` empty Axes in one figure, to pass to the other pictures as `ax`.

    They stand in rows of `columns`: by default up to three, and two by two for four. `size` is the width
    and height of each, in inches. Other options, such as `sharey=True`, go to matplotlib's `subplots`.
    """
    from matplotlib import pyplot  # Explorers do without pyplot, and start sooner for it.

    if check_count(n, "n") > MAX_PANELS:
        raise ValueError(f"One figure holds at most {MAX_PANELS} panels, not {n}. Make several figures.")
    columns = check_count(columns, "columns") if columns is not None else 2 if n == 4 else min(n, 3)
    rows = math.ceil(n / columns)
    width, height = size or {1: (6, 4), 2: (4.2, 4)}.get(columns, (8.7 / columns, 8.7 / columns + 0.4))
    figure = pyplot.figure(figsize=(columns * width, rows * height), facecolor="white", FigureClass=Picture)
    figure.set_layout_engine("compressed", wspace=0.05, hspace=0.05)
    axes = list(figure.subplots(rows, columns, squeeze=False, **options).flat)
    for ax in axes[n:]:
        ax.remove()
    for index, ax in enumerate(axes[:n]):
        dress(ax)
        # A shared axis is named once, where its numbers are.
        ax.xaxis.label.set_visible(options.get("sharex") is not True or index + columns >= n)
        ax.yaxis.label.set_visible(options.get("sharey") is not True or index % columns == 0)
    return axes[:n]


def axes_for(ax: Axes | None, size: tuple[float, float] | None = None) -> Axes:
    """The caller's Axes, or a new one."""
    if ax is not None and not isinstance(ax, Axes):
        raise TypeError(f"ax must be one Axes, such as an item of plot.panels(2), not {type(ax).__name__}.")
    return ax or panels(1, size=size)[0]


def bundle(picture: bytes, text: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The data and metadata that make a notebook show a PNG at half its size in pixels."""
    # With no height given, the picture keeps its shape when a narrow window shrinks it.
    size = {"width": Image.open(io.BytesIO(picture)).width // 2}
    return {"image/png": base64.b64encode(picture).decode(), "text/plain": text}, {"image/png": size}


@contextmanager
def no_font_warnings() -> Iterator[None]:
    """A character that no installed font has is drawn as a box, which is warning enough."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        yield
