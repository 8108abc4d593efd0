"""When the kernels are loaded, what happens when they cannot be, and their checked mode."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from kdlearn.search import auto
from kdlearn.search.fast import loader

START = """
import sys, numpy as np, kdlearn as kd
from kdlearn.search import auto
rng = np.random.default_rng(0)
def large_job():
    X = rng.random((20_000, 2))
    return (kd.KNNRegressor(1, p=1).fit(X, X[:, 0]).predict(X[:6000]) == X[:6000, 0]).all()
"""


def python(code, **environment):
    auto.warm_up()  # So that the cache is full.
    command = [sys.executable, "-c", START + code]
    result = subprocess.run(command, env=os.environ | environment, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
    return result


def test_small_work_never_imports_numba():
    code = """
for data in (kd.load_iris(), kd.load_digits()):
    kd.KNNClassifier().fit(data.X, data.y).predict(data.X)
    kd.select_k(data.X, data.y)
kd.KNNRegressor(p=3).fit(rng.random((500, 4)), rng.random(500)).predict(rng.random((100, 4)))
kd.pairwise_distances(rng.random((1000, 8)), rng.random((1000, 8)))
index = auto.AutoIndex(rng.random((3000, 3)))
for query in rng.random((500, 3)):
    index.query(query)
print(auto.is_compiled(), auto.is_warm(), "numba" in sys.modules)"""
    assert python(code).stdout.split() == ["True", "False", "False"]


def test_the_plain_indexes_need_only_numpy_and_no_thread():
    code = """
import threading
threading.Thread.start = None
points = rng.random((200, 3))
kd.KDTree(points).trace(points[0]), kd.LinearScan(points).query(points, 3)
kd.pairwise_distances(points, points)
print(sorted({"numba", "scipy", "sklearn", "threadpoolctl"} & set(sys.modules)))"""
    assert python(code).stdout.strip() == "[]"


def test_large_work_loads_the_kernels_without_compiling():
    result = python("print(large_job(), auto.is_warm())", KDLEARN_QUIET="0")
    assert (result.stdout.split(), result.stderr) == (["True", "True"], "")


@pytest.mark.parametrize("newest_tried", ["(99, 0)", "(0, 0)"])
def test_cached_kernels_start_the_compiler_only_on_an_untried_numba(newest_tried):
    code = f"""
import numba, kdlearn.search.fast.kernels as kernels
kernels.NEWEST_TRIED = min(kernels.NEWEST_TRIED, {newest_tried})
print(large_job(), "numba.np.arraymath" in sys.modules, numba.version_info.short > kernels.NEWEST_TRIED)"""
    right, found, untried = python(code).stdout.split()
    assert (right, found) == ("True", untried)


@pytest.mark.parametrize(("setup", "loaded"), [("", "False"), ("import ipykernel", "True")])
def test_one_middling_job_loads_them_only_in_a_notebook(setup, loaded):
    code = (
        f"{setup}\nkd.AutoIndex(rng.random((20_000, 3))).query(rng.random((5000, 3)))\nprint(auto.is_warm())"
    )
    assert python(code).stdout.strip() == loaded


def test_a_script_that_repeats_middling_work_loads_them_and_keeps_its_answers():
    code = """
index, queries = kd.AutoIndex(rng.random((20_000, 3))), rng.random((1000, 3))
first, was_warm = index.query(queries, p=1), auto.is_warm()
print(was_warm, all(np.array_equal(first, index.query(queries, p=1)) for _ in range(20)), auto.is_warm())"""
    assert python(code).stdout.split() == ["False", "True", "True"]


def test_ctrl_c_while_numba_is_imported_spoils_nothing():
    code = """
import _thread, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.
heard = threading.Event()
class Interrupter:
    def find_spec(self, name, *_):
        if name == "numba.core.typing" and not heard.is_set():
            _thread.interrupt_main()
            heard.wait()
sys.meta_path.insert(0, Interrupter())
try:
    large_job()
except KeyboardInterrupt:
    heard.set()
print(heard.is_set(), large_job(), auto.is_warm())"""
    assert python(code).stdout.split() == ["True"] * 3


@pytest.mark.parametrize(
    ("setup", "environment", "reason"),
    [
        ("", {"NUMBA_DISABLE_JIT": "1"}, "NUMBA_DISABLE_JIT"),
        ("sys.modules['numba'] = None", {}, "import of numba"),
        ("import numba; numba.njit = lambda **_: 1 / 0", {}, "division by zero"),
    ],
)
def test_without_numba_the_estimators_answer_and_the_tree_says_why_it_cannot(setup, environment, reason):
    code = f"""{setup}
auto.warm_up()
print(large_job(), auto.is_warm())
try:
    kd.FastKDTree([[0]])
except RuntimeError as error:
    print(error)"""
    answer, message = python(code, **environment).stdout.splitlines()
    assert answer == "True False"
    assert "FastKDTree needs numba" in message and reason in message


def test_with_nowhere_to_cache_it_compiles_and_says_so(tmp_path):
    code = """
auto.AutoIndex(rng.random((150, 2))).query(rng.random((40_000, 2)), 5)
print(auto.is_compiled(), "numba" in sys.modules)
import tempfile
def refuse(*arguments, **options):
    raise PermissionError
tempfile.TemporaryFile = refuse  # numba tries each cache folder with one.
print(*kd.FastKDTree([[0], [5]]).query([4])[1], auto.is_warm())"""
    result = python(code, KDLEARN_QUIET="0", NUMBA_CACHE_DIR=str(tmp_path))
    assert result.stdout.split() == ["False", "False", "1", "True"]
    assert result.stderr.count("compiling") == 1
    assert not list(tmp_path.rglob("*.nbc"))


def test_a_damaged_cache_is_compiled_again_and_mended(tmp_path):
    options = {"KDLEARN_QUIET": "0", "NUMBA_CACHE_DIR": str(tmp_path)}
    code = "print(*kd.FastKDTree([[0], [5]]).query([4])[1])"
    python(code, **options)
    next(tmp_path.rglob("*measure_all*.nbi")).write_bytes(b"")
    cut = next(tmp_path.rglob("*chain_equal*.nbc"))
    cut.write_bytes(cut.read_bytes()[:100])
    first, second = python(code, **options), python(code, **options)
    assert (first.stdout.strip(), "compiling" in first.stderr) == ("1", True)
    assert (second.stdout.strip(), second.stderr) == ("1", "")


def test_the_caches_tag_follows_the_constants_in_distances_py(tmp_path):
    package = Path(auto.__file__).parents[1]
    shutil.copytree(package, tmp_path / "kdlearn", ignore=shutil.ignore_patterns("__pycache__"))
    command = [sys.executable, "-c", f"from {loader.__name__} import _fingerprint; print(_fingerprint())"]
    before = subprocess.check_output(command, cwd=tmp_path)
    os.utime(tmp_path / "kdlearn" / "distances.py", (0, 0))
    assert subprocess.check_output(command, cwd=tmp_path) != before


def test_the_checked_mode_catches_a_wrong_type_and_a_short_array():
    code = """
from kdlearn.search.fast.loader import kernels
table, scratch = np.zeros((2, 3)), [np.empty(size, np.int32) for size in (5, 2, 2, 2)]
for points in [table, table.astype("f"), table[:, ::2], np.zeros(5)]:
    try:
        print(kernels().chain_equal(points, 3, *scratch))
    except Exception as error:
        print(type(error).__name__)"""
    found = python(code, KDLEARN_CHECKED="1").stdout.split()
    assert found == ["1", "TypeError", "TypeError", "IndexError"]


def test_the_properties_hold_in_the_checked_mode():
    files = [
        "test_properties.py",
        "test_one_answer.py",
        "test_fast.py",
        "test_duplicates.py",
        "test_pairwise.py",
        "test_grid.py",
    ]
    arguments = [str(Path(__file__).with_name(name)) for name in files]
    arguments += ["-qx", "-pno:cacheprovider", "-k", "not (textbook or variance or edited)"]
    python(f"import pytest; sys.exit(pytest.main({arguments!r}))", KDLEARN_CHECKED="1")
