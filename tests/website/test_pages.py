"""The built site in Chromium, under a sub-path: `python -m website build`, then name this file to pytest."""

import ast
import json
import re
import subprocess
import sys
import threading

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

import kdlearn as kd
from tests.browser.lab import find_chromium
from website import BUILD, ROOT
from website.answers import bound_names
from website.names import DEFINITIONS
from website.recording import exercise_in
from website.server import server

CHAPTERS = sorted(ROOT.glob("notebooks/*.ipynb"))
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
WRONG_VOTE = "def my_vote(labels):\n    return labels[0]"
RIGHT_VOTE = "def my_vote(labels):\n    return Counter(labels).most_common(1)[0][0]"
expect.set_options(timeout=120_000)


def each(chapters):
    return pytest.mark.parametrize(
        "number", [int(path.name[:2]) for path in chapters], ids="chapter{:02}".format
    )


@pytest.fixture(scope="module")
def site():
    assert (BUILD / "html").is_dir(), "Build the site first: python -m website build"
    with server(BUILD, 0) as running:
        threading.Thread(target=running.serve_forever).start()
        yield f"http://127.0.0.1:{running.server_port}/html/"
        running.shutdown()


@pytest.fixture(scope="module")
def browser():
    chromium = find_chromium()
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        yield browser


@pytest.fixture
def requests():
    return []


@pytest.fixture
def visit(site, browser, requests):
    """Opens a chapter as a new reader. No page may raise an error, or ask for anything outside the site."""
    contexts, errors = [], []

    def open_chapter(number, **device):
        contexts.append(context := browser.new_context(**device))
        context.set_default_timeout(120_000)
        context.on("request", lambda request: requests.append(request.url))
        context.on("weberror", lambda error: errors.append(error.error))
        page = context.new_page()
        page.goto(f"{site}notebooks/{CHAPTERS[number].stem}.html")
        return page

    yield open_chapter
    for context in contexts:
        context.close()
    assert errors == []
    assert [url for url in requests if not url.startswith((site, "data:", "blob:"))] == []


def exercise(page, function):
    return page.locator(".live-exercise").filter(
        has=page.locator(".live-code > code", has_text=f" {function})")
    )


def press(cell, name):
    cell.get_by_role("button", name=name, exact=True).click()


def write(cell, code):
    cell.get_by_role("textbox").focus()
    cell.page.keyboard.press("ControlOrMeta+a")
    cell.page.keyboard.insert_text(code)


def result(cell):
    expect(cell.get_by_role("button", name="Stop")).to_be_hidden()
    return cell.get_by_role("status").inner_text()


def check(cell, code):
    write(cell, code)
    press(cell, "Check")
    return result(cell)


def test_an_exercise_is_solved_wrongly_and_then_rightly(visit, requests):
    vote = exercise(visit(1, **PHONE), "my_vote")
    vote.wait_for()
    assert not [url for url in requests if "/python/" in url]
    press(vote, "Check")
    assert result(vote).startswith("Not attempted yet")
    assert check(vote, WRONG_VOTE).startswith("Not yet")
    assert check(vote, RIGHT_VOTE).startswith("Passed")


def test_answers_survive_a_reload_and_are_graded_once_downloaded(visit, tmp_path):
    page = visit(1)
    write(exercise(page, "my_vote"), RIGHT_VOTE)
    write(exercise(page, "my_scan"), "def my_scan(points, query, k):\n    return [0] * k  # 错")
    page.reload()
    expect(exercise(page, "my_vote")).to_contain_text("most_common")
    with page.expect_download() as downloading:
        press(exercise(page, "my_vote"), "Download answers")
    downloading.value.save_as(path := tmp_path / "Ada" / downloading.value.suggested_filename)
    assert path.name == CHAPTERS[1].name
    nbformat.validate(nbformat.read(path, as_version=4))
    command = [sys.executable, "-m", "kdlearn", "grade", path.parent, "--csv", tmp_path / "marks.csv"]
    subprocess.run(command, check=True)
    marks = (tmp_path / "marks.csv").read_text(encoding="utf-8-sig").lower()
    assert marks.count("not yet") == 1 and "passed" in marks and "not attempted" in marks


def test_two_tabs_share_an_answer_and_reset_forgets_it(visit):
    page = visit(1)
    other = page.context.new_page()
    other.goto(page.url)
    exercise(other, "my_vote").wait_for()
    write(exercise(page, "my_vote"), RIGHT_VOTE)
    expect(exercise(other, "my_vote")).to_contain_text("most_common")
    other.once("dialog", lambda dialog: dialog.accept())
    press(exercise(other, "my_vote"), "Reset")
    page.reload()
    expect(exercise(page, "my_vote")).to_contain_text("NotImplementedError")


def test_endless_code_is_stopped_and_python_works_afterwards(visit):
    vote = exercise(visit(1), "my_vote")
    assert check(vote, "def my_vote(labels):\n    while True: pass").startswith("Not yet")
    assert check(vote, "def my_vote(labels):\n    return my_vote(labels)").startswith("Not yet")
    write(vote, "while True: print('again')")
    press(vote, "Check")
    expect(vote.get_by_role("status")).to_have_text("Working…")
    write(vote, RIGHT_VOTE)  # The page still answers.
    press(vote, "Stop")
    assert result(vote) == "Stopped."
    press(vote, "Check")
    assert result(vote).startswith("Passed")


def test_an_answer_sees_the_names_above_it_and_its_text_stays_text(visit):
    page = visit(1)
    write(exercise(page, "my_scan"), "def my_scan(): return '<img src=x>'")
    vote = exercise(page, "my_vote")
    trial = "print(my_scan(), np.sum(iris.X[0]), euclidean(np.zeros(2), np.array([3, 4])))"
    assert check(vote, f"{trial}\n{RIGHT_VOTE}").startswith("<img src=x> 10.2 5.0")
    assert "SyntaxError" in check(vote, "def my_vote(labels)")
    assert "needs scikit-learn, which has no browser build" in check(vote, f"import sklearn\n{RIGHT_VOTE}")


def test_a_failed_download_of_python_can_be_tried_again(visit):
    page = visit(1)
    page.context.route("**/python/worker.js", lambda route: route.abort(), times=1)
    assert "could not be started" in check(exercise(page, "my_vote"), RIGHT_VOTE)
    assert check(exercise(page, "my_vote"), RIGHT_VOTE).startswith("Passed")


def code_cells(path):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]


def checked_by(cell):
    """The names of the exercise and of the function."""
    return re.findall(r"\w+", exercise_in(cell.source)["call"])[2:4]


def with_what_it_uses(name, definitions):
    """The source of a function, below those of the functions and imports that it needs."""
    needed = [name]
    for user in needed:
        used = {node.id for node in ast.walk(definitions[user]) if isinstance(node, ast.Name)}
        needed += sorted(used & definitions.keys() - set(needed))
    return "\n".join(ast.unparse(node) for name, node in definitions.items() if name in needed)


def solutions(number):
    """The source and the name of each exercise's first passing solution."""
    found, definitions = {}, {}
    for cell in code_cells(ROOT / f"notebooks/solutions/{number:02}_solutions.ipynb"):
        for statement in ast.parse(cell.source).body:
            if isinstance(statement, DEFINITIONS):
                definitions |= dict.fromkeys(bound_names(statement), statement)
        if exercise_in(cell.source) and cell.outputs[-1].data["text/plain"].startswith("Passed"):
            name, function = checked_by(cell)
            found.setdefault(name, (with_what_it_uses(function, definitions), function))
    return found


@each(CHAPTERS[1:])
def test_our_solutions_pass_and_bug_hunts_fail_as_in_jupyterlab(visit, number):
    page, solved = visit(number), solutions(number)
    cells = [cell for cell in code_cells(CHAPTERS[number]) if exercise_in(cell.source)]
    expect(page.locator(".live-exercise")).to_have_count(len(cells))
    for cell in cells:
        name, function = checked_by(cell)
        live = exercise(page, function)
        if "stub" in cell.metadata.get("tags", []):
            code, ours = solved[name]
            assert check(live, f"{code}\n{function} = {ours}").startswith("Passed"), function
        else:
            press(live, "Check")
            saved = cell.outputs[-1].data["text/plain"].splitlines()[0]
            assert saved in result(live), function


def explorers(page):
    """Each explorer, once it has been scrolled to and has its sliders."""
    cells = json.loads(page.locator("#live-page").text_content())["cells"]
    for cell in (cell for cell in cells if cell["type"] == "explorer"):
        container = page.locator(f".tag_cell-{cell['position']}")
        container.evaluate("cell => cell.scrollIntoView({behavior: 'instant'})")
        container.locator(".live-explorer").wait_for()
        yield container.locator(".live-explorer")


def pictures(explorer):
    return explorer.locator(".live-panels img").evaluate_all("images => images.map(image => image.src)")


def test_k_and_p_move_on_a_phone_and_frames_wait_until_they_are_near(visit, requests):
    page = visit(3, **PHONE)
    assert not [url for url in requests if url.endswith(".webp")]
    regions = next(explorers(page))
    seen = [pictures(regions)]
    for name, value in (("k", "3"), ("p", "∞")):
        slider = regions.get_by_role("slider", name=name)
        if name == "k":
            slider.press("Home")
            slider.press("ArrowRight")
            slider.press("ArrowRight")
        else:
            slider.tap(position={"x": slider.bounding_box()["width"] - 2, "y": 20})
        expect(regions.locator(".live-above")).to_contain_text(f"{name} = {value}")
        expect(slider).to_have_attribute("aria-valuetext", value)
        assert pictures(regions) not in seen
        seen.append(pictures(regions))
    assert not [url for url in requests if "/python/" in url]


def test_a_stepper_tells_the_real_story_and_stays_at_its_end(visit):
    steps = next(explorers(visit(5)))
    press(steps, "Next")
    expect(steps).to_contain_text("step 1 of")
    steps.get_by_role("slider", name="step").press("End")
    steps.get_by_role("slider", name="k").press("End")
    expect(steps).to_contain_text("6 of 6 measured")
    expect(steps).to_contain_text(re.compile(r"step (\d+) of \1,"))


def serious_faults(page):
    page.add_script_tag(path=ROOT / "node_modules/axe-core/axe.min.js")
    faults = page.evaluate("axe.run('.live').then(report => report.violations)")
    return [
        (fault["id"], fault["nodes"][0]["html"])
        for fault in faults
        if fault["impact"] in ("serious", "critical")
    ]


@each(CHAPTERS)
def test_a_chapter_fits_a_phone_with_its_formulas_and_controls(visit, number):
    page = visit(number, **PHONE)
    page.evaluate("window.MathJax?.startup.promise")
    page.locator("details").evaluate_all("all => all.forEach(details => details.open = true)")
    saved = [cell for cell in code_cells(CHAPTERS[number]) if "<explorer:" in str(cell.outputs)]
    saved = [cell for cell in saved if "jupyterlab" not in cell.metadata.get("tags", [])]
    assert len([*explorers(page)]) == len(saved)
    too_wide = page.locator("mjx-container > svg, .live :is(button, input, select, img)").evaluate_all(
        "all => all.filter(part => part.getBoundingClientRect().right > 360).map(part => part.outerHTML)"
    )
    assert too_wide == []
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("mjx-container > svg").count() >= page.locator(".math").count()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_serious_fault_in_the_live_cells(visit, scheme):
    page = visit(5, color_scheme=scheme)
    next(explorers(page))
    exercise(page, "my_nearest").wait_for()
    assert serious_faults(page) == []


def test_practice_gives_the_same_problems_and_verdicts_as_here(visit):
    page = visit(5)
    (cell, *_) = [
        cell for cell in json.loads(page.locator("#live-page").text_content())["cells"] if "seed" in cell
    ]
    first, second = (kd.practice(cell["kind"], seed=cell["seed"] + more) for more in (0, 1))
    practice = page.locator(".live-practice").first
    assert check(practice, first.answer).startswith("Passed")
    press(practice, "Another problem")
    result(practice)
    assert check(practice, first.answer).startswith("Not yet")
    page.reload()
    expect(practice.get_by_role("textbox")).to_have_value(first.answer)
    expect(page.locator(f".tag_cell-{cell['shown']}")).to_contain_text(f"seed {second.seed}")
    assert check(practice, second.answer).startswith("Passed")
    press(practice, "Solution")
    assert len(result(practice)) > 100


def test_the_site_is_small():
    assert sum(path.stat().st_size for path in (BUILD / "html").rglob("*")) < 100e6
