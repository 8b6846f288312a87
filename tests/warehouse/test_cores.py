import os
import sys

import pytest

from headtohead.modelling.cores import map_on_cores

HERE = os.getpid()


@pytest.mark.skipif(sys.platform != "linux" or os.cpu_count() < 2, reason="it takes one core here")
def test_answers_come_in_order_from_several_processes():
    found = map_on_cores(lambda item: (item, os.getpid()), range(100))
    assert [item for item, _ in found] == list(range(100))
    assert len({process for _, process in found}) > 1


def test_the_work_of_a_helper_that_dies_is_done_again():
    def here_only(item):
        return item if os.getpid() == HERE else os._exit(9)

    assert map_on_cores(here_only, range(100)) == list(range(100))


@pytest.mark.parametrize("bad", [0, 51, 52])
def test_an_error_is_raised_whoever_meets_it(bad):
    with pytest.raises(ZeroDivisionError):
        map_on_cores(lambda item: 1 / (item - bad), range(100))
