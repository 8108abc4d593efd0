import pytest

from kdlearn.grading.statements import needed, parse


def kept(source):
    statements = parse(source)
    chosen = needed(statements, {"answer"})
    return "\n".join(statement.source for statement in statements if statement in chosen)


@pytest.mark.parametrize(
    "setup",
    [
        "value = 1\nvalue += 2",
        "value = [1]\nvalue.append(2)",
        "value = {}\nvalue['a'] = 1",
        "value = [1]\nalias = value\nalias.append(2)",
        "value = [1]\nfor n in range(3):\n    list.append(value, n)",
        "value = [1]\ndef grow():\n    value.append(2)\ndef twice():\n    grow(), grow()\ntwice()",
        "def setup():\n    global value\n    value = 3\nsetup()",
        "class Box:\n    items = []\nBox.items.append(1)\nvalue = Box().items",
        "value = []\ndef note(f):\n    value.append(f.__name__)\n@note\ndef noted():\n    pass",
        "value = 1\nexec('value = 2')",
        "value = 1\nglobals()['value'] = 2",
        "from math import *\nvalue = pi",
        "try:\n    from math import nothing as value\nexcept ImportError:\n    value = 0",
        "[value := n for n in range(3)]",
    ],
)
def test_what_is_kept_gives_the_answer_that_running_everything_does(setup):
    source = f"{setup}\ndef answer():\n    return value"
    everything, some = {}, {}
    exec(source, everything)
    exec(kept(source), some)
    assert some["answer"]() == everything["answer"]()


def test_pictures_experiments_and_namesakes_of_local_variables_are_left_out():
    source = """
import numpy as np
import kdlearn as kd
points = np.ones((10**6, 2))
scale = 2
ax = kd.plot.points(points * scale)
def answer(points):
    return np.sum(points) * scale
kd.check("sum", answer)
"""
    assert kept(source).splitlines() == [
        "import numpy as np",
        "scale = 2",
        "def answer(points):",
        "    return np.sum(points) * scale",
    ]


def test_shell_commands_and_installs_are_dropped():
    assert [s.source for s in parse("!pip install kdlearn\n%pip install numpy\nnp.sum?\n%time a = 1")] == [
        "a = 1"
    ]
