"""Controls whose values are the quantities themselves."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import ipywidgets as widgets
from traitlets import validate

from ..validation import Floats, check_choice, check_k, check_p

P_STOPS = (0.5, 0.75, 1, 1.25, 1.5, 1.75, 2, 2.25, 2.5, 3, 4, 6, 10, math.inf)


def labelled(description: str, width: int = 370) -> dict[str, Any]:
    """Options that give a control its label and line it up with the others."""
    return {
        "description": description,
        "layout": {"width": f"{width}px"},
        "style": {"description_width": "64px"},
    }


def k_slider(k: int, point_count: int, most: float = math.inf) -> widgets.IntSlider:
    """From 1 to the number of points, or to `most` if that is fewer."""
    k = check_k(k, point_count)
    top = min(point_count, max(k, most))
    return widgets.IntSlider(k, 1, top, tooltip="The number of neighbours", **labelled("k"))


def p_slider(p: float = 2) -> "PSlider":
    """From 0.5 to inf."""
    slider = PSlider(
        options=_stops(P_STOPS), value=2, tooltip="The exponent of the distance", **labelled("p")
    )
    slider.value = p
    return slider


def choice(description: str, options: Sequence[str], value: str) -> widgets.ToggleButtons:
    """A row of buttons for a few options. On a dropdown, JupyterLab would keep the arrow keys for itself."""
    return widgets.ToggleButtons(
        options=[(option.replace("_", " "), option) for option in options],
        value=check_choice(value, description.replace(" ", "_"), options),
        description=description,
        style={"description_width": "64px", "button_width": "auto"},
    ).add_class("widget-inline-hbox")  # The class that puts other controls' labels beside them.


class PSlider(widgets.SelectionSlider):
    """A slider with stops at the usual values of p. Setting any other value from Python adds a stop."""

    # New options send the value to the first stop for a moment. An explorer does not draw that.
    is_settling = False
    options: Any

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "value" and self.comm and value is not None:
            value, stops = check_p(value, 2), [stop for _, stop in self.options]
            if value not in stops:
                with self.hold_sync():
                    self.is_settling = True
                    self.options = _stops([*stops, value])
                    self.value = next(stop for stop in stops if stop != value)
                    self.is_settling = False
                    self.value = value
        super().__setattr__(name, value)


class CoordinateSlider(widgets.FloatSlider):
    """A slider that drops the rounding error a browser adds, which would break a tie between distances."""

    @validate("value")
    def _validate_value(self, proposal: Any) -> float:
        value = super()._validate_value(proposal)
        tidy = round(value, 4 - math.floor(math.log10(self.step)))
        return tidy if abs(tidy - value) < 1e-10 * self.step else value


def query_sliders(query: Floats, box: Floats) -> dict[str, CoordinateSlider]:
    """`query_x` and `query_y`, which move the query around a box in round steps."""
    sliders = {}
    for name, value, (low, high) in zip("xy", query.tolist(), box.T.tolist(), strict=True):
        decimals = -math.floor(math.log10((high - low) / 30))
        step = 10.0**-decimals
        # A browser snaps to whole steps from the minimum, so the query must be a whole number of them away.
        ends = {"min": value - (value - low) // step * step, "max": value + (high - value) // step * step}
        sliders[f"query_{name}"] = CoordinateSlider(
            value=value,
            step=step,
            readout_format=f".{max(decimals, 0)}f",
            **ends,
            **labelled(f"query {name}"),
        )
    return sliders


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
    return [("∞" if value == math.inf else f"{value:.15g}", float(value)) for value in sorted(values)]
