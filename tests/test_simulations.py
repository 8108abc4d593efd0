"""Chapter 10's own cells must arrive at the values that theory gives."""

import re

import nbformat
import numpy as np
import pytest

import kdlearn as kd
from kdlearn.paths import NOTEBOOKS


@pytest.fixture
def printed(capsys):
    """Run the cells that hold these texts, and return the decimals that they print."""
    chapter = nbformat.read(NOTEBOOKS / "10_high_dimensions.ipynb", as_version=4)
    sources = [cell.source for cell in chapter.cells if cell.cell_type == "code"]

    def run(*texts):
        namespace = {"np": np, "kd": kd}
        for text in texts:
            (source,) = (source for source in sources if text in source)
            exec(source, namespace)
        return [float(number) for number in re.findall(r"\d\.\d+", capsys.readouterr().out)]

    return run


def test_the_edge_of_a_box_that_holds_a_hundredth_of_the_points(printed):
    simulated = printed("np.quantile(")[::2]
    assert simulated == pytest.approx([0.1, 0.63, 0.955], abs=0.003)


def test_the_nearest_of_500_points_is_halfway_to_the_rim(printed):
    exact = [round((1 - 0.5 ** (1 / 500)) ** (1 / d), 2) for d in (2, 10)]
    assert printed("def ball_points") == exact == [0.04, 0.52]


def test_the_bayes_error_one_neighbour_and_the_cover_hart_bound(printed):
    assert printed("def sample", "def error_rate") == pytest.approx([1 / 4, 1 / 3, 3 / 8], abs=0.004)
