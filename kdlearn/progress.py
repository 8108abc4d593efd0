"""A progress bar that appears only once the work has proved slow."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

PATIENCE_SECONDS = 1.5


def is_quiet() -> bool:
    """Whether KDLEARN_QUIET asks for no progress bars or notices."""
    return os.environ.get("KDLEARN_QUIET", "") not in ("", "0")


def with_progress(items: Iterable[Item], total: int, description: str) -> Iterator[Item]:
    """Yield the items, showing a bar for those left after PATIENCE_SECONDS."""
    remaining = iter(items)
    deadline = time.monotonic() + PATIENCE_SECONDS
    for done, item in enumerate(remaining, start=1):
        yield item
        if done < total and time.monotonic() > deadline and not is_quiet():
            # Importing tqdm and making a bar cost more than a whole small query.
            from tqdm import tqdm

            # A bar of text, unlike a widget, leaves no error in a saved notebook. There, stderr is red.
            file = sys.stdout if "ipykernel" in sys.modules else sys.stderr
            yield from tqdm(remaining, desc=description, initial=done, total=total, leave=False, file=file)
