import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from kdlearn import cli, lab
from kdlearn.commands import start
from kdlearn.course import notebook_names
from kdlearn.paths import NOTEBOOKS


@pytest.fixture(autouse=True)
def opened(monkeypatch, tmp_path):
    """The calls that would have started JupyterLab."""
    calls = []
    monkeypatch.setattr(lab, "open_lab", lambda *arguments: calls.append(arguments))
    monkeypatch.chdir(tmp_path)
    return calls


@pytest.fixture
def source(monkeypatch, tmp_path):
    monkeypatch.setattr(start, "NOTEBOOKS", shutil.copytree(NOTEBOOKS, tmp_path / "notebooks"))
    return start.NOTEBOOKS


@pytest.mark.parametrize(
    ("arguments", "folder", "options"),
    [
        ([], "kdlearn-course", []),
        (["--port", "8889"], "kdlearn-course", ["--port", "8889"]),
        (["my 课程", "--no-browser", "--port=8889"], "my 课程", ["--no-browser", "--port=8889"]),
    ],
)
def test_start_copies_then_opens(opened, tmp_path, arguments, folder, options):
    cli.main(["start", *arguments])
    assert opened == [(tmp_path / folder, options)]
    assert notebook_names(tmp_path / folder) == notebook_names(NOTEBOOKS)
    assert (tmp_path / folder / lab.FIRST_CHAPTER).is_file()


@pytest.mark.parametrize("arguments", [["here", "--copy-only"], ["--copy-only", "here"]])
def test_copy_only_does_not_open(opened, arguments):
    cli.main(["start", *arguments])
    assert Path("here", lab.FIRST_CHAPTER).is_file()
    assert opened == []


@pytest.mark.parametrize(
    "arguments", [["my", "course"], ["--no-browser", "course"], ["--port", "1", "course"]]
)
def test_a_misplaced_folder_is_refused_before_copying(arguments, tmp_path, capsys):
    with pytest.raises(SystemExit):
        cli.main(["start", *arguments])
    assert "did not expect 'course'. DIR comes first" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_the_source_opens_in_place(source, opened):
    before = sorted(source.rglob("*"))
    cli.main(["start", "notebooks"])
    assert opened == [(source, [])]
    assert sorted(source.rglob("*")) == before


def test_it_says_what_it_added_kept_and_put_beside(source, capsys):
    (source / "98_lost.ipynb").write_text('{"cells": []}', encoding="utf-8")
    cli.main(["start", "--copy-only"])
    total = len(notebook_names(source))
    assert f"Added {total} notebooks." in capsys.readouterr().out

    Path("kdlearn-course/98_lost.ipynb").unlink()
    (source / lab.FIRST_CHAPTER).write_text('{"cells": [{"source": "new"}]}', encoding="utf-8")
    cli.main(["start", "--copy-only"])
    _, added, kept, twin = capsys.readouterr().out.splitlines()
    assert added == "Added 1 notebook: 98_lost.ipynb"
    assert kept.startswith(f"Kept {total - 1} notebook")
    assert twin.endswith("beside it as 00_start_here.v2.ipynb")


@pytest.mark.parametrize("folder", ["a file", "a file/course", "notebooks/course"])
def test_an_unusable_folder_gets_one_line(source, opened, folder):
    Path("a file").touch()
    with pytest.raises(SystemExit, match=r"\Akdlearn: cannot [^\n]+\Z"):
        cli.main(["start", folder])
    assert opened == []


def test_a_name_that_the_terminal_cannot_show_still_works():
    command = [sys.executable, "-m", "kdlearn", "start", "课程", "--copy-only"]
    subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, check=True)
    assert Path("课程", lab.FIRST_CHAPTER).is_file()
