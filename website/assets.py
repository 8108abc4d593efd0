"""What every live page shares: our scripts with the editor, and a Python that runs in the browser."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import lazy_loader

from . import BUILD, ROOT

HERE, MODULES = Path(__file__).parent, ROOT / "node_modules"
PYODIDE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"]
PYODIDE_LICENCE = (
    "Pyodide is under the Mozilla Public License 2.0, and its source is at https://github.com/pyodide/pyodide.\n"
    "It holds CPython, under the PSF License. NumPy's wheel carries its own licences."
)


def write_assets(live: Path) -> None:
    """Fill the site's folder `live`, apart from the chapters' recordings."""
    _npm("install", "--no-save", "--loglevel=error")  # Unlike `npm ci`, it needs no network the second time.
    python = live / "python"
    shutil.rmtree(python, ignore_errors=True)
    python.mkdir(parents=True)
    for name in PYODIDE:
        shutil.copy(MODULES / "pyodide" / name, python)
    numpy = Path(shutil.copy(_numpy_wheel(), python))
    _zip_our_python(python / "kdlearn.zip")
    shutil.copy(HERE / "js/worker.js", python)
    (python / "wheels.json").write_text(json.dumps([numpy.name]), encoding="utf-8")
    _bundle_scripts(live)


def _npm(*arguments: str) -> None:
    if not (npm := shutil.which("npm")):
        sys.exit("Building the site needs Node.js 20 or later, with npm.")
    subprocess.run([npm, *arguments], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)


def _numpy_wheel() -> Path:
    """The one that wheels.txt pins, for this Pyodide. pip checks its hash, and obeys a mirror."""
    pyodide = json.loads((MODULES / "pyodide/pyodide-lock.json").read_bytes())["info"]
    command = [
        *(sys.executable, "-m", "pip", "download", "--quiet", "--only-binary=:all:"),
        f"--platform=pyemscripten_{pyodide['abi_version']}_wasm32",
        f"--python-version={pyodide['python']}",
        f"--requirement={HERE / 'wheels.txt'}",
        f"--dest={BUILD / 'wheels'}",
    ]
    subprocess.run(command, check=True)
    (version,) = re.findall(r"numpy==(\S+)", (HERE / "wheels.txt").read_text(encoding="utf-8"))
    return next(BUILD.glob(f"wheels/numpy-{version}-*_{pyodide['abi_version']}_wasm32.whl"))


def _zip_our_python(path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(
            [*ROOT.glob("kdlearn/**/*.py"), *ROOT.glob("kdlearn/**/*.pyi"), *ROOT.glob("data/*")]
        ):
            archive.write(file, file.relative_to(ROOT))
        archive.write(lazy_loader.__file__, "lazy_loader.py")
        archive.write(HERE / "answers.py", "answers.py")


def _bundle_scripts(live: Path) -> None:
    for stale in live.glob("*.js"):
        stale.unlink()
    _npm(
        *("exec", "--", "esbuild", "website/js/main.js", "--bundle", "--minify", "--format=esm"),
        *("--splitting", "--entry-names=[name]-[hash]", "--log-level=warning"),
        *(f"--outdir={live}", f"--metafile={BUILD / 'bundled.json'}"),
    )
    bundled = re.findall(r'"node_modules/((?:@[^/]+/)?[^/]+)/', (BUILD / "bundled.json").read_text("utf-8"))
    licences = [
        f"{name}\n\n{(MODULES / name / 'LICENSE').read_text('utf-8')}" for name in sorted(set(bundled))
    ]
    (live / "licences.txt").write_text("\n\n".join([PYODIDE_LICENCE, *licences]), encoding="utf-8")
