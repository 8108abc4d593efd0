"""Judging whether a search that gives right answers also skips most of the tree."""

from functools import cache
from statistics import fmean

from .attempt import Attempt, Trial
from .exercise import Exercise
from .trees import Tree
from .verdict import Verdict

LARGEST_SHARE = 0.2
HINT = (
    "Search the query's own side of a plane first. Then cross only if the gap to the plane, without its "
    "sign, is within the distance that a point must beat. Read no points in the subtrees that you skip."
)


def judge_pruning(trial: Trial, attempts: list[Attempt]) -> Verdict:
    """The verdict on the attempts at the exercise's large trees, all of which were answered rightly."""
    total, visited, needed = _mean_size(attempts), _mean_visits(attempts), _model_visits(trial.exercise)
    count = f"On the checker's tree of {total:,} nodes, it visited {visited:,} for the average query."
    if needed <= LARGEST_SHARE * total:
        count += f" The course's own search visits {needed:,} there."
    hint = trial.exercise.pruning_hint or HINT
    if visited <= LARGEST_SHARE * total:
        return Verdict("Passed", "", count, hint=hint if visited > 3 * needed else "")
    trouble = "never prunes" if visited == total else "prunes too little"
    return Verdict("Not yet", f"{trial.name} gives right answers, but {trouble}.", count, hint=hint)


@cache
def _model_visits(exercise: Exercise) -> int:
    return _mean_visits([Trial(exercise, exercise.solve).attempt(case) for case in exercise.pruning_cases])


def _mean_size(attempts: list[Attempt]) -> int:
    return round(fmean(len(value.points) for a in attempts for value in a.case if isinstance(value, Tree)))


def _mean_visits(attempts: list[Attempt]) -> int:
    return round(fmean(len(attempt.visits.rows) for attempt in attempts))
