"""Chapter 12 on other files, with only its settings changed."""

import csv

import nbformat
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from kdlearn.paths import NOTEBOOKS

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run the chapter on a table, and return its variables."""
    monkeypatch.chdir(tmp_path)
    pyplot.switch_backend("agg")
    cells = nbformat.read(NOTEBOOKS / "12_your_own_data.ipynb", as_version=4).cells

    def run_on(table, **settings):
        pd.DataFrame(table).to_csv("mine.csv", index=False)
        variables = {}
        for cell in cells:
            tags = cell.metadata.get("tags", [])
            if cell.cell_type == "code" and "stub" not in tags:
                exec(cell.source, variables)
            if "parameters" in tags:
                variables.update(FILE="mine.csv", TARGET=-1, **settings)
        return variables

    yield run_on
    pyplot.close("all")


def test_classes_and_saved_predictions(run, tmp_path, capsys):
    rng = np.random.default_rng(0)
    codes = np.append(np.repeat([0, 1], 50), 2)
    labels = np.array(["=1+1", "山鸢尾", "rare"])
    table = {"id": range(101), "$a$": rng.normal(9 * codes), "b": rng.normal(size=101), "kind": labels[codes]}
    (tmp_path / "new.csv").write_text("b;$a$\n0;0,5\n0;NA\n0;9\n0;-50\n", encoding="utf-8")
    saved = tmp_path / "answers.csv"

    result = run(table, NEW_FILE="new.csv", SAVE_AS=saved.name)
    assert (result["task"], result["names"]) == ("classification", ["$a$", "b"])
    assert "k-NN beats the baseline" in capsys.readouterr().out
    with saved.open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["line"], row["prediction"], row["unusual"]) for row in csv.DictReader(file)]
    assert rows == [("2", "'=1+1", "False"), ("4", "山鸢尾", "False"), ("5", "'=1+1", "True")]

    saved.write_text("my work", encoding="utf-8")
    run(table, NEW_FILE="new.csv", SAVE_AS=saved.name)
    assert saved.read_text(encoding="utf-8") == "my work"
    assert "Nothing was saved" in capsys.readouterr().out


def test_numbers_are_scored_as_scikit_learn_would_and_without_a_leak(run):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(120, 2)) * [1, 1000]
    y = X[:, 0] + X[:, 1] / 1000
    result = run({"a": X[:, 0], "b": X[:, 1], "price": y})
    train, test = result["train"], result["test"]
    assert (result["task"], result["new"]) == ("regression", None)
    assert sorted([*train, *test]) == list(range(120))
    peer = make_pipeline(StandardScaler(), KNeighborsRegressor(result["k"], p=result["p"]))
    errors = peer.fit(X[train], y[train]).predict(X[test]) - y[test]
    assert result["score"](result["model_loss"]) == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert result["low"] < np.sqrt(np.mean(errors**2)) < result["high"]
    assert result["guess"] == pytest.approx(y[train].mean())

    X[test] = rng.normal(size=(len(test), 2)) * [1000, 1]
    again = run({"a": X[:, 0], "b": X[:, 1], "price": y})
    assert again["curves"].keys() == result["curves"].keys()
    np.testing.assert_array_equal(list(again["curves"].values()), list(result["curves"].values()))


def test_copied_rows_do_not_make_noise_look_learnable(run, capsys):
    rng = np.random.default_rng(0)
    noise = pd.DataFrame(rng.normal(size=(120, 3)), columns=list("abc")).assign(y=rng.integers(2, size=120))
    assert len(run(pd.concat([noise] * 3))["y"]) == 120
    assert "cannot tell k-NN from the baseline" in capsys.readouterr().out


def test_rows_that_match_by_chance_are_kept(run):
    rng = np.random.default_rng(0)
    a, b = rng.integers(3, size=(2, 200))
    assert len(run({"a": a, "b": b, "y": a > b})["y"]) == 200


def test_a_tiny_table_of_one_feature(run, capsys):
    run({"x": np.arange(10) / 4, "kind": list("aaaaabbbbb")})
    assert "With only 2 test rows" in capsys.readouterr().out
