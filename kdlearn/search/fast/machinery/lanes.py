"""Lanes: a row of floats that the processor works on all at once (SIMD).

This file teaches numba a new type. `load` makes a value of it, and then + - * / abs min max act on every
lane, just as they would on a small NumPy array, but in registers. LLVM, numba's compiler, turns each
operation into whatever vector instructions the machine has.
"""

import math
import operator
import platform
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import lower_builtin, models, register_model, type_callable

from . import LANES
from .jit import emit, inline, intrinsic, locate

INT32, INT64 = ir.IntType(32), ir.IntType(64)
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_NUMBERS = _VECTOR([float(lane) for lane in range(LANES)])
_BITS, _COUNTS = ir.VectorType(INT64, LANES), ir.VectorType(INT32, LANES)


class LanesType(types.Type):
    """What numba calls LANES numbers of one type, side by side."""

    def __init__(self, element: Any) -> None:
        super().__init__(f"lanes({element})")
        self.element = element


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.element).get_value_type(), LANES))


lanes, counts = LanesType(types.float64), LanesType(types.int32)


@intrinsic
def load(_: Any, pointer: Any) -> Any:
    """The LANES numbers that start at a pointer."""

    def read(context: Any, b: Any, signature: Any, values: Any) -> Any:
        at = locate(context, b, values[0], INT64(0), LANES)
        return b.load(b.bitcast(at, context.get_value_type(signature.return_type).as_pointer()), align=4)

    return LanesType(pointer.dtype)(pointer), read


@intrinsic
def load_every(_: Any, pointer: Any, stride: Any) -> Any:
    """What pointer[::stride][:LANES] would be."""

    def read(context: Any, b: Any, signature: Any, values: Any) -> Any:
        return _gather(context, b, values[0], [b.mul(values[1], INT64(lane)) for lane in range(LANES)])

    return LanesType(pointer.dtype)(pointer, types.intp), read


@intrinsic
def load_at(_: Any, pointer: Any, offsets: Any) -> Any:
    """pointer[offsets[: LANES // 2]] twice over, as float64. More places could crowd one set of the cache."""

    def read(context: Any, b: Any, signature: Any, values: Any) -> Any:
        offsets = [b.load(locate(context, b, values[1], INT64(lane), 1)) for lane in range(LANES // 2)]
        return b.fpext(_gather(context, b, values[0], 2 * offsets), _VECTOR)

    return lanes(pointer, offsets), read


@intrinsic
def store(_: Any, pointer: Any, values: Any) -> Any:
    """Write the lanes to memory."""

    def write(context: Any, b: Any, signature: Any, values: Any) -> None:
        at = locate(context, b, values[0], INT64(0), LANES)
        b.store(values[1], b.bitcast(at, values[1].type.as_pointer()), align=4)

    return types.none(pointer, LanesType(pointer.dtype)), write


@intrinsic
def lane_numbers(_: Any) -> Any:
    """0, 1, 2 and so on."""
    return lanes(), emit(lambda b: _NUMBERS)


@intrinsic
def where_below(_: Any, left: Any, right: Any, values: Any) -> Any:
    """np.where(left < right, values, inf). One side of the comparison may be a single number."""

    def choose(b: Any, left: Any, right: Any, values: Any) -> Any:
        return b.select(b.fcmp_ordered("<", _spread(b, left), _spread(b, right)), values, _VECTOR(math.inf))

    return lanes(*(lanes if side == lanes else types.float64 for side in (left, right)), lanes), emit(choose)


@intrinsic
def at_most(_: Any, values: Any, limit: Any) -> Any:
    """An integer whose bit i is set if lane i is at most the limit."""

    def compare(b: Any, values: Any, limit: Any) -> Any:
        instruction = b.fcmp_ordered if values.type == _VECTOR else b.icmp_signed
        return b.zext(b.bitcast(instruction("<=", values, _spread(b, limit)), ir.IntType(LANES)), INT64)

    return types.int64(values, values.element), emit(compare)


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest bit that is set."""
    return types.int64(types.int64), emit(lambda b, bits: b.cttz(bits, ir.IntType(1)(1)))


@intrinsic
def count_bits(_: Any, bits: Any) -> Any:
    """How many bits are set."""
    return types.int64(types.int64), emit(lambda b, bits: b.ctpop(bits))


@inline
def first_bits(count: int) -> int:
    """An integer with its lowest `count` bits set, for a count from 1 to 64."""
    return (2 << (count - 1)) - 1


@intrinsic
def zeros(_: Any) -> Any:
    """A count of 0 in each lane."""
    return counts(), emit(lambda b: _COUNTS(None))


@intrinsic
def add_one_if_above(_: Any, totals: Any, values: Any, floor: Any) -> Any:
    """The counts, each raised by 1 where its lane of `values` is above the floor in the first six figures.

    Floats of one sign sort as their bits do, and comparing only the upper 32 halves the work.
    """

    def add(b: Any, totals: Any, values: Any, floor: Any) -> Any:
        above = b.icmp_signed(">", _upper_half(b, values), _spread(b, _upper_half(b, floor)))
        return b.sub(totals, b.sext(above, _COUNTS))

    return counts(counts, lanes, types.float64), emit(add)


@intrinsic
def shifted(_: Any, totals: Any, bits: Any) -> Any:
    """totals >> bits, for up to 31 bits."""
    return counts(counts, types.int32), emit(lambda b, totals, bits: b.ashr(totals, _spread(b, bits)))


@intrinsic
def add_products(_: Any, totals: Any, words: Any, word: Any) -> Any:
    """The counts, each raised by two products: of its word's 16-bit halves with those of the single word."""

    def add(b: Any, totals: Any, words: Any, word: Any) -> Any:
        x, y = _as_shorts(b, words), _as_shorts(b, _spread(b, word))
        # The same sums both ways. Each is the form in which LLVM sees that processor's own instruction.
        if platform.machine().lower() in ("x86_64", "amd64"):
            return b.add(totals, b.add(*_even_and_odd(b, b.mul(x, y))))
        return b.add(totals, b.add(*map(b.mul, _even_and_odd(b, x), _even_and_odd(b, y))))

    return counts(counts, counts, types.int32), emit(add)


@intrinsic
def add_minima(_: Any, totals: Any, words: Any, word: Any) -> Any:
    """Like `add_products`, with the lesser of two halves in place of their product."""

    def add(b: Any, totals: Any, words: Any, word: Any) -> Any:
        x, y = _as_shorts(b, words), _as_shorts(b, _spread(b, word))
        return b.add(totals, b.add(*_even_and_odd(b, b.select(b.icmp_signed("<", x, y), x, y))))

    return counts(counts, counts, types.int32), emit(add)


@intrinsic
def as_floats(_: Any, totals: Any) -> Any:
    """Counts, as lanes that can be compared."""
    return lanes(counts), emit(lambda b, totals: b.sitofp(totals, _VECTOR))


@intrinsic
def smallest(_: Any, values: Any) -> Any:
    """The smallest lane."""
    return types.float64(lanes), emit(_smallest)


@intrinsic
def high_bits(_: Any, values: Any) -> Any:
    """The upper 32 bits of each lane, read as a whole number."""
    return lanes(lanes), emit(lambda b, values: b.sitofp(_upper_half(b, values), _VECTOR))


@intrinsic
def from_high_bits(_: Any, values: Any) -> Any:
    """The reverse of `high_bits`."""

    def convert(b: Any, values: Any) -> Any:
        bits = b.zext(b.fptosi(values, _COUNTS), _BITS)
        return b.bitcast(b.shl(bits, bits.type(32)), _VECTOR)

    return lanes(lanes), emit(convert)


def _gather(context: Any, builder: Any, pointer: Any, offsets: list[Any]) -> Any:
    numbers = [builder.load(locate(context, builder, pointer, offset, 1)) for offset in offsets]
    found = ir.VectorType(numbers[0].type, LANES)(None)
    for lane, number in enumerate(numbers):
        found = builder.insert_element(found, number, INT32(lane))
    return found


def _as_shorts(builder: Any, words: Any) -> Any:
    """Emit the instructions that split each lane into two 16-bit numbers, and widen those to 32 bits."""
    shorts = builder.bitcast(words, ir.VectorType(ir.IntType(16), 2 * LANES))
    return builder.sext(shorts, ir.VectorType(INT32, 2 * LANES))


def _even_and_odd(builder: Any, values: Any) -> list[Any]:
    return [builder.shuffle_vector(values, values, _COUNTS(list(range(at, 2 * LANES, 2)))) for at in (0, 1)]


def _upper_half(builder: Any, floats: Any) -> Any:
    """Emit the instructions that keep the upper 32 bits of a float, or of each lane."""
    bits = builder.bitcast(floats, _like(floats, INT64))
    return builder.trunc(builder.lshr(bits, bits.type(32)), _like(floats, INT32))


def _smallest(builder: Any, values: Any) -> Any:
    while half := values.type.count // 2:
        picks = (ir.VectorType(INT32, half)(list(range(at, at + half))) for at in (0, half))
        values = _lesser(builder, *(builder.shuffle_vector(values, values, pick) for pick in picks))
    return builder.extract_element(values, INT32(0))


def _spread(builder: Any, value: Any) -> Any:
    """Emit the instructions that copy a number into every lane. Lanes stay as they are."""
    if isinstance(value.type, ir.VectorType):
        return value
    first = builder.insert_element(ir.VectorType(value.type, LANES)(None), value, INT32(0))
    return builder.shuffle_vector(first, first, _COUNTS(None))


def _like(value: Any, element: Any) -> Any:
    return ir.VectorType(element, LANES) if value.type == _VECTOR else element


def _lesser(builder: Any, x: Any, y: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", x, y), x, y)


def _define_unary(function: Any, llvm_name: str) -> None:
    def call(b: Any, x: Any) -> Any:
        name = f"llvm.{llvm_name}.v{LANES}f64"
        return b.call(get_or_insert_function(b.module, ir.FunctionType(_VECTOR, [_VECTOR]), name), [x])

    type_callable(function)(lambda context: lambda x: lanes if x == lanes else None)
    lower_builtin(function, lanes)(emit(call))


def _define_binary(function: Any, instruction: Callable[..., Any]) -> None:
    pairs = [(lanes, lanes), (lanes, types.float64), (types.float64, lanes)]
    type_callable(function)(lambda context: lambda x, y: lanes if (x, y) in pairs else None)
    for pair in pairs:
        lower_builtin(function, *pair)(emit(lambda b, x, y: instruction(b, _spread(b, x), _spread(b, y))))


_define_unary(abs, "fabs")
_define_unary(np.floor, "floor")
_define_unary(np.sqrt, "sqrt")
_define_binary(operator.add, ir.IRBuilder.fadd)
_define_binary(operator.sub, ir.IRBuilder.fsub)
_define_binary(operator.mul, ir.IRBuilder.fmul)
_define_binary(operator.truediv, ir.IRBuilder.fdiv)
_define_binary(max, lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))
_define_binary(min, _lesser)
type_callable(operator.sub)(lambda context: lambda x, y: counts if x == y == counts else None)
lower_builtin(operator.sub, counts, counts)(emit(ir.IRBuilder.sub))
