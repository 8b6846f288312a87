"""Sharing many small fits among the cores. Each is mostly Python, so threads would take turns."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")

LEAST_PER_CORE = 30  # fewer do not repay a fork
MOST_CORES = 4


def map_on_cores(function: Callable[[Item], Answer], items: Sequence[Item]) -> list[Answer]:
    """`function` must not touch DuckDB, whose threads a forked process lacks.

    A fresh process would spend seconds on imports, and only Linux forks safely.
    """
    can_fork = sys.platform == "linux" and not multiprocessing.current_process().daemon
    cores = min(len(os.sched_getaffinity(0)), MOST_CORES) if can_fork else 1
    cores = min(cores, len(items) // LEAST_PER_CORE)
    if cores < 2:
        return [function(item) for item in items]
    answers = {0: function(items[0])}  # which also loads what the others need
    helpers = []
    try:
        for core in range(1, cores):
            share = {n: items[n] for n in range(1 + core, len(items), cores)}
            ours, theirs = multiprocessing.Pipe(duplex=False)
            arguments = (function, share, ours, theirs)
            helper = multiprocessing.get_context("fork").Process(target=_help, args=arguments)
            with theirs:
                helper.start()
            helpers.append((helper, ours))
        answers |= {n: function(items[n]) for n in range(1, len(items), cores)}
        for _, ours in helpers:
            with suppress(EOFError):
                answers |= ours.recv()
    finally:
        for helper, ours in helpers:
            helper.kill()
            helper.join()
            ours.close()
    # What a helper failed at is done again here, where any error can be raised.
    return [answers[n] if n in answers else function(item) for n, item in enumerate(items)]


def _help(
    function: Callable[[Item], object], share: dict[int, Item], ours: Connection, theirs: Connection
) -> None:
    ours.close()  # so that, if the run is killed, sending fails and does not wait
    with suppress(BaseException):
        theirs.send({n: function(item) for n, item in share.items()})
