"""Every index, for the suites that all of them must pass."""

from contextlib import contextmanager
from functools import partial

import pytest

import kdlearn as kd
from kdlearn.search.auto import ALGORITHMS, index_class
from kdlearn.search.fast import loader
from kdlearn.search.products import ProductScan

INDEXES = {algorithm: index_class(algorithm) for algorithm in ALGORITHMS} | {
    rule: partial(kd.KDTree, axis_rule=rule) for rule in ("variance", "global_variance")
}


def edited_tree(points, **options):
    """A tree that reaches these points by inserts, with others added and removed on the way."""
    whole = kd.KDTree(points, **options)  # Bad points are refused as by any other index.
    if len(whole) > 3000:
        return whole
    rows = points.iloc if hasattr(points, "iloc") else points
    tree = kd.KDTree(rows[:1], **options)
    for row in range(1, len(whole)):
        tree.insert(rows[row])
    for extra in [tree.insert(rows[row]) for row in range(len(whole))]:
        tree.remove(extra)
    return tree


INDEXES["edited"] = edited_tree
INDEXES["products"] = ProductScan


@contextmanager
def kernels(available):
    """Have the kernels loaded, or make it as if numba could not run."""
    assert loader.load()
    with pytest.MonkeyPatch.context() as patch:
        if not available:
            patch.setattr(loader, "_outcome", ImportError("No module named 'numba'"))
        yield


every_index = pytest.mark.parametrize("make_index", INDEXES.values(), ids=INDEXES)
every_algorithm = pytest.mark.parametrize("algorithm", ALGORITHMS)
