"""A publisher's site, and our copies of its files.

Several processes may share the copies without a lock. Each is replaced in one step, and the note
beside it counts only while it names that copy's checksum.
"""

import copy
import hashlib
import json
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, Self, TypeVar
from urllib.parse import urlsplit

from rich.console import Console
from rich.progress import track

from headtohead.settings.addresses import safe_url, without_secrets
from headtohead.sources.transfers import Client, DownloadError, OutageError, Reply

Item = TypeVar("Item")
Verify = Callable[[Path], object]  # raises ValueError for a reply that is not the data
Fetch = Callable[[str, Verify], Path | None]

CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class NotFoundError(DownloadError):
    pass


class Saved(NamedTuple):
    """A downloaded copy that has not been changed since."""

    path: Path
    sha256: str
    checked_on: date
    conditions: dict[str, str]  # headers that ask for the file only if it has changed


def cache_name(source: str, mirror: str | None) -> str:
    """Each mirror has a folder of its own, which stays when its password changes."""
    if not mirror:
        return source
    address = re.sub(r"//[^/]*@", "//", mirror, count=1)
    return f"{source}-{_checksum(json.dumps([address]).encode())[:8]}"


class Publisher:
    """Each way to fetch brings our copy up to date. A bad reply never replaces it.

    An address is a path under `url`, with any query.
    """

    def __init__(
        self,
        url: str,
        cache: Path,
        requests_per_second: float,
        force: bool = False,
        tell: Callable[[str], object] = lambda message: None,
    ) -> None:
        self._url = url
        self._cache = cache
        self._force = force
        self._client = Client(requests_per_second, tell)
        self.origins: dict[Path, str] = {}  # the safe address of each copy
        self.warnings: list[str] = []

    def __str__(self) -> str:
        return safe_url(self._url)

    def close(self) -> None:
        self._client.close()

    def other(self, url: str, cache_name: str) -> Self:
        """Another site, which shares this one's pace, origins and warnings."""
        other = copy.copy(self)
        other._url, other._cache = url, self._cache.with_name(cache_name)
        return other

    def each(self, items: Iterable[Item]) -> Iterable[Item]:
        """Go through `items`, with a progress bar on a terminal."""
        console = Console(stderr=True)
        quiet = not console.is_terminal
        return track(items, "Downloading", console=console, transient=True, disable=quiet)

    def saved(self, address: str) -> Saved | None:
        return self._saved(self._locate(address)[1])

    def fetch(self, address: str, verify: Verify) -> Path | None:
        """None if the file is not there and we have never had it."""
        return self._fetch_unless(NotFoundError, address, verify)

    def fetch_if_served(self, address: str, verify: Verify) -> Path | None:
        """For a file that may not be out yet: any other answer but an outage counts as a 404."""
        return self._fetch_unless(DownloadError, address, verify)

    def fetch_any(self, addresses: Sequence[str], verify: Verify) -> Path:
        """The first of several forms of one file that is served."""
        errors = []
        for address in addresses:
            try:
                return self._update(*self._locate(address), verify)
            except OutageError:
                raise
            except DownloadError as error:
                errors.append(error)
        raise min(errors, key=lambda error: isinstance(error, NotFoundError))

    def fetch_optional(self, address: str, verify: Verify) -> Path | None:
        """For a file that a league can do without: after a failure, warn and use any copy."""
        url, path = self._locate(address)
        try:
            return self._update(url, path, verify)
        except DownloadError as error:
            if path.exists():
                self.warnings.append(f"{error} The earlier copy is used.")
            elif not isinstance(error, NotFoundError):
                self.warnings.append(f"{error} The league is built without it.")
        return path if path.exists() else None

    def probe(self, address: str, verify: Verify) -> Path | None:
        """For a future season's file: ask once, and after any failure use any copy."""
        url, path = self._locate(address)
        try:
            return self._update(url, path, verify, retry=False)
        except DownloadError:
            return path if path.exists() else None

    def fetch_url(self, url: str, verify: Verify) -> Path:
        """A file at an address of its own, which must be there."""
        name = _file_name(urlsplit(safe_url(url)).path.rstrip("/").rpartition("/")[2])
        path = self._cache.with_name(cache_name("file", url)) / (name or "results")
        self.origins[path] = safe_url(url)
        return self._update(url, path, verify)

    def _locate(self, address: str) -> tuple[str, Path]:
        base, (file, _, query) = urlsplit(self._url), address.partition("?")
        url = base._replace(
            path=f"{base.path.rstrip('/')}/{file}",
            query="&".join(filter(None, [query, base.query])),
        ).geturl()
        path = self._cache / file / _file_name(query)
        self.origins[path] = safe_url(url)
        return url, path

    def _fetch_unless(
        self, absent: type[DownloadError], address: str, verify: Verify
    ) -> Path | None:
        url, path = self._locate(address)
        try:
            return self._update(url, path, verify)
        except absent as error:
            if path.exists() or isinstance(error, OutageError):
                raise
            if not isinstance(error, NotFoundError):
                self._client.tell(f"{error} It is taken as not yet published.")
            return None

    def _saved(self, path: Path) -> Saved | None:
        try:
            note = json.loads(_note_of(path).read_bytes())
            if self._force or note["sha256"] != _checksum(path.read_bytes()):
                return None
            checked_on = date.fromisoformat(note["checked_on"])
            return Saved(path, note["sha256"], checked_on, note["conditions"])
        except (FileNotFoundError, KeyError, ValueError):
            return None

    def _update(self, url: str, path: Path, verify: Verify, *, retry: bool = True) -> Path:
        saved = self._saved(path)
        reply = self._client.get(url, saved.conditions if saved else {}, retry=retry)
        if reply.status == 304 and saved:
            _write_note(path, saved.sha256, saved.conditions)
            return path
        if reply.status != 200:
            kind = NotFoundError if reply.status in (404, 410) else DownloadError
            raise kind(url, f"{reply.summary}.")
        if not reply.shows_its_end:
            # It may have been cut. A second reply is unlikely to be cut too.
            again = self._client.get(url, {}, retry=retry)
            if again.status == 200 and len(again.body) > len(reply.body):
                reply = again
        if fault := _store(reply, path, verify):
            raise DownloadError(url, f"the reply is not the data ({without_secrets(fault, url)})")
        return path


def _store(reply: Reply, path: Path, verify: Verify) -> str | None:
    """Return the reason if the reply is refused, so that no traceback holds its raw words."""
    # An unchanged copy is left alone, since another league may be reading it.
    if not path.exists() or path.read_bytes() != reply.body:
        try:
            _replace(path, reply.body, verify)
        except ValueError as error:
            return str(error)
    headers = reply.headers if reply.shows_its_end else {}
    conditions = {ask: headers[had] for had, ask in CONDITIONS.items() if had in headers}
    _write_note(path, _checksum(reply.body), conditions)
    return None


def _write_note(path: Path, sha256: str, conditions: dict[str, str]) -> None:
    note = {"sha256": sha256, "checked_on": str(date.today()), "conditions": conditions}
    _replace(_note_of(path), json.dumps(note).encode())


def _replace(path: Path, content: bytes, verify: Verify = lambda path: None) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".arriving-", dir=path.parent) as folder:
        arriving = Path(folder, path.name)
        arriving.write_bytes(content)
        try:
            verify(arriving)
        except ValueError as error:
            raise ValueError(str(error).replace(str(arriving), path.name) or repr(error)) from None
        arriving.replace(path)


def _note_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.conditions")


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _file_name(text: str) -> str:
    return re.sub(r"[^\w.-]+", "_", text).strip("._")[-100:]
