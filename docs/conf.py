"""Builds the course as a site: `sphinx-build -W -c docs . docs/_build/html`.

The source folder is the whole checkout, so a relative link means the same here as in the repository.
"""

from importlib.metadata import version as installed_version

project = "kdlearn"
release = installed_version("kdlearn")
copyright = "2027 the kdlearn authors, CC BY 4.0"

extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.viewcode", "sphinx-mathjax-offline"]
root_doc = "docs/index"
include_patterns = [
    "README.md",
    "CHANGELOG.md",
    "data/README.md",
    "docs/*.md",
    "notebooks/*.ipynb",
    "notebooks/solutions/*.ipynb",
]
exclude_patterns = [".*", "**/.*", "**/_build"]

nb_execution_mode = "off"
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
html_static_path = ["site/style.css"]
html_css_files = ["style.css"]
html_extra_path = ["site/index.html"]
