"""`kdlearn grade`: rerun notebooks, and report who has passed which exercise."""

import argparse
import os
import sys
from pathlib import Path

HELP = "rerun notebooks, and report who has passed which exercise"
WARNING = (
    "This runs the notebooks' code with your rights, and is no sandbox: "
    "the code can read, change and send whatever you can."
)


def declare(parser: argparse.ArgumentParser) -> None:
    """Describe the command and its options."""
    parser.description = (
        "Report each exercise as passed, not yet or not attempted, for a class or for your own course "
        f"folder. Saved outputs are ignored, and each notebook runs on a copy. {WARNING}"
    )
    add = parser.add_argument
    add("places", nargs="+", type=_path, metavar="FOLDER", help="a folder of notebooks, or one notebook")
    add("--csv", type=_path, metavar="FILE", help="also write the results to this new file")
    add("--exercises", type=_path, action="append", default=[], metavar="FILE", help="a .py file of your own")
    add(
        "--timeout",
        type=float,
        default=60,
        metavar="SECONDS",
        help="the limit for a notebook (by default 60)",
    )
    add(
        "--jobs", type=int, default=-1, metavar="N", help="notebooks at a time (by default one for each core)"
    )


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> None:
    """Grade the notebooks, and report."""
    from ..grading import report
    from ..grading.grade import grade
    from ..grading.runner import Runner
    from ..grading.students import by_student, find_notebooks
    from ..grading.tasks import syllabus
    from ..validation import check_workers

    options = parser.parse_intermixed_args(arguments)
    _refuse_bad_options(parser, options)
    files = list(dict.fromkeys(options.exercises))
    for file in files:
        _try_exercises(file)
    notebooks = sorted({path for place in options.places for path in find_notebooks(place)})
    if not notebooks:
        sys.exit(
            f"kdlearn: there is no notebook in {options.places[0]}. If they are zipped, unzip them first."
        )
    try:
        course, jobs = syllabus(files), check_workers(options.jobs, "--jobs")
    except ValueError as error:
        sys.exit(f"kdlearn: {error}")

    print(WARNING, end="\n\n")
    try:
        results = grade(notebooks, course, Runner(options.timeout, files), jobs)
    except KeyboardInterrupt:
        sys.exit("kdlearn: stopped. No report was made.")
    students = by_student(results, options.places, {chapter.path.name for chapter in course.chapters})
    tasks = report.columns(students, course.tasks)
    print(report.as_text(students, tasks))
    if options.csv:
        try:
            report.write_csv(options.csv, students, tasks)
        except OSError as error:
            sys.exit(f"kdlearn: cannot write {options.csv} ({error.strerror}).")
        print(f"\nSaved in {options.csv}")


def _path(text: str) -> Path:
    # Links are not followed, so that a student keeps the name that the teacher sees.
    return Path(os.path.abspath(os.path.expanduser(text)))  # noqa: PTH100, PTH111


def _refuse_bad_options(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    for path in [*options.places, *options.exercises, *([options.csv.parent] if options.csv else [])]:
        if not path.exists():
            parser.error(f"{path} does not exist.")
    if options.csv and options.csv.suffix.lower() != ".csv":
        parser.error("the name after --csv must end in .csv.")
    if options.csv and options.csv.exists():
        parser.error(f"{options.csv} is already there, and may have your marks in it. Choose another name.")
    if not options.timeout > 0:
        parser.error("--timeout must be more than 0.")


def _try_exercises(file: Path) -> None:
    """Stop at a slip in the teacher's file, which would otherwise count against every student."""
    from ..exercises import check
    from ..grading.tasks import load_exercises

    try:
        exercises = load_exercises(file)
        for exercise in exercises.values():
            check(exercise, exercise.solve, explain=False)
    except Exception as error:
        sys.exit(f"kdlearn: cannot use {file}. {type(error).__name__}: {error}")
    if not exercises:
        sys.exit(f"kdlearn: {file} has no exercise. Give each a name, as in FARTHEST = Exercise(...).")
