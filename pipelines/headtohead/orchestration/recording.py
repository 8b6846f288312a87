"""Execute the Dagster job on the events that `headtohead run` sends to standard input."""

import gc
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from headtohead.errors import HeadToHeadError
from headtohead.settings.project import Project
from headtohead.warehouse.events import Event


def _incoming() -> Iterator[Event]:
    with suppress(EOFError, pickle.UnpicklingError):  # the sender has finished, or was killed
        while not isinstance(message := pickle.load(sys.stdin.buffer), str):
            yield message
        raise HeadToHeadError(message)


def record(project: Project, run_id: str) -> None:
    import dagster as dg

    from headtohead.orchestration import history, specs
    from headtohead.orchestration.assets import refresh_assets
    from headtohead.orchestration.instance import lasting_connections, open_instance

    assets = refresh_assets(project, lambda options, run_id: _incoming())
    everything_but_the_report = dg.AssetSelection.assets(*assets.keys - {specs.REPORT})
    job = dg.define_asset_job("refresh_warehouse", everything_but_the_report)
    with open_instance(project) as instance, lasting_connections():
        result = (
            dg.Definitions([assets], jobs=[job])
            .resolve_job_def(job.name)
            .execute_in_process(
                run_config={"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}},
                instance=instance,
                raise_on_error=False,
                run_id=run_id,
                tags=history.signature(),
            )
        )
    failure = result.failure_data_for_node(assets.op.name)
    if failure and not failure.user_failure_data:  # not one that the refresh itself reported
        raise RuntimeError(failure.error_display_string.strip().splitlines()[0])


if __name__ == "__main__":
    gc.disable()  # a short life that makes many objects and frees few
    try:
        record(Project(Path(sys.argv[1])), sys.argv[2])
    except Exception as error:
        print(f"{type(error).__name__}: {error}".splitlines()[0], flush=True)
        os._exit(1)
    os._exit(0)  # everything is stored, and unloading Dagster takes a third of a second
