"""Compiled kernels. They are plain Python too, which is quicker than loading numba for one small question."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from types import FunctionType
from typing import Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

_interpreting = ContextVar("interpreting", default=False)
_kernels: dict[str, list[Any]] = {}
_long: set[Any] = set()


def kernel(function: Function) -> Function:
    """Compile on first use, and keep the machine code for later processes."""
    _kernels.setdefault(function.__module__, []).append(function)
    compiled: Any = None

    @wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal compiled
        if _interpreting.get():
            return function(*arguments)
        if compiled is None:
            compiled = _compiled(function.__module__)[function.__name__]
        return compiled(*arguments)

    return cast(Function, call)


def prefetch(array: Any, row: int) -> None:
    """In a compiled kernel, start to fetch a row that will be needed soon. It may be out of bounds."""


@cache
def _compiled_prefetch() -> Any:
    from llvmlite import ir
    from numba import extending, types
    from numba.core import cgutils

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        offset = builder.mul(arguments[1], builder.extract_value(array.strides, 0))
        address = cgutils.pointer_add(builder, array.data, offset, cgutils.voidptr_t)
        hints = [cgutils.int32_t(hint) for hint in (0, 3, 1)]  # to read, into every cache, as data
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(hint.type for hint in hints)])
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind), [address, *hints]
        )

    return extending.intrinsic(lambda _, array, row: (types.void(array, types.intp), generate))


@cache
def _compiled(module: str) -> dict[str, Any]:
    """A copy of the module's names in which each kernel is numba's, as numba needs to link them."""
    import numba

    names = dict(_kernels[module][0].__globals__)
    for name, value in names.items():
        imported = getattr(value, "__wrapped__", None) if isinstance(value, FunctionType) else None
        if imported and imported.__module__ != module and imported in _kernels.get(imported.__module__, ()):
            names[name] = _compiled(imported.__module__)[imported.__name__]
        elif value is prefetch:
            names[name] = _compiled_prefetch()
    for function in _kernels[module]:
        names[function.__name__] = numba.njit(
            FunctionType(function.__code__, names), cache=True, nogil=function in _long
        )
    return names


def long_kernel(function: Function) -> Function:
    """A kernel that lets other threads run meanwhile, which would only slow a short one."""
    _long.add(function)
    return kernel(function)


def is_interpreting() -> bool:
    return _interpreting.get()


def stop_interpreting() -> None:
    """For the rest of this `interpreting` block: numba is about to be loaded, so nothing is left to save."""
    _interpreting.set(False)


@contextmanager
def interpreting(wanted: bool = True) -> Iterator[None]:
    token = _interpreting.set(wanted)
    try:
        with np.errstate(over="ignore"):  # hashes wrap around
            yield
    finally:
        _interpreting.reset(token)
