"""The mutation measurement itself."""

import pytest

import kdlearn as kd
from tests.exercises.cells import tagged
from tests.exercises.mutants import mutants
from tools import mutate_solutions

SOURCE = "def f(a, b):\n    if a < b:\n        return abs(a - 1)\n    return b"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("<", "<="),
        ("<", ">"),
        ("-", "+"),
        ("1", "2"),
        ("a < b", "False"),
        ("abs(a - 1)", "a - 1"),
        ("return b", "pass"),
    ],
)
def test_each_kind_of_change_is_made(old, new):
    assert SOURCE.replace(old, new) in mutants(SOURCE)


def test_the_measurement_tells_a_strict_checker_from_a_lax_one(monkeypatch):
    monkeypatch.setattr(mutate_solutions, "INPUTS", 100)
    cell = next(cell for cell in tagged("solution") if cell.exercise == "folds")
    strict = mutate_solutions.measure(cell, verbose=False)
    assert strict["survived"] == 0 < strict["wrong"]

    monkeypatch.setattr(kd, "check", lambda name, function, **options: kd.exercises.Verdict("Passed", ""))
    lax = mutate_solutions.measure(cell, verbose=False)
    assert lax["survived"] == strict["wrong"] + strict["raise"]
