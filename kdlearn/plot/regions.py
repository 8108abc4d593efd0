"""Decision regions: the class that wins the vote at each place in the plane."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from ..learn.classifier import KNNClassifier
from ..learn.folds import standardise
from ..learn.voting import WEIGHTS
from ..search.auto import AutoIndex
from ..validation import Floats, Rows, check_choice, check_k, check_p
from . import plane, style
from .figure import axes_for
from .settings import settings_text
from .sure_cells import CONTESTED, landslides

__all__ = ["decision_regions"]

# A large k gets a coarser grid, down to FEWEST_CELLS a side, to need no more neighbours than this.
MAX_NEIGHBOURS = 3_000_000
FEWEST_CELLS, MOST_CELLS = 40, 400


def decision_regions(
    X: ArrayLike,
    y: ArrayLike,
    k: int = 5,
    p: float = 2,
    *,
    weights: str = "uniform",
    standardize: bool = False,
    names: Sequence[object] | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The points, on a background coloured by what `KNNClassifier` predicts there.

    `standardize=True` scales both columns before measuring distances; the axes keep their own units.
    """
    table, names = plane.as_plane(X), plane.axis_names(names, X)
    k = check_k(k, len(table))
    classes, box = plane.as_classes(y, len(table)), plane.scatter_view(table)
    p, weights = check_p(p, 2), check_choice(weights, "weights", WEIGHTS)

    ax = axes_for(ax)
    # About one cell to a point of width is as fine as the eye can see.
    cells = max(
        FEWEST_CELLS, min(int(style.width_in_points(ax)), MOST_CELLS, math.isqrt(MAX_NEIGHBOURS // k))
    )
    known, queries = standardise(table, grid(box, cells)) if standardize else (table, grid(box, cells))
    winners = landslides(AutoIndex(known), classes.codes, queries, range(k, k + 1), p, weights)
    if (contested := winners == CONTESTED).any():
        model = KNNClassifier(k, p=p, weights=weights).fit(known, classes.codes)
        winners[contested] = model.predict(queries[contested])
    title = settings_text(k, p, weights, standardize) if title is None else title
    plane.frame(ax, box, names, title, equal=plane.comparable(table))
    draw_regions(ax, box, winners, classes.looks)
    classes.draw(ax, table)
    style.legend(ax, classes.entries())
    return ax


def grid(box: Floats, cells: int) -> Floats:
    """Evenly spaced points that cover a box, row by row from the bottom."""
    return np.stack(np.meshgrid(*np.linspace(box[0], box[1], cells).T), axis=-1).reshape(-1, 2)


def draw_regions(ax: Axes, box: Floats, winners: Rows, looks: Sequence[dict[str, Any]]) -> None:
    """Colour and outline each class's part of the `grid`, given the winner at each of its points."""
    cells = math.isqrt(len(winners))
    # A border that no class wins closes every outline, just out of sight.
    table = np.pad(np.pad(winners.reshape(cells, cells).astype(np.int8), 1, "edge"), 1, constant_values=-1)
    cell = (box[1] - box[0]) / (cells - 1)
    x, y = np.meshgrid(*(box[0] + cell * np.arange(-2, cells + 2)[:, None]).T)
    for code, look in enumerate(looks):
        outline: Any = contour_generator(x, y, table == code, line_type="ChunkCombinedCode").lines(0.5)
        (corners,), (moves,) = outline
        if corners is not None:
            # Averaging each corner with its neighbours softens the grid's staircase by under half a cell.
            inner = (moves == Path.LINETO)[1:-1, None]
            np.copyto(corners[1:-1], (corners[:-2] + 2 * corners[1:-1] + corners[2:]) / 4, where=inner)
            paint = {"fc": style.tint(look["mfc"], 0.19), "ec": style.tint(style.MUTED, 0.75), "lw": 0.6}
            region = PathPatch(Path(corners, moves), **paint, joinstyle="round", snap=False, zorder=0.5)
            ax.add_artist(region).set_gid(f"region {code}")
