"""Web addresses, which may hold a password or a token."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator

HIDDEN = "***"
# Part of a path that looks like a key: a run of 16 letters and digits, with some of each.
_KEY = re.compile(r"(?=[a-z]*[0-9])(?=[0-9]*[a-z])[a-z0-9]{16}", re.IGNORECASE)


def safe_url(url: str) -> str:
    """The form to show or store: no user, password, query or fragment, and no key in the path."""
    parts = urlsplit(url)
    path = "/".join(HIDDEN if _KEY.search(part) else part for part in parts.path.split("/"))
    host = parts.netloc.rpartition("@")[2]
    return parts._replace(
        netloc=host, path=path, query=parts.query and HIDDEN, fragment=""
    ).geturl()


def without_secrets(text: str, url: str) -> str:
    """Hide in `text`, such as a server's own error page, the long words that `safe_url` hides."""
    hidden = set(re.split(r"[/:@?&=#]", url)) - set(re.split(r"[/:]", safe_url(url)))
    for secret in sorted((word for word in hidden if len(word) > 5), key=len, reverse=True):
        text = text.replace(secret, HIDDEN)
    return text


def check_address(url: object) -> str:
    """The message never repeats the address."""
    try:
        parts = urlsplit(str(url))
        # An unescaped "/", "?" or "#" in a password makes it look like a port and a path.
        misread = ":" in parts.netloc and "@" in parts.path + parts.query + parts.fragment
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not misread:
            return str(url)
    except ValueError:
        pass
    raise ValueError(
        "it is not a web address such as https://example.org/logs. "
        "In a password or a path, write @ as %40. In a password, write / as %2F, ? as %3F and "
        "# as %23."
    )


Address = Annotated[str, AfterValidator(check_address)]
