"""What a program wants done when kernels turn out to need compiling. It can say so without importing numba."""

from collections.abc import Callable

ON_COMPILING: list[Callable[[int], None]] = []
"""Each is called once, with the number of cores, when the first kernel is compiled for a cache that can keep it."""
