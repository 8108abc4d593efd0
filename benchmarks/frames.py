"""How soon the decision regions follow a slider, against the usual way, and how a drag keeps up."""

import inspect
import io
import math
import statistics
import tempfile
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn.datasets import make_moons
from sklearn.neighbors import KNeighborsClassifier

import kdlearn as kd
from kdlearn.explore.regions import CELLS
from kdlearn.plot.plane import scatter_view
from kdlearn.plot.regions import grid
from tests.plot.drawn import regions_at

from .timing import Comparison, Table, duration, timed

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

# Each is dragged by the star or the point at the given place. A stepper is at its last step.
DRAGS = {
    "The query, in a vote among 150": ("vote(X, y, (6, 3))", (6, 3)),
    "The query, in a search of 6": ("search_steps(six, (2.2, 4.5))", (2.2, 4.5)),
    "The query, in a search of 150": ("search_steps(X, (6, 3))", (6, 3)),
    "The query, among 1,000 in buckets": ("buckets(cloud, (0.5, 0.5))", (0.5, 0.5)),
    "The query, in a regression on 150": ("regression(*X.T, query=6)", (6, 3)),
    "A point, in the regions of 150": ("decision_regions(X, y)", (5.7, 4.4)),
    "A point, in a search of 6": ("search_steps(six, (2.2, 4.5))", (5, 4)),
}
# Circles the pointer for 3 s. Resolves with the pictures a second, and the ms from its stop to the last one.
CIRCLE = """async (plane, [x, y]) => {
    const loads = [], start = performance.now(), pause = ms => new Promise(done => setTimeout(done, ms));
    plane.firstChild.onload = () => loads.push(performance.now());
    while (performance.now() - start < 3000) {
        const turn = (performance.now() - start) / 200;
        const at = {clientX: x + 50 * Math.sin(turn), clientY: y + 50 - 50 * Math.cos(turn)};
        plane.dispatchEvent(new PointerEvent('pointermove', {...at, isPrimary: true}));
        await pause(8);
    }
    const stop = performance.now();
    await pause(1000);
    return [loads.filter(time => time < stop).length / 3, loads.at(-1) - stop];
}"""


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
        yield from in_a_browser()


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


def in_a_browser() -> Iterator[Table]:
    from tests.browser import lab

    if not (chromium := lab.find_chromium()):
        return
    cells = [
        "import ipywidgets, kdlearn as kd, matplotlib.pyplot as plt, numpy as np\n"
        "from kdlearn.plot.plane import scatter_view\n"
        "from kdlearn.plot.regions import grid\n"
        "from sklearn.neighbors import KNeighborsClassifier\n"
        f"CELLS, iris = {CELLS}, kd.load_iris()\n"
        "X, y = iris.X[:, :2], np.unique(iris.y, return_inverse=True)[1]\n"
        "six = [(2, 3), (5, 4), (9, 6), (4, 7), (8, 1), (7, 2)]\n"
        "cloud = np.random.default_rng(0).random((1000, 2))\n" + inspect.getsource(usual_figure),
        "kd.explore.decision_regions(X, y)",
        "@ipywidgets.interact(k=(1, 150))\ndef show(k=5):\n"
        "    usual_figure(plt.figure(), X, y, k, 2)\n    plt.show()",
    ]
    cells += [
        f"e{index} = kd.explore.{call}\n"
        f"if step := e{index}.controls.get('step'): step.value = step.max\ne{index}"
        for index, (call, _) in enumerate(DRAGS.values(), len(cells))
    ]
    drags = Table(
        "Dragging in JupyterLab, for 3 s", ["What is dragged", "Pictures a second", "Last one after"]
    )
    with tempfile.TemporaryDirectory() as folder:
        lab.write_notebook(Path(folder) / "frames.ipynb", cells)
        with lab.jupyterlab(Path(folder), chromium) as run_notebook:
            page = run_notebook("frames.ipynb")
            times = {
                name: median_key_press(page, lab.cell_at(page, index))
                for index, name in enumerate(("kdlearn", "interact"), 1)
            }
            for index, (name, (_, place)) in enumerate(DRAGS.items(), 3):
                output = lab.cell_at(page, index, lab.PICTURE)
                page.wait_for_timeout(500)
                page.mouse.move(*(start := lab.place(output, f"e{index}", place)))
                page.mouse.down()
                rate, lag = output.locator(".kd-plane").evaluate(CIRCLE, list(start))
                page.mouse.up()
                drags.rows.append([name, f"{rate:.0f}", duration(max(lag, 0) / 1000)])
    table = Comparison("Key press to new picture in JupyterLab (the median of 15)", ["Data", "Sweep"])
    table.add(["iris sepals", "k from 6 to 20"], times)
    yield table
    yield drags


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
