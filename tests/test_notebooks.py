"""The notebooks as they are saved. nbval checks that running them gives the saved outputs."""

import re
import subprocess
import sys

import nbformat
import pytest

from tools import refresh_notebooks as refresh

CHAPTERS = sorted(refresh.NOTEBOOKS.glob("*.ipynb"))
SOLUTIONS = sorted(refresh.NOTEBOOKS.glob("solutions/*.ipynb"))


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def read(path):
    return nbformat.read(path, as_version=4)


def cells(path, kind):
    return [cell for cell in read(path).cells if cell.cell_type == kind]


def prose(path):
    return "\n".join(cell.source for cell in cells(path, "markdown"))


def links(path):
    return re.findall(r"\]\((?!https?:)([^)#]+)", prose(path))


def tags(cell):
    return cell.metadata.get("tags", [])


def is_folded(cell):
    return cell.metadata.get("jupyter", {}).get("source_hidden", False)


@each(CHAPTERS + SOLUTIONS)
def test_saved_as_the_refresh_command_leaves_it(path):
    notebook = read(path)
    refresh.strip(notebook)
    assert notebook == read(path)
    code = cells(path, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    outputs = [output for cell in code for output in cell.outputs]
    assert outputs
    assert not [
        output for output in outputs if output.output_type == "error" or output.get("name") == "stderr"
    ]


@each(CHAPTERS + SOLUTIONS)
def test_links_lead_to_notebooks(path):
    assert {(path.parent / link).resolve() for link in links(path)} <= {*CHAPTERS, *SOLUTIONS}


@each(CHAPTERS)
def test_a_chapter_links_to_those_beside_it_and_is_on_the_map(path):
    position = CHAPTERS.index(path)
    beside = {chapter.name for chapter in CHAPTERS[max(0, position - 1) : position + 2]} - {path.name}
    assert beside <= set(links(path))
    assert position == 0 or path.name in links(CHAPTERS[0])


@each(CHAPTERS[1:])
def test_contents_leads_to_the_map(path):
    assert set(re.findall(r"\[Contents]\((.*?)\)", prose(path))) == {f"{CHAPTERS[0].name}#The-chapters"}
    assert "## The chapters" in prose(CHAPTERS[0]).splitlines()


@each(CHAPTERS)
def test_our_version_under_an_exercise_is_folded_and_the_reader_is_told(path):
    chapter = read(path).cells
    for before, words, code in zip(chapter, chapter[1:], chapter[2:], strict=False):
        if "stub" in tags(before) and re.search(r"\bour version|\bours\b", words.source, re.I):
            assert is_folded(code), code.source
        if is_folded(code):
            assert "folded" in words.source


def test_refreshing_keeps_a_cell_folded(tmp_path):
    cell = nbformat.v4.new_code_cell("print(6 * 7)", metadata={"jupyter": {"source_hidden": True}})
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), path := tmp_path / "folded.ipynb")
    refresh.refresh(path)
    (cell,) = read(path).cells
    assert cell.outputs[0].text == "42\n"
    assert is_folded(cell)


@each(CHAPTERS)
def test_only_cells_marked_for_jupyterlab_ask_the_reader_to_drag(path):
    for cell in cells(path, "markdown"):
        if re.search(r"\bdrag (the|a|one|it|\()|then drag", cell.source, re.I):
            assert "jupyterlab" in tags(cell), cell.source


@each(CHAPTERS + SOLUTIONS)
def test_every_picture_is_described(path):
    for cell in cells(path, "code"):
        for data in (output.get("data", {}) for output in cell.outputs):
            html = data.get("text/html", "")
            # A legend's markers have an empty description, as their names stand beside them.
            assert html.count("<img ") == html.count(' alt="'), cell.source
            if "image/png" in data:
                assert re.search(' alt="[^"]{20,}"', html), cell.source


@each(CHAPTERS[1:])
def test_the_solutions_state_the_chapters_own_exercises(path):
    solutions = f"solutions/{path.name[:2]}_solutions.ipynb"
    assert solutions in links(path)
    stated, solved = (
        [(tag, cell.source) for tag, cell in refresh.statements(read(notebook)).items()]
        for notebook in (path, path.parent / solutions)
    )
    assert stated == solved
    assert len(stated) >= 3


@each(CHAPTERS)
def test_at_most_one_cell_in_twenty_skips_the_comparison(path):
    code = cells(path, "code")
    skipping = [
        cell for cell in code if re.search("nbval.(ignore|skip)", f"{cell.metadata}{cell.source}", re.I)
    ]
    assert 20 * len(skipping) <= len(code)


def test_a_changed_number_fails_the_comparison(tmp_path):
    notebook = read(CHAPTERS[1])
    last = next(position for position, cell in enumerate(notebook.cells) if "def euclidean" in cell.source)
    notebook.cells = [notebook.cells[last]]
    notebook.cells[0].source = "import numpy as np\n" + notebook.cells[0].source
    nbformat.write(notebook, tmp_path / "kept.ipynb")
    notebook.cells[0].outputs[0].text = "5.1\n"
    nbformat.write(notebook, tmp_path / "changed.ipynb")
    settings = refresh.NOTEBOOKS.parent / "pyproject.toml"
    command = [sys.executable, "-m", "pytest", "-c", settings, "-p", "no:cacheprovider", tmp_path]
    assert "1 failed, 1 passed" in subprocess.run(command, capture_output=True, encoding="utf-8").stdout
