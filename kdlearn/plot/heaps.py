"""A heap, drawn as the tree that its list stands for."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..validation import as_point
from . import plane, style
from .figure import axes_for

__all__ = ["heap"]

MAX_HEAP = 15


def heap(values: ArrayLike, *, highlight: int = 0, title: str | None = None, ax: Axes | None = None) -> Axes:
    """A list of numbers as a binary tree, in which position i has the children 2i + 1 and 2i + 2.

    `highlight` is the position to pick out.
    """
    numbers = as_point(values, "values")
    plane.check_size(len(numbers), MAX_HEAP, "numbers")
    count = np.arange(1, len(numbers) + 1)
    depths = np.log2(count).astype(int)
    places = np.column_stack([(count + 0.5) / 2**depths - 1, -depths])

    ax = axes_for(ax, (5, 0.9 + 0.7 * depths[-1]))
    style.dress(ax, title=title)
    ax.set(xlim=(-0.03, 1.03), ylim=(-depths[-1] - 0.6, 0.4))
    ax.set_axis_off()
    for position, (x, y) in enumerate(places):
        if position:
            style.mark(ax, places[[position, (position - 1) // 2]], {"color": style.RULE}, zorder=2)
        colour, edge = (style.RED, 2.6) if position == highlight else (style.BLUE, 1.2)
        style.mark(ax, (x, y), style.marker("o", style.tint(colour, 0.15), 24, mec=colour, mew=edge))
        style.write(ax, x, y, f"{numbers[position]:.3g}", ha="center", gid="value")
        style.write(ax, x, y - 0.41, f"[{position}]", 8, style.MUTED, ha="center")
    return ax
