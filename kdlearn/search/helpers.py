"""Threads that wait a moment for more work, because starting one takes as long as hundreds of queries."""

import os
import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import Any

# They then end, so that a program at rest has no threads of ours.
PATIENCE_SECONDS = 0.1

# The mailboxes of the threads that are waiting.
_waiting: list[SimpleQueue[Any]] = []
if hasattr(os, "register_at_fork"):  # A forked child inherits the list, but not the threads.
    os.register_at_fork(after_in_child=_waiting.clear)


def start(task: Callable[[], None]) -> "threading.Lock":
    """Run a task, which must not raise, on another thread. The lock that is returned opens when it ends."""
    busy = threading.Lock()
    busy.acquire()
    try:
        _waiting.pop().put((task, busy))
    except IndexError:
        mailbox: SimpleQueue[Any] = SimpleQueue()
        mailbox.put((task, busy))
        threading.Thread(target=_serve, args=(mailbox,), name="kdlearn", daemon=True).start()
    return busy


def _serve(mailbox: SimpleQueue[Any]) -> None:
    while True:
        try:
            task, busy = mailbox.get(timeout=PATIENCE_SECONDS)
        except Empty:
            try:
                _waiting.remove(mailbox)
            except ValueError:  # Someone has just taken this mailbox, and is about to fill it.
                task, busy = mailbox.get()
            else:
                return
        task()
        del task  # It may hold large arrays.
        _waiting.append(mailbox)
        busy.release()
