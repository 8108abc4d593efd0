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


def k_slider(k: int, point_count: int) -> widgets.IntSlider:
    """From 1 to the number of points."""
    k = check_k(k, point_count)
    slider = widgets.IntSlider(k, 1, point_count, description="k", tooltip="The number of neighbours")
    # On a whole line, a mouse can tell k = 1 from k = 3 among hundreds.
    return slider.add_class("kd-long") if point_count > 60 else slider


def p_slider(p: float = 2) -> "StopSlider":
    """From 0.5 to inf."""
    return StopSlider("p", p, P_STOPS, lambda p: check_p(p, 2), "The exponent of the distance")


def column_picker(
    description: str, names: Sequence[str], column: int
) -> tuple[widgets.BoundedIntText, widgets.HBox]:
    """A box for a column's position, and that box with the column's name beside it."""
    position = widgets.BoundedIntText(
        column, 0, len(names) - 1, description=description, layout={"width": "9em"}
    )
    name = widgets.HTML()
    widgets.dlink((position, "value"), (name, "value"), lambda at: html.escape(shorten(names[at], 28)))
    return position, widgets.HBox([position, name])


def checkbox(description: str, value: bool) -> widgets.Checkbox:
    """A switch, no wider than its label needs."""
    return widgets.Checkbox(bool(value), description=description, indent=False)


def choice(description: str, options: Sequence[str], value: str) -> widgets.ToggleButtons:
    """A row of buttons for a few named options."""
    value = check_choice(value, description.replace(" ", "_"), options)
    return buttons(description, [(option.replace("_", " "), option) for option in options], value=value)


def buttons(description: str, options: Sequence[tuple[str, Any]], **more: Any) -> widgets.ToggleButtons:
    """A row of buttons for a few (text, value) pairs."""
    row = widgets.ToggleButtons(options=options, description=description, **more)
    return row.add_class("widget-inline-hbox")  # The class that puts other controls' labels beside them.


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
        super().__init__(options=options, value=value, tooltip=tooltip, description=description)
        self.add_class("kd-stops")

    def enter(self, text: str) -> None:
        """Take a value that was typed over the slider's number."""
        try:
            number = float(text.replace("∞", "inf"))
        except ValueError:
            raise ValueError(f"{self.description} must be a number, such as 4, not {text!r}.") from None
        self.value = int(number) if number.is_integer() else number

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "value" and self.comm:
            value = self._check(value)
            if value not in (stops := [stop for _, stop in self.options]):
                with self.hold_sync():
                    # New options send the slider to its first stop. It goes back before any observer is told.
                    self._is_adding_a_stop, position = True, self.index + (value < self.value)
                    self.options = _stops([value, *stops])
                    self.index, self._is_adding_a_stop = position, False
                    # The browser lengthens its slider only if it gets the stops apart from the position.
                    self.send_state("_options_labels")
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
        return tidy + 0.0 if abs(tidy - value) < 1e-10 * self.step else value

    def move_near(self, value: float) -> None:
        """Go to the step that is nearest to a value."""
        self.value = self.min + round((value - self.min) / self.step) * self.step


def decimals_for(span: float, parts: int = 80) -> int:
    """The decimal places of the largest power of ten that goes into a span at least `parts` times."""
    return -math.floor(math.log10(span / parts))


def coordinate_slider(description: str, value: float, ends: Floats, span: float = 0) -> CoordinateSlider:
    """From one end to the other, in round steps that suit the `span` if there is one."""
    value, low, high = map(float, (value, *ends))
    decimals = decimals_for(span or high - low)
    step = 10.0**-decimals
    # A browser snaps to whole steps from the minimum, so the value must be a whole number of them away.
    return CoordinateSlider(
        value=value,
        min=value - (value - low) // step * step,
        max=value + (high - value) // step * step,
        step=step,
        readout_format=f".{max(decimals, 0)}f",
        description=description,
    )


def query_sliders(query: Floats, box: Floats) -> dict[str, CoordinateSlider]:
    """`query_x` and `query_y`, which move the query around a box."""
    return {
        f"query_{axis}": coordinate_slider(f"query {axis}", value, ends, max(box[1] - box[0]))
        for axis, value, ends in zip("xy", query, box.T, strict=True)
    }


class Stepper:
    """A `step` slider from 0 to `last`, with buttons that play it and move it by one."""

    def __init__(self, last: int) -> None:
        self.step = widgets.IntSlider(0, 0, last, description="step")
        # Slow enough to read a short story, and quicker for a long one.
        pace = min(2000, max(200, 40_000 // max(last, 1)))
        self.play = widgets.Play(value=0, max=last, interval=pace, show_repeat=False, tooltip="Play")
        widgets.link((self.step, "value"), (self.play, "value"))
        self.controls = {"step": self.step, "play": self.play}
        self.row = [self.step, widgets.HBox([self._button("Back", -1), self._button("Next", 1), self.play])]

    def follow(self, controls: Iterable[Any], last: Callable[[], int]) -> None:
        """Count the steps again when a control changes. A slider that was at the end stays at the end.

        Call this before making the explorer, so that the step is in range by the time that it draws.
        """

        def count(change: object) -> None:
            at_end = 0 < self.step.value == self.step.max
            self.step.max = self.play.max = last()
            if at_end:
                self.step.value = self.step.max

        for control in controls:
            control.observe(count, "value")

    def _button(self, description: str, move: int) -> widgets.Button:
        def press(button: widgets.Button) -> None:
            self.step.value += move

        button = widgets.Button(description=description)
        button.on_click(press)
        return button


def _stops(values: Iterable[float]) -> list[tuple[str, float]]:
    return [("∞" if value == math.inf else f"{value:.15g}", value) for value in sorted(values)]
