"""How soon the decision regions follow a slider, against the usual way of drawing them."""

import inspect
import io
import math
import statistics
import tempfile
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import nbformat
import numpy as np
from matplotlib.figure import Figure
from sklearn.datasets import make_moons
from sklearn.neighbors import KNeighborsClassifier

import kdlearn as kd
from kdlearn.explore.regions import CELLS
from kdlearn.plot.plane import scatter_view
from kdlearn.plot.regions import grid
from tests.plot.drawn import regions_at

from .timing import Comparison, Table, timed

USUAL = "predict, contourf, PNG"
# No value comes twice, so every frame is new work. The last two columns are k and p at the start.
QUICK = [
    ("k from 6 to 15", "k", range(6, 16), 5, 2),
    ("p = 1, 1.5, 2, 3, inf", "p", (1, 1.5, 2, 3, math.inf), 5, 4),
]
FULL = [
    ("k from 6 to 40", "k", range(6, 41), 5, 2),
    ("k = 20, 40, ..., 140", "k", range(20, 141, 20), 5, 2),
    QUICK[1],
]

# Resolves with the milliseconds from the next key press until this cell has loaded a new picture.
STOPWATCH = """cell => { window.lap = new Promise(resolve => {
    let start;
    addEventListener('keydown', () => { start = performance.now() }, {once: true, capture: true});
    cell.addEventListener('load', () => resolve(performance.now() - start), {once: true, capture: true});
}) }"""


def run(quick: bool) -> Iterator[Table]:
    iris = kd.load_iris()
    tables = {"iris sepals": (iris.X[:, :2], np.unique(iris.y, return_inverse=True)[1])}
    if not quick:
        tables["1,000 on two moons"] = make_moons(1000, noise=0.3, random_state=0)
    frames = Comparison("A frame of decision regions (the mean over each sweep)", ["Data", "Sweep"])
    for name, (X, y) in tables.items():
        for sweep, control, values, k, p in QUICK if quick else FULL:
            explorer, ours, theirs = kd.explore.decision_regions(X, y, k, p=p), [], []
            usual_frame(X, y, k, p)
            for value in values:
                ours.append(timed(partial(setattr, explorer.controls[control], "value", value)))
                theirs.append(timed(partial(usual_frame, X, y, **{"k": k, "p": p, control: value})))
            check(explorer, X, y)
            frames.add([name, sweep], {"kdlearn": statistics.mean(ours), USUAL: statistics.mean(theirs)})
    yield frames
    if not quick and find_spec("playwright"):
        yield from key_presses()


def usual_figure(figure, X, y, k, p):
    queries = grid(scatter_view(X), CELLS)
    winners = KNeighborsClassifier(k, p=p).fit(X, y).predict(queries)
    ax = figure.add_subplot()
    ax.contourf(*queries.T.reshape(2, CELLS, CELLS), winners.reshape(CELLS, CELLS), alpha=0.3)
    ax.scatter(*X.T, c=y)


def usual_frame(X, y, k, p):
    usual_figure(figure := Figure(), X, y, k, p)
    figure.savefig(io.BytesIO(), format="png")


def check(explorer, X, y):
    """The regions on show are those that the linear scan predicts."""
    places = grid(scatter_view(X), CELLS)[::7]
    model = kd.KNNClassifier(explorer.controls["k"].value, p=explorer.controls["p"].value, algorithm="brute")
    np.testing.assert_array_equal(regions_at(explorer.figure, places), model.fit(X, y).predict(places))


def key_presses() -> Iterator[Table]:
    from tests.browser import lab

    if not (chromium := lab.find_chromium()):
        return
    cells = [
        "import ipywidgets, kdlearn as kd, matplotlib.pyplot as plt, numpy as np\n"
        "from kdlearn.plot.plane import scatter_view\n"
        "from kdlearn.plot.regions import grid\n"
        "from sklearn.neighbors import KNeighborsClassifier\n"
        f"CELLS, iris = {CELLS}, kd.load_iris()\n"
        "X, y = iris.X[:, :2], np.unique(iris.y, return_inverse=True)[1]\n" + inspect.getsource(usual_figure),
        "kd.explore.decision_regions(X, y)",
        "@ipywidgets.interact(k=(1, 150))\ndef show(k=5):\n"
        "    usual_figure(plt.figure(), X, y, k, 2)\n    plt.show()",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    with tempfile.TemporaryDirectory() as folder:
        nbformat.write(notebook, Path(folder) / "frames.ipynb")
        with lab.jupyterlab(Path(folder), chromium) as run_notebook:
            page = run_notebook("frames.ipynb")
            times = {
                name: median_key_press(page, lab.cell_at(page, index))
                for index, name in enumerate(("kdlearn", "interact"), 1)
            }
    table = Comparison("Key press to new picture in JupyterLab (the median of 15)", ["Data", "Sweep"])
    table.add(["iris sepals", "k from 6 to 20"], times)
    yield table


def median_key_press(page, cell) -> float:
    cell.locator(".noUi-handle").first.focus()
    page.wait_for_timeout(1000)
    laps = []
    for _ in range(15):
        cell.evaluate(STOPWATCH)
        page.keyboard.press("ArrowRight")
        laps.append(page.evaluate("window.lap") / 1000)
        page.wait_for_timeout(150)
    return statistics.median(laps)
