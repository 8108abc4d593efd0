"""How a verdict reads, and that it reads the same every time."""

import base64
import os
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

import kdlearn as kd
from kdlearn.exercises.text import show
from tests.exercises import searches
from tests.exercises.learner import check, edited

NEVER_CROSSES = edited(searches.NEAREST, "abs(gap) <= best[0]", "False")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_text_of_a_missed_neighbour():
    # By hand: (5, 3) is sqrt(52) from (9, 9) and (3, 7) is sqrt(40), beyond the plane x = 5.
    assert repr(check("nearest", NEVER_CROSSES)).splitlines()[:-1] == [
        "Not yet: f gave a wrong answer.",
        "Input:",
        "    root = kd.KDTree([[5, 3], [3, 7]]).root",
        "        row 0 (5, 3) splits on x",
        "        ├─ left:  row 1 (3, 7)",
        "        └─ right: -",
        "    query = [9, 9]",
        "You returned: 0",
        "A right answer: 1",
        "Row 0 is at distance 7.2111, but row 1 is at distance 6.32456. To reach row 1, the search must "
        "cross the plane x = 5, whose gap from the query is 4.",
        'To watch this search in JupyterLab: kd.explore.watch(kd.check("nearest", f))',
    ]


def test_the_html_has_the_picture_and_folds_the_hint():
    verdict = check("nearest", NEVER_CROSSES)
    html = verdict._repr_html_()
    tags = dict(Page(html).tags)
    assert base64.b64decode(tags["img"]["src"].partition(",")[2]) == verdict.png
    assert "open" not in tags["details"]
    assert Page(html[html.index("<details") :]).text == f"Hint{verdict.hint}"


@pytest.mark.parametrize("body", ["return TEXT", "raise ValueError(TEXT)", "print(TEXT)"])
def test_a_learners_text_stays_text(body):
    text = "<script>alert(1)</script><b>$x$ &amp;"
    page = Page(check("vote", f"TEXT = {text!r}\ndef f(labels):\n {body}")._repr_html_())
    assert text in page.text
    assert not {"script", "b"} & {tag for tag, _ in page.tags}


def test_the_picture_is_described():
    alt = dict(Page(check("nearest", NEVER_CROSSES)._repr_html_()).tags)["img"]["alt"]
    assert "returned row 0 at (5, 3), and missed row 1 at (3, 7)" in alt


def test_every_exercise_is_checked_with_numpy_alone():
    code = f"""
import sys
for name in "matplotlib pandas scipy sklearn numba IPython ipywidgets tqdm resource".split():
    sys.modules[name] = None
import kdlearn as kd
from tests.exercises.learner import check
for exercise in kd.exercises.catalogue().values():
    assert kd.check(exercise.name, lambda *arguments: [], explain=False).status == "Not yet"
    assert not exercise.fault(exercise.expected(exercise.checked_cases[-1]), exercise.checked_cases[-1])
print(ascii(check("nearest", {NEVER_CROSSES!r})._repr_html_()))
"""
    html = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[2], text=True)
    assert "cannot be drawn here" in html
    assert "missed row 1 at (3, 7)" in html
    assert "<img" not in html


def test_a_verdict_is_the_same_in_every_process():
    code = "import kdlearn as kd; print(kd.check('confusion', lambda *a: {*a[0], 'a', 'b', object()}))"
    outputs = {
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(outputs) == 1
    assert outputs.pop().startswith(b"Not yet")


def test_a_solution_that_shuffles_gets_one_verdict():
    source = "f = lambda labels: random.choice(labels) if np.random.rand() < 0.9 else None"
    assert repr(check("vote", source)) == repr(check("vote", source))


def test_display_does_not_reach_the_notebook():
    InteractiveShell.instance()
    try:
        with capture_output() as shown:
            verdict = check("vote", "def f(labels):\n display(labels)\n return statistics.mode(labels)")
    finally:
        InteractiveShell.clear_instance()
    assert verdict.passed
    assert shown.outputs == []


def test_a_check_without_explanation_decides_the_same_way():
    assert kd.check("vote", lambda labels: max(labels, key=labels.count), explain=False).passed
    assert repr(kd.check("vote", max, explain=False)) == "Not yet: max failed on an input."


def test_rounding_noise_is_not_shown():
    assert show([-0.0, 3e-17, 0.1 + 0.2, 2.0, 1e-6]) == "[0, 0, 0.3, 2, 1e-06]"


def test_answers_that_differ_late_are_shown_in_full():
    facts = dict(check("cosine", "f = lambda a, b: kd.distance(a, b, metric='cosine') * 1.0000001").facts)
    assert facts["You returned"] != facts["A right answer"]
