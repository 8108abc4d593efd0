"""Running a chapter, and recording what its page needs: `python -m website.recording NOTEBOOK FOLDER`.

| File | What it holds |
|---|---|
| cells.json | The exercises, practice problems and explorers, each with its position among the cells |
| names.json | The chapter's names, each with the position of the first exercise that sees this value |
| notebook.json | The chapter without outputs, into which the page puts the answers for downloading |
| POSITION.json, *.webp | An explorer's frames |
"""

import ast
import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat

from . import BUILD, ROOT
from .answers import run_cell
from .names import Namespace


def recording_of(chapter: Path) -> Path:
    """The folder of the chapter's recording, which is made again when the chapter or our code changes."""
    inputs = [chapter, ROOT / "uv.lock", *ROOT.glob("data/*.csv"), *ROOT.glob("website/*.py")]
    digest = hashlib.sha256()
    for path in sorted([*inputs, *ROOT.glob("kdlearn/**/*.py")]):
        digest.update(path.read_bytes())
    folder = BUILD / "recordings" / chapter.stem / digest.hexdigest()[:12]
    if not (folder / "cells.json").exists():
        shutil.rmtree(folder.parent, ignore_errors=True)
        folder.mkdir(parents=True)
        settings = {"KDLEARN_QUIET": "1", "MPLBACKEND": "agg", "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}
        command = [sys.executable, "-m", __name__, str(chapter), str(folder)]
        with TemporaryDirectory() as empty:  # A chapter may save a file.
            subprocess.run(
                command, cwd=empty, env=os.environ | settings, stdout=subprocess.DEVNULL, check=True
            )
    return folder


def record(chapter: Path, folder: Path) -> None:
    """Run the chapter in this process, and write the files."""
    from kdlearn.explore import Explorer

    from .frames import frames_of

    notebook, namespace = nbformat.read(chapter, as_version=4), Namespace()
    cells: list[dict[str, Any]] = []
    names: list[dict[str, Any]] = []
    shown_at: dict[int, int] = {}  # by the identity of the value
    for position, cell in enumerate(notebook.cells):
        if cell.cell_type != "code":
            continue
        cell.outputs, cell.execution_count = [], None
        if "jupyterlab" in cell.metadata.get("tags", []):
            continue
        if exercise := exercise_in(cell.source):
            changes = namespace.changes().items()
            names += [{"position": position, "name": name, "source": source} for name, source in changes]
            cells.append({"position": position, "type": "exercise", **exercise})
        shown = run_cell(cell.source, f"<{chapter.name}, cell {position}>", namespace.values)
        namespace.note(cell.source, readers=bool(exercise))
        shown_at[id(shown)] = position
        if isinstance(shown, Explorer):
            prose = " ".join(near.source for near in notebook.cells[max(position - 2, 0) : position + 4])
            _write(folder / f"{position}.json", frames_of(shown, prose, folder))
            cells.append({"position": position, "type": "explorer"})
        elif problem := _problem_checked(cell.source, namespace.values):
            practice = {"kind": problem.kind, "seed": problem.seed, "example": problem.example}
            cells.append(
                {"position": position, "type": "practice", "shown": shown_at[id(problem)], **practice}
            )
    _write(folder / "names.json", names)
    _write(folder / "notebook.json", notebook)
    _write(folder / "cells.json", cells)  # last, as the sign that the recording is whole


def exercise_in(source: str) -> dict[str, str] | None:
    """If the cell ends with a call of `kd.check`: that `call`, and the `code` above it."""
    match ast.parse(source).body:
        case [_, *_, ast.Expr(ast.Call(ast.Attribute(ast.Name("kd"), "check"))) as last]:
            above = source.splitlines()[: last.lineno - 1]
            return {"code": "\n".join(above).rstrip(), "call": ast.get_source_segment(source, last) or ""}
    return None


def _problem_checked(source: str, values: dict[str, Any]) -> Any:
    """The problem, if the cell is a call such as `problem.check("")`."""
    match ast.parse(source).body:
        case [ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "check"), [ast.Constant("")]))]:
            return values[name]
    return None


def _write(path: Path, content: object) -> None:
    path.write_text(json.dumps(content, separators=(",", ":")), encoding="utf-8")


if __name__ == "__main__":
    record(*map(Path, sys.argv[1:]))
