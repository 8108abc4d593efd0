"""Judging whether a search that gives right answers also skips most of the tree."""

from functools import cache
from statistics import fmean

from .attempt import Attempt, Trial
from .exercise import Exercise
from .hints import LARGEST_PROBE
from .report import example_of
from .trees import Tree
from .values import size
from .verdict import Verdict

LARGEST_SHARE = 0.2
HINT = (
    "Finish the query's own side of a plane first. Only then test the plane, and cross if its gap, without "
    "its sign, is within the distance that a point must beat. Read no points in the subtrees that you skip."
)
ONE_SIDED = (
    "It prunes on one side of a plane, but not on the other. The offset from the plane is negative on the "
    "left, so check that its sign is dropped before it is compared with the distance to beat."
)


def judge_pruning(trial: Trial, attempts: list[Attempt]) -> Verdict:
    """The verdict on attempts that were all answered rightly. The last are at the exercise's large trees."""
    large = attempts[-len(trial.exercise.pruning_cases) :]
    total, visited, needed = _mean_size(large), _mean_visits(large), _model_visits(trial.exercise)
    count = f"On the checker's tree of {total:,} nodes, it visited {visited:,} for the average query."
    if needed <= LARGEST_SHARE * total:
        count += f" The course's own search visits {needed:,} there."
    hint = trial.exercise.pruning_hint or HINT
    if visited <= LARGEST_SHARE * total:
        return Verdict("Passed", "", count, hint=hint if visited > 3 * needed else "")
    trouble = "never prunes" if visited == total else "prunes too little"
    summary = f"{trial.name} gives right answers, but {trouble}."
    if not trial.exercise.goal:
        return Verdict("Not yet", summary, count, hint=hint)
    small = [(attempt, trial.route(attempt)) for attempt in attempts if size(attempt.case) <= LARGEST_PROBE]
    example = next((attempt for attempt, route in small if route.wasted), None)
    if example is None:
        return Verdict("Not yet", summary, count, hint=hint)
    if len({top is route.parent[top].left for _, route in small for top in route.wasted}) == 1:
        hint = ONE_SIDED
    return Verdict("Not yet", summary, count, hint=hint, **example_of(trial, example))


@cache
def _model_visits(exercise: Exercise) -> int:
    return _mean_visits([Trial(exercise, exercise.solve).attempt(case) for case in exercise.pruning_cases])


def _mean_size(attempts: list[Attempt]) -> int:
    return round(fmean(len(value.points) for a in attempts for value in a.case if isinstance(value, Tree)))


def _mean_visits(attempts: list[Attempt]) -> int:
    return round(fmean(len(attempt.visits.rows) for attempt in attempts))
