"""Decision regions under k, p, weights and scaling, with two accuracies beside them."""

from collections.abc import Sequence

import ipywidgets as widgets
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..learn.voting import WEIGHTS
from ..plot import plane, style
from ..plot.balls import p_text
from ..plot.regions import draw_regions, regions_view
from ..validation import as_points
from .base import Explorer, Frame
from .controls import choice, k_slider, labelled, p_slider
from .page import Page
from .polls import Scene, compile_meanwhile, make_folds, poll_for

__all__ = ["decision_regions"]

MAX_POINTS = 2_000
SIDE, BAR_WIDTH = 548, 190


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

    The controls are `k`, `p`, `weights` and `standardize`. With more than two columns, `x_feature` and
    `y_feature` choose two, starting from `features`, and the model sees only those. `names` names them all.
    """
    table = as_points(X, "X").copy()
    plane.as_plane(table[:, :2], "X", MAX_POINTS)
    width = table.shape[1]
    all_names, classes = plane.axis_names(names, X, width), plane.as_classes(y, len(table))
    if len(features) != 2 or not all(column in range(width) for column in features):
        raise ValueError(f"features must be two column numbers from 0 to {width - 1}, not {features!r}.")
    folds = make_folds(classes.codes)
    controls = {
        "k": k_slider(k, len(table)),
        "p": p_slider(p),
        "weights": choice("weights", WEIGHTS, weights),
        "standardize": widgets.Checkbox(bool(standardize), indent=False, **labelled("standardise", 115)),
    }
    controls["k"].layout.width = "760px"  # Long, so that a mouse can tell k = 1 from k = 3.
    controls["standardize"].layout.margin = "2px 2px 2px 16px"
    if width > 2:
        options = [(name, column) for column, name in enumerate(all_names)]
        for axis, label, column in zip("xy", ("across", "up"), features, strict=True):
            controls[f"{axis}_feature"] = widgets.Dropdown(
                options=options, value=column, **labelled(label, 290)
            )
        controls["x_feature"].layout.margin = "2px 82px 2px 2px"
    for control in controls.values():
        control.observe(lambda change: compile_meanwhile(), "value")

    def stage(figure: Figure, x_feature: int = features[0], y_feature: int = features[1]) -> Frame:
        points, page = table[:, [x_feature, y_feature]], Page(figure)
        scene = Scene(points, classes.codes, regions_view(points), folds)
        ax = page.axes(68, 44, 450, 340)
        pair = all_names[x_feature], all_names[y_feature]
        plane.frame(ax, scene.box, pair, None, equal=plane.comparable(points))
        page.legend(SIDE - 6, 226, [(style.shorten(name, 24), look) for name, look in classes.entries()])
        page.write(SIDE, 58, "Accuracy", 10, style.MUTED)
        for top, name in ((88, "training rows"), (144, "cross-validated")):
            page.write(SIDE, top, name)
            page.box(SIDE, top + 9, BAR_WIDTH, 11, style.FAINT)
        last_k = 0

        def frame(k: int, p: float, weights: str, standardize: bool) -> None:
            nonlocal last_k
            # While p is being dragged, no search is used twice, so each finds only what it needs.
            on_grid, *accuracies = poll_for(scene, p, weights, standardize).result(k, look_ahead=k != last_k)
            last_k = k
            draw_regions(ax, scene.box, on_grid, classes.looks)
            classes.draw(ax, points)
            extras = ", distance weights" * (weights == "distance") + ", standardised" * standardize
            page.heading(f"k = {k}, {p_text(p)}{extras}")
            for top, accuracy, colour in zip((88, 144), accuracies, (style.RULE, style.INK), strict=True):
                if accuracy is None:
                    page.write(SIDE, top + 38, "k is too large for the folds", 8.5, style.MUTED)
                else:
                    page.box(SIDE, top + 9, BAR_WIDTH * accuracy, 11, colour)
                    page.write(SIDE + BAR_WIDTH, top, f"{accuracy:.1%}", 11, ha="right", gid="accuracy")

        return frame

    return Explorer("decision regions", controls, stage, size=(760, 436))
