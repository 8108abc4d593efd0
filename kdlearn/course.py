"""Copying the course's notebooks into a learner's folder, without ever overwriting one of theirs."""

import hashlib
import json
import os
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

# One line, "FINGERPRINT NAME", for each version of each notebook that the folder has been given.
# Learners' folders outlive releases, so this format and fingerprint() must not change.
RECORD = ".kdlearn-versions"
NO_SOLUTIONS = "without solutions"  # a line of the record
NEW, OLD = "new-version", "old-version"
CHECKPOINTS = ".ipynb_checkpoints"  # where JupyterLab keeps a copy of each notebook that has been opened


@dataclass
class Report:
    """What a copy found and did. Names are relative to the folder."""

    added: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)  # kept, though the course has changed them
    damaged: list[str] = field(default_factory=list)  # kept, though empty or unreadable
    replaced: list[str] = field(default_factory=list)
    new_folder: str | None = None  # where the newest course waits, or what the learner saved in it
    old_folder: str | None = None  # where the replaced notebooks went


def copy_course(
    source: Path, folder: Path, *, solutions: bool | None = None, upgrade: bool = False
) -> Report:
    """Add the notebooks that `folder` lacks. If any that it has are outdated, put the course in a subfolder.

    `upgrade` sets the outdated and the damaged aside, and puts the newest in their places.
    The folder remembers `solutions`, and None leaves that choice as it is.
    """
    if folder.resolve().is_relative_to(source.resolve()):
        raise ValueError(f"it is inside the course's own notebooks; choose a folder outside {source}")
    folder.mkdir(parents=True, exist_ok=True)
    record = _read_record(folder)
    if solutions is None:
        solutions = NO_SOLUTIONS not in record
    entries = _entries(source, solutions)
    report = Report()
    for name, entry in entries.items():
        original, copy = source / name, folder / name
        if not os.path.lexists(copy):
            _write(copy, _content(original, solutions))
            report.added.append(name)
            continue
        report.kept.append(name)
        if (version := fingerprint(copy)) is None:
            report.damaged.append(name)
        elif entry not in record and version not in (_hash(_content(original, s)) for s in (True, False)):
            report.outdated.append(name)

    new = _newest_subfolder(folder, set(entries.values()))
    if upgrade and (report.outdated or report.damaged):
        report = _switch(source, folder, new, report, solutions)
    elif report.outdated:
        # The record holds each offer, so that a learner can decline one by deleting it.
        offer = f"{hashlib.sha256(' '.join(entries.values()).encode('utf-8')).hexdigest()} {NEW}"
        if not new and offer not in record:
            new = _free_subfolder(folder, NEW)
            copy_course(source, new, solutions=solutions)
        record.add(offer)
        report.new_folder = new.name if new else None

    record |= {entry for name, entry in entries.items() if name not in report.outdated + report.damaged}
    record = record - {NO_SOLUTIONS} if solutions else record | {NO_SOLUTIONS}
    # Written last: after an interrupted run, the next knows the finished copies by their fingerprints.
    _write(folder / RECORD, "".join(f"{line}\n" for line in sorted(record)).encode("utf-8"))
    return report


def notebook_names(source: Path) -> list[str]:
    """The chapters and then their solutions, relative to `source`."""
    paths = sorted(source.glob("*.ipynb")) + sorted(source.glob("solutions/*.ipynb"))
    return [path.relative_to(source).as_posix() for path in paths]


def fingerprint(notebook: Path) -> str | None:
    """A hash of the cells' text, which running a notebook leaves alone. None if empty or unreadable."""
    try:
        return _hash(notebook.read_bytes())
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _hash(content: bytes) -> str | None:
    # Shift+Enter on the last cell adds an empty one.
    texts = [text for cell in json.loads(content)["cells"] if (text := "".join(cell["source"]))]
    return hashlib.sha256(json.dumps(texts).encode("utf-8")).hexdigest() if texts else None


def _entries(source: Path, solutions: bool) -> dict[str, str]:
    """The notebooks to hand out, each with its line for the record."""
    entries = {}
    for name in notebook_names(source):
        if (version := fingerprint(source / name)) is None:
            raise ValueError(f"{source / name} is damaged; install kdlearn again")
        if solutions or not name.startswith("solutions/"):
            entries[name] = f"{version} {name}"
    return entries


def _content(original: Path, solutions: bool) -> bytes:
    """The notebook, less its links to the solutions if those are left out."""
    if solutions:
        return original.read_bytes()
    notebook = json.loads(original.read_bytes())
    for cell in notebook["cells"]:
        text = re.sub(r"(?m)^\[[^]]*\]\(solutions/[^)]*\)$\n*", "", "".join(cell["source"]))
        cell["source"] = re.sub(r"\[([^]]*)\]\(solutions/[^)]*\)", r"\1", text).splitlines(keepends=True)
    return json.dumps(notebook, indent=1).encode("utf-8")


def _read_record(folder: Path) -> set[str]:
    """The record's lines. A damaged one matches no notebook, so it counts as lost."""
    path = folder / RECORD
    return set(path.read_text(encoding="utf-8", errors="replace").splitlines()) if path.exists() else set()


def _newest_subfolder(folder: Path, entries: set[str]) -> Path | None:
    """The subfolder that has been given this version of the course."""
    return next((new for new in sorted(folder.glob(f"{NEW}*")) if entries <= _read_record(new)), None)


def _free_subfolder(folder: Path, name: str) -> Path:
    paths = (folder / (name if number == 1 else f"{name}-{number}") for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def _switch(source: Path, folder: Path, new: Path | None, found: Report, solutions: bool) -> Report:
    """Move the outdated and damaged notebooks to a subfolder, and fill their places."""
    old, replaced = _free_subfolder(folder, OLD), sorted(found.outdated + found.damaged)
    kept = [name for name in found.kept if name not in replaced]
    for name in found.kept:
        (old / name).parent.mkdir(parents=True, exist_ok=True)
        if name in kept:
            shutil.copy2(folder / name, old / name)  # so that the links between the old chapters work
            continue
        _move(folder / name, old / name)
        if new and fingerprint(new / name):
            _move(new / name, folder / name)  # with any work that the learner has done in it
        else:
            _write(folder / name, _content(source / name, solutions))
    if new:
        _remove_untouched(source, new, solutions)
    left = new.name if new and new.exists() else None
    return Report(added=found.added, kept=kept, replaced=replaced, new_folder=left, old_folder=old.name)


def _checkpoint(notebook: Path) -> Path:
    return notebook.parent / CHECKPOINTS / f"{notebook.stem}-checkpoint.ipynb"


def _move(notebook: Path, to: Path) -> None:
    """With its checkpoint, so that JupyterLab's Revert never puts one version in the other's place."""
    notebook.rename(to)
    if _checkpoint(notebook).exists():
        _checkpoint(to).parent.mkdir(exist_ok=True)
        _checkpoint(notebook).replace(_checkpoint(to))


def _remove_untouched(source: Path, new: Path, solutions: bool) -> None:
    """Delete what we put in the subfolder. Anything that the learner has saved there stays."""
    for name in notebook_names(source):
        for path in (new / name, _checkpoint(new / name)):
            if path.is_file() and path.read_bytes() == _content(source / name, solutions):
                path.unlink()
    (new / RECORD).unlink()
    for emptied in (new / "solutions" / CHECKPOINTS, new / "solutions", new / CHECKPOINTS, new):
        with suppress(OSError):
            emptied.rmdir()


def _write(path: Path, content: bytes) -> None:
    """Write all or nothing: the next run would keep half a notebook as the learner's work."""
    path.parent.mkdir(exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
