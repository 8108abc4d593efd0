"""Whatever a learner's function does, the check ends in a verdict and leaves everything as it was."""

import random
import sys
import tracemalloc
import warnings

import numpy as np
import pytest

import kdlearn as kd
from kdlearn.exercises import limits
from kdlearn.exercises.attempt import Trial
from kdlearn.exercises.report import report
from kdlearn.exercises.values import fresh, plain, same
from tests.exercises import searches
from tests.exercises.learner import check, define, edited

VOTE = "f = lambda labels: max(labels, key=labels.count)"
ENDLESS = {
    "loop": "while True:\n  pass",
    "one line": "while True: pass",
    "printing": "while True:\n  print(labels)",
    "except Exception": "while True:\n  try: labels[0]\n  except Exception: pass",
    "bare except inside": "while True:\n  try:\n   labels[0]\n  except:\n   pass",
    "bare except outside": "while True:\n  try:\n   while True:\n    pass\n  except:\n   continue",
    "then an answer": "try:\n  while True:\n   pass\n except:\n  return labels[0]",
    "errors kept": "while True:\n  try:\n   while 1: pass\n  except BaseException as e: labels.append(e)",
    "suppressed": "while True:\n  with contextlib.suppress(BaseException):\n   while True:\n    pass",
    "in a helper": "def g():\n  while True:\n   pass\n while True:\n  try: g()\n  except: pass",
    "generator": "while True:\n  yield 1",
    "comprehension": "return [label for label in itertools.cycle(labels) if label is None]",
    "recursion": "return f(labels)",
    "recursion caught": "while True:\n  try: f(labels)\n  except: pass",
    "recursion with no limit": "sys.setrecursionlimit(10**8)\n return max(f(labels) for _ in labels)",
}


@pytest.mark.parametrize("kind", ENDLESS)
def test_endless_code_is_stopped(kind, capsys):
    verdict = check("vote", f"def f(labels):\n {ENDLESS[kind]}")
    assert verdict.summary == "f did not finish."
    assert len(repr(verdict)) < 2000
    assert capsys.readouterr() == ("", "")
    assert sys.getrecursionlimit() < 10**8
    assert sys.exception() is None


GREEDY = {
    "a list added to itself": "rows = []\n for _ in range(100):\n  rows += rows + [labels[0]]",
    "an array doubled": "rows = np.ones(1)\n while True:\n  rows = np.append(rows, rows)",
    "block by block": "rows = []\n while True:\n  rows.append([0] * 1_000_000)",
    "a bare except": "rows = [0]\n while True:\n  try: rows += rows\n  except: pass",
    "more than there is": "rows = [0] * 10**15",
}


@pytest.mark.parametrize("kind", GREEDY)
def test_code_that_fills_the_memory_is_stopped(kind):
    assert check("vote", f"def f(labels):\n {GREEDY[kind]}").summary == "f used too much memory."
    assert not tracemalloc.is_tracing()


def test_a_list_that_grows_from_call_to_call_is_stopped():
    source = "def f(labels, rows=[0]):\n rows += rows\n return statistics.mode(labels)"
    assert check("vote", source).summary == "f used too much memory."


def test_memory_that_is_given_back_is_not_counted():
    source = """
        def f(labels):
            for _ in range(30 * (labels == ["red", "blue", "blue"])):
                np.ones(2_000_000)
            return statistics.mode(labels)
    """
    assert check("vote", source).passed


def test_a_cell_can_call_a_suspect_within_limits(monkeypatch):
    monkeypatch.setattr(limits, "LINES", 10_000)
    suspect = define("def f(n):\n while n != 1:\n  n -= 2\n return 1 / n")
    assert kd.exercises.within_limits(suspect, 5) == 1
    assert "endless loop" in kd.exercises.within_limits(suspect, 4)
    assert "at line 3: n -= 2" in kd.exercises.within_limits(suspect, "4")


def test_code_that_a_library_generates_is_not_counted():
    source = """
        def f(labels, done=set()):
            exec("for _ in range(count): pass", {"count": 0 if done else 100_000})
            done.add(True)
            return statistics.mode(labels)
    """
    assert check("vote", source).passed


def test_a_function_made_by_exec_is_still_stopped():
    exec("def loop():\n while True: pass\ndef f(labels): loop()", namespace := {})
    assert kd.check("vote", namespace["f"]).summary == "f did not finish."


def test_a_stuck_descent_is_endless_and_not_merely_slow():
    verdict = check("nearest", "def f(root, query):\n while root.left:\n  node = root.left\n return root.row")
    assert verdict.summary == "f did not finish."


@pytest.mark.parametrize(
    "body",
    [
        "raise NotImplementedError",
        "pass",
        "...",
        '"""Say."""',
        '"""Say."""\n pass',
        '"""Say."""\n raise NotImplementedError("x")',
    ],
)
def test_a_stub_is_not_attempted(body):
    verdict = check("nearest", f"def f(root, query):\n {body}")
    assert not verdict.passed
    assert repr(verdict).startswith("Not attempted yet: write the body of f,")


@pytest.mark.parametrize(
    "body",
    [
        "rows = np.argsort(np.linalg.norm(points - query, axis=1))[:k]\n raise NotImplementedError",
        "raise NotImplementedError\n return np.argsort(np.linalg.norm(points - query, axis=1))[:k]",
        "return helper()\ndef helper():\n raise NotImplementedError",
    ],
    ids=["below", "above", "in a helper"],
)
def test_a_raise_left_in_a_body_is_named(body):
    verdict = check("scan", f"def f(points, query, k):\n {body}")
    assert verdict.status == "Not yet"
    assert "Remove that line" in verdict.hint


@pytest.mark.parametrize("body", ["return 0", "return 'red'", "return labels", "labels[0]", "return True"])
def test_a_short_body_is_an_attempt(body):
    assert check("vote", f"def f(labels):\n {body}").status == "Not yet"


def test_a_forgotten_return_is_named():
    verdict = check("vote", "def f(labels):\n print(max(labels, key=labels.count))")
    assert verdict.summary == "f returned None."
    assert dict(verdict.facts)["It printed"] == verdict.arguments[0][0]


def test_an_exception_is_shown_with_its_line_and_input():
    verdict = check(
        "vote", "def f(labels):\n top = statistics.mode(labels)\n share = 1 / (len(labels) - 4)\n return top"
    )
    assert "ZeroDivisionError" in repr(verdict)
    assert "at line 3: share = 1 / (len(labels) - 4)" in repr(verdict)
    assert len(verdict.arguments[0]) == 4
    assert repr(verdict.arguments[0]) in repr(verdict)


def test_an_error_inside_a_library_is_shown_at_the_learners_line():
    assert "at line 2: return statistics.mode([])" in repr(
        check("vote", "def f(labels):\n return statistics.mode([])")
    )


@pytest.mark.parametrize(
    "statement",
    [
        "sys.exit(3)",
        "raise GeneratorExit",
        "input()",
        "raise type('Odd', (Exception,), {'__str__': lambda self: 1 / 0})",
        "raise ValueError('\\ud800' + 'x' * 10**6)",
    ],
)
def test_unusual_exceptions_become_verdicts(statement):
    verdict = check("vote", f"def f(labels):\n {statement}")
    assert verdict.summary == "f raised an error."
    assert len(repr(verdict).encode()) < 2000


def test_ctrl_c_still_interrupts():
    before = sys.gettrace(), sys.stdout
    with pytest.raises(KeyboardInterrupt):
        check("vote", "def f(labels):\n raise KeyboardInterrupt")
    assert (sys.gettrace(), sys.stdout) == before


@pytest.mark.parametrize(
    "answer",
    [
        "object()",
        "itertools.count()",
        "(lambda x: x.append(x) or x)([])",
        "[10**5000]",
        "[math.nan, 2j]",
        "{(0,): [None]}",
        "[[0], 'text', {1, 'a'}, kd.Node((1.0,), 0)]",
        "np.array([['a']])",
        "-1",
        "np.str_('0')",
    ],
)
def test_a_strange_answer_is_a_wrong_answer_everywhere(answer):
    for exercise in kd.exercises.catalogue().values():
        trial = Trial(exercise, define(f"f = lambda *arguments: {answer}"))
        attempts = map(trial.attempt, exercise.checked_cases)
        failure = next(attempt for attempt in attempts if attempt.fault)
        assert repr(report(trial, failure)).startswith("Not yet: your function gave a wrong")


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("node.left = node", "not a tree"),
        ("node.right = []", "node or None"),
        ("node.axis = 9", "has axis 9"),
        ("node.point, node.row = node.row, node.point", "in that order"),
    ],
)
def test_a_malformed_tree_is_explained(statement, words):
    source = f"def f(points):\n node = kd.Node(points[0], 0, 0)\n {statement}\n return node"
    assert words in check("build", source).detail


@pytest.mark.parametrize(
    ("name", "source", "changed"),
    [
        ("vote", "def f(labels):\n labels.sort()\n return statistics.mode(labels)", "labels"),
        ("vote", "def f(labels):\n labels.append(labels)\n return labels[0]", "labels"),
        ("minkowski", "def f(a, b, p):\n a -= b\n return np.linalg.norm(a, p)", "a"),
        *[
            ("nearest", edited(searches.NEAREST, "visit(root)", f"visit(root); {change}"), "root")
            for change in ["root.left = root", "root.point = query", "del root.axis", "root.row += 1"]
        ],
    ],
    ids=range(7),
)
def test_changed_input_is_named_and_spoils_nothing(name, source, changed):
    assert check(name, source).detail == f"After the call, {changed} was no longer the same."
    exercise = kd.exercises.catalogue()[name]
    for used, new in zip(
        exercise.checked_cases[:100], exercise.cases(np.random.RandomState(0)), strict=False
    ):
        assert same(plain(fresh(used)), plain(fresh(new)))


@pytest.mark.parametrize(
    "changes",
    [
        ("f(root, query):\n    best = [math.inf, None]", "f(root, query, best=[math.inf, None]):"),
        ("def f(root, query):\n    best = [math.inf, None]", "best = [math.inf, None]\ndef f(root, query):"),
    ],
    ids=["default", "global"],
)
def test_state_kept_between_calls_is_named(changes):
    function = define(edited(searches.NEAREST, *changes))
    assert "earlier call" in kd.check("nearest", function).hint
    assert "earlier call" in kd.check("nearest", function).hint


def test_a_variable_of_the_notebook_used_by_mistake_is_named():
    verdict = check(
        "vote", "colours = ['red']\ndef f(labels):\n return max(labels, key=lambda x: colours.count(x))"
    )
    assert "It uses colours" in verdict.hint


@pytest.mark.filterwarnings("ignore:careful")
def test_the_interpreters_settings_are_restored():
    def settings():
        numpy_random = np.random.get_state()[1].tolist()  # noqa: NPY002
        python = (
            sys.gettrace(),
            sys.stdout,
            sys.stdin,
            sys.getrecursionlimit(),
            random.getstate(),
            warnings.filters[:],
        )
        return python, numpy_random, np.geterr(), np.get_printoptions()

    source = """
        def f(labels):
            random.random(), np.random.rand(), np.seterr(all="raise"), np.set_printoptions(precision=1)
            warnings.warn("careful"), sys.setrecursionlimit(5000), warnings.simplefilter("always")
            sys.stdout = None
            while True:
                pass
    """
    previous = sys.gettrace()
    sys.settrace(lambda frame, event, argument: None)
    try:
        before = settings()
        assert not check("vote", source).passed
        assert settings() == before
    finally:
        sys.settrace(previous)
    assert check("vote", VOTE).passed


def test_a_function_with_the_wrong_parameters_is_told_the_call():
    assert "f must take the arguments (root, query, k)" in repr(check("k_nearest", searches.NEAREST))


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match=r"Did you mean 'k_nearest'\?.*vote.*minkowski"):
        kd.check("knearest", len)


def test_a_call_in_place_of_the_function_is_refused():
    with pytest.raises(TypeError, match="no brackets"):
        kd.check("vote", "red")
    with pytest.raises(TypeError, match="name of the exercise first"):
        kd.check(len, "vote")
