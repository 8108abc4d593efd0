"""The docs are true: their examples run, and what they repeat from elsewhere agrees with it."""

import doctest
import inspect
import re
import tomllib
from pathlib import Path

import pytest

import kdlearn

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"^```(?:python|pycon)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def public_objects(parent):
    """Every public module, function, class, method and property of ours, as (name, object)."""
    names = parent.__all__ if inspect.ismodule(parent) else [n for n in dir(parent) if not n.startswith("_")]
    for name in sorted(set(names) - set(getattr(parent, "__dataclass_fields__", ()))):
        member = inspect.getattr_static(parent, name) if inspect.isclass(parent) else getattr(parent, name)
        member = getattr(member, "fget", member)
        home = inspect.getmodule(member)
        if (callable(member) or home is member) and home and home.__name__.startswith("kdlearn"):
            yield f"{parent.__name__}.{name}", member
            if inspect.ismodule(member) or inspect.isclass(member):
                yield from public_objects(member)


def is_documented(member):
    # A dataclass or named tuple without a docstring is given its signature as one.
    text = member.__doc__ if inspect.isclass(member) else inspect.getdoc(member)
    return bool(text) and not text.startswith(f"{member.__name__}(")


def test_every_public_name_has_a_docstring():
    objects = dict(public_objects(kdlearn))
    assert {
        "kdlearn.distance",
        "KDTree.query",
        "KDTree.height",
        "kdlearn.explore.search_steps",
    } <= objects.keys()
    assert [name for name, member in objects.items() if not is_documented(member)] == []


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(read(page))], ids=lambda p: p.name)
def test_examples_run(page, tmp_path, monkeypatch):
    """A page's python and pycon blocks run in order, in an empty folder. Those with >>> are doctests."""
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in EXAMPLE.findall(read(page)):
        if block.startswith(">>>"):
            example = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            assert doctest.DocTestRunner(verbose=False).run(example, clear_globs=False).failed == 0
            names = example.globs
        else:
            exec(compile(block, str(page), "exec"), names)


def test_ci_runs_the_readmes_test_command():
    (command,) = [line for line in read("README.md").splitlines() if re.match(r"python3 .*pytest", line)]
    assert command in map(str.strip, read(".ci/run").splitlines())


def test_the_readme_links_every_chapter_and_page():
    linked = {ROOT / link for link in re.findall(r"\]\(([\w/.]+)\)", read("README.md"))}
    site_only = {ROOT / "docs/index.md", ROOT / "docs/api.md"}
    assert {*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("docs/*.md")} - site_only <= linked


def test_conda_gets_the_same_libraries_as_pip():
    for_pip = tomllib.loads(read("pyproject.toml"))["project"]
    for_the_course, _ = read("environment.yml").split("# For the tests.")
    for_conda = re.findall(r"- (\S+>=\S+)", for_the_course.replace("-base", "").replace("_", "-"))
    assert for_conda == [f"python{for_pip['requires-python']}", *for_pip["dependencies"]]
