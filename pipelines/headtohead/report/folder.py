"""The site's folder, which may also hold files that are not ours.

Each of our files opens with a comment that gives its own path and a fingerprint of what it
shows. So a copy is not mistaken for ours, and a write that is cut short leaves no stale index.
"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from filelock import FileLock

from headtohead.errors import HeadToHeadError

LOCK_FILE = ".headtohead.lock"
_STAMP = re.compile(rb"(?:<!--|/\*) Written by headtohead report as (\S+) from (\w+) ")


@contextmanager
def locked(root: Path) -> Iterator[None]:
    """Wait until no other process is writing the site."""
    root.mkdir(parents=True, exist_ok=True)
    with FileLock(root / LOCK_FILE):
        yield


class SiteFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.written: list[str] = []
        self._claimed: set[str] = set()
        self._found = cache(self._fingerprint)  # as each file stood before we wrote

    def claim(self, names: Iterable[str]) -> None:
        """Take these files as the site's, or refuse before anything is written."""
        self._claimed = set(names)
        for name in sorted(self._claimed):
            if self._found(name) is None:
                path = self.root / name
                while not path.parent.is_dir():  # a file may stand where a folder must go
                    path = path.parent
                if os.path.lexists(path):
                    raise HeadToHeadError(
                        f"{path} is not part of a report, and writing one here would replace it. "
                        "Move it, or choose another folder with --out."
                    )

    def stale(self, fingerprints: Mapping[str, str]) -> set[str]:
        return {name for name, wanted in fingerprints.items() if self._found(name) != wanted}

    def read(self, name: str, fingerprint: str) -> str | None:
        """Return what `write` was given, if it was given that fingerprint."""
        if self._found(name) != fingerprint:
            return None
        return (self.root / name).read_text("utf-8").partition("\n")[2]

    def write(self, name: str, fingerprint: str, content: str) -> None:
        path = self.root / name
        opening, closing = ("<!--", "-->") if path.suffix == ".html" else ("/*", "*/")
        stamp = f"{opening} Written by headtohead report as {name} from {fingerprint} {closing}"
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
        try:
            draft.write_text(f"{stamp}\n{content}", "utf-8")
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        self.written.append(name)

    def remove_leftovers(self) -> int:
        """Remove our files of leagues, seasons and teams that are gone, and count the pages."""
        patterns = ("*/teams/*.html", "*/*.html", "*/.manifest")
        paths = (path for pattern in patterns for path in self.root.glob(pattern))
        names = (path.relative_to(self.root).as_posix() for path in paths)
        leftovers = [name for name in names if name not in self._claimed and self._found(name)]
        for name in leftovers:
            path = self.root / name
            path.unlink(missing_ok=True)
            if not any(path.parent.iterdir()):
                path.parent.rmdir()
        return sum(name.endswith(".html") for name in leftovers)

    def _fingerprint(self, name: str) -> str | None:
        """Return None for a file that is absent or someone else's."""
        try:
            with (self.root / name).open("rb") as file:
                stamp = _STAMP.match(file.read(256))
        except OSError:
            return None
        return stamp[2].decode() if stamp and stamp[1] == name.encode() else None
