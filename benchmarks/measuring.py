"""Timing whole processes, and printing what was found."""

import math
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil

HERE = Path(__file__).parent
SHARED = HERE.parents[1] / "shared"
HEADTOHEAD = Path(sys.executable).with_name("headtohead")
PEER_PYTHON = HERE.parent / ".venv-peers/bin/python"


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float
    output: str = ""

    def __str__(self) -> str:
        time = f"{self.seconds:.2f} s" if self.seconds >= 0.1 else f"{self.seconds * 1000:.1f} ms"
        return f"{time}, {self.megabytes:,.0f} MB"


class Cap(NamedTuple):
    """A process that passes either is killed, and the benchmark fails."""

    seconds: float = math.inf
    megabytes: float = math.inf


def time_process(
    *command: object,
    repeats: int = 3,
    before: Callable[[], object] = int,
    keep: bool = True,
    cap: Cap | None = None,
) -> Timing:
    """The median wall time, and the most memory that the process and its children held at once."""
    runs = []
    for _ in range(repeats):
        before()
        runs.append(_time_once([str(part) for part in command], keep, cap or Cap()))
    return _typical(runs)


def in_turns(*contenders: Callable[[], Timing], rounds: int = 5) -> list[Timing]:
    """Time them by turns, so that a machine whose speed drifts favours none."""
    timings = [[contender() for contender in contenders] for _ in range(rounds)]
    return [_typical(runs) for runs in zip(*timings, strict=True)]


def _typical(runs: Sequence[Timing]) -> Timing:
    seconds = statistics.median(run.seconds for run in runs)
    return Timing(seconds, max(run.megabytes for run in runs), runs[-1].output)


def _time_once(command: list[str], keep: bool, cap: Cap) -> Timing:
    peak, ended = 0, threading.Event()

    def watch(process: psutil.Process) -> None:
        nonlocal peak
        while not ended.wait(0.1):
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                if peak / 2**20 > cap.megabytes or time.perf_counter() - began > cap.seconds:
                    process.kill()

    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as messages:
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=messages)
        threading.Thread(target=watch, args=[psutil.Process(process.pid)]).start()
        code = process.wait()
        seconds = time.perf_counter() - began
        ended.set()
        output.seek(0)
        messages.seek(0)
        if code:
            spent = Timing(seconds, peak / 2**20)
            sys.exit(f"{' '.join(command)} failed after {spent}:\n{messages.read()}")
        return Timing(seconds, peak / 2**20, output.read() if keep else "")


def require_agreement(ours: dict[str, float], theirs: dict[str, float], tolerance: float) -> float:
    """Compare abilities up to their common level, and stop if they differ."""
    gaps = [ours[team] - theirs[team] for team in ours.keys() | theirs.keys()]
    level = statistics.fmean(gaps)
    worst = max(abs(gap - level) for gap in gaps)
    if not worst <= tolerance:
        sys.exit(f"The answers differ by {worst:.2g}, which is more than {tolerance}.")
    return worst


def print_heading(*columns: str) -> None:
    print()
    print_row(*columns)
    print_row(*["---"] * len(columns))


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_race(work: str, ours: Timing, peer: str, theirs: Timing, gap: float | None) -> None:
    ratio = f"{theirs.seconds / ours.seconds:.1f}×"
    print_row(work, ours, f"{peer}: {theirs}", ratio, "" if gap is None else f"{gap:.0e}")


RACE = ("work", "headtohead", "peer", "our speed", "largest gap in ability")
