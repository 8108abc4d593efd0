"""How the compiled tree lies in memory: four flat arrays, and no Python objects.

The tree is cut by planes like any kd-tree, but about four rounds of cuts make one node. So a node has up to
LANES children, and the distances to all their boxes are measured at once.

nodes        One NODE record each. The root is node 0, and siblings are neighbours.
rows         The points' row numbers, arranged so that a node owns rows[start:stop].
coordinates  The points, leaf after leaf. Within a leaf come all the x, then all the y, and so on, so
             that one instruction can load the same coordinate of several points.
boxes        The smallest box around each node's points, family after family. Within a family come all
             the lowest x, all the highest x, all the lowest y, and so on.

A table with many equal points has a few more, which `repeats` explains. Otherwise they are empty.

next_equal   For each row, the next row that has the same point, or NO_ROW.
rows_before  For each position in `rows`, how many rows the positions before it stand for.
shared       A row-by-row copy of the places that hold several rows. `heads` has the lowest row of each, and
             `slots` is a hash table for finding them.
"""

from typing import Any, NamedTuple

import numpy as np

# How many points or boxes are measured at once. `coordinates` and `boxes` end with this much padding.
LANES = 16
# The most points in a leaf: one for each bit of an integer.
LEAF_SIZE = 64
# No leaf but the root holds fewer, which bounds the number of nodes and so the memory.
SMALLEST_LEAF = 16
MAX_POINTS = NO_ROW = 2**31 - 1

NODE = np.dtype(
    [
        ("first_child", np.uint32),
        ("children", np.int32),
        ("start", np.int32),
        ("stop", np.int32),
        ("parent", np.uint32),
        ("depth", np.int32),
    ]
)
ROOT = 0

# For each node on its path a search keeps a frame. It has these parts, at these offsets in floats: for each
# child a key, the key of its far corner and a ticket; then the lowest ticket unused, and the first child.
FAR_KEYS, TICKETS, NEXT, FAMILY, FRAME = LANES, 2 * LANES, 3 * LANES - 2, 3 * LANES - 1, 3 * LANES
# Passed as k, to count the points within the radius and keep none.
COUNT = 0
# The lower half of a spot on the shortlist.
POSITION = 0xFFFFFFFF


class Tree(NamedTuple):
    """The arrays as the kernels pass them around: all but `nodes` are bare pointers."""

    nodes: Any
    boxes: Any
    rows: Any
    coordinates: Any
    next_equal: Any
    rows_before: Any
    has_repeats: bool


class Shortlist(NamedTuple):
    """Where a search keeps its candidates, and where their exact distances and rows end up."""

    k: int
    keys: Any
    spots: Any  # A leaf's number in the upper 32 bits, and a position in `rows` in the lower.
    spare: Any
    distances: Any
    rows: Any


def scratch_size(k: int, n: int, height: int) -> int:
    """The floats that a search needs: a leaf's keys, the frames, and five times the longest shortlist."""
    longest = 4 * k + 2 * LEAF_SIZE
    return LEAF_SIZE + FRAME * height + 5 * ((longest if longest < n else n) + LANES)
