"""A fitted model's answer depends on nothing but the query."""

import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kdlearn as kd
from kdlearn.search import blocks
from tests.indexes import kernels

DISTANCES = [*({"p": p} for p in (0.3, 0.5, 1, 1.5, 2, 3, 40, math.inf)), {"metric": "cosine"}]
# How a model may be asked: the batch's size, the threads, with or without the kernels, and after a pickle.
ways = st.tuples(st.sampled_from([1, 7, 70]), st.sampled_from([1, 2]), st.booleans(), st.booleans())


@pytest.mark.parametrize("options", DISTANCES, ids=str)
@settings(max_examples=12)
@given(
    shape=st.sampled_from([(40, 2), (1500, 3), (700, 9), (400, 40)]),
    k=st.sampled_from([1, 5, 33]),
    seed=st.integers(0, 99),
    calls=st.lists(ways, min_size=3, max_size=5),
)
def test_every_way_of_asking_gives_the_same_bits(options, shape, k, seed, calls):
    rng = np.random.default_rng(seed)
    # Tenths make many distances that are equal on paper, and differ in their last bits.
    X, queries = rng.integers(1, 10, shape) / 10, rng.integers(0, 10, (70, shape[1])) / 10 + 0.05
    y = rng.integers(3, size=len(X))
    reference = kd.KNNClassifier(k, algorithm="brute", **options).fit(X, y)
    expected = *reference.kneighbors(queries), reference.predict(queries)
    model = kd.KNNClassifier(k, **options).fit(X, y)
    for m, n_jobs, compiled, pickled in calls:
        with kernels(compiled), pytest.MonkeyPatch.context() as patch:
            patch.setattr(blocks, "THREAD_COST", 0)
            patch.setattr(blocks, "NUMPY_THREAD_COST", 0)
            # A process without the kernels can only have the model by way of a pickle.
            model = pickle.loads(pickle.dumps(model)) if pickled or not compiled else model
            some = rng.permutation(70)[:m]
            model.set_params(n_jobs=n_jobs)
            found = *model.kneighbors(queries[some]), model.predict(queries[some])
        np.testing.assert_equal(found, tuple(part[some] for part in expected))


def test_the_same_call_again_and_again_as_the_kernels_arrive():
    rng = np.random.default_rng(0)
    X, queries = rng.integers(0, 10, (3000, 3)) / 10, rng.integers(0, 10, (300, 3)) / 10 + 0.05
    model = kd.KNNClassifier(5, p=1.5).fit(X, rng.integers(3, size=3000))
    with kernels(False):
        first = model.predict(queries)
    with kernels(True):
        for _ in range(10):
            np.testing.assert_array_equal(model.predict(queries), first)
