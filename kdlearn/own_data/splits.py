"""Dealing rows into piles, so that copies of a row stay together."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..tables.table import counted
from ..validation import Rows

# With fewer groups than this, or this many rows to a group on average, the features simply take few values.
FEWEST_GROUPS = 20
MOST_ROWS_ON_AVERAGE = 20
# A group with a larger share of the rows would tilt whichever pile it joined.
LARGEST_SHARE = 0.05


def group_equal_rows(X: ArrayLike) -> Rows:
    """A group for each row, shared by rows with equal features. It prints what it found.

    Where the groups would be too few or too large to split fairly, each of their rows is a group of its own.

    >>> group_equal_rows([[row % 30] for row in range(40)])[[0, 1, 30]].tolist()
    20 rows have the same features as another. Equal rows will stay on one side of every split.
    [0, 1, 0]
    """
    frame = pd.DataFrame(X)
    groups = frame.groupby(list(frame), sort=False, dropna=False, observed=True).ngroup().to_numpy()
    sizes, rows = np.bincount(groups), np.arange(len(groups))
    if len(sizes) == len(rows):
        print("No two rows have the same features.")
        return rows
    found = f"{np.sum(sizes[groups] > 1):,} rows have the same features as another."
    if len(sizes) < FEWEST_GROUPS or sizes.mean() > MOST_ROWS_ON_AVERAGE:
        print(f"{found} With only {counted(len(sizes), 'different row')}, the table is split row by row.")
        return rows
    too_large = sizes[groups] > max(3, LARGEST_SHARE * len(rows))
    print(f"{found} Equal rows will stay on one side of every split.")
    if too_large.any():
        print(f"But {too_large.sum():,} of them are in groups too large for that, and are split row by row.")
    return np.where(too_large, len(sizes) + rows, groups)


def deal(y: ArrayLike, piles: int, groups: ArrayLike | None = None, *, seed: int = 0) -> Rows:
    """The pile, from 0 to piles - 1, of each row. Each pile gets a fair share of every target.

    The groups are shuffled, sorted by target and dealt in turn. Without `groups`, each row is one.

    >>> np.sort(deal(list("aaabbb"), 3).reshape(2, 3)).tolist()
    [[0, 1, 2], [0, 1, 2]]
    """
    targets = np.asarray(y)
    labels = np.arange(len(targets)) if groups is None else np.asarray(groups)
    _, first, group, sizes = np.unique(labels, return_index=True, return_inverse=True, return_counts=True)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    # Sorting by size too spreads the large groups over the piles.
    ranks = np.unique(targets[first], return_inverse=True)[1]
    in_order = shuffled[np.lexsort((sizes[shuffled], ranks[shuffled]))]
    # Sorting undoes the shuffle if no targets are equal, so each round goes to the piles in a new order.
    rounds = np.tile(np.arange(piles), (len(sizes) // piles + 1, 1))
    pile = np.empty(len(sizes), dtype=np.intp)
    pile[in_order] = np.random.default_rng(seed).permuted(rounds, axis=1).ravel()[: len(sizes)]
    return pile[group]
