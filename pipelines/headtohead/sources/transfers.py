"""Getting one reply from a server: pacing, retries and limits."""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from http.client import responses
from importlib.metadata import version

import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from headtohead.errors import HeadToHeadError
from headtohead.settings.addresses import safe_url

MOST_BYTES = 200 * 2**20
CONNECT_SECONDS = 10
STALL_SECONDS = 30  # each such span must end the reply, or bring it STALL_BYTES further
STALL_BYTES = 300_000
LONGEST_WAIT = 300

# The seconds to wait before each further try.
OUTAGE_WAITS = (0.5, 1, 2, 4)
RATE_LIMIT_WAITS = (15, 30, 60, 120, 240)  # clients of the NHL report blocks of some minutes
STALL_WAITS = (1,)

RESUME = "Files already downloaded are kept, so running again resumes from here."


class DownloadError(HeadToHeadError):
    def __init__(self, url: str, cause: str) -> None:
        super().__init__(f"Could not download {safe_url(url)}: {cause}")


class OutageError(DownloadError):
    """The server could not answer now, as opposed to answering with something else."""


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def summary(self) -> str:
        return f"the server answered {self.status} {responses.get(self.status, '')}".strip()

    @property
    def shows_its_end(self) -> bool:
        """With neither a length nor chunks, a broken connection looks like the end."""
        chunked = "chunked" in self.headers.get("Transfer-Encoding", "").lower()
        return chunked or self.headers.get("Content-Length", "").isdigit()


@dataclass(frozen=True)
class Setback:
    cause: str
    waits: tuple[float, ...]
    retry_after: float | None = None


class Client:
    def __init__(self, requests_per_second: float, tell: Callable[[str], object]) -> None:
        self.tell = tell
        self._pause = 1 / requests_per_second
        self._last_request = -float("inf")
        self._session = requests.Session()
        self._session.headers["User-Agent"] = f"headtohead/{version('headtohead')}"

    def close(self) -> None:
        self._session.close()

    def get(self, url: str, headers: Mapping[str, str], *, retry: bool = True) -> Reply:
        tries: dict[tuple[float, ...], int] = {}
        while isinstance(outcome := self._try(url, headers), Setback):
            tried = tries[outcome.waits] = tries.get(outcome.waits, 0) + 1
            if not retry or tried > len(outcome.waits):
                raise OutageError(url, f"{outcome.cause}. {RESUME}")
            seconds = outcome.retry_after or outcome.waits[tried - 1]
            if seconds > LONGEST_WAIT:
                cause = f"{outcome.cause}, and asks for a wait of {seconds / 60:.0f} minutes"
                raise OutageError(url, f"{cause}. {RESUME}")
            waiting = f"{safe_url(url)}: {outcome.cause}. Waiting {seconds:g} s to try again."
            self.tell(f"{waiting} {RESUME}" if outcome.waits is RATE_LIMIT_WAITS else waiting)
            time.sleep(seconds)
        return outcome

    def _try(self, url: str, headers: Mapping[str, str]) -> Reply | Setback:
        time.sleep(max(0, self._last_request + self._pause - time.monotonic()))
        self._last_request = time.monotonic()
        try:
            reply = _Transfer(self._session, url, headers).result()
        except (TimeoutError, requests.ReadTimeout):
            cause = f"the reply brought under {STALL_BYTES // 1000} kB in {STALL_SECONDS} s"
            return Setback(cause, STALL_WAITS)
        except (OSError, ValueError) as error:  # requests' own errors are among these
            return Setback(_plain_cause(error), OUTAGE_WAITS)
        if len(reply.body) > MOST_BYTES:
            raise DownloadError(url, f"the reply is over the limit of {MOST_BYTES >> 20} MB.")
        if reply.status == 429:
            self._pause = max(self._pause, min(2 * self._pause, 2))
            return Setback(reply.summary, RATE_LIMIT_WAITS, _retry_after(reply))
        if reply.status == 408 or reply.status >= 500:
            return Setback(reply.summary, OUTAGE_WAITS, _retry_after(reply))
        return reply


class _Transfer:
    """One request, in a thread: a socket's timeout starts afresh with every byte that drips in."""

    def __init__(self, session: requests.Session, url: str, headers: Mapping[str, str]) -> None:
        self._body = bytearray()
        self._response: requests.Response | None = None
        self._reply: Future[Reply] = Future()
        threading.Thread(target=self._run, args=(session, url, headers), daemon=True).start()

    def result(self) -> Reply:
        received = 0
        while not wait([self._reply], STALL_SECONDS).done:
            if len(self._body) < received + STALL_BYTES:
                if self._response is not None:
                    with suppress(ValueError, RuntimeError, OSError):  # it has just ended
                        self._response.raw.shutdown()
                raise TimeoutError
            received = len(self._body)
        return self._reply.result()

    def _run(self, session: requests.Session, url: str, headers: Mapping[str, str]) -> None:
        timeout = (CONNECT_SECONDS, 2 * STALL_SECONDS)
        try:
            with session.get(url, headers=headers, timeout=timeout, stream=True) as response:
                self._response = response
                for chunk in response.iter_content(2**14):
                    self._body += chunk
                    if len(self._body) > MOST_BYTES:
                        break
            self._reply.set_result(Reply(response.status_code, response.headers, bytes(self._body)))
        except Exception as error:
            self._reply.set_exception(error)


def _retry_after(reply: Reply) -> float | None:
    try:
        return round(Retry().parse_retry_after(reply.headers.get("Retry-After", "")))
    except InvalidHeader:
        return None


def _plain_cause(error: BaseException) -> str:
    """The system's own words, if any. Those of requests and urllib3 quote the address."""
    root = error
    while deeper := root.__cause__ or root.__context__:
        root = deeper
    if isinstance(root, OSError) and root.strerror:
        return f"the connection failed ({root.strerror})"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the reply was cut short"
    return f"the request failed ({type(error).__name__})"


def _hide_secrets(record: logging.LogRecord) -> bool:
    if isinstance(record.args, tuple):
        record.args = tuple(
            safe_url(arg)
            if isinstance(arg, str) and arg.startswith(("/", "http:", "https:"))
            else arg
            for arg in record.args
        )
    return True


# These log each request's path and query.
for _logger in ("urllib3.connection", "urllib3.connectionpool"):
    logging.getLogger(_logger).addFilter(_hide_secrets)
