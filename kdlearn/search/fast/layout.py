"""How the compiled tree lies in memory: four flat arrays, and no Python objects.

nodes        One NODE record each. The root is node 0, and a right child follows its left sibling.
boxes        For each node, the lowest and the highest corner of the smallest box around its points.
rows         The points' row numbers, arranged so that a node owns rows[start:stop]. Among equal
             points they rise.
coordinates  The points, leaf after leaf. Within a leaf come all the x, then all the y, and so on, so
             that one instruction can load the same coordinate of several points.
"""

import numpy as np

# How many points are measured at once. `coordinates` ends with this much padding.
LANES = 16

NODE = np.dtype(
    [
        ("split", np.float64),  # Points on the left are at most this, and on the right at least this.
        ("axis", np.uint32),
        ("left", np.uint32),  # LEAF if there are no children.
        ("start", np.int32),
        ("stop", np.int32),
    ],
    align=True,
)
LEAF = 0
MAX_POINTS = 2**31 - 1

# No leaf holds under this share of the leaf size, which bounds the number of nodes and so the memory.
SMALLEST_SHARE = 4


def leaf_size(dimensions: int) -> int:
    """The most points in a leaf, unless they are all equal. Boxes prune less as the axes multiply."""
    return 32 if dimensions <= 4 else 128
