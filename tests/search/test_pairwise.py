"""`pairwise_distances` gives the same bits with the kernels as without."""

import math

import numpy as np
import pytest

import kdlearn as kd
from kdlearn.search import pairwise
from tests.search.awkward import draw, every_kind


@every_kind
@pytest.mark.parametrize("options", [{"p": 1}, {"p": 2}, {"p": math.inf}, {"metric": "cosine"}])
def test_the_kernel_agrees_with_numpy(kind, options, monkeypatch):
    monkeypatch.setattr(pairwise, "MOST_COORDINATES", 2000)
    for n, d in [(16, 1), (37, 3), (150, 70), (40, 300)]:
        points, queries = draw(kind, n, d, 9)
        outcomes = []
        for compiled in (True, False):
            monkeypatch.setattr(pairwise, "kernels_earned", lambda gain, answer=compiled: answer)
            try:
                outcomes.append(kd.pairwise_distances(queries, points, **options))
            except ValueError as refusal:
                outcomes.append(str(refusal))
        np.testing.assert_array_equal(*outcomes)
