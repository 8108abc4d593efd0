"""What the mouse, a finger and the keys do to an explorer's pictures."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import traitlets
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from ..plot import plane, style
from ..plot.diagram import POINTED, Diagram
from ..validation import Floats
from .controls import CoordinateSlider, decimals_for
from .editing import Editor, Points

ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowDown": (0, -1), "ArrowUp": (0, 1)}
# How near a press must be, in a browser's pixels. A finger is blunter, and the star is larger than a point.
REACH, FINGER_REACH, STAR = 10, 20, 4
QUERY_HINT = "Drag the star, or use the arrow keys."
POINTS_HINT = "Click or press Enter to add a point. Drag one to move it; click it, or press N, to choose it."


class Pointer(traitlets.HasTraits):
    """Moves the `query`'s sliders, and edits the `editor`'s points.

    The stage sets `ax` to the plane, and `columns` to those on show. A frame sets `diagrams` to its trees,
    of which the last is the one in the plane. `value` is the row to pick out, and the tree to find it in.
    """

    value: Any = traitlets.Any()

    def __init__(self, query: Sequence[CoordinateSlider] = (), editor: Editor | None = None) -> None:
        super().__init__(value=None)
        self.query, self.editor = list(query), editor
        self.controls = editor.controls if editor else {}
        self.inputs: dict[str, Any] = {"picked": self, **({"points": editor} if editor else {})}
        self.ax: Any = None
        self.columns = [0, 1]
        self.diagrams: Sequence[Diagram] = ()
        self._start = [slider.value for slider in query]
        self._chosen: int | None = None
        self._held: str | None = None  # "query", "point", or "space" for a press on neither.
        self._grip = np.zeros(2)
        self._is_new = self._is_over = False

    def actions(self) -> dict[str, Callable[[], None]]:
        """What the buttons under the picture do."""
        if self.editor:
            return {"Remove point": self.remove, "Reset": self.reset}
        return {"Reset": self.reset} if self.query else {}

    def state(self) -> dict[str, Any]:
        """What the browser shows of the pointer's work."""
        if self._chosen not in self._rows():
            self._chosen = None
        hint = " ".join([QUERY_HINT] * bool(self.query) + [POINTS_HINT] * bool(self.editor))
        if self._chosen is not None:
            hint = (
                f"Row {self._chosen} is chosen, at {plane.place_text(self._table()[self._chosen])}. "
                "The arrow keys move it, Delete removes it, and Escape lets it go."
            )
        elif self.query and self._held in ("query", "space"):
            hint = f"The query is at {plane.place_text([slider.value for slider in self.query])}."
        return {
            "hint": hint,
            "plane": self.ax and self.ax.figure.axes.index(self.ax),
            "cursor": "grab" if self._is_over else "crosshair",
            "code": self.editor.code() if self.editor else "",
        }

    def handle(self, event: dict[str, Any], panels: int) -> None:
        """Act on a key, or on the pointer at some share of the way across and down a panel."""
        kind, picked = event["kind"], None
        if kind == "key":
            self._key(event["key"], 10 if event["shift"] else 1)
        elif kind == "double" and self._chosen is not None and not self._is_new:
            self.remove()
        elif kind in ("down", "move", "up", "hover"):
            shares = np.array([(event["panel"] + event["x"]) / panels, 1 - event["y"]])
            picked = self._point(kind, self.ax.figure.transFigure.transform(shares), event)
        self.value = picked or (None if self._chosen is None else (self._chosen, -1))

    def highlight(self, picked: tuple[int, int] | None) -> None:
        """Ring the point that is pointed at or chosen, with its node and its box."""
        if picked is None or (picked[1] == -1 and picked[0] not in self._rows()):
            return
        row, tree = picked
        if self.diagrams:
            self.diagrams[tree].show_box(row, self.ax)
            for diagram in self.diagrams:
                diagram.point_out(row)
        if row < len(self._table()):
            style.mark(self.ax, self._table()[row], POINTED, gid="pointed")

    def remove(self) -> None:
        """Take away the chosen point."""
        if not self.editor or self._chosen is None:
            raise ValueError("No point is chosen. Click the one to remove.")
        self.editor.remove(self._chosen)
        self._chosen = self.value = None

    def reset(self) -> None:
        """Put the query and the points back."""
        self._chosen = self.value = None
        if self.editor:
            self.editor.reset()
        for slider, value in zip(self.query, self._start, strict=True):
            slider.value = value

    def edited(self) -> Points:
        """The points on show."""
        if not self.editor:
            raise AttributeError("This explorer has no points that can be edited.")
        return self.editor.now()

    def classes(self) -> NDArray[Any]:
        """The class of each point on show."""
        if not (self.editor and self.editor.classes):
            raise AttributeError("This explorer's points have no classes.")
        return self.editor.classes.names[self.edited().tags]

    def _point(self, kind: str, pixel: Floats, event: dict[str, Any]) -> tuple[int, int] | None:
        reach = (FINGER_REACH if event["finger"] else REACH) * self.ax.figure.dpi / 96
        if kind in ("move", "up"):
            self._drag(pixel, is_click=kind == "up" and not event["dragged"], has_moved=event["dragged"])
            return None if self._held else self.value
        self._held, self._is_over = None, False
        for tree, diagram in enumerate(self.diagrams):
            places = [diagram.places[node] for node in diagram.nodes]
            if (found := _nearest(diagram.ax, places, pixel, 2 * reach)) is not None:
                return diagram.nodes[found].row, tree
        target, row = self._under(pixel, reach)
        self._is_over = target in ("query", "point")
        if kind == "down":
            self._is_new = self._is_new and row == self._chosen and event["again"]
            self._held, self._chosen = target, row
            # What is picked up keeps its offset from the pointer, so that it does not jump.
            self._grip = self.ax.transData.transform(self._place()) - pixel if self._is_over else np.zeros(2)
        return None if row is None or not self.diagrams else (row, -1)

    def _under(self, pixel: Floats, reach: float) -> tuple[str | None, int | None]:
        """What a press here takes hold of, and its row if it is a point."""
        rows, star = self._rows(), np.inf
        if self.query:
            star = (
                np.hypot(*(self.ax.transData.transform(self._star()) - pixel))
                - STAR * self.ax.figure.dpi / 96
            )
        if (found := _nearest(self.ax, self._table()[rows], pixel, min(reach, star))) is not None:
            return "point", rows[found]
        return "query" if star <= reach else "space" if self.ax.bbox.contains(*pixel) else None, None

    def _drag(self, pixel: Floats, *, is_click: bool, has_moved: bool) -> None:
        place = self.ax.transData.inverted().transform(pixel + self._grip)
        if self._held == "space" and is_click and self.editor:
            self._add(place)
        elif self._held and (has_moved or (self._held == "space" and is_click)):
            self._put(place)

    def _key(self, key: str, steps: int) -> None:
        rows = [None, *self._rows()]
        if key in ARROWS:
            strides = [10.0 ** -decimals_for(span, 20) for span in self._spans()]
            self._put(self._place() + np.multiply(ARROWS[key], strides) * steps)
        elif key == "Enter" and self.editor:
            self._add(self._star())
        elif key in ("Delete", "Backspace") and self.editor:
            self.remove()
        elif key in ("n", "N"):
            self._chosen = rows[(rows.index(self._chosen) + (1 if key == "n" else -1)) % len(rows)]
        elif key == "Escape":
            self._chosen = None

    def _add(self, place: Floats) -> None:
        if self.editor:
            self._chosen, self._is_new = self.editor.add(self._snap(place), self.columns), True

    def _put(self, place: Floats) -> None:
        """Move the chosen point, or else the query."""
        if self.editor and self._chosen is not None:
            self.editor.move(self._chosen, self._snap(place), self.columns)
        else:
            for slider, value in zip(self.query, place, strict=False):
                slider.move_near(value)

    def _place(self) -> Floats:
        return self._star() if self._chosen is None else self._table()[self._chosen]

    def _star(self) -> Floats:
        """The query, with the middle of the picture standing in for any coordinate that it lacks."""
        place = plane.view_shown(self.ax).mean(axis=0)
        place[: len(self.query)] = [slider.value for slider in self.query]
        return place

    def _spans(self) -> Floats:
        """The width and the height on show. Axes with one scale share the larger."""
        spans = np.ptp(plane.view_shown(self.ax), axis=0)
        return spans if self.ax.get_aspect() == "auto" else np.full(2, spans.max())

    def _snap(self, place: Floats) -> Floats:
        """The nearest place in view, in round numbers."""
        inside = np.clip(place, *plane.view_shown(self.ax)).tolist()
        return np.array([*map(round, inside, map(decimals_for, self._spans()))]) + 0.0

    def _table(self) -> Floats:
        return self.editor.value.table[:, self.columns] if self.editor else np.empty((0, 2))

    def _rows(self) -> list[int]:
        """The rows that can be picked up."""
        if self.diagrams:
            return sorted(node.row for node in self.diagrams[-1].nodes)
        return list(range(len(self._table())))


def _nearest(ax: Axes, places: ArrayLike, pixel: Floats, reach: float) -> int | None:
    """Which of some places on an Axes is nearest to a pixel, if any is within reach."""
    gaps = np.hypot(*(ax.transData.transform(np.reshape(places, (-1, 2))) - pixel).T)
    return int(gaps.argmin()) if gaps.min(initial=np.inf) <= reach else None
