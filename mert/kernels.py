"""Array types, and the decorator that compiles this package's numba kernels."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

BoolArray = NDArray[np.bool_]
FloatArray = NDArray[np.floating]
IntArray = NDArray[np.integer]

Function = TypeVar("Function", bound=Callable[..., Any])

# An unsigned index spares a hot loop numba's check for negative ones.
u64: Any = np.uint64


def kernel(function: Function) -> Function:
    """Compile `function` on first use, and keep the machine code on disk if there is a folder to write it to."""
    compile_with = partial(numba.njit, function, nogil=True, error_model="numpy")
    try:
        return cast(Function, compile_with(cache=True))
    except RuntimeError:
        # Neither the install nor the home folder is writable, as in many containers.
        return cast(Function, compile_with(cache=False))
