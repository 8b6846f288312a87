"""Telling what has changed: in files, in settings and in our own code."""

import hashlib
import json
import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import duckdb

from headtohead.errors import InputError
from headtohead.locations import PACKAGE, SQL_FOLDER

# A change in these leaves every table as it is.
NOT_FOR_TABLES = {"api", "cli", "demo", "orchestration", "report"}


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:32]


@cache
def code_fingerprint() -> str:
    digest = hashlib.sha256(duckdb.__version__.encode())
    parts = {*PACKAGE.iterdir(), SQL_FOLDER} - {PACKAGE / name for name in NOT_FOR_TABLES}
    code = (part.rglob("*.*") if part.is_dir() else [part] for part in parts)
    for path in sorted(chain.from_iterable(code)):
        if path.suffix in (".py", ".sql", ".toml"):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def stamp(path: Path) -> list[int]:
    """What the file system says of a file. Unlike mtime, no program can set ctime back."""
    status = path.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def read_notes(path: Path) -> dict[str, Any]:
    """Read what an earlier run noted. Losing it only costs time."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError):
        return {}


def write_notes(path: Path, notes: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}.draft")
    draft.write_text(json.dumps(notes))
    draft.replace(path)


class Checksums:
    """SHA-256 of files, remembered between runs for those whose stamp stays the same."""

    def __init__(self, notes: Path, *, forget: bool = False) -> None:
        self._notes = notes
        self._known = {} if forget else read_notes(notes)

    def of(self, paths: list[Path]) -> dict[Path, str]:
        before = dict(self._known)
        with ThreadPoolExecutor(max_workers=4) as pool:
            found = dict(zip(paths, pool.map(self._checksum, paths), strict=True))
        if self._known != before:
            write_notes(self._notes, {k: v for k, v in self._known.items() if Path(k).exists()})
        return found

    @contextmanager
    def unchanged(self, paths: list[Path]) -> Iterator[dict[Path, str]]:
        """Give the checksums of files about to be read, and fail if one changes meanwhile."""
        stamps = {path: stamp(path) for path in paths}
        checksums = self.of(paths)
        try:
            yield checksums
        finally:  # a file caught half-written may also have failed to parse
            for path, checksum in self.of(paths).items():
                if stamp(path) != stamps[path] or checksum != checksums[path]:
                    raise InputError(path, None, "it changed while it was being read. Run again.")

    def _checksum(self, path: Path) -> str:
        now = stamp(path)
        known = self._known.get(str(path))
        if known and known[0] == now:
            return str(known[1])
        with path.open("rb") as file:
            checksum = hashlib.file_digest(file, "sha256").hexdigest()
        # A second edit within one tick of a coarse clock would leave the stamp as it is.
        if time.time_ns() - now[2] > 2e9:
            self._known[str(path)] = [now, checksum]
        return checksum
