"""Check the columns that a reading leaves unused for evidence that it is wrong."""

import re
from collections.abc import Callable, Mapping

from headtohead.reader.account import Account
from headtohead.reader.formats.sheets import SAMPLE_ROWS
from headtohead.reader.layouts.headers import unwrapped
from headtohead.reader.layouts.roles import Roles
from headtohead.reader.values.cells import fold, quoted, text
from headtohead.reader.values.labels import scoreline
from headtohead.reader.values.numbers import MISSING, as_number
from headtohead.reader.values.statuses import (
    CALLED_OFF,
    STOPPED,
    is_regulation,
    overtime_of,
    stage_of,
    status_of,
)
from headtohead.reader.values.venues import LOCATIONS

_FEW = 100  # distinct words in a sample; a column with more is free text, or names
_WEIGHT = re.compile("(sample|case|freq)?(weights?|wt)|(n|num)?votes|games|matches|multiplicity")
_REMARKS = re.compile(".*(note|comment|remark|status|state|termination|ending|method).*")
_SITES = {"home", "neutral", "neutral site"}
_NAMES_A_STAGE = re.compile("regular|play-?off|post-?season|pre-?season")


def _marks_neutral_sites(roles: Roles, at: int, words: set[str]) -> bool:
    key = roles.headers.keys[at]
    usual = re.fullmatch("neutral(site|venue|ground|field|location|court)?", unwrapped(key))
    return bool(usual or ("neutral" in key and roles.glance.holds_flags(at)))


def _marks_locations(roles: Roles, at: int, words: set[str]) -> bool:
    if roles.pair.lead == "home":
        return words == {"h", "n"} or (words <= _SITES and bool(words - {"home"}))
    return "@" in words and roles.glance.holds_locations(at)


def _holds_statuses(roles: Roles, at: int, words: set[str]) -> bool:
    finished = words & {"ft", "final", "finished", "completed", "played"}
    return bool(finished or "stat" in roles.headers.keys[at]) and set(map(status_of, words)) == {
        "played",
        "unplayed",
    }


def _holds_stages(roles: Roles, at: int, words: set[str]) -> bool:
    if re.search("playoff|postseason", roles.headers.keys[at]) and roles.glance.holds_flags(at):
        return True
    known = [word for word in words if stage_of(word)]
    by_header = unwrapped(roles.headers.keys[at]) == "type" and "final" in known
    return 2 * len(known) > len(words) and (by_header or any(map(_NAMES_A_STAGE.search, known)))


def _marks_overtime(roles: Roles, at: int, words: set[str]) -> bool:
    marks = [word for word in words if not is_regulation(word)]
    return bool(marks) and all(len(word) < 10 and overtime_of(word) for word in marks)


_EVIDENCE: dict[str, Callable[[Roles, int, set[str]], bool]] = {
    "neutral": _marks_neutral_sites,
    "location": _marks_locations,
    "status": _holds_statuses,
    "stage": _holds_stages,
    "overtime": _marks_overtime,
}


def audit_columns(roles: Roles, width: int, kept: set[int]) -> None:
    """Give a role to each unused column that shows one, or ask where it could mean two things.

    Only the first `width` columns are the file's own, and a model uses those that are `kept`.
    """
    scoreless = _scoreless(roles)
    for at in range(width):
        if at in roles.at.values() and at != roles.at.get("notes"):
            continue
        words = set(map(fold, roles.sheet.words(at))) - MISSING
        if len(words) <= _FEW:
            shown = (
                role
                for role, shows in _EVIDENCE.items()
                if roles.is_open(role) and shows(roles, at, words)
            )
            if role := next(shown, None):
                roles.at[role] = at
                continue
        if "status" not in roles.named and _has_remarks(roles.headers.keys[at], words):
            roles.at[f"remark{at}"] = at
        if at not in kept:
            _ask_about(roles, at, words, scoreless)
    if roles.is_open("stage"):
        roles.find("round")


def audit_score_order(roles: Roles, labels: Mapping[str, str], account: Account) -> None:
    """Where the visitor is listed first, a score such as 3-1 may start with either side."""
    if "result" not in roles.at or not roles.visitor_leads or "score1" in roles.at:
        return
    said, at = labels.get("1-0"), roles.at["result"]
    if said in ("home", "away"):
        roles.visitor_leads = said == "away"
    elif any(map(scoreline, roles.sheet.sample(at, 100))):
        if at < roles.pair.second:
            raise roles.sheet.error(
                f"the scores under {quoted(roles.title('result'))} could start with either side. "
                "Say who wins by 1-0, with --label 1-0=home or --label 1-0=away."
            )
        account.notes.append("Took 1-0 as a win for the visitor (or give --label 1-0=home).")


def _has_remarks(key: str, words: set[str]) -> bool:
    """A remark may call a game off, or say why its winner has the lower score."""
    if _REMARKS.fullmatch(key) and len(words) <= _FEW:
        return True
    short = (
        word for word in words if len(word) < 30 and (len(words) <= _FEW or _REMARKS.fullmatch(key))
    )
    return any(CALLED_OFF.search(word) or STOPPED.fullmatch(word) for word in short)


def _scoreless(roles: Roles) -> list[bool]:
    """Which of the first rows have the score 0-0."""
    if "score1" not in roles.at or roles.linked:
        return []
    one, other = (roles.sheet.head(roles.at[role], SAMPLE_ROWS) for role in ("score1", "score2"))
    return [a == b and text(a) in ("0", "0.0") for a, b in zip(one, other, strict=True)]


def _singles_out(cells: list[str], scoreless: list[bool], is_likely: bool) -> bool:
    """Whether some value stands only beside 0-0, and too often for chance, in whatever language."""
    scored = {cell for cell, blank in zip(cells, scoreless, strict=True) if not blank}
    for value in set(cells) - scored if scored else ():
        count = cells.count(value)
        rate = (sum(scoreless) - count + 0.5) / (len(cells) - count + 1)
        if not CALLED_OFF.search(fold(value)) and (
            is_likely or (count > 1 and rate**count < 0.003)
        ):
            return True
    return False


def _ask_about(roles: Roles, at: int, words: set[str], scoreless: list[bool]) -> None:
    title, key = roles.sheet.title(at), roles.headers.keys[at]
    role = meaning = ""
    if _WEIGHT.fullmatch(key) and not words and not {"wins1", "wins2"} <= roles.at.keys():
        if {as_number(cell) for cell in roles.sheet.sample(at)} - {1, None}:
            role, meaning = "count", "how many games each row stands for"
    elif roles.pair.lead != "home" and words & {"h", "home"} and words <= LOCATIONS.keys():
        role, meaning = "location", "where the first side played"
    elif (
        any(scoreless)
        and (0 < len(words) < 8 or key.startswith("is"))
        and _singles_out(roles.sheet.sample(at), scoreless, "status" in key)
    ):
        role, meaning = "status", "which games were played, as one value stands only beside 0-0"
    if role and roles.is_open(role):
        raise roles.sheet.error(
            f'the column {quoted(title)} could say {meaning}. If it does, give --column "{role}='
            f'{title}". If not, give --column {role}= with no header.'
        )
