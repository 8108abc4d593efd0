"""Moving a real explorer through the positions of its controls, and keeping each picture and its words."""

import hashlib
import io
import math
import re
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from PIL import Image

from kdlearn.explore import Explorer

# Beyond its main controls, an explorer gets others for as long as its frames stay this few.
FEW_FRAMES = 130
# A long slider stops at these, at its ends, where it starts, and at any value that the prose names.
USUAL_STOPS = {1, 2, 3, 4, 5, 7, 9, 15, 25, 51, 101, 201, 501}
# These move the query or a point, or choose the columns, and so stay in JupyterLab.
FIXED = (widgets.FloatSlider, widgets.BoundedIntText, widgets.Play)


def frames_of(explorer: Explorer, prose: str, folder: Path) -> dict[str, Any]:
    """Write the pictures in `folder`, and describe them for explorer.js.

    `tree` has a level for each control: a list of [label, subtree]. So the number of steps can depend on k.
    A leaf holds places in `texts`, since many frames have the same legend.
    """
    recorder = Recorder(explorer, prose, folder)
    names = recorder.movable()
    controls = [explorer.controls[name] for name in names]
    start = [[*recorder.stops(name).values()].index(explorer.controls[name].value) for name in names]
    tree = recorder.walk(names)
    for name in names:  # A later cell may read the explorer.
        explorer.controls[name].value = recorder.start[name]
    return {
        "name": explorer.name,
        "size": explorer.size,
        "controls": [
            {"name": name, "label": control.description, "start": at, "slides": _slides(control)}
            for name, control, at in zip(names, controls, start, strict=True)
        ],
        "tree": tree,
        "texts": list(recorder.texts),
    }


def _slides(control: Any) -> bool:
    return isinstance(control, widgets.IntSlider | widgets.SelectionSlider)


class Recorder:
    def __init__(self, explorer: Explorer, prose: str, folder: Path) -> None:
        self.explorer, self.prose, self.folder = explorer, prose, folder
        self.start = {name: control.value for name, control in explorer.controls.items()}
        self.texts: dict[str, int] = {}

    def movable(self) -> list[str]:
        """The controls to record. The step is last, as the others may change its range."""
        names = list(self.explorer.main)
        for name, control in self.explorer.controls.items():
            if name in (*names, "new_class") or isinstance(control, FIXED):
                continue
            if math.prod(len(self.stops(each)) for each in [*names, name]) <= FEW_FRAMES:
                names.append(name)
        return sorted(names, key=lambda name: name == "step")

    def stops(self, name: str) -> dict[str, Any]:
        """A control's values, by their labels."""
        control = self.explorer.controls[name]
        if isinstance(control, widgets.Checkbox):
            return {"off": False, "on": True}
        if not isinstance(control, widgets.IntSlider):
            return dict(control.options)
        values = range(control.min, control.max + 1)
        named = map(int, re.findall(rf"\b{name} (?:=|to) (\d+)", self.prose))
        wanted = {*USUAL_STOPS, *named, values[0], values[-1], self.start[name]}
        is_long = name != "step" and len(values) > len(USUAL_STOPS)
        return {str(value): value for value in values if value in wanted or not is_long}

    def walk(self, names: list[str]) -> Any:
        """The frames for every position of these controls."""
        if not names:
            return self._frame()
        control, branches = self.explorer.controls[names[0]], []
        for label, value in self.stops(names[0]).items():
            control.value = value
            branches.append([label, self.walk(names[1:])])
        return branches

    def _frame(self) -> dict[str, Any]:
        explorer = self.explorer
        words = {
            place: self._place_of(getattr(explorer.words, place)) for place in ("above", "beside", "below")
        }
        pictures = zip(
            map(self._save, explorer.pictures), map(self._place_of, explorer.descriptions), strict=True
        )
        return {**words, "pictures": list(pictures)}

    def _place_of(self, text: str) -> int:
        return self.texts.setdefault(text, len(self.texts))

    def _save(self, png: bytes) -> str:
        path = self.folder / f"{hashlib.sha256(png).hexdigest()[:12]}.webp"
        if not path.exists():
            Image.open(io.BytesIO(png)).convert("RGB").save(path, lossless=True, method=1, quality=30)
        return path.name
