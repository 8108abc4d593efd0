"""Decision regions under k, p, weights and scaling, with two accuracies beside them."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..learn.voting import WEIGHTS
from ..plot import plane, style
from ..plot.regions import draw_regions
from ..plot.style import settings_text
from ..validation import as_points
from .base import Explorer, Frame
from .compiling import compile_meanwhile
from .controls import LONG, checkbox, choice, column_picker, k_slider, p_slider
from .page import Page
from .region_votes import Scene, make_folds, poll_for
from .scores import ScoreBars

__all__ = ["decision_regions"]

MAX_POINTS = 2_000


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
        "k": k_slider(k, len(table), width=LONG),
        "p": p_slider(p),
        "weights": choice("weights", WEIGHTS, weights),
        "standardize": checkbox("standardise", standardize),
    }
    row = list(controls.values())
    if width > 2:
        controls["x_feature"], across = column_picker("across", all_names, features[0])
        controls["y_feature"], up = column_picker("up", all_names, features[1])
        row += [across, up]
    for control in controls.values():
        control.observe(lambda change: compile_meanwhile(), "value")

    def stage(figure: Figure, x_feature: int = features[0], y_feature: int = features[1]) -> Frame:
        points, page = table[:, [x_feature, y_feature]], Page(figure)
        scene = Scene(points, classes.codes, plane.scatter_view(points), folds)
        ax = page.axes(68, 44, 450, 340)
        pair = all_names[x_feature], all_names[y_feature]
        plane.frame(ax, scene.box, pair, None, equal=plane.comparable(points))
        page.legend(542, 226, [(style.shorten(name, 24), look) for name, look in classes.entries()])
        bars = ScoreBars(page, "Accuracy", 548, 190, full=1, form=".1%")
        last_k = 0

        def frame(k: int, p: float, weights: str, standardize: bool) -> None:
            nonlocal last_k
            # While p is being dragged, no search is used twice, so each finds only what it needs.
            poll = poll_for(scene, p, weights, standardize)
            on_grid, training, held_out = poll.result(k, look_ahead=k != last_k)
            last_k = k
            draw_regions(ax, scene.box, on_grid, classes.looks)
            classes.draw(ax, points)
            page.heading(settings_text(k, p, weights, standardize, always_p=True))
            bars.draw(training, held_out)

        return frame

    return Explorer("decision regions", controls, stage, size=(760, 436), rows=[row])
