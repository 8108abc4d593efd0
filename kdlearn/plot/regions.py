"""Decision regions: the class that wins the vote at each place in the plane."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch, Polygon
from matplotlib.path import Path
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage
from scipy.spatial import Voronoi

from ..distances import lp_distance
from ..learn.folds import standardise
from ..learn.voting import WEIGHTS, neighbour_weights, winners
from ..search.auto import AutoIndex
from ..search.base import Index
from ..validation import Floats, Rows, check_choice, check_k, check_p
from . import plane, style
from .figure import axes_for, describe
from .style import settings_text

__all__ = ["decision_regions", "voronoi"]

# A large k gets a coarser grid, down to FEWEST_CELLS a side, to need no more neighbours than this.
MAX_NEIGHBOURS = 3_000_000
FEWEST_CELLS, MOST_CELLS = 40, 400
BLOCK = 5
CONTESTED = -1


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
    (on_grid,), _ = predict_grid(
        table, classes.codes, grid(box, cells), range(k, k + 1), p, weights, standardize
    )
    title = settings_text(k, p, weights, standardize) if title is None else title
    plane.frame(ax, box, names, title, equal=plane.comparable(table))
    draw_regions(ax, box, on_grid, classes, table)
    style.legend(ax, classes.entries())
    return ax


def voronoi(
    X: ArrayLike,
    y: ArrayLike,
    *,
    names: Sequence[object] | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Each point's Voronoi cell, the places nearer to it than to any other, in the colour of its class."""
    table = plane.as_plane(X, limit=2_000)
    classes, box = plane.as_classes(y, len(table)), plane.view(table)
    centre, width = box.mean(axis=0), np.ptp(box, axis=0).max()
    # Four far-off points close the outer cells, well out of sight.
    diagram = Voronoi(np.vstack([(table - centre) / width, [(-9, -9), (-9, 9), (9, -9), (9, 9)]]))

    ax = axes_for(ax)
    plane.frame(ax, box, plane.axis_names(names, X), title)
    # Equal points share a cell. The lowest row is painted last, as it is the one that a search finds.
    for row in reversed(range(len(table))):
        corners = centre + width * diagram.vertices[diagram.regions[diagram.point_region[row]]]
        colour = style.tint(classes.looks[classes.codes[row]]["mfc"], 0.19)
        ax.add_artist(Polygon(corners, fc=colour, ec=style.MUTED, lw=0.6, gid=f"cell {row}", in_layout=False))
    classes.draw(ax, table)
    style.legend(ax, classes.entries())
    describe(ax, f"A cell round each point, in the colour of its class: {classes.summary(table)}.")
    return ax


def grid(box: Floats, cells: int) -> Floats:
    """Evenly spaced points that cover a box, row by row from the bottom."""
    return np.stack(np.meshgrid(*np.linspace(box[0], box[1], cells).T), axis=-1).reshape(-1, 2)


def predict_grid(
    points: Floats, codes: Rows, places: Floats, ks: range, p: float, weights: str, standardize: bool
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The winners at the places of a `grid`, and at the points themselves, with a row for each of `ks`."""
    known, places = standardise(points, places) if standardize else (points, places)
    index = AutoIndex(known)
    sure = landslides(index, codes, places, ks, p, weights)
    contested = np.flatnonzero(sure == CONTESTED)
    queries = np.vstack([known, places[contested]])
    won = np.empty((len(ks), len(queries)), dtype=np.int8)
    for block in np.array_split(np.arange(len(queries)), len(queries) * ks[-1] // MAX_NEIGHBOURS + 1):
        distances, rows = index.query(queries[block], ks[-1], p=p)
        won[:, block] = list(
            winners(codes[rows], neighbour_weights(distances, weights), int(codes.max()) + 1, ks)
        )
    on_grid = np.tile(sure.astype(np.int8), (len(ks), 1))
    on_grid[:, contested] = won[:, len(known) :]
    return on_grid, won[:, : len(known)]


def draw_regions(ax: Axes, box: Floats, on_grid: Rows, classes: plane.Classes, points: Floats) -> None:
    """Draw the points, and each class's part of the `grid`, given the winner at each of its places."""
    cells, shares = math.isqrt(len(on_grid)), []
    # A border that no class wins closes every outline, just out of sight.
    table = np.pad(np.pad(on_grid.reshape(cells, cells), 1, "edge"), 1, constant_values=-1)
    cell = (box[1] - box[0]) / (cells - 1)
    x, y = np.meshgrid(*(box[0] + cell * np.arange(-2, cells + 2)[:, None]).T)
    for code, look in enumerate(classes.looks):
        outline: Any = contour_generator(x, y, table == code, line_type="ChunkCombinedCode").lines(0.5)
        (corners,), (moves,) = outline
        if corners is not None:
            # Averaging each corner with its neighbours softens the grid's staircase by under half a cell.
            inner = (moves == Path.LINETO)[1:-1, None]
            np.copyto(corners[1:-1], (corners[:-2] + 2 * corners[1:-1] + corners[2:]) / 4, where=inner)
            paint = {"fc": style.tint(look["mfc"], 0.19), "ec": style.tint(style.MUTED, 0.75), "lw": 0.6}
            region = PathPatch(Path(corners, moves), **paint, joinstyle="round", snap=False, zorder=0.5)
            ax.add_artist(region).set_gid(f"region {code}")
            name, pieces = style.shorten(classes.names[code]), ndimage.label(table == code)[1]
            shares.append(f"{name} wins {np.mean(on_grid == code):.0%}, in {plane.counted(pieces, 'piece')}")
    classes.draw(ax, points)
    describe(
        ax, f"Decision regions. Of the plane, {plane.listed(shares)}. The points: {classes.summary(points)}."
    )


def landslides(index: Index, codes: Rows, grid: Floats, ks: range, p: float, weights: str) -> Rows:
    """For each point of a square grid, the class that is sure to win at every k in `ks`, or CONTESTED.

    Only the centre of each block is searched. For a place within r of the centre, the k neighbours include
    every point that is 2r nearer to the centre than its k-th, and none that is 2r farther. If one class's
    least number of votes beats every rival's greatest, the whole block goes to it. Under distance weights
    the rivals must have no votes at all.
    """
    cells = math.isqrt(len(grid))
    square, block_of = grid.reshape(cells, cells, 2), np.arange(cells) // BLOCK
    middles = np.minimum(np.arange(block_of[-1] + 1) * BLOCK + BLOCK // 2, cells - 1)
    gaps = [np.abs(line - line[middles[block_of]]).max() for line in (square[0, :, 0], square[:, 0, 1])]
    depth = min(len(index), ks[-1] * 3 // 2 + 12)
    distances, rows = index.query(square[np.ix_(middles, middles)].reshape(-1, 2), depth, p=p)

    # Below p = 1 the triangle inequality holds for the distance to the power p.
    distances, r = distances ** min(p, 1), lp_distance(gaps, (0, 0), p) ** min(p, 1)
    k, centre = np.array(ks), np.arange(len(rows))[:, None]
    kth, slack = distances[:, k - 1], 2 * r + 1e-9 * distances[:, -1:]
    # For each centre and each k: how many points are surely neighbours, and how many may be.
    surely = (distances[:, None] < (kth - slack)[:, :, None]).sum(axis=2)
    possibly = (distances[:, None] <= (kth + slack)[:, :, None]).sum(axis=2)
    is_class = codes[rows][:, :, None] == np.arange(codes.max() + 1)
    votes = np.pad(is_class.cumsum(axis=1, dtype=np.int16), ((0, 0), (1, 0), (0, 0)))
    favourite = votes[:, k[-1]].argmax(axis=1)[:, None]
    rivals = votes[centre, possibly] * (np.arange(votes.shape[2]) != favourite)[:, None]
    least = (
        np.maximum(votes[centre, surely, favourite], k - rivals.sum(axis=2)) if weights == "uniform" else 1
    )
    sure = ((least > rivals.max(axis=2)) & ((possibly < depth) | (depth == len(index)))).all(axis=1)
    by_block = np.where(sure, favourite[:, 0], CONTESTED).reshape(len(middles), -1)
    return by_block[np.ix_(block_of, block_of)].ravel()
