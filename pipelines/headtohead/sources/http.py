"""The one HTTP client: patient, polite, and careful of its cache."""

import json
import time
from collections.abc import Callable, Iterable
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

import requests
from requests.adapters import HTTPAdapter
from rich.console import Console
from rich.progress import track
from urllib3.util import Retry

from headtohead.errors import HeadToHeadError

Item = TypeVar("Item")

TIMEOUT_SECONDS = (10, 60)  # to connect, and between bytes
MOST_BYTES = 200 * 2**20
RETRY = Retry(
    total=4,
    backoff_factor=0.5,
    status_forcelist=(429, 500, 502, 503, 504),
    raise_on_status=False,
    retry_after_max=300,
)
CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class Publisher:
    """One publisher's site, and our copies of its files in the same layout."""

    def __init__(self, url: str, cache: Path, requests_per_second: float) -> None:
        self.url = url.rstrip("/")
        self.cache = cache
        self._pause = 1 / requests_per_second
        self._next_request = 0.0
        self._session = requests.Session()
        self._session.headers["User-Agent"] = f"headtohead/{version('headtohead')}"
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, HTTPAdapter(max_retries=RETRY))

    def close(self) -> None:
        self._session.close()

    def each(self, items: Iterable[Item]) -> Iterable[Item]:
        """Go through `items`, with a progress bar on a terminal."""
        console = Console(stderr=True)
        quiet = not console.is_terminal
        return track(items, "Downloading", console=console, transient=True, disable=quiet)

    def fetch(self, address: str, verify: Callable[[Path], object]) -> Path | None:
        """Bring our copy up to date, or return None if the publisher has never had the file.

        `verify` raises ValueError for a reply that is not the data, which then replaces nothing.
        """
        url, copy = f"{self.url}/{address}", self.cache / address
        conditions = copy.with_name(f".{copy.name}.conditions")
        known = copy.exists() and conditions.exists()
        time.sleep(max(0, self._next_request - time.monotonic()))
        self._next_request = time.monotonic() + self._pause
        try:
            headers = json.loads(conditions.read_bytes()) if known else {}
            with self._session.get(
                url, headers=headers, timeout=TIMEOUT_SECONDS, stream=True
            ) as reply:
                if reply.status_code == 304 and known:
                    copy.touch()
                elif reply.status_code == 404 and not copy.exists():
                    return None
                elif reply.status_code == 200:
                    _store(reply, copy, conditions, verify)
                else:
                    raise ValueError(f"the server answered {reply.status_code} {reply.reason}.")
        except (requests.RequestException, ValueError) as error:
            cause = getattr(error.args[0], "reason", None) if error.args else None
            raise HeadToHeadError(f"Could not download {url}: {cause or error}") from None
        return copy


def _store(
    reply: requests.Response, copy: Path, conditions: Path, verify: Callable[[Path], object]
) -> None:
    arriving = copy.with_name(f".arriving-{copy.name}")
    copy.parent.mkdir(parents=True, exist_ok=True)
    try:
        with arriving.open("wb") as file:
            for chunk in reply.iter_content(2**16):
                if file.tell() > MOST_BYTES:
                    raise ValueError(f"the reply is over the limit of {MOST_BYTES >> 20} MB.")
                file.write(chunk)
        try:
            verify(arriving)
        except ValueError as error:
            cause = str(error).replace(str(arriving), copy.name)
            raise ValueError(f"the reply is not the data ({cause})") from None
        conditions.unlink(missing_ok=True)
        arriving.replace(copy)
        known = {ask: reply.headers[had] for had, ask in CONDITIONS.items() if had in reply.headers}
        arriving.write_text(json.dumps(known))
        arriving.replace(conditions)
    finally:
        arriving.unlink(missing_ok=True)
