"""Rows that are no data, or whose cells may have shifted, are never learnt."""

import numpy as np
import pytest

RNG = np.random.default_rng(0)
AREA, PRICE = RNG.integers(300, 1500, 40) / 10, RNG.integers(100, 900, 40) * 1000
HOUSES = "house,area,price\n" + "".join(
    f"h{n},{a},{p}\n" for n, (a, p) in enumerate(zip(AREA, PRICE, strict=True))
)
SUMS, MEANS = f"{AREA.sum():.1f},{PRICE.sum()}", f"{AREA.mean():.1f},{PRICE.mean():.0f}"

pytestmark = pytest.mark.parametrize("mixed", [False, True])


@pytest.mark.parametrize(
    "footer",
    [
        f"Total,{SUMS}\n",
        f"TOTAL:,,{PRICE.sum()}\n",
        f"Total,{SUMS}\nSource: the land registry,,\n",
        f"\nTotal,{SUMS}\n\nPrices in euros\nChecked twice\n",
        f"Total,{SUMS}\nAverage,{MEANS}\n",
        f"Average,{MEANS}\n",
        f"Average of 40 houses,{MEANS}\n",
        f"Min,30,100000\nMean,{MEANS}\nMax,150,900000\n",
        f"Summe,{SUMS}\n",
        f"合计,{SUMS}\n",
        f",{SUMS}\n",
    ],
)
def test_a_footer_is_left_out_and_reported(load, mixed, footer):
    data = load(HOUSES + footer, mixed=mixed)
    assert data.y.tolist() == PRICE.tolist()
    assert "Left out the totals, averages or notes below the table: line" in repr(data)


@pytest.mark.parametrize("footer", ["Average,2.2\n", "Total,11\nSource: my garden\n", "Source: my garden,\n"])
def test_a_footer_among_the_numbers(load, mixed, footer):
    assert load("x,size\n5,1\n1,1\n4,2\n2,3\n7,4\n" + footer, mixed=mixed).y.tolist() == [1, 1, 2, 3, 4]


@pytest.mark.parametrize("name", ["Max", "Total Recall", "Mean Girls", "Summer house"])
def test_a_last_row_with_such_a_name_is_data(load, mixed, name):
    assert len(load(f"{HOUSES}{name},51.5,320000\n", mixed=mixed).y) == 41


def test_a_class_called_average_is_data(load, mixed):
    assert load("x,rating\n1.5,Average\n2,Good\n3,Average\n", mixed=mixed).y.tolist()[-1] == "Average"


@pytest.mark.parametrize("above", [2, 30_000])
@pytest.mark.parametrize("note", ["fine", "", '"a, b"'])
@pytest.mark.parametrize("end", ["\n", ",\n", "\r\n"])
def test_a_row_short_of_a_middle_cell_is_never_learnt_shifted(load, mixed, above, note, end):
    lines = ["x,z,price,rooms,note", *[f"1,2,30,4,{note}"] * above, f"1,30,4,{note}", f"5,6,70,8,{note}"]
    data = load(end.join(lines) + end, "price", ["x", "z"], mixed=mixed)
    assert data.y.tolist() == [30] * above + [70]
    assert f"too few cells or too many: line {above + 2}" in repr(data)


def test_nor_is_one_that_spills_into_an_empty_last_column(load, mixed):
    data = load("x,price,note\n1,900,\n2,301,700,\n3,800,\n4,750,hi\n", "price", ["x"], mixed=mixed)
    assert data.y.tolist() == [900, 800, 750]
