import hashlib
import json
import os
import shutil
from pathlib import Path

import pytest
from jupyter_server.services.contents.filemanager import FileContentsManager

from kdlearn.course import NEW, OLD, RECORD, Report, copy_course, fingerprint, notebook_names
from kdlearn.paths import NOTEBOOKS

CHAPTER, SOLUTIONS = "01_vote.ipynb", "solutions/01_solutions.ipynb"


def save(path, *texts, outputs=()):
    path.parent.mkdir(parents=True, exist_ok=True)
    cells = [{"source": text.splitlines(keepends=True), "outputs": outputs} for text in texts]
    path.write_text(json.dumps({"cells": cells}, ensure_ascii=False), encoding="utf-8")


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def notebooks(folder):
    return {name: content for name, content in contents(folder).items() if name.endswith(".ipynb")}


@pytest.fixture
def source(tmp_path):
    save(tmp_path / "source" / CHAPTER, "first")
    save(tmp_path / "source" / SOLUTIONS, "answer")
    return tmp_path / "source"


@pytest.fixture
def folder(tmp_path, source):
    copy_course(source, tmp_path / "我的 course")
    return tmp_path / "我的 course"


def test_first_copy_holds_the_notebooks_and_a_record(source, tmp_path):
    save(source / ".ipynb_checkpoints" / "01_vote-checkpoint.ipynb", "stale")
    folder = tmp_path / "not" / "yet"
    assert copy_course(source, folder) == Report(added=[CHAPTER, SOLUTIONS])
    assert contents(folder).keys() == {CHAPTER, SOLUTIONS, RECORD}
    assert contents(folder)[CHAPTER] == (source / CHAPTER).read_bytes()


def test_record_keeps_its_documented_format(folder):
    chapter, solutions = (hashlib.sha256(text).hexdigest() for text in (b'["first"]', b'["answer"]'))
    lines = sorted([f"{chapter} {CHAPTER}\n", f"{solutions} {SOLUTIONS}\n"])
    assert (folder / RECORD).read_bytes() == "".join(lines).encode()


def test_second_run_adds_only_what_is_missing(source, folder):
    (folder / SOLUTIONS).unlink()
    assert copy_course(source, folder) == Report(added=[SOLUTIONS], kept=[CHAPTER])


def test_a_change_by_the_learner_alone_brings_nothing(source, folder):
    save(folder / CHAPTER, "mine")
    before = contents(folder)
    assert copy_course(source, folder, upgrade=True) == Report(kept=[CHAPTER, SOLUTIONS])
    assert contents(folder) == before


@pytest.mark.parametrize(
    "left", [b"\xff\x00 not JSON", b"[]", b"", b'{"cells": []}', b'{"cells": [{"source": []}]}']
)
def test_an_emptied_notebook_is_named_and_an_upgrade_renews_it(source, folder, left):
    (folder / CHAPTER).write_bytes(left)
    before = contents(folder)
    assert copy_course(source, folder).damaged == [CHAPTER]
    assert contents(folder) == before
    assert copy_course(source, folder, upgrade=True).replaced == [CHAPTER]
    assert contents(folder)[CHAPTER] == contents(source)[CHAPTER]
    assert contents(folder / OLD)[CHAPTER] == left


@pytest.mark.parametrize("learners_text", ["first", "mine"])
def test_our_change_brings_the_whole_course_so_that_its_links_work(source, folder, learners_text):
    save(folder / CHAPTER, learners_text)
    before = notebooks(folder)
    save(source / CHAPTER, "second")
    for _ in range(2):
        report = copy_course(source, folder)
        assert (report.outdated, report.new_folder) == ([CHAPTER], NEW)
        assert notebooks(folder) == before | {
            f"{NEW}/{name}": text for name, text in contents(source).items()
        }


def test_new_outputs_alone_are_not_a_new_version(source, folder):
    save(folder / CHAPTER, "mine")
    save(source / CHAPTER, "first", outputs=["0.3 s"])
    assert copy_course(source, folder).outdated == []


def test_a_version_that_the_learner_deleted_does_not_come_back_but_the_next_does(source, folder):
    save(source / CHAPTER, "second")
    copy_course(source, folder)
    shutil.rmtree(folder / NEW)
    assert copy_course(source, folder).new_folder is None
    assert not (folder / NEW).exists()
    save(source / CHAPTER, "third")
    assert copy_course(source, folder).new_folder == NEW


def test_a_later_version_leaves_work_in_an_earlier_one_alone(source, folder):
    save(source / CHAPTER, "second")
    copy_course(source, folder)
    save(folder / NEW / CHAPTER, "mine")
    save(source / CHAPTER, "third")
    assert copy_course(source, folder).new_folder == f"{NEW}-2"
    copy_course(source, folder, upgrade=True)
    assert b"mine" in contents(folder / NEW)[CHAPTER]
    assert b"third" in contents(folder)[CHAPTER]


@pytest.mark.parametrize("looked_first", [False, True])
def test_an_upgrade_sets_the_learners_course_aside_whole(source, folder, looked_first):
    save(folder / CHAPTER, "mine", outputs=["a result"])
    save(folder / SOLUTIONS, "my notes")
    before = notebooks(folder)
    save(source / CHAPTER, "second")
    if looked_first:
        copy_course(source, folder)
    report = copy_course(source, folder, upgrade=True)
    assert report == Report(kept=[SOLUTIONS], replaced=[CHAPTER], old_folder=OLD)
    set_aside = {f"{OLD}/{name}": text for name, text in before.items()}
    assert notebooks(folder) == before | {CHAPTER: contents(source)[CHAPTER]} | set_aside
    assert not (folder / NEW).exists()
    save(folder / CHAPTER, "more work")
    assert copy_course(source, folder, upgrade=True) == Report(kept=[CHAPTER, SOLUTIONS])


def test_an_upgrade_keeps_work_done_in_the_new_version(source, folder):
    save(source / CHAPTER, "second")
    copy_course(source, folder)
    save(folder / NEW / CHAPTER, "begun")
    save(folder / NEW / SOLUTIONS, "noted")
    assert copy_course(source, folder, upgrade=True).new_folder == NEW
    assert b"begun" in contents(folder)[CHAPTER]
    assert b"noted" in contents(folder / NEW)[SOLUTIONS]


def test_an_upgrade_takes_jupyterlabs_checkpoints_along(source, folder):
    save(folder / CHAPTER, "mine")
    save(source / CHAPTER, "second")
    copy_course(source, folder)
    for under, name in [(folder, CHAPTER), (folder / NEW, CHAPTER), (folder / NEW, SOLUTIONS)]:
        FileContentsManager(root_dir=str(under)).create_checkpoint(name)
    assert copy_course(source, folder, upgrade=True).new_folder is None
    assert not (folder / NEW).exists()
    for under, text in [(folder, b"second"), (folder / OLD, b"mine")]:
        FileContentsManager(root_dir=str(under)).restore_checkpoint("checkpoint", CHAPTER)
        assert text in contents(under)[CHAPTER]


def test_each_upgrade_has_a_folder_of_its_own(source, folder):
    for text in ("second", "third"):
        save(source / CHAPTER, text)
        copy_course(source, folder, upgrade=True)
    assert b"first" in contents(folder / OLD)[CHAPTER]
    assert b"second" in contents(folder / f"{OLD}-2")[CHAPTER]


def test_going_back_to_an_earlier_release_brings_nothing(source, folder):
    save(source / CHAPTER, "second")
    copy_course(source, folder, upgrade=True)
    save(source / CHAPTER, "first")
    assert copy_course(source, folder).outdated == []


@pytest.mark.parametrize("lose", [Path.unlink, lambda record: record.write_bytes(b"\xff\x00 junk")])
def test_without_a_record_edits_look_outdated_and_the_course_comes_once(source, folder, lose):
    save(folder / CHAPTER, "mine")
    save(folder / SOLUTIONS, "answer", "", outputs=["only run"])
    for _ in range(2):
        lose(folder / RECORD)
        report = copy_course(source, folder)
        assert (report.outdated, report.new_folder) == ([CHAPTER], NEW)
    assert b"mine" in contents(folder)[CHAPTER]


def test_a_folder_of_the_first_release_with_edits_upgrades_whole(tmp_path):
    shutil.unpack_archive(Path(__file__).parent / "release/course-0.1.0.zip", tmp_path / "course")
    folder, name = tmp_path / "course", "05_nearest_neighbour_search.ipynb"
    (folder / name).write_bytes(
        (folder / name).read_bytes().replace(b"raise NotImplementedError", b"return 0")
    )
    before = notebooks(folder)
    source = shutil.copytree(NOTEBOOKS, tmp_path / "source")
    save(source / name, "rewritten")

    assert name in copy_course(source, folder).outdated
    assert before.items() <= notebooks(folder).items()
    copy_course(source, folder, upgrade=True)
    assert notebooks(folder / OLD) == before
    assert all(fingerprint(folder / name) == fingerprint(source / name) for name in notebook_names(source))


def test_a_folder_without_solutions_stays_so_until_they_are_asked_for(source, tmp_path):
    save(
        source / CHAPTER, "See [the answer](solutions/01.ipynb#a).", "[Solutions](solutions/01.ipynb)\n\nNext"
    )
    folder = tmp_path / "class"
    assert copy_course(source, folder, solutions=False) == Report(added=[CHAPTER])
    cells = json.loads(contents(folder)[CHAPTER])["cells"]
    assert [cell["source"] for cell in cells] == [["See the answer."], ["Next"]]
    assert copy_course(source, folder) == Report(kept=[CHAPTER])
    assert copy_course(source, folder, solutions=True) == Report(added=[SOLUTIONS], kept=[CHAPTER])
    (folder / RECORD).unlink()
    assert copy_course(source, folder, solutions=False) == Report(kept=[CHAPTER])
    assert (folder / SOLUTIONS).exists()


def test_a_new_version_brings_no_solutions_to_a_folder_without(source, tmp_path):
    copy_course(source, tmp_path / "class", solutions=False)
    save(source / CHAPTER, "second")
    for upgrade in (False, True):
        copy_course(source, tmp_path / "class", upgrade=upgrade)
        assert not list((tmp_path / "class").rglob("*solutions*"))


def test_an_interrupted_copy_leaves_no_half_notebook(source, tmp_path, monkeypatch):
    write_bytes = Path.write_bytes

    def stop_in_the_solutions(path, content):
        if path.parent.name == "solutions":
            write_bytes(path, content[:5])
            raise KeyboardInterrupt
        write_bytes(path, content)

    folder = tmp_path / "course"
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "write_bytes", stop_in_the_solutions)
        copy_course(source, folder)
    assert contents(folder).keys() == {CHAPTER}
    assert copy_course(source, folder) == Report(added=[SOLUTIONS], kept=[CHAPTER])


@pytest.mark.skipif(os.name == "nt", reason="Windows lets few users make links")
def test_a_dangling_link_is_neither_followed_nor_replaced(source, folder, tmp_path):
    for name in (CHAPTER, RECORD):
        (folder / name).unlink(missing_ok=True)
        (folder / name).symlink_to(tmp_path / "unplugged")
    assert copy_course(source, folder).damaged == [CHAPTER]
    assert (folder / CHAPTER).is_symlink()
    assert not (tmp_path / "unplugged").exists()


def test_copies_of_a_read_only_source_can_be_saved(source, tmp_path):
    (source / CHAPTER).chmod(0o444)
    copy_course(source, tmp_path / "course")
    assert (tmp_path / "course" / CHAPTER).stat().st_mode & 0o200


def test_a_folder_inside_the_source_is_refused(source):
    with pytest.raises(ValueError, match="choose a folder outside"):
        copy_course(source, source / "course")
    assert not (source / "course").exists()


def test_a_damaged_original_is_not_handed_out(source, folder):
    (source / CHAPTER).write_text("<<<<<<< HEAD", encoding="utf-8")
    with pytest.raises(ValueError, match="01_vote.ipynb is damaged"):
        copy_course(source, folder)
    assert not (folder / NEW).exists()
