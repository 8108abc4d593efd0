"""The compiled kd-tree. Start with `layout`, then read `build` and the function `walk` in `search`.

Python    tree (the index), packed (its arrays and threads), shortcut, costs, cache, kernels
Building  build, planes
Searching search, order, shortlist, sorting, metric
Machinery jit, lanes, coarse: what numba lacks for measuring 16 points at once
"""
