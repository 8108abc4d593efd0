"""The week that docs/teachers.md describes, from Monday to Friday, with the page's own commands and code."""

import json
import re
import shlex
import shutil
from pathlib import Path

from kdlearn import cli

PAGE = (Path(__file__).parents[2] / "docs/teachers.md").read_text(encoding="utf-8")
FIVE = "05_nearest_neighbour_search.ipynb"
RUNNER_UP = """def visit(node, two):
        if node is None:
            return two
        offset = query[node.axis] - node.point[node.axis]
        near, far = (node.left, node.right) if offset < 0 else (node.right, node.left)
        two = sorted([*visit(near, two), math.dist(node.point, query)])[:2]
        return visit(far, two) if abs(offset) <= two[1] else two

    return visit(root, [math.inf, math.inf])[1]"""
COPIED = "from homework import runner_up\n    return runner_up(root, query)"
NEAREST = "def my_nearest(root, query):\n    return nearest(root, query)[1]"
NO_CROSSING = "def my_nearest(root, query):\n    return my_descend(root, query)"
DESCEND = """def my_descend(root, query):
    child = root.left if query[root.axis] < root.point[root.axis] else root.right
    return my_descend(child, query) if child else root.row
"""


def blocks(language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", PAGE)


def run(command):
    cli.main(shlex.split(command)[1:])


def add_cells(path, *sources):
    notebook = json.loads(path.read_bytes())
    notebook["cells"] += [{"cell_type": "code", "source": source} for source in sources]
    return json.dumps(notebook).encode()


def test_the_week(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    start, problems, progress, grade, *_ = blocks("sh")
    (stub,), chapter = blocks("py"), Path("week5", FIVE)

    run(start)
    Path("week5/homework.py").write_text(blocks("python")[0], encoding="utf-8")
    chapter.write_bytes(add_cells(chapter, stub))
    run("kdlearn start week5 --copy-only")
    assert sorted(path.name for path in Path("week5").iterdir() if path.is_dir()) == []

    run(problems.replace("80", "3"))
    assert Path("sheets/sheets.html").read_text(encoding="utf-8").count('class="page"') == 3

    run(f"{progress} --timeout 600")
    assert "homework.py: not attempted" in capsys.readouterr().out

    right, wrong = (stub.replace("raise NotImplementedError", body) for body in (RUNNER_UP, COPIED))
    shutil.copytree("week5", "handed-in/ann", ignore=shutil.ignore_patterns("0[!5]*", "1*"))
    Path("handed-in/ann", FIVE).write_bytes(add_cells(chapter, DESCEND, NEAREST, right))
    Path("handed-in/bob.ipynb").write_bytes(add_cells(chapter, DESCEND, NO_CROSSING, wrong))
    Path("handed-in/cy.ipynb").write_bytes(add_cells(chapter, DESCEND.replace("<", ">")))
    Path("handed-in/di.ipynb").write_bytes(chapter.read_bytes()[:1000])
    run(f"{grade} --timeout 600")
    assert blocks("text")[0] in capsys.readouterr().out
    assert len(Path("week5.csv").read_text(encoding="utf-8-sig").splitlines()) == 5

    run("kdlearn start week5 --solutions --copy-only")
    assert Path("week5/solutions/05_solutions.ipynb").is_file()
