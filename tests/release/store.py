"""Store what users keep, with a release installed: `python tests/release/store.py VERSION`.

The archives are made once, by the release that they are named after, and never again.
"""

import json
import pickle
import sys
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

import kdlearn as kd
from kdlearn.cli import main

DISTANCES = {"p2": {}, "p1": {"p": 1}, "p1.5": {"p": 1.5}, "cosine": {"metric": "cosine"}}


def store_course(archive):
    """A learner's folder as `kdlearn start` leaves it, less the outputs, which are most of its size."""
    with tempfile.TemporaryDirectory() as folder:
        main(["start", folder, "--copy-only"])
        archive.write(Path(folder, ".kdlearn-versions"), ".kdlearn-versions")
        for path in sorted(Path(folder).rglob("*.ipynb")):
            notebook = json.loads(path.read_bytes())
            for cell in notebook["cells"]:
                if cell["cell_type"] == "code":
                    cell.update(outputs=[], execution_count=None)
            archive.writestr(path.relative_to(folder).as_posix(), json.dumps(notebook, indent=1))


def indexes(points):
    for kind in (kd.LinearScan, kd.KDTree, kd.FastKDTree):
        for metric in ("minkowski", "cosine"):
            yield f"{kind.__name__}-{metric}", kind(points, metric=metric)
    edited = kd.KDTree(points[:30], axis_rule="variance")
    edited.insert(points[30])
    edited.remove(3)
    yield "KDTree-edited", edited


def estimators(points):
    labels, values = np.where(points[:, 0] > 0, "high", "low"), points.sum(axis=1)
    for algorithm in ("auto", "brute", "kd_tree", "textbook"):
        for name, options in DISTANCES.items():
            yield (
                f"classifier-{algorithm}-{name}",
                kd.KNNClassifier(algorithm=algorithm, **options).fit(points, labels),
            )
        grown = kd.KNNRegressor(3, weights="distance", algorithm=algorithm).fit(points[:-5], values[:-5])
        yield f"regressor-{algorithm}-grown", grown.partial_fit(points[-5:], values[-5:])
    yield "classifier-frame", kd.KNNClassifier().fit(pd.DataFrame(points).add_prefix("x"), labels)


def store_pickles(archive):
    """Each object beside some queries, and the answers that it gave them."""
    rng = np.random.default_rng(0)
    narrow, wide = rng.integers(-99, 99, (200, 3)) / 8, rng.integers(-1, 2, (3000, 400)) / 2
    models = [*indexes(narrow), *estimators(narrow)]
    models.append(("classifier-auto-wide", kd.KNNClassifier().fit(wide, np.arange(len(wide)) % 3)))
    for name, model in models:
        queries = rng.normal(size=(8, 400 if "wide" in name else 3))
        asked = pd.DataFrame(queries).add_prefix("x") if "frame" in name else queries
        distances, rows = model.kneighbors(asked, 4) if hasattr(model, "fit") else model.query(asked, 4)
        answers = {"queries": queries, "distances": distances, "rows": rows}
        if hasattr(model, "fit"):
            answers["predictions"] = model.predict(asked)
        archive.writestr(f"{name}.json", json.dumps({key: value.tolist() for key, value in answers.items()}))
        archive.writestr(f"{name}.pickle", pickle.dumps(model))


if __name__ == "__main__":
    for kind, store in {"course": store_course, "pickles": store_pickles}.items():
        with zipfile.ZipFile(
            Path(__file__).with_name(f"{kind}-{sys.argv[1]}.zip"), "x", zipfile.ZIP_LZMA
        ) as file:
            store(file)
