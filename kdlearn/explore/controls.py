"""Controls whose values are the quantities themselves."""

import html
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import ipywidgets as widgets
from traitlets import validate

from ..plot.style import shorten
from ..validation import Floats, check_choice, check_k, check_p

P_STOPS = (0.5, 0.75, 1, 1.25, 1.5, 1.75, 2, 2.25, 2.5, 3, 4, 6, 10, math.inf)
LONG = 760  # The width of a slider on which a mouse can tell k = 1 from k = 3 among hundreds.


def labelled(description: str, width: int = 370) -> dict[str, Any]:
    """Options that give a control its label and line it up with the others."""
    return {
        "description": description,
        "layout": {"width": f"{width}px"},
        "style": {"description_width": "64px"},
    }


def k_slider(k: int, point_count: int, *, width: int = 370) -> widgets.IntSlider:
    """From 1 to the number of points."""
    k = check_k(k, point_count)
    return widgets.IntSlider(k, 1, point_count, tooltip="The number of neighbours", **labelled("k", width))


def p_slider(p: float = 2) -> "StopSlider":
    """From 0.5 to inf."""
    return StopSlider("p", p, P_STOPS, lambda p: check_p(p, 2), "The exponent of the distance")


def column_picker(
    description: str, names: Sequence[str], column: int
) -> tuple[widgets.BoundedIntText, widgets.HBox]:
    """A box for a column's position, and that box with the column's name beside it.

    A dropdown would invite typing, and outside a text box JupyterLab takes d, d to mean "delete this cell".
    """
    position = widgets.BoundedIntText(column, 0, len(names) - 1, **labelled(description, 140))
    name = widgets.HTML()
    widgets.dlink((position, "value"), (name, "value"), lambda at: html.escape(shorten(names[at], 28)))
    return position, widgets.HBox([position, name], layout={"width": "374px"})


def checkbox(description: str, value: bool) -> widgets.Checkbox:
    """A switch, no wider than its label needs."""
    layout = {"width": "115px", "margin": "2px 2px 2px 16px"}
    return widgets.Checkbox(bool(value), description=description, indent=False, layout=layout)


def choice(description: str, options: Sequence[str], value: str) -> widgets.ToggleButtons:
    """A row of buttons for a few options. For why not a dropdown, see `column_picker`."""
    return widgets.ToggleButtons(
        options=[(option.replace("_", " "), option) for option in options],
        value=check_choice(value, description.replace(" ", "_"), options),
        description=description,
        style={"description_width": "64px", "button_width": "auto"},
    ).add_class("widget-inline-hbox")  # The class that puts other controls' labels beside them.


class StopSlider(widgets.SelectionSlider):
    """A slider with stops at the usual values. Any other value that passes `check` gets a stop of its own."""

    _is_adding_a_stop = False
    options: Any
    index: int
    value: float

    def __init__(
        self,
        description: str,
        value: float,
        stops: Iterable[float],
        check: Callable[[Any], float],
        tooltip: str,
    ) -> None:
        self._check, value = check, check(value)
        options = _stops({value, *map(check, stops)})
        super().__init__(options=options, value=value, tooltip=tooltip, **labelled(description))

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "value" and self.comm:
            value = self._check(value)
            if value not in (stops := [stop for _, stop in self.options]):
                with self.hold_sync():
                    # New options send the slider to its first stop. It goes back before any observer is told.
                    self._is_adding_a_stop, position = True, self.index + (value < self.value)
                    self.options = _stops([value, *stops])
                    self.index, self._is_adding_a_stop = position, False
                    self.value = value
        super().__setattr__(name, value)

    def notify_change(self, change: Any) -> None:
        if not (self._is_adding_a_stop and change["name"] == "value"):
            super().notify_change(change)


class CoordinateSlider(widgets.FloatSlider):
    """A slider that drops the rounding error a browser adds, which would break a tie between distances."""

    @validate("value")
    def _validate_value(self, proposal: Any) -> float:
        value = super()._validate_value(proposal)
        tidy = round(value, 4 - math.floor(math.log10(self.step)))
        return tidy if abs(tidy - value) < 1e-10 * self.step else value


def coordinate_slider(description: str, value: float, ends: Floats, width: int = 370) -> CoordinateSlider:
    """From one end to the other in round steps."""
    value, low, high = map(float, (value, *ends))
    decimals = -math.floor(math.log10((high - low) / 30))
    step = 10.0**-decimals
    # A browser snaps to whole steps from the minimum, so the value must be a whole number of them away.
    return CoordinateSlider(
        value=value,
        min=value - (value - low) // step * step,
        max=value + (high - value) // step * step,
        step=step,
        readout_format=f".{max(decimals, 0)}f",
        **labelled(description, width),
    )


def query_sliders(query: Floats, box: Floats) -> dict[str, CoordinateSlider]:
    """`query_x` and `query_y`, which move the query around a box."""
    return {
        f"query_{axis}": coordinate_slider(f"query {axis}", value, ends)
        for axis, value, ends in zip("xy", query, box.T, strict=True)
    }


class Stepper:
    """A `step` slider from 0 to `last`, with buttons that play it and move it by one."""

    def __init__(self, last: int) -> None:
        self.step = widgets.IntSlider(0, 0, last, **labelled("step", 470))
        # Slow enough to read a short story, and quicker for a long one.
        pace = min(2000, max(200, 40_000 // last))
        self.play = widgets.Play(value=0, max=last, interval=pace, show_repeat=False, tooltip="Play")
        widgets.link((self.step, "value"), (self.play, "value"))
        self.controls = {"step": self.step, "play": self.play}
        self.row = [self.step, self._button("Back", -1), self._button("Next", 1), self.play]

    def set_last(self, last: int) -> None:
        """Change the number of steps. A slider that was at the end stays at the end."""
        at_end = self.step.value == self.step.max
        self.step.max = last
        self.play.max = last
        if at_end:
            self.step.value = last

    def _button(self, description: str, move: int) -> widgets.Button:
        def press(button: widgets.Button) -> None:
            self.step.value += move

        button = widgets.Button(description=description, layout={"width": "70px"})
        button.on_click(press)
        return button


def _stops(values: Iterable[float]) -> list[tuple[str, float]]:
    return [("∞" if value == math.inf else f"{value:.15g}", value) for value in sorted(values)]
