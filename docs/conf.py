"""Builds the course as a site: `python -m website build` runs Sphinx with these settings.

The source folder is the whole checkout, so a relative link means the same here as in the repository.
"""

import sys
from importlib.metadata import version as installed_version
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent))  # for `website`

project = "kdlearn"
release = installed_version("kdlearn")
copyright = "2027 the kdlearn authors, CC BY 4.0"

extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.viewcode",
    "sphinx-mathjax-offline",
    "website.extension",
]
root_doc = "docs/index"
include_patterns = [
    "README.md",
    "CHANGELOG.md",
    "data/README.md",
    "docs/*.md",
    "notebooks/*.ipynb",
    "notebooks/solutions/*.ipynb",
]
exclude_patterns = [".*", "**/.*", "**/_build", "node_modules"]

nb_execution_mode = "off"
nb_code_prompt_show = "Show the code"
nb_code_prompt_hide = "Hide the code"
myst_enable_extensions = ["amsmath", "dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 3
# Solutions repeat the chapters' ### statements directly under their title.
suppress_warnings = ["myst.header"]

default_role = "literal"
smartquotes = False  # so that "cyclic" can be copied into code
autodoc_member_order = "bysource"
autodoc_typehints = "none"

html_theme = "furo"
html_title = "kdlearn"
html_copy_source = False
html_static_path = ["../website/style.css"]
html_css_files = ["style.css"]
html_extra_path = ["../website/index.html"]
html_favicon = "../website/icon.svg"
