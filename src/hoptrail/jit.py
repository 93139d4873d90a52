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


def kernel(function: Function) -> Function:
    """Compile on first use, and keep the machine code for later processes."""
    _kernels.setdefault(function.__module__, []).append(function)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        if _interpreting.get():
            return function(*arguments)
        return _compiled(function.__module__)[function.__name__](*arguments)

    return cast(Function, call)


@cache
def _compiled(module: str) -> dict[str, Any]:
    """A copy of the module's names in which each kernel is numba's, as numba needs to link them."""
    import numba

    names = dict(_kernels[module][0].__globals__)
    for name, value in names.items():
        imported = getattr(value, "__wrapped__", None) if isinstance(value, FunctionType) else None
        if imported and imported.__module__ != module and imported in _kernels.get(imported.__module__, ()):
            names[name] = _compiled(imported.__module__)[imported.__name__]
    for function in _kernels[module]:
        names[function.__name__] = numba.njit(cache=True)(FunctionType(function.__code__, names))
    return names


def is_interpreting() -> bool:
    return _interpreting.get()


@contextmanager
def interpreting(wanted: bool = True) -> Iterator[None]:
    token = _interpreting.set(wanted)
    try:
        with np.errstate(over="ignore"):  # hashes wrap around
            yield
    finally:
        _interpreting.reset(token)
