# conda env create -f environment.yml
# A test holds this list to the one in pyproject.toml.
name: kdlearn
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.13
  - charset-normalizer>=3.3
  - contourpy>=1.2.1
  - ipykernel>=6.29
  - ipython>=8.18
  - ipywidgets>=8.1
  - jupyter_client>=8.6
  - jupyter_server>=2.11
  - jupyterlab>=4.2
  - lazy-loader>=0.4
  - matplotlib-base>=3.9
  - nbclient>=0.10
  - nbformat>=5.10
  - numba>=0.61
  - numpy>=2.0
  - pandas>=2.2.2
  - pillow>=10.1
  - python-calamine>=0.2
  - scikit-learn>=1.6
  - scipy>=1.13
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - traitlets>=5.14
  # For the tests.
  - hypothesis
  - nbval
  - openpyxl
  - pytest>=9
  - pytest-xdist
  # This folder. The name kdlearn on PyPI belongs to an unrelated package.
  - pip
  - pip:
      - -e .
