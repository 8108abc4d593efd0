"""The results as text for a terminal, and as a CSV file."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from .plan import NOT_ATTEMPTED, PASSED, UNKNOWN, Result
from .tasks import Task

# What a spreadsheet would take for a formula, a number, a date or a truth value.
MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
NOT_TEXT = re.compile(rf"[\W\d_]|(true|false|({MONTHS})[a-z]*[\W\d]+)$", re.IGNORECASE)


def columns(students: Mapping[str, Result], tasks: Sequence[Task]) -> list[Task]:
    """The teacher's own tasks, and those of the course that any notebook holds."""
    return [task for task in tasks if task.file or any(task in s.statuses for s in students.values())]


def as_text(students: Mapping[str, Result], tasks: Sequence[Task]) -> str:
    """A table for each chapter, or a list if there is only one student, and then the notes."""
    lines: list[str] = []
    chapters = {chapter: list(group) for chapter, group in groupby(tasks, key=lambda task: task.chapter)}
    for chapter, group in chapters.items():
        statuses = {student.statuses.get(task) for student in students.values() for task in group}
        if len(chapters) > 1 and statuses <= {None, NOT_ATTEMPTED}:
            lines.append(f"{chapter}: {NOT_ATTEMPTED}")
        elif len(students) == 1:
            lines += "", *_progress(chapter, next(iter(students.values())), group), ""
        else:
            lines += "", chapter, *_class_table(students, group), ""
    if len(students) == 1:
        [(name, student)] = students.items()
        lines += ["", f"{name}: {_passed(student, tasks)} of {len(tasks)} passed"]
    elif tasks:
        lines += ["", "A dash is an exercise that was not attempted."]
    if notes := [f"  {name}: {note}" for name, student in students.items() for note in student.notes]:
        lines += ["", "Notes", *notes]
    if any(UNKNOWN in student.statuses.values() for student in students.values()):
        lines += ["", "Where time ran out, a longer --timeout may give a verdict."]
    # A name or an error could otherwise hold a line break, or a code that moves the cursor.
    text = "\n".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", line) for line in lines)
    return re.sub(r"\n\n+", "\n\n", text).strip()


def write_csv(path: Path, students: Mapping[str, Result], tasks: Sequence[Task]) -> None:
    """A row for each student and a column for each task. The file must be new."""
    headings = [task.label if task.file else f"{task.label} {task.function}" for task in tasks]
    # Excel needs the byte-order mark to read UTF-8.
    with path.open("x", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(["student", "passed", *headings, "notes"])
        for name, student in students.items():
            statuses, notes = [_status(student, task) for task in tasks], "; ".join(student.notes)
            writer.writerow([_kept_as_text(name), _passed(student, tasks), *statuses, _kept_as_text(notes)])


def _status(student: Result, task: Task) -> str:
    return student.statuses.get(task, UNKNOWN if student.is_damaged else NOT_ATTEMPTED)


def _passed(student: Result, tasks: Sequence[Task]) -> int:
    return sum(_status(student, task) == PASSED for task in tasks)


def _progress(chapter: str, student: Result, tasks: Sequence[Task]) -> list[str]:
    rows = [["", task.label, "" if task.file else task.function, _status(student, task)] for task in tasks]
    return [f"{chapter}: {_passed(student, tasks)} of {len(tasks)} passed", *_aligned(rows)]


def _class_table(students: Mapping[str, Result], tasks: Sequence[Task]) -> Iterator[str]:
    rows = [
        [name, *(_status(s, task).replace(NOT_ATTEMPTED, "-") for task in tasks)]
        for name, s in students.items()
    ]
    totals = [str(sum(_status(s, task) == PASSED for s in students.values())) for task in tasks]
    return _aligned([["", *(task.label for task in tasks)], *rows, [f"Passed, of {len(students)}", *totals]])


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(
            text + " " * (width - _width(text)) for text, width in zip(row, widths, strict=True)
        ).rstrip()


def _width(text: str) -> int:
    """In a terminal, a Chinese character takes two columns."""
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in unicodedata.normalize("NFC", text))


def _kept_as_text(text: str) -> str:
    return f"'{text}" if NOT_TEXT.match(text) else text
