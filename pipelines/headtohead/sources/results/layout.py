"""What each column of a results file is for."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from headtohead.errors import InputError
from headtohead.sources.results.cells import fold, quoted
from headtohead.sources.results.dates import is_date
from headtohead.sources.results.headers import FAMILIES, SINGLES, Kind, is_score
from headtohead.sources.results.labels import is_result
from headtohead.sources.results.names import name_key
from headtohead.sources.results.numbers import MISSING, NOT_PLAYED, as_number
from headtohead.sources.results.pairs import PAIRS, Pair, indexed, named_pair
from headtohead.sources.results.sheets import Sheet, header_key
from headtohead.sources.results.venues import HOST_HEADERS, LOCATIONS

DETAILS = ("date", "season", "stage", "judge", "notes")  # read only where they matter
_SIDE_ROLES = {*PAIRS, *PAIRS.values()}
_OUTCOMES = {"score1", "result", "wins1", "wins2"}
_LISTED = [family for family in FAMILIES if family not in ("home", "winner")]
_NAME_THE_SIDES = (
    "Name them with --column home=HEADER --column away=HEADER, or as first and second, "
    "or winner and loser (in Python and in a project: columns)."
)
_GLANCE = 100  # rows enough to tell what a column holds


@dataclass(frozen=True)
class Layout:
    """The position of each role's column. The sides are `first` and `second`, whatever the pair."""

    pair: Pair
    at: dict[str, int]
    keys: dict[str, str] = field(default_factory=dict)
    named: frozenset[str] = frozenset()  # the roles that the user gave


def is_results_header(columns: Mapping[str, str]) -> Callable[[Sequence[str]], bool]:
    wanted = {header_key(header) for header in columns.values() if not header.isdigit()} - {""}
    sides_given = len(_SIDE_ROLES & set(columns)) > 1

    def test(cells: Sequence[str]) -> bool:
        if wanted and wanted <= {header_key(cell) for cell in cells}:
            return sides_given or bool(indexed(tuple(cells)).pairs)
        if sides_given or len(cells) > 2000 or any(cell.isdigit() for cell in cells):
            return False
        return bool(indexed(tuple(cells)).pairs)

    return test


def restore_first_row(sheet: Sheet, columns: Mapping[str, str]) -> Sheet:
    """Where the sides are given by number, the supposed header may be a game like the rest."""
    numbers = [header for role, header in columns.items() if role in _SIDE_ROLES]
    if not sheet.without_header or not numbers or not all(map(str.isdecimal, numbers)):
        return sheet
    sides = [int(number) - 1 for number in numbers if 0 < int(number) <= len(sheet.headers)]
    teams = {name_key(name) for position in sides for name in sheet.sample(position)}
    names_a_team = any(name_key(sheet.headers[position]) in teams for position in sides)
    known = any(len(sheet.headers[pair.first]) > 1 for pair in indexed(tuple(sheet.headers)).pairs)
    if not known and (names_a_team or any(map(str.isdigit, sheet.headers))):
        return sheet.without_header()
    return sheet


def find_layout(sheet: Sheet, columns: Mapping[str, str], details: Collection[str]) -> Layout:
    named = {role: sheet.position(header) for role, header in columns.items() if header}
    given = named_pair(sheet, named)
    pairs = [given] if given else _likely_pairs(sheet)
    if not pairs:
        raise sheet.error(
            f"no two columns look like the sides. {sheet.listing()} {_NAME_THE_SIDES}"
        )
    searches = [_Search(sheet, pair, named, set(columns)) for pair in pairs]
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

    def holds_text(position: int) -> bool:
        cells = sheet.sample(position, 20)
        return any(as_number(cell) is None for cell in cells if fold(cell) not in MISSING)

    def holds_names(pair: Pair) -> bool:
        has_venues = pair.lead == "home" and headers.keys[pair.first].endswith(("id", "team"))
        return has_venues or (holds_text(pair.first) and holds_text(pair.second))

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


class _Search:
    """Fills the other roles around one pair of sides."""

    def __init__(self, sheet: Sheet, pair: Pair, named: dict[str, int], settled: set[str]) -> None:
        self.sheet, self.pair, self.settled = sheet, pair, settled
        self.headers = indexed(tuple(sheet.headers))
        self.at = {role: at for role, at in named.items() if role not in _SIDE_ROLES}
        if "winner" in named and pair.lead != "winner":
            self.at["result"] = named["winner"]
        self.at = {"first": pair.first, "second": pair.second, **self.at}

    def find_outcome(self) -> bool:
        for one, other in (("score1", "score2"), ("score2", "score1")):
            if one in self.at and other not in self.at:
                raise self.sheet.error(f"name both scores: add --column {other}=HEADER.")
        given = _OUTCOMES & self.at.keys()
        if not given & {"wins1", "wins2"}:
            counts = [] if given or self.pair.lead == "winner" else self._find_counts()
            self._find_scores()
            if "score1" not in given:
                self._find_result()
            if counts:
                self._choose_between_counts_and_games(counts)
            elif not _OUTCOMES & self.at.keys() and self.pair.lead != "winner":
                self._find_win_flag()
        if "score1" not in self.at:
            self._find_single("ties")
        return self.pair.lead == "winner" or bool(_OUTCOMES & self.at.keys())

    def find_ids(self) -> None:
        ids = [self._free(self.headers.best(self.pair.family, side, "id")) for side in (0, 1)]
        if all(ids):
            self.at |= {"id1": ids[0][0], "id2": ids[1][0]}

    def find_the_rest(self, details: Collection[str]) -> None:
        self._find_single("location", self._holds_locations)
        if "location" not in {*self.at, *self.settled} and self.pair.lead != "home":
            blank = self._free([i for i, key in enumerate(self.headers.keys) if key in ("", "x")])
            for position in blank:
                if "@" in self.sheet.sample(position) and self._holds_locations(position):
                    self.at.setdefault("location", position)
        if "wins1" not in self.at or "wins2" not in self.at:
            extra = ["winsfor"] if self.pair.lead == "winner" else []
            self._find_single("count", self._holds_counts, SINGLES["count"] + extra)
            self._find_single("status")
        for role in ("neutral", *(role for role in DETAILS if role in details and role != "date")):
            self._find_single(role)
        # Dates also tell whether a team's log lists a game that its opponent's log has too.
        if "date" in details or self.pair.family == "own":
            loose = [key for key in self.headers.keys if re.match("date(?!of)|.*[^p]date$", key)]
            dated = [key for key in loose if "birth" not in key]
            self._find_single("date", self._holds_dates, SINGLES["date"] + dated)
            if "date" not in self.at:
                self._find_single("date", synonyms=["date"])  # so that its faults are reported
        for role in DETAILS:
            if role not in details and (role, self.pair.family) != ("date", "own"):
                self.at.pop(role, None)

    def _find_scores(self) -> None:
        if {"score1", "score2"} & self.settled:
            return
        bare = self._free([i for i, key in enumerate(self.headers.keys) if is_score(key)])
        scores = self._sided("score")
        if not scores and len(bare) >= 2:
            # "Visitor, PTS, Home, PTS": each side's score stands in the same order as the sides.
            twins = [i for i in bare if self.headers.keys[i] == self.headers.keys[bare[0]]]
            scores = twins if len(twins) == 2 else []
            scores = scores[:: 1 if self.pair.first < self.pair.second else -1]
        if scores and (self.pair.lead != "winner" or self._winner_scores_more(scores)):
            self.at |= {"score1": scores[0], "score2": scores[1]}

    def _winner_scores_more(self, scores: list[int]) -> bool:
        """Tennis files list each player's ranking points, which are not the score."""
        both = zip(*(map(as_number, self._glance(position)) for position in scores), strict=True)
        gaps = [one - two for one, two in both if one is not None and two is not None]
        upsets = sum(gap < 0 for gap in gaps)
        return bool(gaps) and (upsets <= 1 or upsets < len(gaps) / 10)

    def _find_result(self) -> None:
        if "result" in {*self.at, *self.settled}:
            return
        candidates = self._singles(SINGLES["result"])
        if self.pair.lead == "winner":
            found = [i for i in candidates if self.headers.keys[i] in ("result", "outcome")]
        elif "score1" in self.at or len(candidates) > 1:
            found = [position for position in candidates if self._holds_results(position)]
            found = found if "score1" in self.at else found or candidates
        else:
            found = candidates
        if found:
            self.at["result"] = found[0]

    def _find_counts(self) -> list[int]:
        return [] if {"wins1", "wins2"} & self.settled else self._sided("wins")

    def _choose_between_counts_and_games(self, counts: list[int]) -> None:
        """Wins beside a score could count a series, or be each side's record so far."""
        if self.at.get("result") in counts:
            del self.at["result"]
        game = self.at.get("score1", self.at.get("result"))
        if game is None:
            self.at |= {"wins1": counts[0], "wins2": counts[1]}
        elif any((as_number(cell) or 0) > 1 for i in counts for cell in self._glance(i)):
            raise self.sheet.error(
                f"a row could be one game, by {quoted(self.sheet.title(game))}, or a count of "
                f"games, by {quoted(self.sheet.title(counts[0]))}. Say which with --column "
                "ROLE=HEADER for score1 and score2, for result, or for wins1 and wins2."
            )

    def _find_win_flag(self) -> None:
        for side, role in enumerate(("wins1", "wins2")):
            found = self.headers.best(self.pair.family, side ^ self.pair.reverse, "wins")
            if role not in self.settled and self._free(found):
                self.at[role] = self._free(found)[0]
                return

    def _sided(self, kind: Kind) -> list[int]:
        """Find a column of this kind for each side, preferably in the sides' own words."""
        pair = self.pair
        others = [] if pair.lead == "winner" else [*_LISTED, "home"]
        for family in dict.fromkeys([pair.family, *others]):
            firsts, seconds = (self.headers.best(family, side, kind) for side in (0, 1))
            if not firsts or not seconds:
                continue
            one, other = firsts[0], seconds[0]
            if len(set(self._free([one, other]))) < 2:
                continue
            if family == pair.family:
                return [other, one] if pair.reverse else [one, other]
            if (one < other) != (pair.first < pair.second):
                raise self._unclear_order(kind, one, other)
            return [one, other]
        return []

    def _unclear_order(self, kind: Kind, one: int, other: int) -> InputError:
        title = self.sheet.title
        return self.sheet.error(
            f"either {quoted(title(one))} or {quoted(title(other))} could belong to "
            f"{quoted(title(self.pair.first))}. Name its column with --column {kind}1=HEADER, "
            f"and the other with --column {kind}2=HEADER."
        )

    def _find_single(
        self, role: str, holds: Callable[[int], bool] | None = None, synonyms: Sequence[str] = ()
    ) -> None:
        if role not in self.settled:
            for position in self._singles(synonyms or SINGLES[role]):
                if holds is None or holds(position):
                    self.at[role] = position
                    return

    def _singles(self, synonyms: Sequence[str]) -> list[int]:
        keys = self.headers.keys
        found = self._free([position for position, key in enumerate(keys) if key in synonyms])
        return sorted(found, key=lambda position: synonyms.index(keys[position]))

    def _free(self, positions: list[int]) -> list[int]:
        return [position for position in positions if position not in self.at.values()]

    def _glance(self, position: int) -> list[str]:
        return self.sheet.sample(position, _GLANCE)

    def _teams(self) -> set[str]:
        ids = [i for side in (0, 1) for i in self.headers.best(self.pair.family, side, "id")]
        columns = (self.pair.first, self.pair.second, *ids)
        return {name_key(name) for i in columns for name in set(self._glance(i))}

    def _holds_results(self, position: int) -> bool:
        cells = self._glance(position)
        blank = {cell for cell in set(cells) if fold(cell) in NOT_PLAYED}
        cells = [cell for cell in cells if cell not in blank]
        unknown = {cell for cell in set(cells) if not is_result(cell)}
        if unknown:
            teams = self._teams()
            unknown = {cell for cell in unknown if name_key(cell) not in teams}
        return 2 * sum(cell in unknown for cell in cells) <= len(cells)

    def _holds_counts(self, position: int) -> bool:
        """An "n" may as well number the rows, and "times" be those on a clock."""
        numbers = [as_number(cell) for cell in self.sheet.sample(position, 20) if cell]
        running = len(numbers) > 1 and numbers in (
            [*range(len(numbers))],
            [*range(1, len(numbers) + 1)],
        )
        only_count = self.headers.keys[position] not in ("n", "times")
        return only_count or not (running or None in numbers)

    def _holds_dates(self, position: int) -> bool:
        return any(map(is_date, self.sheet.sample(position, 10)))

    def _holds_locations(self, position: int) -> bool:
        """A "venue" or a "location" may as well be the stadium or the town."""
        cells = [fold(cell) for cell in self._glance(position) if fold(cell) not in MISSING]
        hosts = self._teams() if self.headers.keys[position] in HOST_HEADERS else set()
        flags = ("1", "0", "true", "false", "yes", "no", "y") if hosts else ()
        known = sum(cell in LOCATIONS or cell in hosts or cell in flags for cell in cells)
        return 2 * known > len(cells)
