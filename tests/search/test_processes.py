"""Pickles, forks, threads and Ctrl-C."""

import _thread
import multiprocessing
import os
import pickle
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pytest

import kdlearn as kd
from kdlearn.search import auto, blocks
from kdlearn.search.products import ProductScan
from tests.indexes import every_algorithm, every_index
from tests.search.awkward import draw


def answers(index, queries):
    return index.query(queries, 5), index.query(queries[0], 5), index.count_radius(queries, 0.1)


@every_index
def test_a_pickle_answers_alike(make_index):
    points, queries = draw("tenths", 1000, 3, 70)
    index = make_index(points)
    before = answers(index, queries)
    np.testing.assert_equal(answers(pickle.loads(pickle.dumps(index)), queries), before)


@every_algorithm
def test_read_only_arrays_serve(algorithm, tmp_path):
    points, queries = draw("uniform", 1000, 3, 70)
    model = kd.KNNRegressor(algorithm=algorithm).fit(points, points[:, 0])
    joblib.dump((model, queries), tmp_path / "model")
    mapped, mapped_queries = joblib.load(tmp_path / "model", mmap_mode="r")
    np.testing.assert_array_equal(mapped.predict(mapped_queries), model.predict(queries))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="This system cannot fork.")
@pytest.mark.parametrize("index_class", [kd.FastKDTree, kd.LinearScan, ProductScan, auto.AutoIndex])
def test_query_fork_query(index_class):
    points, queries = draw("uniform", 3000, 3, 2000)
    index = index_class(points)
    before = answers(index, queries)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: np.testing.assert_equal(answers(index, queries), before), daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0


@every_index
def test_threads_at_once_on_a_new_index(make_index):
    points, queries = draw("uniform", 2000, 4, 200)
    index, batches = make_index(points), [queries[start:] for start in range(0, 200, 25)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda batch: answers(index, batch), batches))
    np.testing.assert_equal(found, [answers(kd.LinearScan(points), batch) for batch in batches])


@pytest.fixture
def ctrl_c():
    """A background job starts with Ctrl-C ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(
    ("index_class", "n", "d", "m", "p"),
    [
        (kd.FastKDTree, 100_000, 30, 100_000, 2),
        (kd.FastKDTree, 5000, 784, 5000, 1.5),
        (kd.LinearScan, 5000, 784, 5000, 1.5),
        (ProductScan, 100_000, 30, 100_000, 2),
    ],
)
def test_ctrl_c_ends_a_long_batch_and_its_threads(index_class, n, d, m, p, workers, ctrl_c):
    points, queries = draw("uniform", n, d, m)
    index = index_class(points)
    blocks._pool.cache_clear()
    threading.Timer(0.2, _thread.interrupt_main).start()
    start = time.process_time()
    with pytest.raises(KeyboardInterrupt):
        index.query(queries, 3, p=p, workers=workers)
    blocks._pool(os.getpid()).shutdown()
    blocks._pool.cache_clear()
    # Work done, not time passed, so that a busy machine cannot fail this. The whole batch takes far more.
    assert time.process_time() - start < 2
    assert index.query(points[7], p=p)[1] == [7]


def test_ctrl_c_is_heard_during_one_call_that_cannot_be_cut_short(ctrl_c):
    released = threading.Event()

    def call():
        _thread.interrupt_main()
        released.wait()

    with pytest.raises(KeyboardInterrupt):
        blocks.in_background(call)
    released.set()


def test_an_error_on_another_thread_reaches_the_caller():
    failed = threading.Event()

    def job(_):
        if threading.current_thread() is not threading.main_thread():
            failed.set()
            raise ZeroDivisionError
        yield failed.wait()

    with pytest.raises(ZeroDivisionError):
        blocks.run(job, 9, 1, workers=2)
