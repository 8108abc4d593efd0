"""The compiled kd-tree. Read it in this order.

1. `layout`: the four arrays that are the tree.
2. `build`, then `planes`: how they are filled.
3. `walk`: the one search loop. It uses `metric` for distances, and `shortlist`, `limits` and `sorting` for
   the k best.
4. `search` and `order`: a batch of queries, in tree order.
5. `repeats` and `places`: tables in which many points are equal.
6. `tree`, `packed`, `shortcut`, `costs` and `price`: the Python around the kernels.

`pairs` lends the tree's distances to `pairwise_distances` and `ProductScan`.

The rest is machinery. `lanes` and `coarse` let numba work on 16 numbers at once, and `jit`, `kernels` and
`cache` compile it all.
"""
