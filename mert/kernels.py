"""Array types, and the decorators that compile numba kernels."""

from collections.abc import Callable
from contextlib import suppress
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numpy.typing import NDArray

BoolArray = NDArray[np.bool_]
FloatArray = NDArray[np.floating]
IntArray = NDArray[np.integer]

Function = TypeVar("Function", bound=Callable[..., Any])

# An unsigned index spares a hot loop numba's check for negative ones.
u64: Any = np.uint64
# A constant that is passed as i64 spares a kernel being compiled again for that very value.
i64: Any = np.int64


class _QuickCache(FunctionCache):
    """Loads machine code without first setting up the whole compiler, which takes a third of a small job."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with self._guard_against_spurious_io_errors():
            try:
                return self._load_overload(sig, target_context)
            except (AttributeError, ImportError, EOFError, UnpicklingError):
                # A file was cut short, or another release left an index that names a class of its own.
                self.flush()
                return None


class _RuntimeCache(_QuickCache):
    """Also sets up numba's runtime, which machine code needs in order to make arrays."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        return super().load_overload(sig, target_context)


def _compile_on_use(function: Function, **options: Any) -> Any:
    return numba.njit(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)


def _kept(compiled: Any, cache: type[_QuickCache]) -> Any:
    """Keep a kernel's machine code on disk, if there is a folder to write it to."""
    # In many containers, numba can write neither beside the source nor in the user's cache folder.
    with suppress(RuntimeError):
        compiled._cache = cache(compiled.py_func)
    return compiled


def kernel(function: Function) -> Function:
    """Compile `function` on first use, and keep the machine code for later runs."""
    return cast(Function, _kept(_compile_on_use(function), _RuntimeCache))


def bare_kernel(function: Function) -> Function:
    """Do as `kernel` does for a `function` that makes no arrays, since its caller gives it all that it needs.

    It then counts no references either, and compiles several times faster.
    """
    return cast(Function, _kept(_compile_on_use(function, _nrt=False), _QuickCache))


def inner_kernel(function: Function) -> Function:
    """Compile a `function` that makes no arrays, and that only other kernels call, as a part of each of those."""
    return cast(Function, _compile_on_use(function, _nrt=False, no_cpython_wrapper=True))
