"""The kernels of `search.grid`: rounding points to a grid, and scanning them there.

On the grid a key is a whole number: the squared distance (p = 2) or the distance (p = 1). Along each axis,

    (x - q)^2 = x x + q q - 2 x q        and        |x - q| = min(x, x) + min(q, q) - 2 min(x, q).

Call the sum of x q, or of min(x, q), the overlap, and a point's overlap with itself its size. A point's score
is its size less twice its overlap with the query. Adding the query's size gives the key. At p = 2 a
query beyond the grid is shrunk onto it, and the scores shrink with it.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import int16, int32, intp

from ...distances import SMALLEST_SAFE_SQUARES
from .build import EARLY
from .layout import (
    GRID_RADIUS,
    LANES,
    LEAF_SIZE,
    NO_ROW,
    OFF_GRID,
    QUERIES_ABREAST,
    Batch,
    Grid,
    Table,
)
from .machinery.jit import address, helper, in_any_order, inline, inline_source, prefetch, short_loops, view
from .machinery.lanes import (
    add_minima,
    add_products,
    at_most,
    load,
    load_every,
    lowest_bit,
    shifted,
    store,
    zeros,
)
from .metric import coordinate, measure_rows, rough_keys
from .sorting import precedes, quickselect
from .topk import Shortlist, about_kth, all_at_most, sort_with_found, trim

# More than float64 can round away over a million columns: as a share of a distance, or in steps.
SAFETY = 2.0**-30


def scan_grid(table: Table, points: Grid, start: int, stop: int, error: float, batch: Batch) -> None:
    """A kernel: merge the points from `start` to `stop`, none moved more than `error`, into the k nearest."""
    short_loops()
    m, k, words, queries = len(batch.progress), batch.k, (table.d + 1) // 2, batch.rounded
    for i in range(m):
        progress = batch.progress[i]
        progress.length, progress.trim_at, progress.limit = 0, k, OFF_GRID - 1
        progress.size, progress.error, progress.shrinking, progress.shift = (
            queries.sizes[i],
            queries.errors[i],
            1.0,
            0,
        )
        if progress.error == math.inf:
            bring_onto_grid(address(batch.queries, queries.rows[i] * table.d), queries, i, progress)
        progress.error += error
        lower_limit(progress, shortlist(batch, i).distances[k - 1] / points.step, points.p)
    for first in range(start, stop, LEAF_SIZE):
        some, sizes = words_of(points, first, words), address(points.sizes, first)
        rows, real = address(points.rows, first), all_at_most(sizes, intp(LEAF_SIZE), intp(OFF_GRID - 1))
        for group in range(0, m, QUERIES_ABREAST):
            if points.p == 2:
                overlap_by_products(some, words_of(queries, group, words), words, batch.scores)
            else:
                overlap_by_minima(some, words_of(queries, group, words), words, batch.scores)
            for i in range(group, min(group + QUERIES_ABREAST, m)):
                scores, progress = address(batch.scores, (i - group) * LEAF_SIZE), batch.progress[i]
                chosen = real & score(sizes, scores, progress.shift, progress.limit)
                if chosen:
                    offer(chosen, scores, rows, shortlist(batch, i), progress, points.p)
                    if progress.length > batch.longest:
                        merge(table, points, batch, i)
    for i in range(m):
        merge(table, points, batch, i)


@inline
def words_of(grid: Grid, position: int, count: int) -> Any:
    """The first of a point's `count` words. The rest follow at every LANES-th place."""
    return address(grid.words, (position & -LANES) * count + (position & (LANES - 1)))


def overlaps_from(add: Callable[..., Any]) -> Callable[..., Any]:
    """The function that stores the overlaps of LEAF_SIZE points, with each of four queries in turn."""

    @inline
    def overlaps(points: Any, queries: Any, words: int, out: Any) -> None:
        short_loops()
        for first in range(0, LEAF_SIZE, LANES):
            a = b = c = d = zeros()
            for at in range(0, words * LANES, LANES):
                pairs = load(address(points, first * words + at))
                a, b = add(a, pairs, queries[at]), add(b, pairs, queries[at + 1])
                c, d = add(c, pairs, queries[at + 2]), add(d, pairs, queries[at + 3])
            store(address(out, first), a)
            store(address(out, first + LEAF_SIZE), b)
            store(address(out, first + 2 * LEAF_SIZE), c)
            store(address(out, first + 3 * LEAF_SIZE), d)

    return overlaps


overlap_by_products, overlap_by_minima = overlaps_from(add_products), overlaps_from(add_minima)


@inline
def score(sizes: Any, overlaps: Any, shift: int, limit: int) -> int:
    """Turn a leaf's overlaps into scores. Return a bit for each, set if it is within the limit."""
    chosen = 0
    for first in range(0, LEAF_SIZE, LANES):
        overlap = load(address(overlaps, first))
        scores = shifted(load(address(sizes, first)), shift) - overlap - overlap
        store(address(overlaps, first), scores)
        chosen |= at_most(scores, limit) << first
    return chosen


@inline
def key_of(score: int, progress: Any) -> float:
    """The key that a score stands for."""
    return score * progress.shrinking + progress.size


@inline
def shortlist(batch: Batch, i: int) -> Shortlist:
    """Query i's part of the arrays. A candidate's location is its row."""
    keys, locations = address(batch.keys, i * batch.room), address(batch.locations, i * batch.room)
    at = batch.rounded.rows[i] * batch.k
    distances, rows = address(batch.distances, at), address(batch.rows, at)
    return Shortlist(batch.k, math.inf, keys, locations, batch.spare, distances, rows)


@inline
def lower_limit(progress: Any, reach: float, p: float) -> None:
    """Rule out the scores that no point within this many steps of the query can have."""
    steps = (reach + progress.error) * (1 + SAFETY)
    limit = ((steps * steps if p == 2 else steps) - progress.size) / progress.shrinking
    if limit < progress.limit:
        progress.limit = math.floor(limit) if limit > -OFF_GRID else -OFF_GRID


@inline
def offer(chosen: int, scores: Any, rows: Any, best: Shortlist, progress: Any, p: float) -> None:
    """List the chosen points. Trim the list if it is due."""
    length = progress.length
    while chosen:
        lane, chosen = lowest_bit(chosen), chosen & (chosen - 1)
        best.keys[length], best.locations[length] = key_of(scores[lane], progress), rows[lane]
        length += 1
    progress.length = length
    if length >= progress.trim_at and progress.error < math.inf:
        tighten(best, progress, p, about_kth(best.keys, length, best.k, best.spare))


@helper
def tighten(best: Shortlist, progress: Any, p: float, kth: float) -> None:
    """Lower the limit to suit the k-th key on the list, and drop what is beyond it."""
    lower_limit(progress, (math.sqrt(kth) if p == 2 else kth) + progress.error, p)
    progress.length = trim(best, progress.length, key_of(progress.limit, progress))
    progress.trim_at = progress.length + 2 + progress.length // 2


@helper
def merge(table: Table, points: Grid, batch: Batch, i: int) -> None:
    """Measure query i's candidates exactly, and empty its list into its k nearest."""
    short_loops()
    best, progress, k, p = shortlist(batch, i), batch.progress[i], batch.k, points.p
    if progress.length > k and progress.error < math.inf:
        tighten(best, progress, p, kth_key(best, progress.length, table.d))
    if progress.error:
        query = address(batch.queries, batch.rounded.rows[i] * table.d)
        if progress.length > k + k // 2 + LANES:
            progress.length = thin_out(table, best, progress.length, query, p)
        measure_rows(table, best.locations, progress.length, query, p, best.keys, best.spare)
    else:  # Nothing was moved, as with one-hot columns, so the keys are the truth.
        for entry in range(progress.length):
            best.keys[entry] = points.step * (math.sqrt(best.keys[entry]) if p == 2 else best.keys[entry])
    count, found, rows = intp(0), intp(0), view(best.locations, int32)
    for entry in range(progress.length):  # Each overwrites an entry that has been read.
        best.keys[count], rows[count] = best.keys[entry], best.locations[entry]
        count += precedes(best.keys[count], rows[count], best.distances[k - 1], best.rows[k - 1])
    if count:
        while found < k and best.rows[found] != NO_ROW:
            found += 1
        distances, rows, count = sort_with_found(best, count, found)
        for entry in range(min(count, k)):
            best.distances[entry], best.rows[entry] = distances[entry], rows[entry]
    progress.length, progress.trim_at = 0, k
    lower_limit(progress, best.distances[k - 1] / points.step, p)


@inline_source
def kth_key(best: Shortlist, length: int, d: int) -> float:
    """The k-th key on the list, or a little more. With many columns, each point fewer repays being exact."""
    if d < 100:
        return about_kth(best.keys, length, best.k, best.spare)
    keys, entries = best.spare, view(address(best.spare, length), int32)
    for entry in range(length):
        keys[entry], entries[entry] = best.keys[entry], entry
    quickselect(keys, entries, length, best.k)
    return keys[best.k - 1]


@inline_source
def thin_out(table: Table, best: Shortlist, length: int, query: Any, p: float) -> int:
    """Trim a crowd that the grid cannot tell apart, by keys in float64. Return the list's new length."""
    rough_keys(table, best.locations, length, query, p, best.keys)
    reach = best.distances[best.k - 1]
    kth = reach * reach if p == 2 else reach
    if kth == math.inf:
        kth = about_kth(best.keys, length, best.k, best.spare)
    return trim(best, length, kth * (1 + (table.d + 4) * 2.0**-50) + SMALLEST_SAFE_SQUARES)


def round_to_grid(table: Table, grid: Grid, start: int, stop: int, scratch: Any) -> None:
    """A kernel: fill the grid's positions from `start` to `stop`. `scratch` has room for LANES points."""
    short_loops()
    d, words, stride = table.d, (table.d + 1) // 2, len(scratch) // LANES
    for first in range(start, stop, LANES):
        for position in range(first, first + LANES):
            out = view(address(scratch, (position - first) * stride), int16)
            size, error = OFF_GRID, math.inf
            if position + EARLY < len(grid.rows):
                send_for(table, grid.rows[position + EARLY])
            if position < len(grid.rows):
                size, error = round_point(table, grid.rows[position], grid.origin, grid.step, grid.p, out)
            for axis in range(d if error < math.inf else 0, 2 * words):
                out[axis] = int16(0)
            grid.sizes[position], grid.errors[position] = size, error
        for word in range(words):
            store(
                address(grid.words, first * words + word * LANES), load_every(address(scratch, word), stride)
            )


@inline
def send_for(table: Table, row: int) -> None:
    """Start fetching a row. A cell's rows are scattered, so the processor cannot guess which comes next."""
    for at in range(row * table.d, row * table.d + min(table.d, 64), 8):
        prefetch(address(table.singles, at)) if len(table.singles) else prefetch(address(table.doubles, at))


@in_any_order
def round_point(table: Table, row: int, origin: Any, step: float, p: float, out: Any) -> tuple[int, float]:
    """Round a row. Return its size and the most steps that it moved, or 0 and inf if it is off the grid."""
    scale, squares, moves, square_moves = 1 / step, 0.0, 0.0, 0.0
    for axis in range(table.d):
        x = coordinate(table, row, axis)
        whole = np.rint(x * scale)
        steps, move = whole - origin[axis], x * scale - whole
        out[axis] = np.int16(np.int32(steps))
        squares, square_moves = squares + steps * steps, square_moves + move * move
        moves += abs(x - whole * step)  # In the point's own units, so that it cannot underflow to 0.
    if not squares <= GRID_RADIUS**2:
        return 0, math.inf
    # An error of 0 promises the very bits of the distance, which an extreme step could upset.
    safety = SAFETY if moves or not 2.0**-400 < step < 2.0**400 else 0.0
    if p == 2:
        return int(squares), math.sqrt(square_moves) + safety
    total = 0
    for axis in range(table.d):
        total += out[axis]
    return total, moves * scale + safety


@helper
def bring_onto_grid(query: Any, grid: Grid, position: int, progress: Any) -> None:
    """Round a query from beyond the grid: shrunk at p = 2; clipped at p = 1, which adds to all keys alike."""
    short_loops()
    d, squares = len(grid.origin), 0.0
    for axis in range(d):
        squares += (query[axis] / grid.step - grid.origin[axis]) ** 2
    if not squares < 1e300 or (grid.p == 1 and d * GRID_RADIUS > 2**29):
        return  # Its error stays inf, so it measures every point.
    while grid.p == 2 and squares > (progress.shrinking * GRID_RADIUS) ** 2:
        progress.shrinking, progress.shift = 2 * progress.shrinking, progress.shift + (progress.shift < 31)
    out, factor = view(words_of(grid, position, (d + 1) // 2), int16), progress.shrinking
    size = moved = 0.0
    for axis in range(d):
        steps = (query[axis] / grid.step - grid.origin[axis]) / factor
        clipped = min(max(steps, -float(GRID_RADIUS)), float(GRID_RADIUS))
        whole = np.rint(clipped)
        out[(axis & -2) * LANES + (axis & 1)] = np.int16(np.int32(whole))
        size += (whole * factor) ** 2 if grid.p == 2 else whole + abs(steps - clipped)
        moved += (clipped - whole) ** 2 if grid.p == 2 else abs(clipped - whole)
    if grid.p == 1:
        progress.size, progress.error = size + 1, moved + 2
    elif factor <= 4:  # Shifting a size lowers a key by less than the factor.
        progress.size, progress.error = size + factor, factor * math.sqrt(moved) + 3
    else:
        # From afar the move changes all the distances nearly alike. So keep the query's true size, and bound
        # only what the move does to an overlap.
        doubt = factor * (2 * GRID_RADIUS * math.sqrt(moved) + 1)
        progress.size, progress.error = squares + doubt, doubt / (math.sqrt(squares) - GRID_RADIUS) + 1
