"""Laying out an explorer's figure, in a browser's pixels from the top left corner."""

import textwrap
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ..plot import style

MARGIN = 18


class Page:
    """The whole figure, as a surface for words, bars and Axes."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.width, self.height = figure.get_size_inches() * 96
        self.ax = figure.add_axes((0, 0, 1, 1), xlim=(0, self.width), ylim=(self.height, 0))
        self.ax.set_axis_off()

    def axes(self, left: float, top: float, width: float, height: float) -> Axes:
        """A new Axes."""
        bottom = 1 - (top + height) / self.height
        return self.figure.add_axes((left / self.width, bottom, width / self.width, height / self.height))

    def write(
        self, x: float, y: float, text: str, size: float = 10, colour: str = style.INK, **more: Any
    ) -> None:
        """Text whose first line stands on the height `y`."""
        style.write(self.ax, x, y, text, size, colour, **{"va": "baseline", **more})

    def heading(self, text: str, aside: str = "") -> None:
        """The line at the top, and a quieter note at its right-hand end."""
        self.write(MARGIN, 28, text, 12.5)
        if aside:
            self.write(self.width - MARGIN, 28, aside, 9.5, style.MUTED, ha="right")

    def explain(self, text: str) -> None:
        """Up to three lines under the heading."""
        self.write(
            MARGIN,
            40,
            "\n".join(textwrap.wrap(text, int(self.width / 7.4), max_lines=3)),
            va="top",
            linespacing=1.4,
        )

    def box(self, left: float, top: float, width: float, height: float, colour: str, **more: Any) -> None:
        """A filled rectangle."""
        self.ax.add_artist(Rectangle((left, top), width, height, **{"fc": colour, "lw": 0, **more}))

    def legend(self, left: float, top: float, entries: list[tuple[object, Any]], columns: int = 1) -> None:
        """A legend with its top left corner at this place."""
        place = {"loc": "upper left", "bbox_to_anchor": (left, top), "bbox_transform": self.ax.transData}
        style.legend(self.ax, entries, ncols=columns, borderaxespad=0, borderpad=0, **place)
