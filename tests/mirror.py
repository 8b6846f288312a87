"""A publisher on the loopback interface."""

import hashlib
import io
import threading
import time
import zipfile
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest

from headtohead.errors import HeadToHeadError
from projects import publish_directly


class Seen(NamedTuple):
    path: str
    headers: dict
    status: int
    at: float


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.lstrip("/")
        body = self.server.files.get(path, self.server.files.get(path.partition("?")[0]))
        if self.server.scripted.get(path):
            status, headers, body = self.server.scripted[path].pop(0)
        elif body is None:
            status, headers, body = self.server.otherwise
        else:
            status, headers = 200, {"ETag": f'"{hashlib.sha256(body).hexdigest()}"'}
            if self.headers["If-None-Match"] == headers["ETag"]:
                status, body = 304, b""
        self.server.seen.append(Seen(path, dict(self.headers), status, time.monotonic()))
        self.send_response(status)
        if callable(body):
            self.flush_headers()
            with suppress(OSError):
                body(self.wfile)
            return
        for name, value in {"Content-Length": len(body), **headers}.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(files):
    """Serve `files` by path. `.scripted[path]` holds (status, headers, body) to answer first.

    A header of None is left out, and a body that is a function writes all after the status line.
    `.otherwise` answers for paths that are not there.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.scripted, server.seen = files, {}, []
        server.otherwise = 404, {}, b"<html>Not found</html>"
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def files_of(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {p.relative_to(folder).as_posix().removesuffix(".json"): p.read_bytes() for p in found}


def zipped(name, text):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr(zipfile.ZipInfo(name), text)
    return archive.getvalue()


def league_at(server, source, seasons, name="league"):
    return (
        f'[leagues.{name}]\nsource = "{source}"\nurl = "{server.url}"\nseasons = "{seasons}"\n'
        "requests_per_second = 1000\n"
    )


def refusal(project):
    """Why the project cannot be published."""
    with pytest.raises(HeadToHeadError) as raised:
        publish_directly(project)
    return str(raised.value)
