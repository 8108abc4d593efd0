"""The threads behind a shared job."""

import threading
from concurrent.futures import ThreadPoolExecutor

from kdlearn.search import helpers


def thread_used():
    used = []
    assert helpers.start(lambda: used.append(threading.current_thread())).acquire(timeout=30)
    return used[0]


def test_a_thread_serves_the_next_job_too_and_then_ends(monkeypatch):
    monkeypatch.setattr(helpers, "PATIENCE_SECONDS", 1)
    first = thread_used()
    assert thread_used() is first is not threading.current_thread()
    first.join(30)
    assert not first.is_alive()


def test_no_task_is_lost_to_a_thread_that_is_about_to_end(monkeypatch):
    monkeypatch.setattr(helpers, "PATIENCE_SECONDS", 2e-5)
    with ThreadPoolExecutor(4) as callers:
        used = list(callers.map(lambda _: thread_used(), range(2000)))
    assert {thread.name for thread in used} == {"kdlearn"}
