"""How the compiled tree, and after it the grid, lie in memory: a few flat arrays, and no Python objects.

The tree is cut by planes like any kd-tree, but about four rounds of cuts make one node. So a node has up to
LANES children, and the distances to all their boxes are measured at once.
"""

from typing import Any, NamedTuple

import numpy as np

from .machinery import LANES as LANES

# The most points in a leaf: one for each bit of an integer.
LEAF_SIZE = 64
# No leaf but the root holds fewer, which bounds the number of nodes and so the memory.
SMALLEST_LEAF = 16
MAX_POINTS = NO_ROW = 2**31 - 1

NODE = np.dtype(
    [
        ("first_child", np.int32),
        ("children", np.int32),
        ("start", np.int32),
        ("stop", np.int32),
        ("parent", np.int32),
        ("depth", np.int32),
    ]
)
ROOT, NO_NODE = 0, -1


class Tree(NamedTuple):
    """The arrays, and a few numbers about them. `boxes` and `coordinates` end with LANES of padding."""

    # One NODE record each. Siblings are neighbours.
    nodes: Any
    # The smallest box around each node's points, family after family. Within a family come all the lowest x,
    # all the highest x, all the lowest y, and so on.
    boxes: Any
    # The points' row numbers, arranged so that a node owns rows[start:stop].
    rows: Any
    # The points, leaf after leaf. Within a leaf come all the x, then all the y, and so on, so that one
    # instruction can load the same coordinate of several points.
    coordinates: Any
    # These two are empty unless the tree holds equal points only once, as `duplicates` explains.
    # For each row, the next row that has the same point, or NO_ROW.
    next_equal: Any
    # For each position in `rows`, how many rows the positions before it stand for.
    rows_before: Any
    d: int
    height: int
    # False if many boxes are so large or so small that their squared distances would be inf or 0.
    squares_are_safe: bool


# For each node on its path a search keeps a frame of floats: a key for each child, then the first's number.
FIRST_CHILD, FRAME = LANES, LANES + 1


def scratch_size(k: int, n: int, height: int) -> int:
    """The floats that a search needs: the frames, a leaf's keys, and five times the longest shortlist."""
    return FRAME * height + LEAF_SIZE + 5 * (min(4 * k + 2 * LEAF_SIZE, n) + LANES)


# The farthest that a point on a grid is from its origin, in steps. Every score then fits in 32 bits.
GRID_RADIUS = 26_000
# The size of a point that is not to be found.
OFF_GRID = 2**31 - 1
QUERIES_ABREAST = 4


class Table(NamedTuple):
    """Points row by row, as float64 or as float32. The other array is empty."""

    doubles: Any
    singles: Any
    d: int


class Grid(NamedTuple):
    """Some rows of a table, rounded to whole steps. `words` and `sizes` are padded to whole leaves."""

    rows: Any
    # Two 16-bit coordinates make a word. The first words of LANES points come first, then their second.
    words: Any
    # As `wide` defines them.
    sizes: Any
    # How far rounding moved each point, in steps. `wide.round_to_grid` gives inf if it is off the grid.
    errors: Any
    # The origin is in steps, and whole.
    origin: Any
    step: float
    p: float


# How the search for one query stands.
PROGRESS = np.dtype(
    [
        ("size", np.float64),  # The query's own.
        ("shrinking", np.float64),  # What it was divided by, to bring it onto the grid,
        ("shift", np.intp),  # as a number of bits.
        ("error", np.float64),  # The most that rounding has moved it and a point, together.
        ("limit", np.intp),  # No point with a higher score can be among the k nearest.
        ("length", np.intp),  # Candidates on the shortlist.
        ("trim_at", np.intp),  # The length at which it is next trimmed.
    ]
)


class Batch(NamedTuple):
    """A block of queries on their way through a grid."""

    queries: Any
    rounded: Grid
    # The k nearest so far to each, with inf and NO_ROW in the places that are still empty.
    k: int
    distances: Any
    rows: Any
    # The rest is scratch: for each query a PROGRESS record, and `room` for a shortlist. A list that passes
    # `longest` is measured and emptied.
    progress: Any
    longest: int
    room: int
    keys: Any
    locations: Any
    spare: Any
    scores: Any
