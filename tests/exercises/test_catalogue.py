"""What must hold of every exercise, including any that a teacher adds."""

import re
import sys
from pathlib import Path

import pytest

import kdlearn as kd
from kdlearn.exercises import catalogue, chapters
from kdlearn.exercises.values import fresh, plain
from tests.exercises import oracles
from tests.exercises.learner import check

GUIDE = Path(__file__).parents[2] / "docs" / "exercises.md"


@pytest.mark.parametrize("name", catalogue())
def test_the_model_answer_passes_and_each_known_mistake_is_caught(name):
    exercise = catalogue()[name]
    assert exercise.task
    assert len(exercise.checked_cases) >= 50
    assert not any(exercise.fault(exercise.expected(case), case) for case in exercise.checked_cases)

    def fails(mistake, case):
        try:
            return exercise.fault(plain(mistake(*fresh(case))), case)
        except (ArithmeticError, LookupError, ValueError):
            return False

    # Some rules are only wrong in one of the two orders of search, so one function for each hint will do.
    for hint in set(exercise.mistakes.values()):
        mistakes = [mistake for mistake, its_hint in exercise.mistakes.items() if its_hint == hint]
        assert any(fails(mistake, case) for case in exercise.checked_cases for mistake in mistakes), hint


@pytest.mark.filterwarnings("ignore::UserWarning")  # scikit-learn remarks on classes that never occur.
@pytest.mark.parametrize("name", oracles.ORACLES)
def test_the_model_answer_agrees_with_an_independent_oracle(name):
    for arguments, is_right in oracles.draw(name, 60):
        assert is_right(catalogue()[name].solve(*fresh(arguments))), arguments


@pytest.fixture
def add_module(tmp_path, monkeypatch):
    monkeypatch.setattr(chapters, "__path__", [*chapters.__path__, str(tmp_path)])
    yield lambda source: (tmp_path / "ch99_mine.py").write_text(source, encoding="utf-8")
    sys.modules.pop(f"{chapters.__name__}.ch99_mine", None)


def test_the_guides_example_is_found_and_works(add_module):
    blocks = re.findall(r"```python\n(.*?)```", GUIDE.read_text(encoding="utf-8"), flags=re.DOTALL)
    add_module(next(block for block in blocks if "FARTHEST" in block) + "EXERCISES = [FARTHEST]")
    assert check("farthest", "f = lambda P, q: np.linalg.norm(P - q, axis=1).argmax()").passed
    verdict = check("farthest", "f = lambda P, q: np.linalg.norm(P - q, axis=1).argmin()")
    assert "nearest" in verdict.hint
    assert verdict.arguments[0].shape == (2, 1)


def test_two_exercises_cannot_share_a_name(add_module):
    add_module(
        "from kdlearn.exercises import Exercise\ndef vote(x): pass\nEXERCISES = [Exercise(vote, list)]"
    )
    with pytest.raises(ValueError, match="Two exercises are called 'vote'"):
        kd.check("vote", max)
