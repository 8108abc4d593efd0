"""Coarse lanes: the upper 32 bits of each float, as an integer.

Floats of one sign sort as their bits do, so these keep the order to about six figures. They take half the
registers, which halves the work of choosing and counting.
"""

from typing import Any

from llvmlite import ir
from numba import types

from .jit import emit, intrinsic
from .lanes import INT32, INT64, LanesType, fold, lanes, spread, upper_half
from .layout import LANES

_VECTOR = ir.VectorType(INT32, LANES)
_NUMBERS = _VECTOR(list(range(LANES)))
coarse = LanesType(types.int32)

# A ticket is a coarse key whose last bits are replaced by the number of its lane.
NO_TICKET = 2**31 - 1


@intrinsic
def coarsen(_: Any, values: Any) -> Any:
    """The coarse form of lanes, or of one float."""
    if values == lanes:
        return coarse(lanes), emit(upper_half)
    return types.int64(types.float64), emit(lambda b, x: b.zext(upper_half(b, x), INT64))


@intrinsic
def zeros(_: Any) -> Any:
    """A count of 0 in each lane."""
    return coarse(), emit(lambda b: _VECTOR(None))


@intrinsic
def add_one_if_above(_: Any, counts: Any, values: Any, floor: Any) -> Any:
    """The counts, each raised by 1 where its lane of `values` is above the floor."""

    def add(b: Any, counts: Any, values: Any, floor: Any) -> Any:
        return b.sub(counts, b.sext(b.icmp_signed(">", values, _everywhere(b, floor)), _VECTOR))

    return coarse(coarse, coarse, types.int64), emit(add)


@intrinsic
def count_under(_: Any, values: Any, ceiling: Any) -> Any:
    """How many lanes are below the ceiling."""

    def count(b: Any, values: Any, ceiling: Any) -> Any:
        bits = b.bitcast(b.icmp_signed("<", values, _everywhere(b, ceiling)), ir.IntType(LANES))
        return b.ctpop(b.zext(bits, INT64))

    return types.int64(coarse, types.int64), emit(count)


@intrinsic
def where_under(_: Any, counts: Any, ceiling: Any, values: Any) -> Any:
    """The lanes of `values` whose counts are below the ceiling, and 0 in the others."""

    def choose(b: Any, counts: Any, ceiling: Any, values: Any) -> Any:
        return b.select(b.icmp_signed("<", counts, _everywhere(b, ceiling)), values, values.type(None))

    return lanes(coarse, types.int64, lanes), emit(choose)


@intrinsic
def tickets(_: Any, keys: Any, count: Any) -> Any:
    """A ticket for each of the first `count` keys, and NO_TICKET in the other lanes."""

    def issue(b: Any, keys: Any, count: Any) -> Any:
        numbered = b.or_(b.and_(upper_half(b, keys), _VECTOR(-LANES)), _NUMBERS)
        return b.select(b.icmp_signed("<", _NUMBERS, _everywhere(b, count)), numbered, _VECTOR(NO_TICKET))

    return coarse(lanes, types.int64), emit(issue)


@intrinsic
def next_ticket(_: Any, values: Any, lowest: Any) -> Any:
    """The smallest ticket that is at least `lowest`; NO_TICKET or more if there is none."""

    def choose(b: Any, values: Any, lowest: Any) -> Any:
        ahead = b.sub(values, _everywhere(b, lowest))  # Smaller tickets wrap round, and become the largest.
        nearest = fold(b, ahead, lambda b, x, y: b.select(b.icmp_unsigned("<", x, y), x, y))
        return b.add(b.zext(nearest, INT64), lowest)

    return types.int64(coarse, types.int64), emit(choose)


def _everywhere(builder: Any, number: Any) -> Any:
    return spread(builder, builder.trunc(number, INT32))
