"""The exercises as the notebooks have them."""

import pytest

import kdlearn as kd
from tests.exercises.cells import tagged

STUBS, BUG_HUNTS, SOLUTIONS = tagged("stub"), tagged("bug-hunt"), tagged("solution")


@pytest.mark.parametrize("cell", SOLUTIONS, ids=str)
def test_every_solution_passes(cell):
    verdict = kd.check(cell.exercise, cell.define())
    assert verdict.passed, verdict


@pytest.mark.parametrize("cell", STUBS, ids=str)
def test_every_stub_is_not_attempted(cell):
    assert kd.check(cell.exercise, cell.define()).status == "Not attempted yet"


@pytest.mark.parametrize("cell", BUG_HUNTS, ids=str)
def test_every_bug_hunt_fails_with_a_hint_and_without_raising(cell):
    verdict = kd.check(cell.exercise, cell.define())
    assert verdict.status == "Not yet"
    assert "Error" not in dict(verdict.facts)
    assert verdict.hint


def test_every_exercise_is_in_a_chapter():
    assert {cell.exercise for cell in STUBS + BUG_HUNTS} == set(kd.exercises.catalogue())


def test_every_exercise_has_a_solution():
    assert {cell.exercise for cell in SOLUTIONS} == set(kd.exercises.catalogue())
