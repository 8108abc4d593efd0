"""Finding the notebooks, and saying whose each is."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from ..course import NEW, OLD, RECORD
from .plan import Result

# How `kdlearn start` and JupyterLab name other versions of a learner's chapters.
VERSION_FOLDER = re.compile(rf"({NEW}|{OLD})(-\d+)?")
VERSION_ENDING = re.compile(r"(\.v\d+|-Copy\d+)+(?=\.ipynb$)")


def is_notebook(name: str) -> bool:
    """Whether a file is named as a notebook. Some browsers add an ending to one that they download."""
    return name.lower().endswith((".ipynb", ".ipynb.txt", ".ipynb.json"))


def is_hidden(name: str) -> bool:
    """Whether a file or folder is a tool's own, like .ipynb_checkpoints and __MACOSX."""
    return name.startswith(".") or name in ("__MACOSX", "__pycache__", "site-packages", "node_modules")


def find_notebooks(place: Path) -> Iterator[Path]:
    """The notebooks at any depth below a folder, but for the course's solutions; or a file itself."""
    if not place.is_dir():
        yield place
    for parent, folders, names in os.walk(place):
        folders[:] = [name for name in folders if not is_hidden(name)]
        for path in (Path(parent, name) for name in names if is_notebook(name) and not is_hidden(name)):
            if not path.relative_to(place).match("solutions/[0-9][0-9]_solutions.*"):
                yield path


def by_student(
    results: Mapping[Path, Result], places: Sequence[Path], chapter_files: Collection[str]
) -> dict[str, Result]:
    """Each student's results, under their folder's name, or their notebook's if it has been renamed."""
    chapters = {path for path in results if VERSION_ENDING.sub("", path.name) in chapter_files}
    homes = {home for home in set(map(_home, chapters)) if _is_one_students(home, results, chapters)}
    owners: dict[Path, Result] = {}
    for path, result in sorted(results.items()):
        is_at_home = path in chapters or (_home(path) in homes and not result.is_damaged)
        owner = _home(path) if is_at_home else path
        student = owners.setdefault(owner, Result())
        where = "" if owner == path else f" ({path.relative_to(owner).as_posix()})"
        student.notes += (note + where for note in dict.fromkeys(result.notes))
        student.is_damaged |= result.is_damaged
        for task, status in result.statuses.items():
            student.record(task, status)
    for student in owners.values():
        if not (student.statuses or student.notes):
            student.notes.append("no exercise was found")
    for folder in _folders_without_notebooks(places, results, list(owners)):
        owners[folder] = Result(notes=["no notebook was found"])
    names = _names(list(owners), places)
    return {names[owner]: owners[owner] for owner in sorted(owners, key=lambda o: names[o].casefold())}


def _home(notebook: Path) -> Path:
    folder = notebook.parent
    return folder.parent if VERSION_FOLDER.fullmatch(folder.name) else folder


def _is_one_students(home: Path, results: Mapping[Path, Result], chapters: set[Path]) -> bool:
    """Whether no renamed notebook shares an exercise with another, which would make it a second student's."""
    here = [path for path in results if path.parent == home]
    groups = [set(results[path].statuses) for path in here if path not in chapters]
    # In a folder that `kdlearn start` made, it puts back a chapter that the learner has renamed.
    if not (home / RECORD).exists():
        groups.append({task for path in here if path in chapters for task in results[path].statuses})
    return sum(map(len, groups)) == len(set().union(*groups))


def _folders_without_notebooks(
    places: Sequence[Path], found: Collection[Path], owners: list[Path]
) -> list[Path]:
    """Those of students who handed in something else, or nothing."""
    used = {folder for path in found for folder in path.parents}
    classes = [place for place in places if sum(place in owner.parents for owner in owners) > 1]
    folders = [*places, *(path for place in classes for path in place.iterdir() if not is_hidden(path.name))]
    return [
        folder for folder in folders if folder.is_dir() and folder not in used and folder.name != "solutions"
    ]


def _names(owners: Sequence[Path], places: Sequence[Path]) -> dict[Path, str]:
    """Paths from the folder that holds all the places. That folder itself goes by its own name."""
    try:
        top = Path(os.path.commonpath([*places, *owners]))
    except ValueError:  # They are on different drives.
        return {owner: str(owner) for owner in owners}
    paths = [owner.relative_to(top).as_posix() if owner != top else top.name for owner in owners]
    names = [path.removesuffix(".ipynb") for path in paths]
    return {o: name if names.count(name) == 1 else str(o) for o, name in zip(owners, names, strict=True)}
