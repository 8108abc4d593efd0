"""The page that tells a learner in JupyterLab of a new version. Jupyter's log soon buries the terminal's."""

import json
import os
from contextlib import suppress
from pathlib import Path

from .course import OLD, Report, fingerprint

NOTICE = "NEW_VERSION.ipynb"


def post_notice(folder: Path, report: Report) -> bool:
    """Write the notice if there is news, and take down the last one. Says whether there is one to open."""
    path = folder / NOTICE
    with suppress(OSError, ValueError, KeyError, TypeError):
        if json.loads(path.read_bytes())["metadata"]["notice"] == fingerprint(path):
            path.unlink()  # It is ours, and the learner has written nothing in it.
    if os.path.lexists(path) or not (report.new_folder and report.outdated or report.damaged):
        return False
    cell = {"cell_type": "markdown", "metadata": {"editable": False}, "source": _text(report)}
    kernel = {"name": "python3", "display_name": "Python 3"}
    notebook: dict = {"cells": [cell], "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4}
    path.write_text(json.dumps(notebook), encoding="utf-8")
    notebook["metadata"]["notice"] = fingerprint(path)
    path.write_text(json.dumps(notebook), encoding="utf-8")
    return True


def _text(report: Report) -> str:
    new = report.new_folder
    parts = [
        "# The course has a new version" if new else "# A notebook needs a fresh copy",
        "None of your notebooks has been changed.",
        "**To switch to the newest,** save your work and stop JupyterLab (Ctrl+C twice in its terminal). "
        "Then start the course as usual, with `--upgrade` at the end of the command: "
        f"`kdlearn start --upgrade`. Your present notebooks are set aside whole, in a folder `{OLD}`, "
        "from which you can copy your answers.",
    ]
    if report.damaged:
        parts.append(f"These are empty or cannot be read: `{'`, `'.join(report.damaged)}`.")
    if new:
        rows = [f"| `{name}` | [yours]({name}) | [new]({new}/{name}) |" for name in report.outdated]
        parts += [
            f"**To look first,** open the folder `{new}`, which holds the whole new course. "
            "**To stay as you are,** delete that folder, and this page will not come back.",
            "\n".join(["| What has changed | | |", "|:--|--|--|", *rows]),
        ]
    return "\n\n".join(parts)
