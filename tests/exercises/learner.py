"""Running source text as a learner's notebook cell would."""

import linecache
import textwrap
import zlib

import kdlearn as kd

IMPORTS = """
import bisect, collections, contextlib, functools, heapq, itertools, math, random, statistics, sys, warnings
import numpy as np
import kdlearn as kd
"""


def define(source, name="f"):
    """The function that a cell with this source defines."""
    source = textwrap.dedent(source).strip() + "\n"
    filename = f"<cell {zlib.crc32(source.encode())}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    namespace = {"__name__": "__main__"}
    exec(IMPORTS, namespace)
    exec(compile(source, filename, "exec"), namespace)
    return namespace[name]


def edited(source, *changes):
    """The source with each (old, new) pair of texts replaced."""
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source, f"{old!r} is not in the source"
        source = source.replace(old, new)
    return source


def check(name, source):
    """The verdict on the function `f` of this source."""
    return kd.check(name, define(source))


def assert_passes(label, source):
    """`label` is an exercise's name, with any description after a slash."""
    verdict = check(label.partition("/")[0], source)
    assert verdict.passed, verdict


def assert_told_why(label, source, words):
    verdict = check(label.partition("/")[0], source)
    assert verdict.status == "Not yet", verdict
    assert words in repr(verdict), verdict
