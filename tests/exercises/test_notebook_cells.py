"""The exercises as the notebooks have them."""

import nbformat
import pytest

import kdlearn as kd
from kdlearn.exercises import limits
from tests.exercises.cells import NOTEBOOKS, tagged
from tests.exercises.learner import define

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


def test_the_cell_that_runs_every_suspect_ends_though_they_do_not(monkeypatch, capsys):
    monkeypatch.setattr(limits, "LINES", 10_000)
    chapter = nbformat.read(NOTEBOOKS / "05_nearest_neighbour_search.ipynb", 4)
    [source] = [cell.source for cell in chapter.cells if "for suspect in (" in cell.source]
    endless = define("def f(root, query):\n while True:\n  pass")
    names = {"tree": kd.KDTree([(0, 0)]), "query": (0, 0), "within_limits": kd.exercises.within_limits}
    exec(source, names | {f"suspect_{letter}": endless for letter in "abcd"})
    assert capsys.readouterr().out.count("endless loop") == 4
