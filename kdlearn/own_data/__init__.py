"""The chores of chapter 12: checking its settings, splitting rows, and showing and saving results."""

from .listing import four_figures, list_neighbours
from .pictures import plot_codings, plot_errors, plot_features
from .saving import check_save_as, save_predictions
from .settings import find_task, load_new_rows, plain_errors
from .splits import deal, group_equal_rows

__all__ = [
    "check_save_as",
    "deal",
    "find_task",
    "four_figures",
    "group_equal_rows",
    "list_neighbours",
    "load_new_rows",
    "plain_errors",
    "plot_codings",
    "plot_errors",
    "plot_features",
    "save_predictions",
]
