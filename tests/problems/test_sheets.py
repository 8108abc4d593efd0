import html
import re

import pytest

import kdlearn as kd
from kdlearn import cli
from kdlearn.problems.sheets import deal


def write(folder, *arguments):
    cli.main(["problems", "--to", str(folder), *arguments])
    return [(folder / name).read_text(encoding="utf-8") for name in ("sheets.html", "key.html")]


def test_every_student_has_different_problems_of_as_many_steps():
    sheets = deal(["nearest", "distances", "k_nearest", "nearest"], 30, seed=3)
    assert len({repr(problem.question) for sheet in sheets for problem in sheet}) == 120
    assert len({tuple(len(problem.steps) for problem in sheet) for sheet in sheets}) == 1


def test_the_key_answers_the_sheets_which_give_nothing_away(tmp_path):
    sheets, key = write(tmp_path, "build", "--students", "3", "heap", "--title", "<b>第 5 周")
    entries = re.findall(r"\d\. (\w+)</td><td>seed (\d+)</td><td>(.*?)</td>", key)
    questions = sheets.split('class="problem"')[1:]
    assert [kind for kind, _, _ in entries] == ["build", "heap"] * 3
    for (kind, seed, answer), question in zip(entries, questions, strict=True):
        problem = kd.practice(kind, seed=int(seed))
        assert problem.check(html.unescape(answer)).passed
        assert re.search(r"<img.*?>", problem._repr_html_())[0] in question
        assert answer not in sheets
    assert "seed " not in sheets and "&lt;b&gt;第 5 周: sheet 3" in sheets


def test_the_seed_in_the_key_makes_the_same_sheets_again_and_their_working(tmp_path):
    sheets, key = write(tmp_path / "first", "vote", "--students", "2")
    seed = re.search(r"--seed (\d+)", key)[1]
    more, worked = write(tmp_path / "again", "vote", "--students", "3", "--seed", seed, "--worked")
    assert more.startswith(sheets.removesuffix("</body></html>"))
    assert worked.count("Solution. Hold the vote") == 3


def test_an_earlier_key_is_never_overwritten(tmp_path):
    _, key = write(tmp_path, "vote")
    (tmp_path / "sheets.html").unlink()
    with pytest.raises(SystemExit, match="key.html is already there"):
        write(tmp_path, "vote")
    assert (tmp_path / "key.html").read_text(encoding="utf-8") == key


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["trees"], "The kinds are: vote"),
        (["--students", "0"], "1 or more"),
        (["--students", "9999"], "5,000"),
    ],
)
def test_a_bad_request_writes_nothing(tmp_path, capsys, arguments, words):
    with pytest.raises(SystemExit):
        write(tmp_path / "out", *arguments)
    assert words in capsys.readouterr().err and not (tmp_path / "out").exists()
