"""Finding the parts of a grid where one class wins by so much that no vote need be held."""

import math

import numpy as np

from ..distances import lp_distance
from ..learn.voting import winners
from ..search.base import Index
from ..validation import Floats, Rows

BLOCK = 5
CONTESTED = -1


def landslides(index: Index, codes: Rows, grid: Floats, ks: range, p: float, weights: str) -> Rows:
    """For each point of a square grid, the class that is sure to win at every k in `ks`, or CONTESTED.

    Only the centre of each block is searched. A point within r of the centre has all its k neighbours
    within the centre's k-th distance plus 2r. If rivals there are too few to reach half the votes, the
    whole block goes to one class. Under distance weights there must be no rivals at all.
    """
    cells = math.isqrt(len(grid))
    square, block_of = grid.reshape(cells, cells, 2), np.arange(cells) // BLOCK
    middles = np.minimum(np.arange(block_of[-1] + 1) * BLOCK + BLOCK // 2, cells - 1)
    gaps = [np.abs(line - line[middles[block_of]]).max() for line in (square[0, :, 0], square[:, 0, 1])]
    depth = min(len(index), ks[-1] * 3 // 2 + 12)
    distances, rows = index.query(square[np.ix_(middles, middles)].reshape(-1, 2), depth, p=p)

    # Below p = 1 the triangle inequality holds for the distance to the power p.
    distances, r = distances ** min(p, 1), lp_distance(gaps, (0, 0), p) ** min(p, 1)
    favourite = next(winners(codes[rows], None, int(codes.max()) + 1, ks[-1:]))[:, None]
    # The rivals' distances, nearest first. Any that the search did not reach are at least as far as its last.
    beyond = np.inf if depth == len(index) else distances[:, -1:]
    rivals = np.sort(np.where(codes[rows] == favourite, beyond, distances), axis=1)
    k = np.array(ks)
    one_too_many = rivals[:, (k - 1) // 2] if weights == "uniform" else rivals[:, :1]
    sure = (one_too_many > (distances[:, k - 1] + 2 * r) * (1 + 1e-9)).all(axis=1)
    by_block = np.where(sure, favourite[:, 0], CONTESTED).reshape(len(middles), -1)
    return by_block[np.ix_(block_of, block_of)].ravel()
