import hashlib
import json
import os
from pathlib import Path

import pytest

from kdlearn.course import RECORD, Report, copy_course

CHAPTER, SOLUTIONS = "01_vote.ipynb", "solutions/01_solutions.ipynb"
TWIN = "01_vote.v2.ipynb"


def save(path, *texts, outputs=()):
    path.parent.mkdir(parents=True, exist_ok=True)
    cells = [{"source": text.splitlines(keepends=True), "outputs": outputs} for text in texts]
    path.write_text(json.dumps({"cells": cells}, ensure_ascii=False), encoding="utf-8")


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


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


@pytest.mark.parametrize("work", [b'{"cells": [{"source": "mine"}]}', b"\xff\x00 not JSON", b"[]", b""])
def test_a_change_by_the_learner_alone_gets_no_twin(source, folder, work):
    (folder / CHAPTER).write_bytes(work)
    before = contents(folder)
    assert copy_course(source, folder) == Report(kept=[CHAPTER, SOLUTIONS])
    assert contents(folder) == before


@pytest.mark.parametrize("learners_text", ["first", "mine"])
def test_our_change_arrives_beside_the_learners_copy(source, folder, learners_text):
    save(folder / CHAPTER, learners_text)
    before = contents(folder)
    save(source / CHAPTER, "second")
    assert copy_course(source, folder).twins == {CHAPTER: TWIN}
    assert contents(folder)[CHAPTER] == before[CHAPTER]
    assert contents(folder)[TWIN] == (source / CHAPTER).read_bytes()


def test_new_outputs_alone_are_not_a_new_version(source, folder):
    save(folder / CHAPTER, "mine")
    save(source / CHAPTER, "first", outputs=["0.3 s"])
    assert copy_course(source, folder).twins == {}


@pytest.mark.parametrize("then", [Path.touch, Path.unlink, lambda twin: save(twin, "mine")])
def test_a_twin_arrives_once(source, folder, then):
    save(source / CHAPTER, "second")
    copy_course(source, folder)
    then(folder / TWIN)
    before = contents(folder)
    assert copy_course(source, folder).twins == {}
    assert contents(folder) == before


def test_twins_count_upwards_even_past_a_deleted_one(source, folder):
    save(source / SOLUTIONS, "second")
    copy_course(source, folder)
    (folder / "solutions/01_solutions.v2.ipynb").unlink()
    save(source / SOLUTIONS, "third")
    assert copy_course(source, folder).twins == {SOLUTIONS: "solutions/01_solutions.v3.ipynb"}


def test_a_twin_never_takes_the_name_of_a_learners_file(source, folder):
    save(folder / TWIN, "mine")
    save(source / CHAPTER, "second")
    assert copy_course(source, folder).twins == {CHAPTER: "01_vote.v3.ipynb"}
    assert b"mine" in contents(folder)[TWIN]


def test_going_back_to_an_earlier_release_brings_no_twin(source, folder):
    save(folder / CHAPTER, "mine")
    save(source / CHAPTER, "second")
    copy_course(source, folder)
    save(source / CHAPTER, "first")
    assert copy_course(source, folder).twins == {}


@pytest.mark.parametrize("lose", [Path.unlink, lambda record: record.write_bytes(b"\xff\x00 junk")])
def test_without_a_record_only_edited_notebooks_get_a_twin_and_only_one(source, folder, lose):
    save(folder / CHAPTER, "mine")
    save(folder / SOLUTIONS, "answer", "", outputs=["only run"])
    for _ in range(2):
        lose(folder / RECORD)
        assert copy_course(source, folder).twins == {CHAPTER: TWIN}
    assert copy_course(source, folder).twins == {}
    assert contents(folder).keys() == {CHAPTER, SOLUTIONS, TWIN, RECORD}
    assert b"mine" in contents(folder)[CHAPTER]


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
    for name in (CHAPTER, TWIN, RECORD):
        (folder / name).unlink(missing_ok=True)
        (folder / name).symlink_to(tmp_path / "unplugged")
    assert copy_course(source, folder).twins == {CHAPTER: "01_vote.v3.ipynb"}
    assert (folder / CHAPTER).is_symlink() and (folder / TWIN).is_symlink()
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
    assert not (folder / TWIN).exists()
