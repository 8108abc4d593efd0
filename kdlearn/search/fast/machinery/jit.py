"""How the kernels are compiled, and the pointers that they use in place of arrays.

With KDLEARN_CHECKED=1 in the environment, every use of a pointer is checked against the end of its array,
and every argument of a kernel against its type. Otherwise nothing is, as that would double a small search.
"""

import operator
import os
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

CHECKED = os.environ.get("KDLEARN_CHECKED", "") not in ("", "0")

# numba's own annotations do not describe these uses.
njit: Any = numba.njit
intrinsic: Any = extending.intrinsic

# The kernels allocate nothing, so they can do without numba's reference counting (_nrt). There is no
# fastmath: it would change the last bit of a distance, and with it the order of ties. The two
# options that start with no_ only shorten the compiling.
OPTIONS = {"error_model": "numpy", "_nrt": False, "no_rewrites": True, "no_cfunc_wrapper": True}

# For functions that only kernels call. An `inline` one is always copied into its callers. `inline_source`
# does so before compiling rather than after, which is quicker for a large function with a single caller.
helper = njit(no_cpython_wrapper=True, forceinline=False, **OPTIONS)
inline = njit(no_cpython_wrapper=True, forceinline=True, **OPTIONS)
inline_source = njit(inline="always", **OPTIONS)
# The exception: a helper whose sums are only bounds may add in any order, and so use the lanes.
in_any_order = njit(no_cpython_wrapper=True, forceinline=False, fastmath={"reassoc", "contract"}, **OPTIONS)


def emit(instructions: Callable[..., Any]) -> Callable[..., Any]:
    """Adapt instructions(builder, *arguments) to the form in which numba asks for machine code."""
    return lambda context, builder, signature, values: instructions(builder, *values)


class Pointer(types.CPointer):
    """A place in a contiguous array, and the number of elements from there on. It indexes like a flat array.

    numba's own arrays carry shapes and strides and allow negative indexes, which slows the inner loops.
    """


@extending.register_model(Pointer)
class _PointerModel(extending.models.StructModel):
    def __init__(self, manager: Any, kind: Pointer) -> None:
        super().__init__(manager, kind, [("data", types.CPointer(kind.dtype)), ("length", types.intp)])


@extending.unbox(Pointer)
def _from_array(kind: Pointer, array: Any, c: Any) -> Any:
    # numba copies as many lengths and strides as the array has, so a table's room serves a flat array too.
    table = types.Array(kind.dtype, 2, "C")
    native = c.unbox(table, array)
    fields = c.context.make_array(table)(c.context, c.builder, native.value)
    pointer = cgutils.make_anonymous_struct(c.builder, [fields.data, fields.nitems])
    return extending.NativeValue(pointer, native.is_error)


def locate(context: Any, builder: Any, pointer: Any, offset: Any, count: int) -> Any:
    """Emit the machine address of `count` elements at an offset from a pointer."""
    if CHECKED:
        room = builder.sub(builder.extract_value(pointer, 1), offset)
        before = builder.icmp_signed("<", offset, offset.type(0))
        with cgutils.if_unlikely(
            builder, builder.or_(before, builder.icmp_signed("<", room, room.type(count)))
        ):
            context.call_conv.return_user_exc(builder, IndexError, ("A kernel went outside an array.",))
    return builder.gep(builder.extract_value(pointer, 0), [offset])


def _element(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return locate(
        context, builder, values[0], context.cast(builder, values[1], signature.args[1], types.intp), 1
    )


@extending.lower_builtin(operator.getitem, Pointer, types.Integer)
def _read(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return context.unpack_value(builder, signature.return_type, _element(context, builder, signature, values))


@extending.lower_builtin(operator.setitem, Pointer, types.Integer, types.Any)
def _write(context: Any, builder: Any, signature: Any, values: Any) -> None:
    builder.store(values[2], _element(context, builder, signature, values))


extending.type_callable(len)(lambda context: lambda value: types.intp if isinstance(value, Pointer) else None)
extending.lower_builtin(len, Pointer)(emit(lambda builder, pointer: builder.extract_value(pointer, 1)))


@intrinsic
def address(_: Any, pointer: Any, offset: Any) -> Any:
    """What pointer[offset:] would be."""

    def generate(context: Any, b: Any, signature: Any, values: Any) -> Any:
        length = b.sub(b.extract_value(values[0], 1), values[1])
        return cgutils.make_anonymous_struct(b, [locate(context, b, values[0], values[1], 0), length])

    return pointer(pointer, types.intp), generate


@intrinsic
def view(_: Any, pointer: Any, dtype: Any) -> Any:
    """The same memory, to be used for numbers of another type that is no wider."""
    kind = dtype.instance_type

    def generate(context: Any, b: Any, signature: Any, values: Any) -> Any:
        data, length = cgutils.unpack_tuple(b, values[0], 2)
        length = b.mul(length, length.type(pointer.dtype.bitwidth // kind.bitwidth))
        return cgutils.make_anonymous_struct(
            b, [b.bitcast(data, context.get_data_type(kind).as_pointer()), length]
        )

    return Pointer(kind)(pointer, dtype), generate


@intrinsic
def prefetch(_: Any, pointer: Any) -> Any:
    """Ask for this address to be brought into the cache, without waiting for it."""

    def hint(b: Any, at: Any) -> None:
        options = map(cgutils.int32_t, (0, 3, 1))  # To read; keep; data.
        arguments = [b.bitcast(b.extract_value(at, 0), cgutils.voidptr_t), *options]
        kind = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
        b.call(b.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind), arguments)

    return types.none(pointer), emit(hint)


@intrinsic
def short_loops(_: Any) -> Any:
    """Tell the compiler that this function's loops run only a few times. Unrolling would slow them."""
    return types.none(), emit(lambda builder: builder.function.attributes.add("optsize"))


@intrinsic
def seldom_called(_: Any) -> Any:
    """Keep this function out of its callers, where it would crowd the common case out of the registers."""
    return types.none(), emit(lambda builder: builder.function.attributes.add("noinline"))
