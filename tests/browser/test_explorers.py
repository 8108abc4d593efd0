"""Explorers in real JupyterLab, under `kdlearn start`."""

import json
import os
import shutil
import time
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
AXE = ROOT / "node_modules/axe-core/axe.min.js"
CELLS = {
    "setup": "import kdlearn as kd\niris = kd.load_iris()\nsix = [(2,3), (5,4), (9,6), (4,7), (8,1), (7,2)]",
    "search": "search = kd.explore.search_steps(six, (2.2, 4.5))\nsearch",
    "vote": "vote = kd.explore.vote(six, ['<b>$a$</b>', 'b'] * 3, (3, 5), k=1)\nvote",
    "balls": "kd.explore.unit_balls()",
    "regions": "kd.explore.decision_regions(iris.X, iris.y)",
    "building": "kd.explore.tree_building(six)",
    "changes": "kd.explore.tree_changes(six, [('remove', 0)])",
    "regression": "kd.explore.regression(iris.X[:, 0], iris.X[:, 2])",
    "distances": "kd.explore.distances()",
    "buckets": "kd.explore.buckets(iris.X[:, :2], (6, 3))",
    "verdict": """
import math
def never_crosses(root, query):
    path, node = [], root
    while node:
        path.append(node)
        node = node.left if query[node.axis] < node.point[node.axis] else node.right
    return min(((math.dist(node.point, query), node.row) for node in path), default=(0, None))[1]
kd.check("nearest", never_crosses)""",
    "watch": "kd.explore.watch(kd.check('nearest', never_crosses))",
}
SMALLEST_TEXT = """output => Math.min(...[...output.querySelectorAll('*')]
    .filter(element => [...element.childNodes].some(node => node.nodeType == 3 && node.data.trim()))
    .filter(element => !element.closest('.jp-OutputPrompt'))
    .map(element => parseFloat(getComputedStyle(element).fontSize)))"""
SERIOUS_FAULTS = """async output => (await axe.run(output)).violations
    .filter(fault => ['serious', 'critical'].includes(fault.impact))
    .flatMap(fault => fault.nodes.map(node => `${fault.id}: ${node.html.slice(0, 150)}`))"""


def do_without(reason):
    (pytest.fail if os.environ.get("KDLEARN_REQUIRE_BROWSER") == "1" else pytest.skip)(reason)


@pytest.fixture(scope="module")
def lab():
    if not find_spec("playwright"):
        do_without("playwright is not installed.")
    from tests.browser import lab

    if not lab.find_chromium():
        do_without("Chromium is not installed. Put it on the PATH, or run `playwright install chromium`.")
    return lab


class TestRunning:
    @pytest.fixture(scope="class")
    @classmethod
    def page(cls, lab, tmp_path_factory):
        folder = tmp_path_factory.mktemp("explorers")
        lab.write_notebook(folder / "all.ipynb", CELLS.values())
        with lab.jupyterlab(folder, lab.find_chromium()) as run:
            yield run("all.ipynb")

    @pytest.fixture
    def show(self, lab, page):
        page.set_viewport_size({"width": 1400, "height": 900})
        return lambda name: lab.cell_at(page, list(CELLS).index(name), "img")

    def test_a_drag_ends_on_its_last_position_with_no_backlog(self, lab, page, show):
        search = show("search")
        start, end = (lab.place(search, "search", point) for point in [(2.2, 4.5), (6.1, 7.3)])
        page.mouse.move(*start)
        page.mouse.down()
        # A burst of moves, far quicker than any kernel.
        search.locator(".kd-plane").evaluate(
            """(plane, [x, y]) => {
                plane.frames = 0;
                const counter = new MutationObserver(() => plane.frames++);
                counter.observe(plane.firstChild, {attributeFilter: ['src']});
                for (let i = 0; i < 200; i++) plane.dispatchEvent(
                    new PointerEvent('pointermove', {clientX: x + i, clientY: y, isPrimary: true}));
            }""",
            list(start),
        )
        page.mouse.move(*end, steps=5)
        page.mouse.up()
        search.get_by_text("nearest to (6.1, 7.3)").wait_for()
        assert search.locator(".kd-plane").evaluate("plane => plane.frames") < 20
        lab.slider(search, "query x").get_by_text("6.1").wait_for()
        page.keyboard.press("ArrowLeft")
        search.get_by_text("nearest to (6, 7.3)").wait_for()
        assert lab.ask(page, "search.query.tolist()") == [6, 7.3]

    def test_a_finger_drags_the_query(self, lab, page, show):
        vote = show("vote")
        (x, y), (to_x, to_y) = (lab.place(vote, "vote", point) for point in [(3, 5), (3, 2)])
        screen = page.context.new_cdp_session(page)
        for kind, touches in [
            ("Start", [(x, y)]),
            ("Move", [(x, y + 30)]),
            ("Move", [(to_x, to_y)]),
            ("End", []),
        ]:
            touches = [{"x": x, "y": y} for x, y in touches]
            screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
        vote.get_by_alt_text("The query at (3, 2)").wait_for()
        vote.get_by_text("<b>$a$</b> wins").wait_for()

    def test_a_click_adds_a_point_of_the_chosen_class_and_a_key_removes_it(self, lab, page, show):
        vote = show("vote")
        vote.get_by_role("button", name="b", exact=True).click()
        vote.get_by_role("button", name="b", exact=True, pressed=True).wait_for()
        page.mouse.click(*lab.place(vote, "vote", (1, 7)))
        vote.get_by_alt_text("among 7 points").wait_for()
        assert lab.ask(page, "[*vote.points[-1], vote.classes[-1].item()]") == [1, 7, "b"]
        page.keyboard.press("Delete")
        vote.get_by_alt_text("among 6 points").wait_for()

    def test_p_can_be_typed(self, page, show):
        balls = show("balls")
        number = balls.get_by_role("textbox", name="p, as a number")
        for typed, key, said, reads in [
            ("4", "Enter", "p = 4: (4, 4)", "4"),
            ("2.41", "Enter", "p = 2.41: (4, 4)", "2.41"),
            ("dd", "Enter", "must be a number", "2.41"),
            ("2.4", "Tab", "p = 2.4: (5, 1)", "2.4"),
        ]:
            number.click()
            page.keyboard.type(typed)
            page.keyboard.press(key)
            balls.get_by_text(said).wait_for()
            number.get_by_text(reads, exact=True).wait_for()
        # The two new stops have not pushed the last one off the slider.
        balls.get_by_role("slider", name="p", exact=True).press("End")
        balls.get_by_text("p = ∞: (4, 4)").wait_for()

    def test_a_clicked_slider_keeps_its_keys_and_a_step_is_announced(self, lab, page, show):
        building = show("building")
        lab.slider(building, "step").locator(".noUi-base").click()
        building.get_by_role("status").get_by_text("step 3 of 6").wait_for()
        for key in ("d", "d", "ArrowRight", "ArrowUp"):
            page.keyboard.press(key)
        building.get_by_role("status").get_by_text("step 5 of 6").wait_for()
        assert page.evaluate("jupyterapp.shell.currentWidget.content.widgets.length") == len(CELLS)
        building.locator(".kd-plane").press("Enter")
        building.get_by_role("status").get_by_text("step 5 of 7").wait_for()
        building.get_by_role("slider", name="step").press("End")
        building.get_by_role("status").get_by_text("step 7 of 7").wait_for()

    def test_axe_finds_no_serious_fault(self, page, show):
        if not AXE.exists():
            do_without("axe is not installed. Run `npm ci`.")
        page.add_script_tag(path=AXE)
        faults = {
            name: show(name).locator(".jp-OutputArea-output").evaluate(SERIOUS_FAULTS)
            for name in list(CELLS)[1:]
        }
        assert not any(faults.values()), json.dumps(faults, indent=1)

    @pytest.mark.parametrize("width", [700, 480])
    def test_text_is_readable_in_a_narrow_window(self, lab, page, show, width):
        page.set_viewport_size({"width": width, "height": 900})
        if width == 480:
            page.evaluate("jupyterapp.shell.collapseLeft()")
        printed = show("verdict").get_by_label("Tree", exact=True)
        assert printed.evaluate("tree => getComputedStyle(tree).whiteSpace") == "pre"
        for name in ("verdict", "watch", "regions", "search"):
            output = show(name)
            assert output.evaluate(SMALLEST_TEXT) >= 12, name
            assert output.locator(".jp-OutputArea-output").evaluate(
                "o => o.scrollWidth <= o.clientWidth + 1"
            ), name
        plane, tree = (image.bounding_box() for image in output.locator(".kd-panels img").all())
        assert tree["y"] >= plane["y"] + plane["height"] - 1
        # The picture is drawn again for its room, so its letters do not shrink with it.
        drawn, deadline = "search.figure.get_figwidth() * 96 / 2", time.monotonic() + lab.PATIENCE_SECONDS
        while lab.ask(page, drawn) > 1.01 * plane["width"]:
            assert time.monotonic() < deadline

    def test_the_pictures_fill_a_projector_and_stay_sharp(self, page, show):
        page.set_viewport_size({"width": 1920, "height": 1080})
        search = show("search")
        image = search.locator(".kd-panels img").first.element_handle()
        page.wait_for_function(
            "image => image.width > 600 && image.naturalWidth >= 2 * image.width", arg=image
        )
        assert search.locator(".kd-above").evaluate(SMALLEST_TEXT) >= 18


def test_a_saved_chapter_reopens_with_its_stills_and_the_learners_work(lab, tmp_path):
    chapter = shutil.copy(ROOT / "notebooks/00_start_here.ipynb", tmp_path / "mine.ipynb")
    cells = json.loads(chapter.read_text(encoding="utf-8"))["cells"]
    explorer = next(
        index
        for index, cell in enumerate(cells)
        if "kd.explore" in "".join(cell["source"]) and cell["cell_type"] == "code"
    )
    with lab.jupyterlab(tmp_path, lab.find_chromium()) as run:
        page = run(chapter.name, execute=False)
        page.evaluate(
            """index => {
                const cell = jupyterapp.shell.currentWidget.content.widgets[index].model.sharedModel;
                cell.setSource('print("mine:", 6 * 7)\\n' + cell.getSource()) }""",
            explorer,
        )
        lab.command_in(page, "notebook:run-all-cells")
        lab.cell_at(page, explorer, ".kd-plane")
        lab.command_in(page, "docmanager:save")
    with lab.jupyterlab(tmp_path, lab.find_chromium()) as run:
        output = lab.cell_at(run(chapter.name, execute=False), explorer, ".kd-still")
        assert "Votes: " in output.get_by_role("img").first.get_attribute("alt")
        assert "mine: 42" in output.inner_text() and "wins" in output.inner_text()
    assert "widget-view" not in chapter.read_text(encoding="utf-8")
