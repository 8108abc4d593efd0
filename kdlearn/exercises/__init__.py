"""The exercises, and `check`, which tries a learner's function on them."""

from .catalogue import catalogue
from .checker import check
from .exercise import Exercise, Fault
from .inputs import clouds, trees_and_queries
from .limits import within_limits
from .trees import Tree
from .verdict import Verdict

__all__ = [
    "Exercise",
    "Fault",
    "Tree",
    "Verdict",
    "catalogue",
    "check",
    "clouds",
    "trees_and_queries",
    "within_limits",
]
