"""Decision regions under k, p, weights and scaling, with two accuracies beside them."""

import math
import subprocess
import sys
import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from IPython import get_ipython
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..learn.voting import WEIGHTS
from ..plot import plane
from ..plot.regions import draw_regions, grid, predict_grid
from ..plot.style import settings_text
from ..search import auto
from ..validation import Floats, as_points
from .base import Explorer, Frame, panel_axes
from .controls import checkbox, choice, column_picker, k_slider, p_slider
from .editing import Editor, Points
from .pointer import Pointer
from .scores import held_out_scores, scores
from .words import Words

__all__ = ["decision_regions"]

MAX_POINTS = 2_000
# The grid has CELLS points a side up to k = FINE_K. It loses half its points each time k doubles again.
CELLS, FINE_K = 200, 200
NEAR_KS = 14


def decision_regions(
    X: ArrayLike,
    y: ArrayLike,
    k: int = 5,
    *,
    p: float = 2,
    weights: str = "uniform",
    standardize: bool = False,
    features: tuple[int, int] = (0, 1),
    names: Sequence[object] | None = None,
) -> Explorer:
    """What `KNNClassifier` predicts across the plane, and its training and cross-validated accuracy.

    The controls are `k`, `p`, `weights`, `standardize` and `new_class`. With more than two columns,
    `x_feature` and `y_feature` choose two, starting from `features`, and the model sees only those. `names`
    names them all.
    """
    table = as_points(X, "X").copy()
    plane.as_plane(table[:, :2], "X", MAX_POINTS)
    width = table.shape[1]
    all_names, classes = plane.axis_names(names, X, width), plane.as_classes(y, len(table))
    if len(features) != 2 or not all(column in range(width) for column in features):
        raise ValueError(f"features must be two column numbers from 0 to {width - 1}, not {features!r}.")
    controls = {
        "k": k_slider(k, len(table)),
        "p": p_slider(p),
        "weights": choice("weights", WEIGHTS, weights),
        "standardize": checkbox("standardise", standardize),
    }
    rows = [list(controls.values())]
    if width > 2:
        controls["x_feature"], across = column_picker("across", all_names, features[0])
        controls["y_feature"], up = column_picker("up", all_names, features[1])
        rows.append([across, up])
    editor = Editor(Points(table, classes.codes.tolist()), MAX_POINTS, controls["k"], classes)
    pointer = Pointer(editor=editor)
    for control in (editor, *controls.values()):
        control.observe(lambda change: compile_meanwhile(), "value")

    def stage(figure: Figure, x_feature: int = features[0], y_feature: int = features[1]) -> Frame:
        (ax,), columns = panel_axes(figure, True), [x_feature, y_feature]
        shown = np.vstack([table, editor.value.table])[:, columns]
        box = plane.scatter_view(table[:, columns])
        box = np.array([np.minimum(box[0], shown.min(axis=0)), np.maximum(box[1], shown.max(axis=0))])
        plane.frame(
            ax,
            box,
            [all_names[column] for column in columns],
            None,
            equal=plane.comparable(table[:, columns]),
        )
        pointer.ax, pointer.columns = ax, columns
        results: dict[int, Any] = {}
        last_k, last_question = 0, None

        def frame(points: Points, k: int, p: float, weights: str, standardize: bool) -> Words:
            nonlocal results, last_k, last_question
            question, now = (points, p, weights, standardize), classes.recoded(points.tags)
            if question != last_question or k not in results:
                # While k creeps along, one search serves the values near it too.
                spare = NEAR_KS if question == last_question and abs(k - last_k) < NEAR_KS / 2 else 0
                results = poll(points.table[:, columns], now.codes, box, k, spare, p, weights, standardize)
            last_k, last_question = k, question
            on_grid, training, held_out = results[k]
            draw_regions(ax, box, on_grid, now, points.table[:, columns])
            tally = scores("Accuracy", training, held_out, full=1, form=".1%")
            heading = settings_text(k, p, weights, standardize, always_p=True)
            return Words(heading, tally=tally, legend=classes.entries())

        return frame

    return Explorer(
        "decision regions", controls, stage, size=(500, 420), rows=rows, main=["k", "p"], pointer=pointer
    )


def poll(
    points: Floats, codes: Any, box: Floats, k: int, spare: int, p: float, weights: str, standardize: bool
) -> dict[int, Any]:
    """For each k within `spare` of this one: the winners on the grid, and the two accuracies."""
    if auto.is_compiled():
        auto.warm_up()
    # From floor to ceiling, k has the same grid.
    ceiling = FINE_K << ((k - 1) // FINE_K).bit_length()
    floor = ceiling // 2 + 1 if ceiling > FINE_K else 1
    ks = range(max(k - spare, floor), min(k + spare, ceiling, len(points)) + 1)
    places = grid(box, math.isqrt(CELLS**2 * FINE_K // ceiling))
    on_grid, on_points = predict_grid(points, codes, places, ks, p, weights, standardize)
    held_out = held_out_scores(points, codes, ks, p=p, weights=weights, standardize=standardize)
    return {
        each: (on_grid[at], np.mean(on_points[at] == codes), held_out.get(each)) for at, each in enumerate(ks)
    }


@cache
def compile_meanwhile() -> None:
    """Fill the compiler's cache from another process, so that the sliders keep moving while it works."""
    if get_ipython() and not auto.is_compiled():
        command = [sys.executable, "-P", "-c", "from kdlearn.search.auto import warm_up; warm_up()"]
        threading.Thread(target=lambda: subprocess.run(command, capture_output=True), daemon=True).start()
