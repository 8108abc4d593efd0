"""The Sphinx extension that brings the chapters' pages to life."""

import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import nbformat
from sphinx.application import Sphinx

from . import ROOT
from .assets import write_assets
from .recording import recording_of

PROCESSES = 2
MATHJAX = "tex-svg.js"  # As SVG, a formula can shrink to fit a phone.
HEADING_LINK = re.compile(r"(\]\((?:[\w./]+\.ipynb)?#)([^)]+)")


def setup(app: Sphinx) -> dict[str, Any]:
    app.config.mathjax_path = f"mathjax/{MATHJAX}"
    app.add_config_value("live_chapters", ["*"], "")
    app.connect("builder-inited", write_live_files)
    app.connect("source-read", adapt_notebook)
    app.connect("html-page-context", add_script)
    app.connect("build-finished", remove_other_mathjax, priority=900)
    return {"parallel_read_safe": True}


def write_live_files(app: Sphinx) -> None:
    """Put the scripts, Python and each chapter's recording in the site's folder `live`."""
    live = app.outdir / "live"
    write_assets(live)
    chapters = [path for name in app.config.live_chapters for path in ROOT.glob(f"notebooks/{name}.ipynb")]
    with ThreadPoolExecutor(PROCESSES) as pool:
        for chapter, recording in zip(chapters, pool.map(recording_of, chapters), strict=True):
            shutil.rmtree(live / chapter.stem, ignore_errors=True)
            # Its name changes with its content, so a browser's cache cannot mix two builds.
            shutil.copytree(recording, live / chapter.stem / recording.name)


def adapt_notebook(app: Sphinx, name: str, source: list[str]) -> None:
    """Number the code cells for the script to find, and say JupyterLab's conventions in MyST's terms."""
    if not name.startswith("notebooks/"):
        return
    notebook = nbformat.reads(source[0], as_version=4)
    for position, cell in enumerate(notebook.cells):
        tags = cell.metadata.setdefault("tags", [])
        if cell.cell_type == "code":
            tags.append(f"cell-{position}")
            if cell.metadata.get("jupyter", {}).get("source_hidden"):
                tags.append("hide-input")
            if "jupyterlab" in tags:
                tags.append("remove-output")
            continue
        cell.source = HEADING_LINK.sub(lambda link: link[1] + _slug(link[2]), cell.source)
        if "jupyterlab" in tags:
            cell.source = f"~~~~{{admonition}} To try in JupyterLab\n:class: tip\n\n{cell.source}\n~~~~"
    source[0] = nbformat.writes(notebook)


def _slug(anchor: str) -> str:
    """JupyterLab's anchors keep a heading's capitals and punctuation, and MyST's do not."""
    return re.sub(r"[^\w-]", "", anchor.lower())


def add_script(app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: object) -> None:
    """Give a chapter's page the script, and the list of its live cells."""
    if Path(name).parent.name != "notebooks":
        return
    live = app.outdir / "live"
    for recording in live.glob(f"{Path(name).name}/*"):
        page = {
            "notebook": f"{Path(name).name}.ipynb",
            "folder": f"../{recording.relative_to(app.outdir).as_posix()}/",
            "cells": json.loads((recording / "cells.json").read_bytes()),
        }
        (script,) = live.glob("main-*.js")
        data = json.dumps(page).replace("<", "\\u003c")
        context["body"] += (
            f'<script type="application/json" id="live-page">{data}</script>'
            f'<script type="module" src="../live/{script.name}"></script>'
        )


def remove_other_mathjax(app: Sphinx, error: Exception | None) -> None:
    """sphinx-mathjax-offline copies every build of MathJax, and those that we do not use take 13 MB."""
    for script in app.outdir.glob("_static/mathjax/*.js"):
        if script.name != MATHJAX:
            script.unlink()
