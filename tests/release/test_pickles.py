"""Indexes and estimators that a release pickled still open, answer the same and can still grow."""

import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ARCHIVES = map(zipfile.Path, sorted(Path(__file__).parent.glob("pickles-*.zip")))
PICKLES = [path for archive in ARCHIVES for path in archive.iterdir() if path.suffix == ".pickle"]

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


def stored(path):
    answers = json.loads((path.parent / f"{path.stem}.json").read_bytes())
    queries = np.array(answers["queries"])
    queries = pd.DataFrame(queries).add_prefix("x") if "frame" in path.stem else queries
    return pickle.loads(path.read_bytes()), queries, answers


@pytest.mark.parametrize("path", PICKLES, ids=lambda path: path.stem)
def test_it_answers_as_it_did_and_pickles_again(path):
    opened, queries, answers = stored(path)
    for model in (opened, pickle.loads(pickle.dumps(opened))):
        distances, rows = model.kneighbors(queries, 4) if hasattr(model, "fit") else model.query(queries, 4)
        assert rows.tolist() == answers["rows"]
        np.testing.assert_allclose(distances, answers["distances"], rtol=1e-10)
        if hasattr(model, "fit"):
            assert model.predict(queries).tolist() == pytest.approx(answers["predictions"])


@pytest.mark.parametrize("path", [p for p in PICKLES if p.stem[0].islower()], ids=lambda path: path.stem)
def test_an_estimator_takes_more_rows(path):
    model, queries, answers = stored(path)
    before = model.n_samples_fit_
    model.partial_fit(queries, answers["predictions"])
    assert model.kneighbors(queries, 1)[1].ravel().tolist() == list(range(before, before + len(queries)))
