"""Laying out an explorer's figure, in a browser's pixels from the top left corner."""

import re
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ..plot import style
from ..plot.lettering import Lettering, width_of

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
        """A line of text that stands on the height `y`. `ha` aligns it."""
        self.ax.add_artist(Lettering(x, y, text, size, colour, **more))

    def heading(self, text: str, aside: str = "") -> None:
        """The line at the top, and a quieter note at its right-hand end."""
        self.write(MARGIN, 28, text, 12.5)
        if aside:
            self.write(self.width - MARGIN, 28, aside, 9.5, style.MUTED, ha="right")

    def explain(self, text: str) -> None:
        """Up to three lines under the heading, in smaller type if they need it."""
        room = (self.width - 2 * MARGIN) * 72 / 96
        size = min(10, 2.6 * room / width_of(text, 1))
        lines: list[str] = []
        # A comma or a sign between numbers is no place to break a line.
        for word in re.split(r"(?<![<=>])(?<!\d,) (?![<=>])", text):
            if lines and width_of(f"{lines[-1]} {word}", size) <= room:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        for number, line in enumerate(lines):
            self.write(MARGIN, 52 + 18 * number, line, size, gid="explanation")

    def box(self, left: float, top: float, width: float, height: float, colour: str, **more: Any) -> None:
        """A filled rectangle."""
        self.ax.add_artist(Rectangle((left, top), width, height, **{"fc": colour, "lw": 0, **more}))

    def legend(self, left: float, top: float, entries: list[tuple[object, Any]], columns: int = 1) -> None:
        """A legend with its top left corner at this place, or further left if it would run off the page."""
        place = {"loc": "upper left", "bbox_to_anchor": (left, top), "bbox_transform": self.ax.transData}
        style.legend(self.ax, entries, ncols=columns, borderaxespad=0, borderpad=0, **place)
        key: Any = self.ax.get_legend()
        width = key.get_window_extent().width * 96 / self.figure.dpi
        key.set_bbox_to_anchor((min(left, self.width - width - 4), top), self.ax.transData)
