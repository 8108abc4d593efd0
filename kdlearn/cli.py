"""The `kdlearn` command."""

import argparse
import io
import sys
from importlib.metadata import version
from pathlib import Path

from .course import Report, copy_course
from .paths import NOTEBOOKS

DEFAULT_FOLDER = "kdlearn-course"


def main(arguments: list[str] | None = None) -> None:
    """Run `kdlearn start [DIR] [--copy-only] [JupyterLab's options]`."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # The output's encoding may lack a character of the folder's name.
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    folder, copy_only, lab_options = parse(arguments)
    try:
        folder = folder.expanduser().resolve()
        if folder.exists() and folder.samefile(NOTEBOOKS):
            print(f"{folder} is the course's source, so nothing is copied.")
        else:
            print(describe(copy_course(NOTEBOOKS, folder), folder))
    except OSError as error:
        sys.exit(f"kdlearn: cannot write to {folder} ({error.strerror}). Try: kdlearn start ANOTHER_FOLDER")
    except (ValueError, RuntimeError) as error:  # pathlib raises the second for ~nobody and for looping links
        sys.exit(f"kdlearn: cannot copy the course to {folder}: {error}")
    if not copy_only:
        print("Starting JupyterLab. Leave this window open while you work; press Ctrl+C twice to stop.")
        from .lab import open_lab  # takes a second, which copying should not wait for

        open_lab(folder, lab_options)


def parse(arguments: list[str] | None) -> tuple[Path, bool, list[str]]:
    """The folder, whether to stop after copying, and the options that are JupyterLab's."""
    parser = argparse.ArgumentParser(
        prog="kdlearn", description="A course on k-nearest neighbours and kd-trees.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"kdlearn {version('kdlearn')}")
    start = parser.add_subparsers(dest="command", required=True).add_parser(
        "start",
        help="copy the course to a folder and open it in JupyterLab",
        usage="kdlearn start [DIR] [--copy-only] [JupyterLab's options]",
        description=f"Copy the course to DIR (by default {DEFAULT_FOLDER}) and open it in JupyterLab. "
        "Your files are never overwritten. Options such as --no-browser and --port 8889 go to JupyterLab.",
        allow_abbrev=False,
    )
    start.add_argument("--copy-only", action="store_true", help="stop after copying")
    # DIR is not declared, or argparse would take the 8889 of `--port 8889` for it.
    known, rest = parser.parse_known_args(arguments)
    folder = rest.pop(0) if rest and not rest[0].startswith("-") else DEFAULT_FOLDER
    if rest:
        from .lab import stray_words

        if stray := stray_words(rest):
            start.error(f"did not expect {stray[0]!r}. DIR comes first, in quotes if it has a space.")
    return Path(folder), known.copy_only, rest


def describe(report: Report, folder: Path) -> str:
    """What was copied and what was kept, for the learner."""
    lines = [f"Your course is in {folder}"]
    if report.added:
        names = f": {', '.join(report.added)}" if report.kept else "."
        lines.append(f"Added {_count(report.added)}{names}")
    if report.kept:
        lines.append(f"Kept {_count(report.kept)} that you already had, untouched.")
    for name, twin in report.twins.items():
        lines.append(f"Your {name} differs from the course's newest version, which is beside it as {twin}")
    return "\n".join(lines)


def _count(names: list[str]) -> str:
    return "1 notebook" if len(names) == 1 else f"{len(names)} notebooks"
