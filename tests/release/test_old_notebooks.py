"""Learners keep the notebooks of a release, so each must run on today's package."""

import zipfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ARCHIVES = map(zipfile.ZipFile, sorted(Path(__file__).parent.glob("course-*.zip")))
NOTEBOOKS = [
    zipfile.Path(each, name) for each in ARCHIVES for name in each.namelist() if name.endswith(".ipynb")
]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_it_runs_and_its_solutions_pass(path, tmp_path):
    notebook = nbformat.reads(path.read_text(encoding="utf-8"), as_version=4)
    NotebookClient(notebook, kernel_name="python3", resources={"metadata": {"path": tmp_path}}).execute()
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert all(cell.execution_count for cell in code)
    if "solutions" in path.stem:
        checks = [cell for cell in code if cell.source.splitlines()[-1].startswith("kd.check(")]
        assert [cell.source for cell in checks if "Passed" not in cell.outputs[-1].data["text/plain"]] == []
