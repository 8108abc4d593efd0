"""The part that every explorer shares: controls, and the pictures and words that follow them."""

import inspect
import math
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import starmap
from pathlib import Path
from typing import Any, NamedTuple

import anywidget
import ipywidgets as widgets
import numpy as np
import traitlets
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from numpy.typing import NDArray

from ..plot.figure import (
    DPI,
    Picture,
    bundle,
    data_url,
    description_of,
    encode,
    image_html,
    no_font_warnings,
    prose,
)
from ..validation import Floats
from .pointer import Pointer
from .words import Words

__all__ = ["Explorer"]

Frame = Callable[..., Any]

# Left and bottom, then right and top, in a browser's pixels.
MARGINS, BARE_MARGINS = np.array([(60, 46), (18, 26)]), np.array([(4, 4), (4, 26)])

# JupyterLab can deliver a slider's events on one thread while a cell sets a control on another.
_DRAWING = threading.RLock()


class View(anywidget.AnyWidget):
    """The browser's half. It shows `frame`, and reports the pointer, the keys and the room that it has."""

    _esm = Path(__file__).with_name("view.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("view.css").read_text(encoding="utf-8")
    frame = traitlets.Dict().tag(sync=True)
    error = traitlets.Unicode().tag(sync=True)


class Layer(NamedTuple):
    """What one function drew for some values, on top of the layers before it, and which function is next."""

    function: Frame
    values: dict[str, Any]
    artists: set[Artist]
    backdrop: Any
    following: Frame | None


class Explorer:
    """Pictures with controls. `controls` holds them by name, and `png` is the picture now shown.

    `stage(figure, ...)` draws on an empty figure. Its other parameters name the controls whose values it
    needs, and it runs again when one of those moves. It may return a function `frame(...)`, whose
    parameters name controls too, and so may that. What each adds to the stage's Axes is laid over a saved
    backdrop, which is several times quicker than drawing everything again. The last may return `Words`.

    The figure is cut into `panels` of equal width, which stack in a narrow window. `size` is that of one,
    in a browser's pixels. `rows` lays the widgets out; by default the controls flow in one row. `main`
    names the controls that matter most; by default the first.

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
        stage: Frame,
        *,
        size: tuple[int, int] = (760, 420),
        panels: int = 1,
        rows: Sequence[Sequence[widgets.Widget]] | None = None,
        main: Sequence[str] | None = None,
        pointer: Pointer | None = None,
    ) -> None:
        self.name, self.size, self.main = name, size, list(main or list(controls)[:1])
        self._stage, self._panels, self._pointer = stage, panels, pointer or Pointer()
        self.controls = {**controls, **self._pointer.controls}
        self._inputs = {**self.controls, **self._pointer.inputs}
        self.words, self.pictures = Words(), [b""] * panels
        self.figure = Picture(facecolor="white")
        self._canvas: Any = FigureCanvasAgg(self.figure)
        self._layers: list[Layer] = []
        self._fit(size[0], DPI / 96)
        self._shown: list[Any] = [None] * panels
        self._holds, self._unsent = 0, ExitStack()

        self._view = View()
        self._view.on_msg(self._receive)
        query = self._pointer.query
        rows = [*(rows or [[control for control in controls.values() if control not in query]]), query]
        lines = [widgets.Box(row).add_class("kd-row") for row in rows if row]
        tools = [*self._pointer.controls.values(), *starmap(self._button, self._pointer.actions().items())]
        self.widget = widgets.VBox([*lines, self._view, widgets.Box(tools).add_class("kd-row")]).add_class(
            "kd-explorer"
        )
        for control in self._inputs.values():
            control.observe(self._redraw, "value")
        self._draw()

    @property
    def png(self) -> bytes:
        """The picture now shown, with its words."""
        with _DRAWING, no_font_warnings():
            return encode(
                self.words.around(np.hstack(self._shown).view(np.uint8), self.figure.dpi / 96), effort=1
            )

    @property
    def texts(self) -> list[str]:
        """The words now shown, in the pictures and beside them, apart from the numbers along the axes."""
        shown = [text for legend in self.figure.findobj(Legend) for text in legend.get_texts()]
        for ax in self.figure.axes:
            shown += [ax.title, ax.xaxis.label, ax.yaxis.label, *ax.texts]
        return self.words.texts + [text.get_text() for text in shown if text.get_text()]

    @property
    def descriptions(self) -> list[str]:
        """What each of `pictures` shows, for a reader who cannot see it."""
        panels: list[list[Axes]] = [[] for _ in self.pictures]
        for ax in self.figure.axes:
            panels[int(ax.get_position(original=True).x0 * self._panels)].append(ax)
        return [description_of(axes) for axes in panels]

    @property
    def html(self) -> str:
        """The pictures and words now shown, as a still."""
        images = "".join(map(image_html, self.pictures, self.descriptions, [self.size[0]] * self._panels))
        tally = f'<div style="display: inline-block; min-width: 12em; margin: 8px">{self.words.beside}</div>'
        # The classes keep MathJax away from a label with $ in it.
        return (
            f'<div class="kd-still mathjax_ignore tex2jax_ignore">{self.words.above}'
            f"<div>{images}{tally}</div><div>{self.words.below}</div></div>"
        )

    @property
    def points(self) -> Floats:
        """A copy of the points as they now stand, with the learner's edits."""
        return self._pointer.edited().table.copy()

    @property
    def classes(self) -> NDArray[Any]:
        """The class of each of `points`."""
        return self._pointer.classes()

    @property
    def query(self) -> Floats:
        """Where the query now is."""
        return np.array([slider.value for slider in self._pointer.query])

    def reset(self) -> None:
        """Put the points and the query back as they were given."""
        with self._changing():
            self._pointer.reset()

    def __repr__(self) -> str:
        return f"<explorer: {self.name}. Run this cell in JupyterLab to get its controls.>"

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        # A running notebook shows the widget. Anything else falls back on the HTML, or on the PNG.
        data, metadata = bundle(self.png, prose(self.words.lines + self.descriptions), repr(self))
        return {**self.widget._repr_mimebundle_(**options), **data, "text/html": self.html}, metadata

    def _button(self, name: str, action: Callable[[], None]) -> widgets.Button:
        button = widgets.Button(description=name)
        button.on_click(self._changing()(lambda button: action()))
        return button

    def _receive(self, view: View, event: dict[str, Any], buffers: object) -> None:
        with self._changing():
            try:
                if event["kind"] == "room":
                    self._fit(event["width"], event["density"])
                elif event["kind"] == "typed":
                    self.controls[event["name"]].enter(event["text"])
                    self._view.error = ""
                else:
                    self._pointer.handle(event, self._panels)
            finally:
                self._hold_controls(event["kind"])
                # The browser may send one more event, which travels while this one is drawn.
                view.send("next")
                # In a kernel this waits for the thread that sends, which drawing would starve.
                sys.stdout.flush()

    def _hold_controls(self, kind: str) -> None:
        """The browser hears of the controls after a drag. Moving them costs it more than a picture does."""
        if kind != "move":
            self._unsent.close()
        for control in self.controls.values() if kind == "down" else ():
            self._unsent.enter_context(control.hold_sync())
            if control.has_trait("max"):  # It must arrive first, or the browser cuts the value short.
                self._unsent.callback(control.send_state, "max")

    def _fit(self, room: float, density: float) -> None:
        """Suit a panel's width on the screen. Letters keep their size in a narrow one, and grow in a wide."""
        width, height = self.size
        narrow = int(np.clip(room // 20 * 20, min(width, 260), width))
        scale = np.clip(math.ceil(8 * density * room / narrow) / 8, 1.5, 4)
        pixels = np.array(
            [self._panels * int(narrow * scale), int(height * (narrow / width) ** 0.75 * scale)]
        )
        if tuple(pixels) != self._canvas.get_width_height() or self.figure.dpi != 96 * scale:
            self.figure.set(dpi=96 * scale, size_inches=(pixels + 0.01) / (96 * scale))
            self._layers = []

    def _redraw(self, change: Any) -> None:
        with self._changing():
            pass

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Draw once, after any number of changes."""
        with _DRAWING:
            self._holds += 1
            try:
                yield
                if self._holds == 1:
                    self._draw()
            except Exception as error:
                # JupyterLab sends an error in a callback to a log that learners never open.
                self._view.error = f"{type(error).__name__}: {error}"
                raise
            finally:
                self._holds -= 1

    def _draw(self) -> None:
        for depth, layer in enumerate(self._layers):
            if layer.values != self._values_for(layer.function):
                del self._layers[depth:]
        if function := self._layers[-1].following if self._layers else self._stage:
            with no_font_warnings():
                self._draw_from(function)
            self._view.error = ""
            for panel, pixels in enumerate(np.hsplit(np.asarray(self._canvas.buffer_rgba()), self._panels)):
                if not np.array_equal(pixels.view("<u4"), self._shown[panel]):
                    self._shown[panel] = pixels.view("<u4").copy()
                    self.pictures[panel] = encode(self._shown[panel].view(np.uint8), effort=1)
        words = {place: getattr(self.words, place) for place in ("above", "beside", "below")}
        self._view.frame = {
            "pictures": list(map(data_url, self.pictures)),
            "descriptions": self.descriptions,
            "size": self.size,
            **words,
            **self._pointer.state(),
        }

    def _draw_from(self, function: Frame | None) -> None:
        if self._layers:
            for artist in self._added():
                artist.remove()
            self._canvas.restore_region(self._layers[-1].backdrop)
        while function:
            values = self._values_for(function)
            result = self._add_layer(function, values) if self._layers else self._set_stage(values)
            if isinstance(result, Words):
                self.words = result
            last = None if function == self._pointer.highlight else self._pointer.highlight
            following = result if callable(result) else last
            backdrop = following and self._canvas.copy_from_bbox(self.figure.bbox)
            artists = {artist for ax in self.figure.axes for artist in ax.get_children()}
            self._layers.append(Layer(function, values, artists, backdrop, following))
            function = following

    def _set_stage(self, values: dict[str, Any]) -> object:
        self.figure.clear()
        result = self._stage(self.figure, **values)
        # Subplots need room made for their labels and legends. A panel's Axes stays where it is.
        has_subplots = any(ax.get_subplotspec() for ax in self.figure.axes)
        self.figure.set_layout_engine("compressed" if has_subplots else "none")
        self._canvas.draw()
        return result

    def _add_layer(self, function: Frame, values: dict[str, Any]) -> object:
        result = function(**values)
        for artist in sorted(self._added(), key=Artist.get_zorder):
            self.figure.draw_artist(artist)
        return result

    def _added(self) -> list[Artist]:
        known = self._layers[-1].artists
        return [artist for ax in self.figure.axes for artist in ax.get_children() if artist not in known]

    def _values_for(self, function: Frame) -> dict[str, Any]:
        names = inspect.signature(function).parameters
        return {name: self._inputs[name].value for name in names if name in self._inputs}


def panel_axes(figure: Figure, *framed: bool) -> list[Axes]:
    """An Axes in each panel. One that is `framed` has room for numbers and names, and the others are bare."""
    page = figure.get_size_inches() * 96
    size = page / (len(framed), 1)
    for panel, has_frame in enumerate(framed):
        before, after = MARGINS if has_frame else BARE_MARGINS
        ax = figure.add_axes((*(before + (panel * size[0], 0)) / page, *(size - before - after) / page))
        ax.axison = has_frame
    return figure.axes


def filling(box: Floats, size: tuple[int, int]) -> Floats:
    """A box, widened to the shape of the frame in a panel of this size."""
    shape = size - MARGINS.sum(axis=0)
    half = (np.ptp(box, axis=0) / shape).max() * shape / 2
    return box.mean(axis=0) + np.array([-half, half])
