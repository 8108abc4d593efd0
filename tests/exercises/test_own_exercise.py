"""A teacher's own exercise, from a file outside the package."""

from collections import namedtuple

import pytest

import kdlearn as kd
from kdlearn.exercises import Exercise, trees_and_queries
from tests.exercises.learner import define


def spread(values):
    """Return the largest value less the smallest."""
    return max(values) - min(values)


CASES = [([4],), ([1, 5],), ([7, -2, 3],)]


@pytest.mark.parametrize("explain", [True, False])
@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("return np.ptp(values)", "Passed"),
        ("return values[-1] - values[0]", "Not yet"),
        ("while True: pass", "Not yet"),
        ("raise NotImplementedError", "Not attempted yet"),
    ],
)
def test_a_model_answer_and_a_list_of_cases_are_enough(body, status, explain):
    function = define(f"def f(values):\n {body}")
    assert kd.check(Exercise(spread, CASES), function, explain=explain).status == status


def test_axes_are_not_blamed_in_an_exercise_that_needs_none():
    def total(root, query):
        return root.point[0] + total(root.left, query) + total(root.right, query) if root else 0

    exercise = Exercise(total, lambda random: trees_and_queries(random, 60))
    one_sided = define("f = lambda root, query: root.point[0] + f(root.left, query) if root else 0")
    verdict = kd.check(exercise, one_sided)
    assert (verdict.passed, verdict.hint) == (False, "")


def test_every_call_gets_its_own_copy_of_any_argument():
    Pair = namedtuple("Pair", "low high")
    exercise = Exercise(spread, [({1, 5},), (Pair(2, 9),)])
    assert "changed its input" in kd.check(exercise, lambda values: abs(values.pop() - values.pop())).summary
    assert kd.check(exercise, spread).passed


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Exercise(spread, []), "no cases"),
        (lambda: Exercise(spread, [[1, 5]]), "tuple of the arguments of spread"),
        (lambda: Exercise(spread, iter(CASES)), "must be a list"),
        (lambda: Exercise(CASES, spread), "model answer first"),
        (lambda: Exercise(spread, [([],)]), "exercise spread is at fault"),
        (lambda: Exercise(spread, CASES, shrink=["points"]), "'points', which is no parameter"),
        (lambda: Exercise(spread, CASES, shrink="values"), "must be a list"),
        (lambda: Exercise(spread, CASES, judge=lambda answer, values: answer == 0), "must return None"),
        (lambda: Exercise(spread, CASES, judge=lambda answer: None), "exercise spread is at fault"),
        (lambda: Exercise(lambda values: object(), CASES), "made of numbers"),
    ],
)
def test_a_slip_in_the_exercise_is_not_blamed_on_the_learner(make, words):
    with pytest.raises((TypeError, ValueError), match=words):
        kd.check(make(), spread)
