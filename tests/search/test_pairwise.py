"""`pairwise_distances` gives the same bits with the kernels as without."""

import math

import numpy as np
import pytest

import kdlearn as kd
from tests.indexes import kernels
from tests.search.awkward import draw, every_kind


@every_kind
@pytest.mark.parametrize("options", [{"p": 1}, {"p": 2}, {"p": math.inf}, {"metric": "cosine"}])
def test_the_kernel_agrees_with_numpy(kind, options):
    for n, d in [(16, 1), (37, 3), (150, 70), (40, 300)]:
        points, queries = draw(kind, n, d, 9)
        outcomes = []
        for compiled in (True, False):
            try:
                with kernels(compiled):
                    outcomes.append(kd.pairwise_distances(queries, points, **options))
            except ValueError as refusal:
                outcomes.append(str(refusal))
        np.testing.assert_array_equal(*outcomes)
