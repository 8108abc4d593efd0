"""`kdlearn start`: copy the course to a folder, and open it in JupyterLab."""

import argparse
import sys
from pathlib import Path

from ..course import Report, copy_course
from ..notice import NOTICE, post_notice
from ..paths import NOTEBOOKS

HELP = "copy the course to a folder and open it in JupyterLab"
DEFAULT_FOLDER = "kdlearn-course"


def declare(parser: argparse.ArgumentParser) -> None:
    """Describe the command and its options."""
    parser.usage = "kdlearn start [DIR] [--copy-only] [--upgrade] [--no-solutions] [JupyterLab's options]"
    parser.description = (
        f"Copy the course to DIR (by default {DEFAULT_FOLDER}) and open it in JupyterLab. "
        "Your files are never overwritten. Options such as --no-browser and --port 8889 go to JupyterLab."
    )
    parser.add_argument("--copy-only", action="store_true", help="stop after copying")
    parser.add_argument(
        "--upgrade", action="store_true", help="switch to the newest notebooks, and set your own aside"
    )
    parser.add_argument(
        "--solutions",
        action=argparse.BooleanOptionalAction,
        help="copy the solutions, or leave them out; the folder remembers which",
    )


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> None:
    """Copy the course, and then open it."""
    folder, chosen, lab_options = parse(parser, arguments)
    has_notice = False
    try:
        folder = folder.expanduser().resolve()
        if folder.exists() and folder.samefile(NOTEBOOKS):
            print(f"{folder} is the course's source, so nothing is copied.")
        else:
            report = copy_course(NOTEBOOKS, folder, solutions=chosen.solutions, upgrade=chosen.upgrade)
            print(describe(report, folder))
            has_notice = post_notice(folder, report)
    except OSError as error:
        sys.exit(f"kdlearn: cannot write to {folder} ({error.strerror}). Try: kdlearn start ANOTHER_FOLDER")
    except (ValueError, RuntimeError) as error:  # pathlib raises the second for ~nobody and for looping links
        sys.exit(f"kdlearn: cannot copy the course to {folder}: {error}")
    if not chosen.copy_only:
        print("Starting JupyterLab. Leave this window open while you work; press Ctrl+C twice to stop.")
        from ..lab import FIRST_CHAPTER, open_lab  # takes a second, which copying should not wait for

        open_lab(folder, lab_options, NOTICE if has_notice else FIRST_CHAPTER)


def parse(
    parser: argparse.ArgumentParser, arguments: list[str]
) -> tuple[Path, argparse.Namespace, list[str]]:
    """The folder, our options, and those that are JupyterLab's."""
    # DIR is not declared, or argparse would take the 8889 of `--port 8889` for it.
    known, rest = parser.parse_known_args(arguments)
    folder = rest.pop(0) if rest and not rest[0].startswith("-") else DEFAULT_FOLDER
    if rest:
        from ..lab import stray_words

        if stray := stray_words(rest):
            parser.error(f"did not expect {stray[0]!r}. DIR comes first, in quotes if it has a space.")
    return Path(folder), known, rest


def describe(report: Report, folder: Path) -> str:
    """What was copied and what was kept, for the learner."""
    lines = [f"Your course is in {folder}"]
    if report.added:
        names = f": {', '.join(report.added)}" if report.kept else "."
        lines.append(f"Added {_count(report.added)}{names}")
    if report.kept:
        lines.append(f"Kept {_count(report.kept)} that you already had, untouched.")
    if report.replaced:
        lines.append(f"Renewed {_count(report.replaced)}. Yours are set aside, whole, in {report.old_folder}")
        if report.new_folder:
            lines.append(f"Other files that you saved in {report.new_folder} are still there.")
    if report.outdated:
        where = f" The new course is in {report.new_folder}" if report.new_folder else ""
        lines.append(f"The course has a newer version of {_count(report.outdated)}.{where}")
    if report.damaged:
        lines.append(f"Empty or unreadable: {', '.join(report.damaged)}")
    if report.outdated or report.damaged:
        lines.append("To switch to the newest and set yours aside, add --upgrade to this command.")
    return "\n".join(lines)


def _count(names: list[str]) -> str:
    return "1 notebook" if len(names) == 1 else f"{len(names)} notebooks"
