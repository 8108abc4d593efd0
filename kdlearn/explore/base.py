"""The part that every explorer shares: controls above a picture that follows them."""

import html
import inspect
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets as widgets
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.legend import Legend

from ..plot.figure import DPI, Picture, bundle, encode, no_font_warnings

__all__ = ["Explorer"]

Frame = Callable[..., None]

# JupyterLab can deliver a slider's events on one thread while a cell sets a control on another.
_DRAWING = threading.RLock()


class Explorer:
    """A picture with controls. `controls` holds them by name, and `png` is the picture now shown.

    `stage(figure, ...)` draws on an empty figure. Its other parameters name the controls whose values it
    needs, and it runs again when one of those moves. It may return a function `frame(...)`, whose
    parameters name controls too. What `frame` adds to the stage's Axes is laid over a saved backdrop,
    which is several times quicker than drawing everything again.

    `size` is in a browser's pixels. `rows` lays the widgets out; by default the controls flow in one row.

    >>> from kdlearn import plot
    >>> from kdlearn.explore.controls import p_slider
    >>> def stage(figure, p):
    ...     plot.unit_balls([p], ax=figure.add_subplot())
    >>> explorer = Explorer("one ball", {"p": p_slider()}, stage)
    >>> explorer.controls["p"].value = 1.5
    >>> "p = 1.5" in explorer.texts
    True
    """

    def __init__(
        self,
        name: str,
        controls: Mapping[str, widgets.ValueWidget],
        stage: Callable[..., Frame | None],
        *,
        size: tuple[int, int] = (760, 420),
        rows: Sequence[Sequence[widgets.Widget]] | None = None,
    ) -> None:
        self.name, self.controls = name, dict(controls)
        width, height = size
        self.figure = Picture(figsize=(width / 96, height / 96), dpi=DPI, facecolor="white")
        self._canvas = FigureCanvasAgg(self.figure)
        self._stage = stage
        self._frame: Frame | None = None
        self._staged_for: dict[str, Any] | None = None
        self._drawn_for: dict[str, Any] | None = None

        # A width and a height give the image its shape before it loads, so the page never jumps.
        fit = widgets.Layout(width=f"{width}px", max_width="100%", height="auto", margin="6px 0 0 0")
        self._image = widgets.Image(format="png", width=width, height=height, layout=fit)
        self._error = widgets.HTML(layout={"display": "none"})
        lines = [widgets.Box(row, layout={"flex_flow": "row wrap"}) for row in rows or [[*controls.values()]]]
        self.widget = widgets.VBox(
            [*lines, self._error, self._image], layout={"max_width": f"{width + 60}px"}
        )
        self._draw()
        for control in self.controls.values():
            control.observe(self._redraw, "value")

    @property
    def png(self) -> bytes:
        """The picture now shown."""
        return bytes(self._image.value)

    @property
    def texts(self) -> list[str]:
        """The words in the picture now shown, apart from the numbers along the axes."""
        shown = [text for legend in self.figure.findobj(Legend) for text in legend.get_texts()]
        for ax in self.figure.axes:
            shown += [ax.title, ax.xaxis.label, ax.yaxis.label, *ax.texts]
        return [text.get_text() for text in shown if text.get_text()]

    def __repr__(self) -> str:
        return f"<explorer: {self.name}. Run this cell in JupyterLab to get its controls.>"

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        # A running notebook shows the widget. Anything else falls back on the picture.
        data, metadata = bundle(self.png, self.name, repr(self))
        return {**self.widget._repr_mimebundle_(**options), **data}, metadata

    def _redraw(self, change: Any) -> None:
        try:
            with _DRAWING:
                self._draw()
        except Exception as error:
            # JupyterLab sends an error in a callback to a log that learners never open.
            message = html.escape(f"The picture could not be redrawn. {type(error).__name__}: {error}")
            self._error.value = f'<code role="alert" style="color: var(--jp-error-color1)">{message}</code>'
            self._error.layout.display = None
            raise
        self._error.value, self._error.layout.display = "", "none"

    def _draw(self) -> None:
        with no_font_warnings():
            if (values := self._values_for(self._stage)) != self._staged_for:
                self._set_stage(values)
            values = self._values_for(self._frame) if self._frame else {}
            if values == self._drawn_for:
                return
            self._drawn_for = None
            if self._frame:
                self._draw_frame(self._frame, values)
        self._image.value = encode(self._canvas.buffer_rgba(), effort=1)
        self._drawn_for = values

    def _set_stage(self, values: dict[str, Any]) -> None:
        self._staged_for = self._drawn_for = None
        self.figure.clear()
        frame = self._stage(self.figure, **values)
        self._frame = frame if callable(frame) else None
        # Subplots need room made for their labels and legends. Axes placed by hand stay where they are.
        has_subplots = any(ax.get_subplotspec() for ax in self.figure.axes)
        self.figure.set_layout_engine("compressed" if has_subplots else "none")
        self._canvas.draw()
        self._backdrop = self._canvas.copy_from_bbox(self.figure.bbox)
        self._scenery = {artist for ax in self.figure.axes for artist in ax.get_children()}
        self._staged_for = values

    def _draw_frame(self, frame: Frame, values: dict[str, Any]) -> None:
        for artist in self._moving():
            artist.remove()
        frame(**values)
        self._canvas.restore_region(self._backdrop)
        for artist in sorted(self._moving(), key=Artist.get_zorder):
            self.figure.draw_artist(artist)

    def _moving(self) -> list[Artist]:
        return [
            artist for ax in self.figure.axes for artist in ax.get_children() if artist not in self._scenery
        ]

    def _values_for(self, function: Callable[..., Any]) -> dict[str, Any]:
        names = inspect.signature(function).parameters
        return {name: self.controls[name].value for name in names if name in self.controls}
