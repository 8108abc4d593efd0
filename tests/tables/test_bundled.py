import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

import kdlearn as kd
from kdlearn.paths import DATA


@pytest.mark.parametrize("name", ["iris", "wine", "digits"])
def test_table_equals_scikit_learns(name):
    ours, theirs = getattr(kd, f"load_{name}")(), getattr(datasets, f"load_{name}")()
    np.testing.assert_array_equal(ours.X, theirs.data)
    np.testing.assert_array_equal(np.unique(ours.y, return_inverse=True)[1], theirs.target)


@pytest.mark.parametrize("name", ["iris", "wine", "digits", "cars", "cities"])
def test_load_table_agrees_with_the_loader(name):
    bundled, read = getattr(kd, f"load_{name}")(), kd.load_table(DATA / f"{name}.csv", -1)
    assert (read.feature_names, read.target_name) == (bundled.feature_names, bundled.target_name)
    for field in ("X", "y", "lines"):
        np.testing.assert_array_equal(getattr(read, field), getattr(bundled, field))


def test_penguins_are_the_measured_birds():
    frame = pd.read_csv(DATA / "penguins.csv").dropna(subset="body_mass_g")
    data = kd.load_penguins()
    np.testing.assert_array_equal(data.X, frame.iloc[:, 2:6])
    assert data.y.tolist() == frame["species"].tolist()
    assert "Left out 2 rows" in repr(data)


def test_cities_are_where_they_should_be():
    cities = kd.load_cities()
    assert cities.X[cities.y == "Lima, PE"][0] == pytest.approx([-12.04, -77.03], abs=0.05)
    assert (np.abs(cities.X) <= [90, 180]).all()


@pytest.mark.parametrize("name", ["iris", "wine", "digits", "cars", "penguins", "cities"])
def test_readme_gives_the_shape(name):
    rows, features = getattr(kd, f"load_{name}")().X.shape
    assert f"`kd.load_{name}()` | {rows:,} × {features} |" in (DATA / "README.md").read_text(encoding="utf-8")
