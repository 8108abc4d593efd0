"""Re-run notebooks and save them as they are committed: `python tools/refresh_notebooks.py [NOTEBOOK ...]`.

With no arguments it refreshes every chapter and solution. A notebook that fails is left as it was.
"""

import os
import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from kdlearn.stills import drop_widget_views

NOTEBOOKS = Path(__file__).resolve().parent.parent / "notebooks"
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def course_notebooks() -> list[Path]:
    return sorted(NOTEBOOKS.glob("*.ipynb")) + sorted(NOTEBOOKS.glob("solutions/*.ipynb"))


def statements(notebook: NotebookNode) -> dict[str, NotebookNode]:
    """The cells that state an exercise, by their tag: exercise-5.2, say."""
    return {
        tag: cell
        for cell in notebook.cells
        for tag in cell.metadata.get("tags", [])
        if tag.startswith("exercise-")
    }


def chapter_of(solutions: Path) -> Path:
    (chapter,) = solutions.parent.parent.glob(f"{solutions.name[:2]}_*.ipynb")
    return chapter


def copy_statements(solutions: NotebookNode, chapter: NotebookNode) -> None:
    originals, copies = statements(chapter), statements(solutions)
    if unmatched := sorted(originals.keys() ^ copies.keys()):
        raise SystemExit(f"These tags are not in both the chapter and its solutions: {', '.join(unmatched)}")
    for tag, cell in copies.items():
        cell.source = originals[tag].source


def strip(notebook: NotebookNode) -> None:
    """Drop what belongs to one kernel."""
    notebook.metadata = nbformat.from_dict(METADATA)
    drop_widget_views(notebook)


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    if path.parent.name == "solutions":
        copy_statements(notebook, nbformat.read(chapter_of(path), as_version=4))
    NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    ).execute()
    strip(notebook)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


def main() -> None:
    os.environ["KDLEARN_QUIET"] = "1"
    for path in [Path(name).resolve() for name in sys.argv[1:]] or course_notebooks():
        start = time.perf_counter()
        refresh(path)
        print(f"{path.name}: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main()
