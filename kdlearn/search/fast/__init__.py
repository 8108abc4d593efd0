"""The compiled kd-tree. Read it in this order.

1. `layout`: the arrays that are the tree.
2. `query`: the k-nearest loop, `search`, and the loop that counts within a radius.
3. `metric`, `topk` and `sorting`: measuring points and boxes, keeping the k best, and putting them in order.
4. `build`: how the arrays are filled.
5. `duplicates`: tables in which many points are equal.
6. `packed` and `tree`: the Python around the compiled functions, which are called kernels.
7. `kernels` and `loader`: their arguments' types, and when they are compiled or loaded.

`wide` is no part of the tree. It scans tables of many columns, with the same `metric` and `topk`.

`machinery` extends the compiler. You need just three things from it. `address(array, i)` is `array[i:]`.
`load(array)` is `array[:16]`, held in the processor's registers, where arithmetic acts on all 16 lanes. The
decorators, `short_loops()`, `seldom_called()` and `prefetch()` change only the speed, so read past them.
"""
