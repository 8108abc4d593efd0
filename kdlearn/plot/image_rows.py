"""Rows of a table, drawn as the little square pictures that they hold."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from ..validation import as_numbers, as_points, check_count
from . import plane, style
from .figure import axes_for

__all__ = ["images"]

MAX_IMAGES = 100
GAP, CAPTION = 0.14, 0.3  # As shares of a picture's side.


def images(
    rows: ArrayLike,
    labels: Sequence[object] | None = None,
    *,
    columns: int = 10,
    signed: bool = False,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Each row as a square picture, with its label underneath. A row of 64 values is 8 by 8.

    Zero and below is white, and the largest value of all is black. With `signed`, values above zero are
    blue, and those below it are red and dotted.
    """
    table = as_points(np.atleast_2d(as_numbers(rows, "rows")), "rows")
    side = math.isqrt(table.shape[1])
    if side**2 != table.shape[1]:
        raise ValueError(f"A square picture needs a square number of columns, like 64, not {table.shape[1]}.")
    plane.check_size(len(table), MAX_IMAGES, "images")
    texts = [""] * len(table) if labels is None else plane.as_labels(labels, len(table))
    columns = min(check_count(columns, "columns"), len(table))
    across, down = 1 + GAP, 1 + GAP + CAPTION * any(texts)
    width, height = columns * across, math.ceil(len(table) / columns) * down
    colours = [style.RED, "white", style.BLUE] if signed else ["white", style.INK]
    shades, most = LinearSegmentedColormap.from_list("ink", colours), np.abs(table).max() or 1

    inches = min(0.85, 8.2 / max(width, height))
    ax = axes_for(ax, (width * inches, height * inches + 0.35 * bool(title)))
    style.dress(ax, title=title)
    for position, (row, text) in enumerate(zip(table, texts, strict=True)):
        left, top = position % columns * across, position // columns * down
        picture, edges = row.reshape(side, side), np.linspace(0, 1, side + 1)
        ax.pcolormesh(left + edges, top + edges, picture, cmap=shades, vmin=-most * signed, vmax=most)
        ax.add_artist(Rectangle((left, top), 1, 1, fill=False, ec=style.RULE, lw=0.6))
        if signed:
            centres = (np.argwhere(picture < -0.1 * most)[:, ::-1] + 0.5) / side + (left, top)
            style.mark(ax, centres, style.marker("o", style.INK, 1.3, mew=0), gid="negative")
        if text:
            style.write(ax, left + 0.5, top + 1 + 0.6 * CAPTION, style.shorten(text, 14), 9, ha="center")
    ax.set(xlim=(-GAP / 2, width - GAP / 2), ylim=(height - GAP / 2, -GAP / 2), aspect="equal")
    ax.set_axis_off()
    return ax
