"""Real chapters in real JupyterLab, moved from the keyboard."""

import base64
import os
import shutil
import time
from importlib.util import find_spec
from pathlib import Path

import nbformat
import pytest

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
REGIONS, SEARCH = "03_choosing_k.ipynb", "05_nearest_neighbour_search.ipynb"
# The other explorers share one short notebook, as their chapters take a while to run.
OTHERS = {
    "kd.explore.decision_regions(iris.X, iris.y, names=['a', 'b', '<b>$c$</b>', 'd'])": ["k"],
    "kd.explore.vote(iris.X[:, :2], iris.y)": ["k", "query x"],
    "kd.explore.unit_balls()": ["p"],
    "kd.explore.tree_building(iris.X[:9, :2])": ["step"],
    "kd.explore.regression(iris.X[:, 0], iris.X[:, 2])": ["k", "query"],
    "kd.explore.tree_changes(iris.X[:9, :2], [('remove', 0)])": ["step"],
    "kd.explore.distances()": ["d", "N"],
    "kd.explore.buckets(iris.X[:, :2], (6, 3))": ["size", "query y"],
}
READ_PICTURE = """async image => {
    const bytes = new Uint8Array(await (await fetch(image.src)).arrayBuffer());
    return btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join(''));
}"""


def do_without(reason):
    (pytest.fail if os.environ.get("KDLEARN_REQUIRE_BROWSER") == "1" else pytest.skip)(reason)


@pytest.fixture(scope="module")
def lab():
    if not find_spec("playwright"):
        do_without("playwright is not installed.")
    from tests.browser import lab

    return lab


@pytest.fixture(scope="module")
def run(lab, tmp_path_factory):
    if not (chromium := lab.find_chromium()):
        do_without("Chromium is not installed. Put it on the PATH, or run `playwright install chromium`.")
    folder = tmp_path_factory.mktemp("chapters")
    for name in (REGIONS, SEARCH):
        shutil.copy(NOTEBOOKS / name, folder)
    cells = map(nbformat.v4.new_code_cell, ["import kdlearn as kd\niris = kd.load_iris()", *OTHERS])
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=list(cells), metadata=kernel), folder / "others.ipynb")
    with lab.jupyterlab(folder, chromium) as run:
        yield run


def picture(explorer):
    return base64.b64decode(explorer.locator("img.widget-image").evaluate(READ_PICTURE))


def wait_until(lab, condition):
    deadline = time.monotonic() + lab.PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def press(lab, explorer, label, key):
    """Press a key on a slider. Returns what the slider reads, and the new picture once it has loaded."""
    image, slider = explorer.locator(lab.PICTURE), lab.slider(explorer, label)
    slider.locator(".noUi-handle").focus()
    before = [image.element_handle(), image.get_attribute("src")]
    explorer.page.keyboard.press(key)
    explorer.page.wait_for_function("([image, src]) => image.src != src && image.complete", arg=before)
    assert slider.locator(".noUi-handle:focus").count() == 1
    return slider.locator(".widget-readout").inner_text(), picture(explorer)


def test_k_and_p_redraw_the_regions(lab, run):
    page = run(REGIONS)
    explorer = lab.explorer_with(page, "weights")
    first, size = picture(explorer), explorer.bounding_box()["height"]
    k = int(lab.slider(explorer, "k").locator(".widget-readout").inner_text())

    reading, larger_k = press(lab, explorer, "k", "ArrowRight")
    assert reading == str(k + 1)
    reading, largest_p = press(lab, explorer, "p", "End")
    assert reading == "∞"
    explorer.get_by_role("button", name="distance").press("Space")
    wait_until(lab, lambda: picture(explorer) != largest_p)
    assert len({first, larger_k, largest_p}) == 3
    assert explorer.bounding_box()["height"] == size
    assert page.locator('[data-mime-type="application/vnd.jupyter.stderr"]').count() == 0


def test_the_search_steps_forward_and_back_and_leaves_no_backlog(lab, run):
    page = run(SEARCH)
    explorer = lab.explorer_with(page, "step")
    first = picture(explorer)
    (one, second), (two, third) = (press(lab, explorer, "step", "ArrowRight") for _ in range(2))
    assert (one, two) == ("1", "2")
    assert len({first, second, third}) == 3
    assert press(lab, explorer, "step", "ArrowLeft") == ("1", second)

    # Every value passed on the way would be a frame, if the browser did not merge them.
    image, slider = explorer.locator(lab.PICTURE), lab.slider(explorer, "step")
    image.evaluate("image => { image.frames = 0; image.addEventListener('load', () => image.frames++) }")
    slider.locator(".noUi-handle").evaluate(
        """(handle, keys) => { for (const key of keys)
            handle.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true})) }""",
        ["End", "Home"] * 20 + ["ArrowRight"] * 2,
    )
    wait_until(lab, lambda: picture(explorer) == third)
    assert slider.locator(".widget-readout").inner_text() == "2"
    assert image.evaluate("image => image.frames") < 10


def test_the_other_explorers_move_and_typing_a_feature_deletes_no_cell(lab, run):
    page = run("others.ipynb")
    regions = lab.cell_at(page, 1)
    first = picture(regions)
    for key in ("d", "d", "ArrowDown", "ArrowUp", "ArrowUp"):
        regions.get_by_label("across").press(key)
    regions.locator(".widget-html").get_by_text("<b>$c$</b>").wait_for()
    wait_until(lab, lambda: picture(regions) != first)
    assert page.evaluate("jupyterapp.shell.currentWidget.content.widgets.length") == 1 + len(OTHERS)

    for index, labels in enumerate(OTHERS.values(), start=1):
        explorer = lab.cell_at(page, index)
        for label in labels:
            before = picture(explorer)
            assert press(lab, explorer, label, "ArrowRight")[1] != before, (index, label)
