"""Choosing an index."""

from .base import Index
from .scan import LinearScan
from .textbook.tree import KDTree

ALGORITHMS = ("auto", "brute", "textbook")


def index_class(algorithm: str) -> type[Index]:
    """The index behind an estimator's `algorithm` option."""
    return KDTree if algorithm == "textbook" else LinearScan
