"""Dagster's half of `headtohead run`, in a process of its own.

Starting Dagster takes as long as fitting a century of baseball, so the two run side by side.
"""

import pickle
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread

from headtohead.errors import HeadToHeadError
from headtohead.orchestration.home import dagster_home
from headtohead.settings.project import Project
from headtohead.warehouse.events import Event, Finished, Started


def through_dagster(project: Project, run_id: str, events: Iterable[Event]) -> Iterator[Event]:
    """Pass events on, and from the first sign of work to do, feed them to a Dagster run too."""
    outbox: SimpleQueue[Event | str | None] = SimpleQueue()
    complaints: list[str] = []
    feeder = Thread(target=_feed, args=(project, run_id, outbox, complaints))
    outcome = None
    try:
        for event in events:
            if isinstance(event, Started):
                feeder.start()
            outbox.put(event)
            if isinstance(event, Finished):
                outcome = event
            else:
                yield event
    except (HeadToHeadError, OSError) as error:
        outbox.put(str(error))
        raise
    finally:
        outbox.put(None)
        if feeder.ident:
            feeder.join()
    if outcome:
        outcome.warnings += complaints
        yield outcome


def _feed(
    project: Project, run_id: str, outbox: SimpleQueue[Event | str | None], complaints: list[str]
) -> None:
    try:
        dagster_home(project)
        module = "headtohead.orchestration.recording"
        companion = subprocess.Popen(
            [sys.executable, "-P", "-m", module, project.folder, run_id],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
    except OSError as error:
        complaints.append(f"Dagster's history lacks this run: {error}")
        return
    assert companion.stdin
    with suppress(BrokenPipeError):
        for message in iter(outbox.get, None):
            pickle.dump(message, companion.stdin)
            companion.stdin.flush()
    cause = companion.communicate()[0].decode().strip()
    if companion.returncode:
        complaints.append(f"Dagster's history lacks this run: {cause or 'its process was killed'}")
