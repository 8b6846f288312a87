"""Errors that a user can act on. The command line prints them without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches

_OUT_OF_MEMORY = (
    *("out of memory", "cannot allocate memory", "bad_alloc"),
    *("can't start new thread", "failed to launch worker thread", "failed to map segment"),
)


class HeadToHeadError(ValueError):
    """Something in the input, the settings or the request cannot be used."""

    exit_code = 1


class InputError(HeadToHeadError):
    """A file, or one of its lines, cannot be read."""

    def __init__(self, file: object, line: int | None, cause: str) -> None:
        super().__init__(f"{file}: {cause}" if line is None else f"{file}, line {line}: {cause}")


class ModelError(HeadToHeadError):
    """The model asked for cannot be fitted to these games, or cannot answer this question."""


class WarehouseBusyError(HeadToHeadError):
    """Another program has the warehouse open for writing."""

    exit_code = 75  # EX_TEMPFAIL: try again later


def is_interrupt(error: BaseException, *others: type[BaseException]) -> bool:
    """DuckDB turns Ctrl-C during a query into a RuntimeError."""
    in_query = isinstance(error, RuntimeError) and str(error) == "Query interrupted"
    return in_query or isinstance(error, (KeyboardInterrupt, *others))


def shortage(error: BaseException) -> str | None:
    """Say so if memory or disk ran out, however the library that noticed put it."""
    if isinstance(error, HeadToHeadError):
        return None
    words = str(error).partition("\n")[0].lower()  # later lines may quote a query
    if "no space left on device" in words or "disk is full" in words:
        return "The disk is full. Nothing was lost: free some space, and try again."
    if isinstance(error, MemoryError) or any(sign in words for sign in _OUT_OF_MEMORY):
        return "There is not enough memory for this."
    return None


def plain_cause(error: BaseException) -> str | None:
    """What the machine lacked or refused. None for any other error."""
    if (cause := shortage(error)) or not isinstance(error, OSError):
        return cause
    cause = f"{error.strerror or error}."
    return f"{error.filename}: {cause}" if error.filename else cause


def suggestion(word: str, known: Iterable[str]) -> str:
    """Return ' Did you mean "x"?' for the nearest known word, or nothing if none is near."""
    by_folded = {name.casefold(): name for name in known}
    nearest = get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.5)
    return f' Did you mean "{by_folded[nearest[0]]}"?' if nearest else ""
