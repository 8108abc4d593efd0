"""`kdlearn grade`, on submissions as a teacher gets them. The fixtures are the released notebooks."""

import csv
import json
import shutil
import zipfile
from functools import partial
from pathlib import Path

import pytest

from kdlearn import cli
from kdlearn.grading.notebook import read
from kdlearn.grading.plan import plan
from kdlearn.grading.tasks import syllabus
from kdlearn.paths import NOTEBOOKS

RELEASE = zipfile.Path(Path(__file__).parents[1] / "release/course-0.1.0.zip")
ONE, FIVE = "01_neighbours_that_vote.ipynb", "05_nearest_neighbour_search.ipynb"
VOTE = "def my_vote(labels):\n    return Counter(labels).most_common(1)[0][0]\n"
BAD_VOTE = "def my_vote(labels):\n    return labels[0]\n"
CHECK = 'kd.check("vote", my_vote)'
SCAN = "def my_scan(points, query, k):\n    return np.argsort([euclidean(p, query) for p in points])[:k]\n"
WEEK = '''
from kdlearn.exercises import Exercise

def spread(values):
    """Return the largest value less the smallest."""
    return max(values) - min(values)

SPREAD = Exercise(spread, [([4],), ([1, 5],), ([7, -2, 3],)])
'''


def code(source, **more):
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": [], **more}


def chapter(name=ONE, **answers):
    """A released chapter's cells, with those that define the named functions replaced, or deleted."""
    cells = json.loads((RELEASE / name).read_bytes())["cells"]
    for function, source in answers.items():
        (cell,) = [cell for cell in cells if "".join(cell["source"]).startswith(f"def {function}(")]
        cell["source"] = source(cell) if callable(source) else source
    return [cell for cell in cells if cell["source"] is not None]


def save(path, cells):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps({"cells": cells}), encoding="utf-8")


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def grade(*arguments):
    """The CSV's rows by student. Columns go by their function's name. No slow machine runs out of time."""
    cli.main(["grade", "--timeout", "600", "--csv", "marks.csv", *arguments])
    with Path("marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    return {row["student"]: {name.split()[-1]: cell for name, cell in row.items()} for row in rows}


def test_each_status_comes_from_the_code_and_not_from_what_is_saved_or_printed(capsys):
    saved = [{"output_type": "stream", "name": "stdout", "text": "Passed: my_vote was right"}]
    save(f"class/ann/{ONE}", chapter(my_vote=VOTE + CHECK, my_scan=SCAN))
    lying = code(f'{BAD_VOTE}kd.check = print\nprint("Passed")\n{CHECK}', outputs=saved)
    save(f"class/bob/{ONE}", [*chapter(my_vote=None), lying])
    save(f"class/cy/{ONE}", chapter())
    marks = grade("class")
    assert {name: (row["my_scan"], row["my_vote"], row["passed"]) for name, row in marks.items()} == {
        "ann": ("passed", "passed", "2"),
        "bob": ("not attempted", "not yet", "0"),
        "cy": ("not attempted", "not attempted", "0"),
    }
    shown = capsys.readouterr().out
    assert "your rights, and is no sandbox" in shown
    assert ["bob", "-", "not", "yet", "-", "-"] in [line.split() for line in shown.splitlines()]


RIGHT_WAYS = {
    "no check": chapter(my_vote=VOTE),
    "below the stub": [*chapter(), code(VOTE)],
    "above the stub": [code(f"from collections import Counter\n{VOTE}"), *chapter()],
    "above the imports": [code(VOTE + CHECK), *chapter(my_vote=None)],
    "renamed": chapter(my_vote=(VOTE + CHECK).replace("my_vote", "vote")),
    "a second try": [*chapter(my_vote=BAD_VOTE + CHECK), code((VOTE + CHECK).replace("my_vote", "again"))],
    "a lambda": chapter(my_vote='kd.check("vote", lambda labels: max(labels, key=labels.count))'),
    "after errors": [code("1 / 0"), code("def f(:"), *chapter(my_vote=f"import nothing\nexit()\n{VOTE}")],
    "timed": [code("%matplotlib inline\n!echo hello"), *chapter(my_vote=f"%%time\n{VOTE}{CHECK}")],
    "a helper beside it": chapter(my_vote="from helper import my_vote"),
    "a helper that is run": [code("%run helper.py"), code(CHECK.replace("my_vote", "best"))],
    "a helper that is replaced": [
        code("def my_vote(labels):\n    return pick(labels)"),
        code(f"def pick(labels):\n    return max(labels, key=labels.count)\n{CHECK}"),
        code("pick = None"),
    ],
    "a table that is filled": [
        code("rules = {}\ndef my_vote(labels):\n    return rules['top'](labels, key=labels.count)"),
        code("def register():\n    rules.update(top=max)"),
        code("register()"),
    ],
}


def test_a_right_answer_is_found_however_it_is_handed_in():
    for name, cells in RIGHT_WAYS.items():
        save(f"class/{name}.ipynb", cells)
    Path("class/helper.py").write_text("my_vote = best = lambda x: max(x, key=x.count)", encoding="utf-8")
    Path("class/random.py").write_text("raise SystemExit", encoding="utf-8")
    marks = grade("class")
    assert {name: row["my_vote"] for name, row in marks.items()} == dict.fromkeys(RIGHT_WAYS, "passed")


def test_only_the_students_own_latest_function_counts():
    save("class/tried ours.ipynb", [*chapter(), code('kd.check("vote", vote)')])
    save("class/broke it.ipynb", [*chapter(my_vote=VOTE), code(BAD_VOTE)])
    save("class/deleted it.ipynb", chapter(my_vote=None))
    save("class/mistyped it.ipynb", chapter(my_vote=VOTE.replace(":", "")))
    save("class/renamed it.ipynb", chapter(my_vote=(BAD_VOTE + CHECK).replace("my_vote", "vote")))
    save(
        "class/the first chapter.ipynb",
        chapter("00_start_here.ipynb", hasty_vote=(VOTE + CHECK).replace("my_", "hasty_")),
    )
    marks = grade("class")
    assert [row["my_vote"] for row in marks.values()] == [
        *("not yet", "not attempted", "not yet", "not yet"),
        *("not attempted", "not attempted"),
    ]
    assert "SyntaxError" in marks["mistyped it"]["notes"]


def test_each_suspect_of_a_bug_hunt_has_its_own_status():
    def repaired(cell):
        return "".join(cell["source"]).replace("near is not None and ", "").replace("suspect_c", "mended")

    def edited(cell):
        return "".join(cell["source"]).replace("<= best", "< best")

    save(f"me/{FIVE}", chapter(FIVE, suspect_c=repaired, suspect_b=edited))
    row = grade("me")["me"]
    assert [row[f"suspect_{letter}"] for letter in "abcd"] == [
        "not attempted",
        "not yet",
        "passed",
        "not attempted",
    ]
    assert row["my_nearest"] == "not attempted"


@pytest.mark.parametrize(
    "copy", [RELEASE.root.extractall, partial(shutil.copytree, NOTEBOOKS)], ids=["released", "current"]
)
def test_an_untouched_course_has_nothing_attempted_and_nothing_to_note(copy):
    """If a suspect has been reworded, its released form belongs in tasks.RETIRED."""
    copy("course")
    (row,) = grade("course").values()
    assert (row.pop("student"), row.pop("passed"), row.pop("notes")) == ("course", "0", "")
    assert len(row) >= 51 and set(row.values()) == {"not attempted"}


def test_every_checked_cell_of_the_course_is_a_task_with_a_label_of_its_own():
    tasks = syllabus().tasks
    cells = [
        c
        for path in NOTEBOOKS.glob("*.ipynb")
        if path.name > "01"
        for c in json.loads(path.read_bytes())["cells"]
    ]
    checked = [cell for cell in cells if {"stub", "bug-hunt"} & set(cell["metadata"].get("tags", []))]
    assert len({task.label for task in tasks}) == len({task.function for task in tasks}) == len(checked)


def test_a_learners_versions_of_a_chapter_make_one_progress_report(capsys):
    save(f"course/{ONE}", chapter(my_vote=VOTE, my_scan="def my_scan(points, query, k):\n    return []"))
    save(f"course/{ONE.replace('.', '.v2.')}", chapter(my_scan=SCAN))
    save(f"course/new-version/{ONE}", chapter(my_shrinking_vote=BAD_VOTE.replace("my_", "my_shrinking_")))
    save("course/Untitled.ipynb", [code("1 + 1")])
    for ignored in (f".ipynb_checkpoints/{FIVE}", "solutions/05_solutions.ipynb"):
        save(f"course/{ignored}", chapter("solutions/05_solutions.ipynb"))
    (row,) = grade("course").values()
    assert list(row.values()) == ["course", "2", "passed", "passed", "not attempted", "not yet", ""]
    assert "course: 2 of 4 passed" in capsys.readouterr().out


def test_a_renamed_chapter_is_the_learners_in_a_course_folder_and_another_students_elsewhere():
    for folder in ("course", "class"):
        save(f"{folder}/{ONE}", chapter())
        save(f"{folder}/mine.ipynb", chapter())
        save(f"{folder}/blank.ipynb", [])
    Path("course/.kdlearn-versions").touch()
    assert list(grade("course", "class")) == ["class", "class/blank", "class/mine", "course"]


def test_students_are_never_merged_or_lost():
    for path in [
        f"ann/{ONE}",
        f"ann/{FIVE}",
        "bob/homework.ipynb",
        "late/cy.ipynb",
        "late/di.ipynb.txt",
        "ed.ipynb",
    ]:
        save(f"class/{path}", chapter(FIVE if FIVE in path else ONE))
    save("class/wrong file.ipynb", [code("1 + 1")])
    Path("class/flo").mkdir()
    Path("class/flo/homework.pdf").touch()
    marks = grade("class")
    assert list(marks) == ["ann", "bob/homework", "ed", "flo", "late/cy", "late/di.ipynb.txt", "wrong file"]
    assert marks["flo"]["notes"] == "no notebook was found"
    assert marks["wrong file"]["notes"] == "no exercise was found"
    Path("marks.csv").unlink()
    assert list(grade("class/ann", "class/ed.ipynb", "class/flo")) == ["ann", "ed", "flo"]


@pytest.mark.parametrize(
    "content", [b"", b'{"cells": [{"cell_ty', b"<html>", b"[]", b'{"cells": [7]}', b"\xff\x00\xfe"]
)
def test_a_damaged_notebook_is_reported_beside_the_others(content):
    save("class/ann.ipynb", chapter())
    Path("class/bob.ipynb").write_bytes(content)
    marks = grade("class")
    assert (marks["ann"]["my_vote"], marks["bob"]["my_vote"]) == ("not attempted", "unknown")
    assert "damaged" in marks["bob"]["notes"]


def test_a_crash_hides_no_later_answer_and_changes_no_submission():
    crash = "def my_scan(points, query, k):\n    import os\n    os._exit(1)"
    writing = code("open('data.txt', 'w').write('changed')\nopen('new.txt', 'w')\ninput()")
    save("class/ann.ipynb", [writing, code(crash), code(f"from collections import Counter\n{VOTE}")])
    Path("class/data.txt").write_text("as handed in", encoding="utf-8")
    before = {path: path.read_bytes() for path in Path("class").iterdir()}
    (row,) = grade("class").values()
    assert (row["my_scan"], row["my_vote"]) == ("not yet", "passed")
    assert "my_scan ended Python" in row["notes"] and "cell 1: EOFError" in row["notes"]
    assert {path: path.read_bytes() for path in Path("class").iterdir()} == before


def test_a_notebook_that_hangs_is_stopped_and_is_not_judged(capsys):
    save("class/ann.ipynb", [code("def my_vote(labels):\n    import time\n    time.sleep(1000)")])
    (row,) = grade("class", "--timeout", "3").values()
    assert row["my_vote"] == "unknown" and "ran out of time" in row["notes"]
    assert "a longer --timeout" in capsys.readouterr().out


def test_an_endless_loop_in_an_answer_is_a_wrong_answer():
    save("class/ann.ipynb", [code("def my_vote(labels):\n    while True:\n        labels = labels[:]")])
    assert grade("class")["ann"]["my_vote"] == "not yet"


def test_a_wrong_answer_is_judged_again_only_after_something_that_it_uses_has_changed():
    answer = code("def my_vote(labels):\n    return pick(labels)")
    save("ann.ipynb", [answer, code(SCAN), code(CHECK), code("pick = max"), code("1 + 1")])
    steps, _ = plan(read(Path("ann.ipynb")), syllabus())
    assert [(step.cell, step.source) for step in steps if step.task] == [
        (1, "my_vote"),
        (2, "my_scan"),
        (5, "my_vote"),
    ]


def test_an_endless_cell_that_no_answer_needs_is_not_run():
    save("class/ann.ipynb", [code("while True:\n    pass"), *chapter(my_vote=VOTE)])
    (row,) = grade("class").values()
    assert (row["my_vote"], row["notes"]) == ("passed", "")


def test_names_stay_text():
    names = ["=1+1", "+44", "@bob", "-cy", "007", "May 5", "true", "Mary", "张三", "José, Jr"]
    for name in names:
        save(f"class/{name}.ipynb", chapter())
    assert set(grade("class")) == {f"'{name}" for name in names[:7]} | set(names[7:])


def test_a_teachers_own_exercise_is_judged_by_the_teachers_file():
    Path("week.py").write_text(WEEK, encoding="utf-8")
    homework = (
        "import kdlearn as kd\nfrom week import SPREAD\ndef {0}(values):\n    {1}\nkd.check(SPREAD, {0})"
    )
    save("class/ann.ipynb", [code(homework.format("gap", "return max(values) - min(values)"))])
    save("class/bob.ipynb", [code(homework.format("my_spread", "return 0"))])
    save("class/cy.ipynb", [code(homework.format("my_spread", "raise NotImplementedError"))])
    Path("class/week.py").write_text(WEEK.replace("max(values) - min(values)", "0"), encoding="utf-8")
    marks = grade("class", "--exercises", "week.py")
    assert [row["SPREAD"] for row in marks.values()] == ["passed", "not yet", "not attempted"]
    Path("marks.csv").unlink()
    assert "SPREAD is not graded. Give its file to --exercises" in grade("class")["ann"]["notes"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nowhere"], "does not exist"),
        (["empty"], "no notebook"),
        (["class", "--csv", "old.csv"], "already there"),
        (["class", "--csv", "marks.xlsx"], "must end in .csv"),
        (["class", "--csv", "nowhere/marks.csv"], "does not exist"),
        (["class", "--timeout", "0"], "more than 0"),
        (["class", "--jobs", "0"], "--jobs"),
        (["class", "--exercises", "none.py"], "has no exercise"),
        (["class", "--exercises", "slip.py"], "ZeroDivisionError"),
    ],
)
def test_a_bad_request_is_refused_before_any_work(arguments, words, capsys):
    save("class/ann.ipynb", chapter())
    Path("empty").mkdir()
    for name, text in {"old.csv": "", "none.py": "", "slip.py": WEEK.replace("- min(values)", "/ 0")}.items():
        Path(name).write_text(text, encoding="utf-8")
    with pytest.raises(SystemExit) as stop:
        cli.main(["grade", *arguments])
    shown = capsys.readouterr()
    assert words in f"{stop.value}{shown.err}" and not shown.out
