"""The site's folder, which may also hold files that are not ours.

Each of our files opens with a comment that gives its own path and a fingerprint of what it
shows. So a copy is not mistaken for ours, and a write that is cut short leaves no stale index.
"""

import os
import re
from pathlib import Path

from headtohead.errors import HeadToHeadError

_STAMP = re.compile(rb"(?:<!--|/\*) Written by headtohead report as (\S+) from (\w+) ")


class SiteFolder:
    def __init__(self, root: Path, names: list[str]) -> None:
        """Claim the files `names`, or refuse before anything is written."""
        self.root = root
        self._found = {name: self._fingerprint(name) for name in names}
        for name, fingerprint in self._found.items():
            path = root / name if (root / name).parent.is_dir() else (root / name).parent
            if fingerprint is None and os.path.lexists(path):
                raise HeadToHeadError(
                    f"{path} is not part of a report, and writing one here would replace it. "
                    "Move it, or choose another folder with --out."
                )

    def is_current(self, name: str, fingerprint: str) -> bool:
        return self._found[name] == fingerprint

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

    def remove_leftovers(self) -> int:
        """Remove our pages of leagues and seasons that are gone, and return how many."""
        names = (path.relative_to(self.root).as_posix() for path in self.root.glob("*/*.html"))
        leftovers = [name for name in names if name not in self._found and self._fingerprint(name)]
        for name in leftovers:
            path = self.root / name
            path.unlink(missing_ok=True)
            if not any(path.parent.iterdir()):
                path.parent.rmdir()
        return len(leftovers)

    def _fingerprint(self, name: str) -> str | None:
        """Return None for a file that is absent or someone else's."""
        try:
            with (self.root / name).open("rb") as file:
                stamp = _STAMP.match(file.read(256))
        except OSError:
            return None
        return stamp[2].decode() if stamp and stamp[1] == name.encode() else None
