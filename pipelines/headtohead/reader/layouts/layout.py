"""What each column of a results file is for."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from headtohead.reader.formats.sheets import Sheet
from headtohead.reader.layouts.pairs import Pair, indexed, named_pair
from headtohead.reader.layouts.roles import RoleSearch
from headtohead.reader.layouts.sniffing import holds_text
from headtohead.reader.values.cells import quoted

_NAME_THE_SIDES = (
    "Name them with --column home=HEADER --column away=HEADER, or as first and second, "
    "or winner and loser (in Python and in a project: columns)."
)


@dataclass(frozen=True)
class Layout:
    """The position of each role's column. The sides are `first` and `second`, whatever the pair."""

    pair: Pair
    at: dict[str, int]
    keys: dict[str, str] = field(default_factory=dict)
    named: frozenset[str] = frozenset()  # the roles that the user gave


def find_layout(sheet: Sheet, columns: Mapping[str, str], details: Collection[str]) -> Layout:
    named = {role: sheet.position(header) for role, header in columns.items() if header}
    given = named_pair(sheet, named)
    pairs = [given] if given else _likely_pairs(sheet)
    if not pairs:
        raise sheet.error(
            f"no two columns look like the sides. {sheet.listing()} {_NAME_THE_SIDES}"
        )
    searches = [RoleSearch(sheet, pair, named, set(columns)) for pair in pairs]
    search = next((each for each in searches if each.find_outcome()), None)
    if search is None:
        sides = " and ".join(quoted(sheet.title(i)) for i in (pairs[0].first, pairs[0].second))
        raise sheet.error(
            f"{sides} are the sides, but no column says who won. {sheet.listing()} Name it with "
            "--column result=HEADER, or name score1 and score2, or wins1 and wins2."
        )
    _refuse_rivals(sheet, search.pair, pairs)
    if not given:
        search.find_ids()
    search.find_the_rest(details)
    keys = {role: search.headers.keys[position] for role, position in search.at.items()}
    return Layout(search.pair, search.at, keys, frozenset(columns))


def _likely_pairs(sheet: Sheet) -> list[Pair]:
    """Beside a pair of names, a pair of numbers holds ids, odds or goals."""
    headers = indexed(tuple(sheet.headers))
    pairs = [pair for pair in headers.pairs if not pair.guessed] or headers.pairs

    def holds_names(pair: Pair) -> bool:
        has_venues = pair.lead == "home" and headers.keys[pair.first].endswith(("id", "team"))
        return has_venues or (holds_text(sheet, pair.first) and holds_text(sheet, pair.second))

    return pairs if len(pairs) < 2 else [pair for pair in pairs if holds_names(pair)] or pairs


def _refuse_rivals(sheet: Sheet, chosen: Pair, pairs: list[Pair]) -> None:
    """Two pairs of one kind are two readings."""
    for rival in pairs:
        fresh = {rival.first, rival.second} - {chosen.first, chosen.second}
        if rival.lead == chosen.lead and len(fresh) > (rival.family != chosen.family):
            one, other = (
                f"{quoted(sheet.title(pair.first))} and {quoted(sheet.title(pair.second))}"
                for pair in (chosen, rival)
            )
            raise sheet.error(f"the sides could be {one}, or {other}. {_NAME_THE_SIDES}")
