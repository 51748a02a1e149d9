"""Array types, and the decorator that compiles numba kernels."""

from collections.abc import Callable
from contextlib import suppress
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


class _QuickCache(FunctionCache):
    """Loads machine code with numba's runtime alone.

    numba's own cache first sets up the whole compiler, which takes a third of a small job.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def kernel(function: Function) -> Function:
    """Compile `function` on first use, and keep the machine code on disk if there is a folder to write it to."""
    compiled = numba.njit(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
    # In many containers, numba can write neither beside the source nor in the user's cache folder.
    with suppress(RuntimeError):
        compiled._cache = _QuickCache(function)
    return cast(Function, compiled)
