"""What there is to do: the course's checked exercises, and a teacher's own."""

import ast
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from ..exercises import Exercise
from ..paths import NOTEBOOKS
from .notebook import Notebook, read
from .statements import parse

# Suspects that have been reworded since a release. Left as they were handed out, they are not attempts.
RETIRED = """
def suspect_evaluate(X, y, test_rows, k):
    X, y = np.asarray(X), np.asarray(y)
    scaled = (X - X.mean(axis=0)) / X.std(axis=0)
    classifier = kd.KNNClassifier(k).fit(scaled, y)
    return np.mean(classifier.predict(scaled[test_rows]) == y[test_rows])
"""


@dataclass(frozen=True)
class Task:
    """One function to write or repair, and so one column of the report.

    `exercise` is a name in the catalogue or, if there is a teacher's `file`, a variable in that.
    `cell` is the id of its cell in the chapter, and `given` holds the function as it has been handed out.
    """

    chapter: str
    label: str
    function: str
    exercise: str
    file: str = ""
    cell: str = ""
    given: tuple[str, ...] = ()


@dataclass(frozen=True)
class Syllabus:
    """The tasks in order, and the chapters that they come from."""

    tasks: list[Task]
    chapters: list[Notebook]


def syllabus(files: Sequence[Path] = ()) -> Syllabus:
    """The tasks of the installed chapters, and then those in a teacher's files."""
    chapters = [read(path) for path in sorted(NOTEBOOKS.glob("*.ipynb"))]
    tasks = [task for chapter in chapters for task in _chapter_tasks(chapter)]
    for file in files:
        for variable, exercise in load_exercises(file).items():
            if any(task.file and task.exercise == variable for task in tasks):
                raise ValueError(f"two files have an exercise called {variable}. Rename one.")
            function = f"my_{exercise.name}"
            is_free = all(task.function != function for task in tasks)
            tasks.append(Task(file.name, variable, function if is_free else "", variable, str(file)))
    return Syllabus(tasks, chapters)


def load_exercises(file: Path) -> dict[str, Exercise]:
    """Run a teacher's file, as the module that students import, and return its exercises by variable."""
    module = sys.modules.get(file.stem)
    if getattr(module, "__file__", None) != str(file):
        module = sys.modules[file.stem] = ModuleType(file.stem)
        module.__file__ = str(file)
        sys.path.append(str(file.parent))
        exec(compile(file.read_bytes(), file, "exec"), vars(module))
    return {name: value for name, value in vars(module).items() if isinstance(value, Exercise)}


def _chapter_tasks(chapter: Notebook) -> list[Task]:
    found = [
        (match[1], function.id, str(exercise.value), cell)
        for cell in chapter.cells
        if (match := re.match(r"Exercise (\d+\.\d+)", cell.heading))
        for statement in cell.statements
        for exercise, function in statement.checks
        if isinstance(exercise, ast.Constant) and isinstance(function, ast.Name) and cell.binds(function.id)
    ]
    numbers = [number for number, *_ in found]
    tasks = []
    for number, function, exercise, cell in found:
        # The suspects of one bug hunt share a number, and end in different letters.
        label = number if numbers.count(number) == 1 else number + function[-1]
        given = (*cell.definitions(function), *(s.source for s in parse(RETIRED) if function in s.binds))
        tasks.append(Task(chapter.title, label, function, exercise, cell=cell.id, given=given))
    return tasks
