"""What the site's build records of a chapter, and what an answer then sees. No browser is needed."""

import io
import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

import kdlearn as kd
from website import answers
from website.recording import record

CALL = 'kd.check("vote", my_vote)'
STUB = "def my_vote(labels):\n    raise NotImplementedError"
RIGHT = "def my_vote(labels):\n    return max(labels, key=labels.count)"
CELLS = [
    "import math\nimport numpy as np\nimport kdlearn as kd\nax = kd.plot.routes((0, 0), (1, 1))",
    "tree = kd.KDTree([(1, 2)])\ntree.insert((3, 4))\nhuge = np.zeros(10**6)",
    "def root(x):\n    return math.sqrt(x)",
    f"{STUB}\n\n\n{CALL}",
    "tree.insert((5, 6))\nlater = 1",
    'def my_other(labels): ...\nkd.check("vote", my_other)',
    "problem = kd.practice('vote', seed=3)\nproblem",
    'problem.check("")',
    "kd.explore.tree_building([(2, 3), (5, 4), (9, 6)])",
    "kd.explore.regression(np.arange(40.0), np.arange(40.0), k=6)",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recording")
    cells = [*map(new_code_cell, CELLS), new_markdown_cell("Now try k = 33.")]
    cells.append(new_code_cell("kd.explore.unit_balls()", metadata={"tags": ["jupyterlab"]}))
    nbformat.write(new_notebook(cells=cells), folder / "chapter.ipynb")
    record(folder / "chapter.ipynb", folder)
    return folder


def read(path):
    return json.loads(path.read_bytes())


def check(folder, answer, position=3, earlier=()):
    names = [name for name in read(folder / "names.json") if name["position"] <= position]
    return answers.check(sorted([*names, *earlier], key=lambda step: step["position"]), answer, CALL)


def test_live_cells_are_found(folder):
    cells = read(folder / "cells.json")
    found = {cell["position"]: cell["type"] for cell in cells}
    assert found == {3: "exercise", 5: "exercise", 7: "practice", 8: "explorer", 9: "explorer"}
    assert (cells[0]["code"], cells[0]["call"]) == (STUB, CALL)
    assert (cells[2]["kind"], cells[2]["seed"]) == ("vote", 3)


@pytest.mark.parametrize(("position", "printed"), [(3, "2 3.0\n"), (5, "3 3.0\n")])
def test_names_have_the_values_of_that_point_in_the_chapter(folder, position, printed):
    reply = check(folder, f"print(len(tree), root(9))\n{RIGHT}", position)
    assert reply["printed"] == printed
    assert "Passed" in reply["html"]


@pytest.mark.parametrize(("name", "is_ours"), [("huge", True), ("ax", True), ("later", False)])
def test_a_name_that_the_page_lacks_is_not_blamed_on_the_reader(folder, name, is_ours):
    reply = check(folder, f"print({name})")
    assert f"NameError: name '{name}'" in reply["error"]
    assert bool(reply["notes"]) == is_ours


def test_an_earlier_answer_takes_the_stubs_place_and_only_what_is_used_runs(folder):
    earlier = [{"position": 3, "answer": f"{RIGHT}\nunused = print('ran')\nexit()"}]
    reply = check(folder, "", position=5, earlier=earlier)
    assert "Passed" in reply["html"]
    assert reply["printed"] == ""


def test_an_error_shows_the_readers_line_and_printing_is_bounded(folder):
    reply = check(folder, "for _ in range(10**4): print('word')\n1 / 0")
    assert len(reply["printed"]) < answers.MOST_PRINTED + 100
    assert "line 2" in reply["error"] and "answers.py" not in reply["error"]


def test_a_frame_is_what_the_real_explorer_shows(folder):
    frames, explorer = read(folder / "8.json"), kd.explore.tree_building([(2, 3), (5, 4), (9, 6)])
    assert [control["name"] for control in frames["controls"]] == ["axis_rule", "step"]
    frame = dict(dict(frames["tree"])["variance"])["2"]
    explorer.controls["axis_rule"].value, explorer.controls["step"].value = "variance", 2
    assert frames["texts"][frame["above"]] == explorer.words.above
    for (name, description), png in zip(frame["pictures"], explorer.pictures, strict=True):
        with Image.open(folder / name) as saved:
            assert saved.tobytes() == Image.open(io.BytesIO(png)).convert("RGB").tobytes()
        assert frames["texts"][description] in explorer.descriptions


def test_a_long_slider_stops_at_its_start_its_ends_and_where_the_prose_says(folder):
    frames = read(folder / "9.json")
    stops = [label for label, _ in frames["tree"]]
    assert {"1", "33", "40"} <= set(stops) and len(stops) < 20
    assert stops[frames["controls"][0]["start"]] == "6"
