"""Threads: fewer for small matrices, and one to a core for passes over millions of rows."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Answer = TypeVar("Answer")

MOST_TEAMS_ON_ONE_THREAD = 300
MOST_THREADS = 4  # more would mostly wait for memory, and for Python's lock


@cache
def _blas_libraries() -> list[Any]:
    """Finding them takes a millisecond. Both must be loaded by then."""
    import scipy.linalg  # noqa: F401

    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """On small matrices, BLAS's threads take longer to wake than the work takes."""
    before = [(library, library.num_threads) for library in _blas_libraries()]
    before = [(library, count) for library, count in before if count > 1]
    for library, _ in before:
        library.set_num_threads(1)
    try:
        yield
    finally:
        for library, count in before:
            library.set_num_threads(count)


def threads_for(teams: int) -> AbstractContextManager[None]:
    return one_blas_thread() if teams <= MOST_TEAMS_ON_ONE_THREAD else nullcontext()


@cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """One for each process, since a fork has none of its parent's threads."""
    return ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS))


def in_threads(function: Callable[[Item], Answer], items: Sequence[Item]) -> Iterator[Answer]:
    """The answers in order, so that their sum is the same on any number of cores.

    `function` must not call this in turn, or the threads would wait on each other.
    """
    return _pool(os.getpid()).map(function, items) if len(items) > 1 else map(function, items)
