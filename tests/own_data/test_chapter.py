"""Chapter 12 on other files, with only its settings changed."""

from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from sklearn.neighbors import KNeighborsRegressor

from kdlearn.own_data.settings import SettingsError
from kdlearn.paths import NOTEBOOKS
from tests.tables.test_workbooks import workbook

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
CELLS = nbformat.read(NOTEBOOKS / "12_your_own_data.ipynb", as_version=4).cells


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run the chapter on a table or a file's bytes, and return its variables."""
    monkeypatch.chdir(tmp_path)
    pyplot.switch_backend("agg")

    def run_on(table, **settings):
        content = table if isinstance(table, bytes) else pd.DataFrame(table).to_csv(index=False).encode()
        Path("mine.csv").write_bytes(content)
        variables = {}
        for cell in CELLS:
            tags = cell.metadata.get("tags", [])
            if cell.cell_type == "code" and "stub" not in tags:
                exec(cell.source, variables)
            if "parameters" in tags:
                variables.update({"FILE": "mine.csv", "TARGET": -1, **settings})
        return variables

    yield run_on
    pyplot.close("all")


def passengers(rows=200):
    rng = np.random.default_rng(0)
    sex = rng.choice(["female", "male"], rows)
    return pd.DataFrame(
        {
            "name": [f"Person {row}" for row in range(rows)],
            "sex": sex,
            "age": np.where(rng.random(rows) < 0.2, np.nan, rng.normal(30, 9, rows).round(1)),
            "survived": 1 * ((sex == "female") != (rng.random(rows) < 0.05)),
        }
    )


def saved(name="answers.csv", **options):
    return pd.read_csv(name, dtype=str, keep_default_na=False, encoding="utf-8-sig", **options)


def test_categories_are_used_rows_are_kept_and_every_new_row_is_answered(run, capsys):
    Path("new.csv").write_text("ref,age,sex\n007,,Female\n=B2,41,male\nc,NA,unknown\n", encoding="utf-8")
    result = run(passengers(), NEW_FILE="new.csv", SAVE_AS="answers.csv")
    assert (result["data"].feature_names, len(result["train"]) + len(result["test"])) == (["sex", "age"], 200)
    assert result["model_loss"].mean() < 0.15
    assert "k-NN beats the baseline" in capsys.readouterr().out
    assert saved().iloc[:2, :4].to_numpy().tolist() == [
        ["007", "", "Female", "1"],
        ["'=B2", "41", "male", "0"],
    ]
    assert saved()["gaps"].tolist() == ["1", "0", "1"]

    Path("answers.csv").write_text("my work", encoding="utf-8")
    run(passengers(), NEW_FILE="new.csv", SAVE_AS="answers.csv")
    assert Path("answers.csv").read_text(encoding="utf-8") == "my work"
    assert "Nothing was saved" in capsys.readouterr().out


def test_classes_stay_text_in_a_spreadsheet(run):
    rng = np.random.default_rng(0)
    codes = np.append(np.repeat([0, 1, 2], 30), 3)
    labels = np.array(["=1+1", "山鸢尾", "1-2", "rare"])
    Path("new.csv").write_text("b;$a$\n0;0,5\n0;9\n0;18\n0;-50\n", encoding="utf-8")
    table = {"id": range(91), "$a$": rng.normal(9 * codes), "b": rng.normal(size=91), "kind": labels[codes]}
    run(table, NEW_FILE="new.csv", SAVE_AS="answers.csv")
    assert saved(sep=";")["prediction"].tolist() == ["'=1+1", "山鸢尾", "'1-2", "'=1+1"]
    assert saved(sep=";")["unusual"].tolist() == ["False", "False", "False", "True"]


def test_numbers_are_scored_as_a_plain_calculation_would_and_without_a_leak(run):
    rng = np.random.default_rng(0)
    size, is_flat = rng.normal(80, 20, 120), rng.random(120) < 0.5
    y = 1000 * size - 30_000 * is_flat
    table = pd.DataFrame({"size": size, "type": np.where(is_flat, "flat", "house"), "price": y})
    table.loc[7, "size"] = np.nan
    result = run(table)
    train, test = result["train"], result["test"]
    assert (result["task"], result["new"], sorted([*train, *test])) == ("regression", None, list(range(120)))
    filled = table["size"].fillna(table["size"][train].median()).to_numpy()
    points = np.column_stack([filled / filled[train].std(), is_flat, ~is_flat])
    peer = KNeighborsRegressor(result["k"], p=result["p"]).fit(points[train], y[train])
    error = np.mean((peer.predict(points[test]) - y[test]) ** 2)
    assert result["model_loss"].mean() == pytest.approx(error)
    assert result["low"] < np.sqrt(error) < result["high"]
    assert result["guess"] == pytest.approx(y[train].mean())

    table.loc[test, ["size", "type"]] = [[rng.normal(9000), "tent"] for _ in test]
    np.testing.assert_array_equal([*run(table)["curves"].values()], [*result["curves"].values()])


def test_copied_rows_are_kept_and_do_not_make_noise_look_learnable(run, capsys):
    rng = np.random.default_rng(0)
    noise = pd.DataFrame(rng.normal(size=(120, 3)), columns=list("abc")).assign(y=rng.integers(2, size=120))
    result = run(pd.concat([noise] * 3))
    assert len(result["y"]) == 360
    assert not set(result["train"] % 120) & set(result["test"] % 120)
    assert result["results"][2].scores[0] < 0.7
    assert "cannot tell k-NN from the baseline" in capsys.readouterr().out


def test_rows_that_match_by_chance_are_kept(run, capsys):
    rng = np.random.default_rng(0)
    y = np.arange(300) % 3 == 0
    X = np.where(y[:, None], rng.integers(1, 11, (300, 8)), 1 + (rng.random((300, 8)) > 0.85))
    result = run(pd.DataFrame(X).add_prefix("x").assign(y=y))
    assert len(result["train"]) + len(result["test"]) == 300
    assert 0.2 < result["y_test"].mean() < 0.45
    assert "too large for that, and are split row by row" in capsys.readouterr().out


def test_a_tiny_table_of_one_feature(run, capsys):
    run({"x": np.arange(10) / 4, "kind": list("aaaaabbbbb")})
    assert "the bootstrap is not to be trusted" in capsys.readouterr().out


def test_new_rows_on_a_second_sheet(run):
    rows = [["x", "kind"], *([row / 2, "low" if row < 10 else "high"] for row in range(20))]
    book = workbook(known=rows, later=[["x"], [0.2], [9.1]])
    with pytest.raises(
        SettingsError, match='very rows that the model learns from.*later.*NEW_OPTIONS = {"sheet"'
    ):
        run(book, NEW_FILE="mine.csv")
    result = run(book, NEW_FILE="mine.csv", OPTIONS={"sheet": "known"}, NEW_OPTIONS={"sheet": "later"})
    assert result["answers"]["prediction"].tolist() == ["low", "high"]


def test_the_encoding_applies_to_both_files(run):
    table = pd.DataFrame({"рост": np.arange(20) / 2, "вид": ["низкий"] * 10 + ["высокий"] * 10})
    Path("new.csv").write_text("рост\n0.2\n", encoding="cp1251")
    result = run(
        table.to_csv(index=False).encode("cp1251"), NEW_FILE="new.csv", OPTIONS={"encoding": "cp1251"}
    )
    assert result["answers"]["prediction"].tolist() == ["низкий"]


PRICES = {"x": np.arange(30) / 4, "price": np.arange(30) * 1.5}


@pytest.mark.parametrize(
    ("table", "settings", "message"),
    [
        (PRICES, {"FILE": "absent.csv"}, "There is no file"),
        (PRICES, {"TARGET": "cost"}, "no column called 'cost'"),
        (PRICES, {"FEATURES": "x"}, "FEATURES must be a list"),
        (PRICES, {"TASK": "guess"}, "TASK must be"),
        (PRICES, {"TASK": "classification"}, "line 3, column 'price': '1.5' is a measurement"),
        (PRICES, {"OPTIONS": {"delimiter": ";"}}, "entries of OPTIONS can be"),
        (PRICES, {"SAVE_AS": "out.csv"}, "Set NEW_FILE"),
        (PRICES, {"NEW_FILE": "new.csv", "SAVE_AS": "out.xlsx"}, "must end in .csv"),
        (PRICES, {"NEW_FILE": "new.csv", "SAVE_AS": "absent/out.csv"}, "There is no folder"),
        (PRICES, {"NEW_FILE": "bad.csv"}, r"bad.csv: line 3.*set NEW_OPTIONS = {\"missing\": \['-'\]}"),
        ({**PRICES, "price": [*range(29), "-"]}, {"TASK": "regression"}, "mine.csv: line 31, column 'price'"),
        ({**PRICES, "price": [1, 2, "lots"] * 10}, {"TASK": "regression"}, "line 4, column 'price': 'lots'"),
        ({**PRICES, "price": [f"{row} kg" for row in range(30)]}, {}, "too many to be classes"),
        ({**PRICES, "x": [*range(0, 58, 2), "?!"]}, {}, r"set OPTIONS = {\"missing\".*use FEATURES to"),
        ({"x": [1.5, 2], "kind": ["a", "b"]}, {}, "needs 10"),
    ],
)
def test_a_mistake_stops_the_cell_under_the_settings_in_their_words(run, capsys, table, settings, message):
    Path("new.csv").write_text("x\n1\n", encoding="utf-8")
    Path("bad.csv").write_text("x\n1.5\n-\n2\n", encoding="utf-8")
    with pytest.raises(SettingsError, match=message) as stopped:
        run(table, **settings)
    assert capsys.readouterr().out == ""
    assert "Settings" in stopped.value._render_traceback_()[-1]
    assert "features=" not in str(stopped.value)
