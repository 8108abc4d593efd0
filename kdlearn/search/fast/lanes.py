"""Lanes: a row of floats that the processor works on all at once (SIMD).

This file teaches numba one new type. `load` makes a value of it, and then + - * / abs min max act on
every lane, just as they would on a small NumPy array, but in registers. LLVM, numba's compiler, turns
each operation into whatever vector instructions the machine has. Nothing here checks a bound.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core.cgutils import get_or_insert_function
from numba.extending import lower_builtin, models, register_model, type_callable

from .layout import LANES

intrinsic: Any = extending.intrinsic  # Its own annotations count an argument that callers do not pass.

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_INT32, _INT64 = ir.IntType(32), ir.IntType(64)


class LanesType(types.Type):
    """What numba calls LANES floats side by side."""


lanes = LanesType("lanes")
register_model(LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


@intrinsic
def address(_: Any, array: Any, offset: Any) -> Any:
    """A pointer to an element of a contiguous array or beyond a pointer. Index it like a flat array."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = values[0]
        if isinstance(array, types.Array):
            first = context.make_array(array)(context, builder, first).data
        return builder.gep(first, [values[1]])

    return types.CPointer(array.dtype)(array, types.intp), generate


@intrinsic
def load(_: Any, pointer: Any) -> Any:
    """The LANES floats that start at a pointer."""
    return lanes(pointer), _emit(lambda b, at: b.load(b.bitcast(at, _VECTOR.as_pointer()), align=8))


@intrinsic
def store(_: Any, pointer: Any, values: Any) -> Any:
    """Write the lanes to memory."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[1], builder.bitcast(values[0], _VECTOR.as_pointer()), align=8)

    return types.none(pointer, lanes), generate


@intrinsic
def at_most(_: Any, values: Any, limit: Any) -> Any:
    """An integer whose bit i is set if lane i is at most the limit."""

    def compare(b: Any, values: Any, limit: Any) -> Any:
        return b.zext(b.bitcast(b.fcmp_ordered("<=", values, _spread(b, limit)), ir.IntType(LANES)), _INT64)

    return types.int64(lanes, types.float64), _emit(compare)


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest bit that is set."""
    return types.int64(types.int64), _emit(lambda b, bits: b.cttz(bits, ir.IntType(1)(1)))


@intrinsic
def count_bits(_: Any, bits: Any) -> Any:
    """How many bits are set."""
    return types.int64(types.int64), _emit(lambda b, bits: b.ctpop(bits))


@intrinsic
def high_bits(_: Any, values: Any) -> Any:
    """The upper 32 bits of a float, or of each lane, read as a whole number."""

    def convert(b: Any, x: Any) -> Any:
        bits = b.bitcast(x, _like(x, _INT64))
        return b.sitofp(b.trunc(b.lshr(bits, bits.type(32)), _like(x, _INT32)), x.type)

    return values(values), _emit(convert)


@intrinsic
def from_high_bits(_: Any, values: Any) -> Any:
    """The reverse of `high_bits`."""

    def convert(b: Any, x: Any) -> Any:
        bits = b.zext(b.fptosi(x, _like(x, _INT32)), _like(x, _INT64))
        return b.bitcast(b.shl(bits, bits.type(32)), x.type)

    return values(values), _emit(convert)


def _emit(instructions: Callable[..., Any]) -> Callable[..., Any]:
    return lambda context, builder, signature, values: instructions(builder, *values)


def _like(value: Any, element: Any) -> Any:
    return ir.VectorType(element, LANES) if value.type == _VECTOR else element


def _spread(builder: Any, value: Any) -> Any:
    """A float copied into every lane; lanes as they are."""
    if value.type == _VECTOR:
        return value
    first = builder.insert_element(_VECTOR(None), value, _INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT32, LANES)(None))


def _define_unary(function: Any, llvm_name: str) -> None:
    def call(b: Any, x: Any) -> Any:
        name = f"llvm.{llvm_name}.v{LANES}f64"
        return b.call(get_or_insert_function(b.module, ir.FunctionType(_VECTOR, [_VECTOR]), name), [x])

    type_callable(function)(lambda context: lambda x: lanes if x == lanes else None)
    lower_builtin(function, lanes)(_emit(call))


def _define_binary(function: Any, instruction: Callable[..., Any]) -> None:
    pairs = [(lanes, lanes), (lanes, types.float64), (types.float64, lanes)]
    type_callable(function)(lambda context: lambda x, y: lanes if (x, y) in pairs else None)
    for pair in pairs:
        lower_builtin(function, *pair)(_emit(lambda b, x, y: instruction(b, _spread(b, x), _spread(b, y))))


_define_unary(abs, "fabs")
_define_unary(np.floor, "floor")
_define_binary(operator.add, ir.IRBuilder.fadd)
_define_binary(operator.sub, ir.IRBuilder.fsub)
_define_binary(operator.mul, ir.IRBuilder.fmul)
_define_binary(operator.truediv, ir.IRBuilder.fdiv)
_define_binary(max, lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))
_define_binary(min, lambda b, x, y: b.select(b.fcmp_ordered("<", x, y), x, y))
