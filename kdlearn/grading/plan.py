"""Finding a notebook's answers, and planning the run that judges them."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from .notebook import Cell, Notebook
from .statements import needed, parse
from .tasks import Syllabus, Task

# From worst to best. Where a student has several answers to a task, the best counts.
STATUSES = NOT_ATTEMPTED, UNKNOWN, NOT_YET, PASSED = "not attempted", "unknown", "not yet", "passed"


@dataclass(frozen=True)
class Step:
    """A statement to run or, with a `task`, an expression whose value is a function to judge."""

    cell: int
    source: str
    task: Task | None = None


@dataclass
class Result:
    """How a notebook, or a student, stands on each task, and what the teacher should know besides."""

    statuses: dict[Task, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    is_damaged: bool = False

    def record(self, task: Task, status: str) -> None:
        """Keep the better of this status and any earlier one."""
        self.statuses[task] = max(status, self.statuses.get(task, status), key=STATUSES.index)


def plan(notebook: Notebook, syllabus: Syllabus) -> tuple[list[Step], Result]:
    """The steps to take, and what is known without taking any."""
    broken = [cell for cell in notebook.cells if cell.error]
    result = Result(notes=[f"cell {cell.number}: {cell.error}" for cell in broken])
    unparsed = {name for cell in broken for name in re.findall(r"\bdef +(\w+)", cell.source)}
    chapters = [
        c for c in syllabus.chapters if c.title == notebook.title or c.path.stem in notebook.path.name
    ]
    checks = list(_checks(notebook, syllabus, result))
    answers = [check for check in checks if check.task and check.source != check.task.function]
    for task in syllabus.tasks:
        homes = [cell for cell in notebook.cells if cell.binds(task.function)]
        if task.function in unparsed:
            result.record(task, NOT_YET)
        elif homes or any(task.chapter == chapter.title for chapter in chapters):
            result.record(task, NOT_ATTEMPTED)
        if written := [c.number for c in homes if set(c.definitions(task.function)) - set(task.given)]:
            # A helper may come after the function, or be replaced further down, so it has several chances.
            checked = {check.cell for check in checks if check.task == task and check.cell > written[-1]}
            chances = {written[-1], *checked, notebook.cells[-1].number}
            answers += (Step(number, task.function, task) for number in chances)
    return _steps(notebook, answers), result


def _checks(notebook: Notebook, syllabus: Syllabus, result: Result) -> Iterator[Step]:
    """Each function of the student's that the notebook checks, with the task that it answers."""
    met: list[Task] = []
    for cell in notebook.cells:
        met += (task for task in syllabus.tasks if cell.id == task.cell or cell.binds(task.function))
        for exercise, function in (pair for statement in cell.statements for pair in statement.checks):
            source, tasks = ast.unparse(function), _tasks_of(exercise, syllabus)
            if not tasks:
                name = ast.unparse(exercise)
                result.notes.append(f"cell {cell.number}: {name} is not graded. Give its file to --exercises")
                continue
            # Under another name, such as fixed_b, it answers suspect_b, or else the last such task above it.
            named = [task for task in tasks if task.function == source]
            lettered = [
                task for task in tasks if re.search("_.$", source) and task.function[-2:] == source[-2:]
            ]
            task = (named or lettered or [task for task in reversed(met) if task in tasks] or tasks)[0]
            if named or task.file or _is_own_work(source, cell, task, syllabus):
                yield Step(cell.number, source, task)


def _is_own_work(function: str, cell: Cell, task: Task, syllabus: Syllabus) -> bool:
    """Whether a function is the student's, who may well try the checker on the library's or the chapter's."""
    shipped = [
        (chapter.title, statement) for chapter in syllabus.chapters for statement in chapter.statements
    ]
    if any(function == ast.unparse(example) for _, statement in shipped for _, example in statement.checks):
        return False
    given = [s.source for title, s in shipped if title == task.chapter and function in s.binds]
    if given:
        return any(source not in given for source in cell.definitions(function))
    return not function.startswith(("kd.", "kdlearn."))


def _tasks_of(exercise: ast.expr, syllabus: Syllabus) -> list[Task]:
    if isinstance(exercise, ast.Constant):
        return [task for task in syllabus.tasks if not task.file and task.exercise == exercise.value]
    variable = ast.unparse(exercise).rpartition(".")[2]
    return [task for task in syllabus.tasks if task.file and task.exercise == variable]


def _steps(notebook: Notebook, answers: list[Step]) -> list[Step]:
    """The statements that the answers need, in order, with each answer judged at the end of its cell."""
    needs = {(a.source, a.task): needed(notebook.statements, parse(a.source)[0].uses) for a in answers}
    wanted = set().union(*needs.values())
    steps: list[Step] = []
    judged: set[tuple[str, Task | None]] = set()  # and nothing that they need has run since
    for cell in notebook.cells:
        steps += (Step(cell.number, s.source) for s in cell.statements if s in wanted)
        judged = {key for key in judged if needs[key].isdisjoint(cell.statements)}
        for answer in answers:
            if answer.cell == cell.number and (answer.source, answer.task) not in judged:
                steps.append(answer)
                judged.add((answer.source, answer.task))
    return steps
