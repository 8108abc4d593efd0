import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from kdlearn import cli, lab
from kdlearn.commands import start
from kdlearn.course import notebook_names
from kdlearn.notice import NOTICE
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
    assert opened == [(tmp_path / folder, options, lab.FIRST_CHAPTER)]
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
    assert opened == [(source, [], lab.FIRST_CHAPTER)]
    assert sorted(source.rglob("*")) == before


def change(notebook, text):
    notebook.write_text(json.dumps({"cells": [{"source": text}]}), encoding="utf-8")


def test_it_says_what_it_added_kept_and_renewed(source, capsys):
    change(source / "98_lost.ipynb", "lost")
    cli.main(["start", "--copy-only"])
    total = len(notebook_names(source))
    assert f"Added {total} notebooks." in capsys.readouterr().out

    Path("kdlearn-course/98_lost.ipynb").unlink()
    change(source / lab.FIRST_CHAPTER, "new")
    cli.main(["start", "--copy-only"])
    _, added, kept, outdated, advice = capsys.readouterr().out.splitlines()
    assert added == "Added 1 notebook: 98_lost.ipynb"
    assert kept.startswith(f"Kept {total - 1} notebook")
    assert outdated.endswith("newer version of 1 notebook. The new course is in new-version")
    assert "--upgrade" in advice

    cli.main(["start", "--copy-only", "--upgrade"])
    assert "Renewed 1 notebook. Yours are set aside, whole, in old-version" in capsys.readouterr().out


def test_jupyterlab_opens_at_a_notice_until_the_learner_has_switched(source, opened):
    cli.main(["start"])
    change(source / lab.FIRST_CHAPTER, "new")
    for _ in range(2):
        cli.main(["start"])
    notice = nbformat.read(Path("kdlearn-course", NOTICE), as_version=4)
    nbformat.validate(notice)
    links = re.findall(r"\]\((.*?)\)", notice.cells[0].source)
    assert links == [lab.FIRST_CHAPTER, f"new-version/{lab.FIRST_CHAPTER}"]
    assert all(Path("kdlearn-course", link).is_file() for link in links)

    cli.main(["start", "--upgrade"])
    assert [notebook for *_, notebook in opened] == [lab.FIRST_CHAPTER, NOTICE, NOTICE, lab.FIRST_CHAPTER]
    assert not Path("kdlearn-course", NOTICE).exists()


def test_an_emptied_notebook_gets_a_notice_which_stays_if_the_learner_writes_in_it(opened, capsys):
    cli.main(["start"])
    Path("kdlearn-course", lab.FIRST_CHAPTER).write_bytes(b"")
    cli.main(["start"])
    assert f"Empty or unreadable: {lab.FIRST_CHAPTER}" in capsys.readouterr().out
    notice = Path("kdlearn-course", NOTICE)
    notice.write_bytes(notice.read_bytes().replace(b"fresh copy", b"note of mine"))
    cli.main(["start", "--upgrade"])
    assert b"note of mine" in notice.read_bytes()


def test_no_solutions_leaves_no_solutions_and_no_link_to_them():
    for options in (["--no-solutions"], []):
        cli.main(["start", "class", *options])
        assert not Path("class/solutions").exists()
        assert not [path for path in Path("class").glob("*.ipynb") if b"(solutions/" in path.read_bytes()]
    nbformat.validate(nbformat.read(Path("class", lab.FIRST_CHAPTER), as_version=4))
    cli.main(["start", "class", "--solutions"])
    assert notebook_names(Path("class")) == notebook_names(NOTEBOOKS)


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
