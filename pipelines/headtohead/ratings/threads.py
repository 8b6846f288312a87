"""On small matrices, BLAS's threads take longer to wake than the work takes."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

MOST_TEAMS_ON_ONE_THREAD = 300


@cache
def _controller() -> Any:
    return ThreadpoolController()  # which takes a millisecond to find the libraries


def threads_for(teams: int) -> AbstractContextManager[object]:
    is_small = teams <= MOST_TEAMS_ON_ONE_THREAD
    return _controller().limit(limits=1, user_api="blas") if is_small else nullcontext()
