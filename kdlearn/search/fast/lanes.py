"""Lanes: a row of floats that the processor works on all at once (SIMD).

This file teaches numba a new type. `load` makes a value of it, and then + - * / abs min max act on every
lane, just as they would on a small NumPy array, but in registers. LLVM, numba's compiler, turns each
operation into whatever vector instructions the machine has. Nothing here checks a bound.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import lower_builtin, models, register_model, type_callable

from .jit import emit, intrinsic
from .layout import LANES

INT32, INT64 = ir.IntType(32), ir.IntType(64)
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_NUMBERS = _VECTOR([float(lane) for lane in range(LANES)])


class LanesType(types.Type):
    """What numba calls LANES numbers of one type, side by side."""

    def __init__(self, element: Any) -> None:
        super().__init__(f"lanes({element})")
        self.element = element


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.element).get_value_type(), LANES))


lanes = LanesType(types.float64)


@intrinsic
def load(_: Any, pointer: Any) -> Any:
    """The LANES numbers that start at a pointer."""

    def generate(context: Any, b: Any, signature: Any, values: Any) -> Any:
        return b.load(
            b.bitcast(values[0], context.get_value_type(signature.return_type).as_pointer()), align=4
        )

    return LanesType(pointer.dtype)(pointer), generate


@intrinsic
def store(_: Any, pointer: Any, values: Any) -> Any:
    """Write the lanes to memory."""

    def write(b: Any, at: Any, values: Any) -> None:
        b.store(values, b.bitcast(at, values.type.as_pointer()), align=4)

    return types.none(pointer, values), emit(write)


@intrinsic
def lane_numbers(_: Any) -> Any:
    """0, 1, 2 and so on."""
    return lanes(), emit(lambda b: _NUMBERS)


@intrinsic
def first_lanes(_: Any, values: Any, count: Any) -> Any:
    """The first `count` lanes, and inf in the others."""

    def choose(b: Any, values: Any, count: Any) -> Any:
        return b.select(b.fcmp_ordered("<", _NUMBERS, spread(b, count)), values, _VECTOR(math.inf))

    return lanes(lanes, types.float64), emit(choose)


@intrinsic
def at_most(_: Any, values: Any, limit: Any) -> Any:
    """An integer whose bit i is set if lane i is at most the limit."""

    def compare(b: Any, values: Any, limit: Any) -> Any:
        return b.zext(b.bitcast(b.fcmp_ordered("<=", values, spread(b, limit)), ir.IntType(LANES)), INT64)

    return types.int64(lanes, types.float64), emit(compare)


@intrinsic
def smallest(_: Any, values: Any) -> Any:
    """The smallest lane."""
    return types.float64(lanes), emit(lambda b, values: fold(b, values, _lesser))


@intrinsic
def high_bits(_: Any, values: Any) -> Any:
    """The upper 32 bits of each lane, read as a whole number."""
    return lanes(lanes), emit(lambda b, values: b.sitofp(upper_half(b, values), _VECTOR))


@intrinsic
def from_high_bits(_: Any, values: Any) -> Any:
    """The reverse of `high_bits`."""

    def convert(b: Any, values: Any) -> Any:
        bits = b.zext(b.fptosi(values, _like(values, INT32)), _like(values, INT64))
        return b.bitcast(b.shl(bits, bits.type(32)), _VECTOR)

    return lanes(lanes), emit(convert)


def upper_half(builder: Any, floats: Any) -> Any:
    """Emit the instructions that keep the upper 32 bits of a float, or of each lane."""
    bits = builder.bitcast(floats, _like(floats, INT64))
    return builder.trunc(builder.lshr(bits, bits.type(32)), _like(floats, INT32))


def fold(builder: Any, values: Any, combine: Callable[..., Any]) -> Any:
    """Emit the instructions that combine the lanes into one number, by folding them in half repeatedly."""
    while half := values.type.count // 2:
        picks = (ir.VectorType(INT32, half)(list(range(at, at + half))) for at in (0, half))
        values = combine(builder, *(builder.shuffle_vector(values, values, pick) for pick in picks))
    return builder.extract_element(values, INT32(0))


def spread(builder: Any, value: Any) -> Any:
    """Emit the instructions that copy a number into every lane. Lanes stay as they are."""
    if isinstance(value.type, ir.VectorType):
        return value
    first = builder.insert_element(ir.VectorType(value.type, LANES)(None), value, INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(INT32, LANES)(None))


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
        lower_builtin(function, *pair)(emit(lambda b, x, y: instruction(b, spread(b, x), spread(b, y))))


_define_unary(abs, "fabs")
_define_unary(np.floor, "floor")
_define_unary(np.sqrt, "sqrt")
_define_binary(operator.add, ir.IRBuilder.fadd)
_define_binary(operator.sub, ir.IRBuilder.fsub)
_define_binary(operator.mul, ir.IRBuilder.fmul)
_define_binary(operator.truediv, ir.IRBuilder.fdiv)
_define_binary(max, lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))
_define_binary(min, _lesser)
