"""How the kernels are compiled, and the few machine-level tools that numba lacks."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba import extending, types
from numba.core.cgutils import int32_t, voidptr_t

from .cache import fingerprint

# numba's own annotations do not describe these uses.
njit: Any = numba.njit
intrinsic: Any = extending.intrinsic

# The kernels allocate nothing, so they can do without numba's reference counting (_nrt). There is no
# fastmath: it would change the last bit of a distance, and with it the order of ties. The two
# options that start with no_ only shorten the compiling.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_rewrites": True, "no_cfunc_wrapper": True}

# For functions that only kernels call. An `inline` one is always copied into its callers. `spliced` does so
# before compiling rather than after, which is quicker for a large function with a single caller.
spliced = njit(inline="always", **_OPTIONS)
helper = njit(no_cpython_wrapper=True, forceinline=False, **_OPTIONS)
inline = njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)


def compile_kernel(function: Callable[..., Any], *argument_types: Any) -> Callable[..., Any]:
    """Compile a function for Python to call, or load it from the cache. It runs without the GIL.

    It trusts its caller to pass exactly these types: checking would take as long as a small search.
    """
    function.__qualname__ = f"{function.__name__}_{fingerprint()}"
    try:
        return njit(nogil=True, cache=True, **_OPTIONS)(function).compile(argument_types)
    except (RuntimeError, OSError):  # No cache folder can be written.
        return njit(nogil=True, **_OPTIONS)(function).compile(argument_types)


class ArrayStart(types.CPointer):
    """As a kernel's argument, a contiguous array, flat or a table, which arrives as a bare pointer."""


extending.register_model(ArrayStart)(extending.models.PointerModel)


@extending.unbox(ArrayStart)
def _find_start(kind: ArrayStart, array: Any, c: Any) -> Any:
    # numba copies as many lengths and strides as the array has, so a table's room serves a flat array too.
    table = types.Array(kind.dtype, 2, "C")
    native = c.unbox(table, array)
    return extending.NativeValue(
        c.context.make_array(table)(c.context, c.builder, native.value).data, native.is_error
    )


def emit(instructions: Callable[..., Any]) -> Callable[..., Any]:
    """Adapt instructions(builder, *arguments) to the form in which numba asks for machine code."""
    return lambda context, builder, signature, values: instructions(builder, *values)


@intrinsic
def short_loops(_: Any) -> Any:
    """Tell the compiler that this function's loops run only a few times. Unrolling would slow them."""
    return types.none(), emit(lambda builder: builder.function.attributes.add("optsize"))


@intrinsic
def seldom_called(_: Any) -> Any:
    """Keep this function out of its callers, where it would crowd the common case out of the registers."""
    return types.none(), emit(lambda builder: builder.function.attributes.add("noinline"))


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
def prefetch(_: Any, pointer: Any) -> Any:
    """Ask for this address to be brought into the cache, without waiting for it."""

    def hint(b: Any, at: Any) -> None:
        arguments = [b.bitcast(at, voidptr_t), int32_t(0), int32_t(3), int32_t(1)]  # To read; keep; data.
        kind = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
        b.call(b.module.declare_intrinsic("llvm.prefetch", [voidptr_t], kind), arguments)

    return types.none(pointer), emit(hint)


@intrinsic
def reuse(_: Any, pointer: Any, dtype: Any) -> Any:
    """The same memory, to be used for numbers of another type."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], context.get_value_type(signature.return_type))

    return types.CPointer(dtype.instance_type)(pointer, dtype), generate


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
