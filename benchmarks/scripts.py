"""Whole scripts, each in a new process, from the interpreter's start to its end."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial

from .timing import Comparison, Table, duration, race

SCRIPT = """
import numpy as np
from {module} import {model} as Model
rng = np.random.default_rng(0)
X = rng.random(({n}, {d}))
Model(5, p={p}, n_jobs=-1).fit(X, X[:, 0] > 0.5).predict(rng.random(({m}, {d})))
"""
MODELS = {
    "kdlearn": ("kdlearn", "KNNClassifier"),
    "scikit-learn": ("sklearn.neighbors", "KNeighborsClassifier"),
}
# Rows, d, queries, p. Some lie just short of the size at which the kernels are loaded, and some just past it.
SIZES = [
    (150, 4, 30, 2),
    (20_000, 3, 5000, 2),
    (100_000, 3, 1, 2),
    (100_000, 3, 10_000, 2),
    (250_000, 3, 10_000, 2),
    (20_000, 3, 100_000, 2),
    (10**6, 3, 10**6, 2),
    (20_000, 3, 3000, 1),
    (20_000, 10, 5000, 2),
    (30_000, 24, 3000, 2),
    (100_000, 64, 10_000, 2),
    (20_000, 300, 1000, 2),
    (100_000, 300, 10_000, 2),
]
FIRST_TREE = "import kdlearn as kd; kd.FastKDTree([[0.0]]).query([0.0])"


def run(quick: bool) -> Iterator[Table]:
    scripts = Comparison("A whole script: import, `fit` and `predict`", ["Rows", "d", "Queries", "p"])
    for n, d, m, p in SIZES[: 1 if quick else None]:
        calls = {
            name: partial(python, SCRIPT.format(module=module, model=model, n=n, d=d, m=m, p=p))
            for name, (module, model) in MODELS.items()
        }
        scripts.add([f"{n:,}", d, f"{m:,}", p], race(calls, seconds=7))
    yield scripts
    starting = Table("In a new process, without the interpreter's own start", ["What", "Time"])
    codes = {"`import kdlearn`": "import kdlearn", "`import sklearn.neighbors`": "import sklearn.neighbors"}
    for what, code in (codes | {"A first `FastKDTree`, with the cache filled": FIRST_TREE}).items():
        starting.rows.append([what, duration(min(seconds_inside(code) for _ in range(3)))])
    if not quick:
        with tempfile.TemporaryDirectory() as empty:
            seconds = seconds_inside(FIRST_TREE, NUMBA_CACHE_DIR=empty)
        starting.rows.append(["The same, with the cache empty", duration(seconds)])
    yield starting


def python(code: str, **environment: str) -> bytes:
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | environment  # The peers have their bytecode.
    return subprocess.check_output([sys.executable, "-c", code], env=environment)


def seconds_inside(code: str, **environment: str) -> float:
    script = f"import time; start = time.perf_counter(); {code}; print(time.perf_counter() - start)"
    return float(python(script, **environment))
