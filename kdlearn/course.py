"""Copying the course's notebooks into a learner's folder, without ever replacing one of theirs."""

import hashlib
import json
import os
from dataclasses import dataclass, field
from pathlib import Path

# One line, "FINGERPRINT NAME", for each version of each notebook that the folder has been given.
# Learners' folders outlive releases, so this format and fingerprint() must not change.
RECORD = ".kdlearn-versions"


@dataclass
class Report:
    """What a copy did. Names are relative to the folder."""

    added: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    twins: dict[str, str] = field(default_factory=dict)  # a kept name -> the new version beside it


def copy_course(source: Path, folder: Path) -> Report:
    """Add the notebooks that `folder` lacks, and put each version that is new to it beside the old one."""
    if folder.resolve().is_relative_to(source.resolve()):
        raise ValueError(f"it is inside the course's own notebooks; choose a folder outside {source}")
    folder.mkdir(parents=True, exist_ok=True)
    record = _read_record(folder)
    report = Report()
    for name in notebook_names(source):
        original, copy = source / name, folder / name
        version = fingerprint(original)
        if version is None:
            raise ValueError(f"{original} is damaged; install kdlearn again")
        entry = f"{version} {name}"
        if not os.path.lexists(copy):
            _write(copy, original.read_bytes())
            report.added.append(name)
        else:
            report.kept.append(name)
            if entry not in record and fingerprint(copy) != version:
                earlier_versions = sum(line.endswith(f" {name}") for line in record)
                twin = _add_twin(original, copy, number=max(earlier_versions, 1) + 1)
                report.twins[name] = twin.relative_to(folder).as_posix()
        record.add(entry)
    # Written last: after an interrupted run, the next knows the finished copies by their fingerprints.
    _write(folder / RECORD, "".join(f"{line}\n" for line in sorted(record)).encode("utf-8"))
    return report


def notebook_names(source: Path) -> list[str]:
    """The chapters and then their solutions, relative to `source`."""
    paths = sorted(source.glob("*.ipynb")) + sorted(source.glob("solutions/*.ipynb"))
    return [path.relative_to(source).as_posix() for path in paths]


def fingerprint(notebook: Path) -> str | None:
    """A hash of the cells' text, which running a notebook leaves alone. None if it is no notebook."""
    try:
        texts = ["".join(cell["source"]) for cell in json.loads(notebook.read_bytes())["cells"]]
    except (OSError, ValueError, KeyError, TypeError):
        return None
    # Shift+Enter on the last cell adds an empty one.
    return hashlib.sha256(json.dumps([text for text in texts if text]).encode("utf-8")).hexdigest()


def _read_record(folder: Path) -> set[str]:
    """The record's lines. A damaged one matches no notebook, so it counts as lost."""
    path = folder / RECORD
    return set(path.read_text(encoding="utf-8", errors="replace").splitlines()) if path.exists() else set()


def _add_twin(original: Path, copy: Path, number: int) -> Path:
    """Put `original` beside `copy` as NAME.v2.ipynb, say, unless it is there already."""
    while os.path.lexists(twin := copy.with_suffix(f".v{number}.ipynb")):
        if fingerprint(twin) == fingerprint(original):
            return twin
        number += 1
    _write(twin, original.read_bytes())
    return twin


def _write(path: Path, content: bytes) -> None:
    """Write all or nothing: the next run would keep half a notebook as the learner's work."""
    path.parent.mkdir(exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
