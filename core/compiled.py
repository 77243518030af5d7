"""How kernels are compiled and spread over the cores.

Kernels are serial and release the GIL, and threads are started outside numba: its own threading layer aborts when
two requests enter it at once, and does not survive a fork.
"""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

import numba
from threadpoolctl import ThreadpoolController

from core.kernel_cache import KernelCache

Job = TypeVar("Job")
Result = TypeVar("Result")

THREADS: int = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]

_thread_pools = cache(ThreadpoolController)  # finding them takes longer than ranking a small data set


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, and keep the machine code on disk."""
    compiled: Any = numba.njit(nogil=True, error_model="numpy")(function)
    compiled._cache = KernelCache(function)
    return compiled


def inlined(function: Callable[..., Any]) -> Any:
    """A helper for the innermost loops of kernels. It may allocate nothing, so its calls count no references."""
    return numba.njit(nogil=True, error_model="numpy", forceinline=True, _nrt=False)(function)  # type: ignore[call-overload]


def serial_blas() -> Any:
    """Keep matrix products on their caller's thread: for good, or for a ``with`` block.

    After each product BLAS's own threads spin for a while, which starves other requests and the browser.
    """
    return _thread_pools().limit(limits=1)


def spread(work: Callable[[Job], Result], jobs: Iterable[Job]) -> list[Result]:
    """``work`` on every job, in order, on all cores."""
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(work, jobs))
