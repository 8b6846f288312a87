"""The search for the columns that go with a pair of sides."""

import re
from collections.abc import Callable, Collection, Sequence

from headtohead.errors import InputError
from headtohead.reader.formats.sheets import Sheet
from headtohead.reader.layouts.headers import FAMILIES, SINGLES, Kind, is_score
from headtohead.reader.layouts.pairs import SIDE_ROLES, Pair, indexed
from headtohead.reader.layouts.sniffing import Glance
from headtohead.reader.values.cells import quoted

DETAILS = ("date", "season", "stage", "judge", "notes")  # read only where they matter
_OUTCOMES = {"score1", "result", "wins1", "wins2"}
_ANY_DATE = re.compile("(?!.*(birth|update))(date.*|.*date)")
_LISTED = [family for family in FAMILIES if family not in ("home", "winner")]


class RoleSearch:
    """Fills the other roles around one pair of sides."""

    def __init__(self, sheet: Sheet, pair: Pair, named: dict[str, int], settled: set[str]) -> None:
        self.sheet, self.pair, self.settled = sheet, pair, settled
        self.headers = indexed(tuple(sheet.headers))
        self.glance = Glance(sheet, pair)
        self.at = {role: at for role, at in named.items() if role not in SIDE_ROLES}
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
        self._find_location()
        self._find_single("neutral")
        if "wins1" not in self.at or "wins2" not in self.at:
            extra = ["winsfor"] if self.pair.lead == "winner" else []
            self._find_single("count", self.glance.holds_counts, SINGLES["count"] + extra)
            self._find_single("status")
        # Dates also tell whether a team's log lists a game that its opponent's log has too.
        wanted = {*details, "date"} if self.pair.family == "own" else details
        for role in DETAILS:
            if role not in wanted:
                self.at.pop(role, None)
            elif role == "date":
                self._find_date()
            else:
                self._find_single(role)

    def _find_location(self) -> None:
        self._find_single("location", self.glance.holds_locations)
        if "location" not in {*self.at, *self.settled} and self.pair.lead != "home":
            for position in self._singles(["", "x"]):  # R calls a blank header X
                if "@" in self.sheet.sample(position) and self.glance.holds_locations(position):
                    self.at.setdefault("location", position)

    def _find_date(self) -> None:
        others = [key for key in self.headers.keys if _ANY_DATE.fullmatch(key)]
        self._find_single("date", self.glance.holds_dates, SINGLES["date"] + others)
        if "date" not in self.at:
            self._find_single("date", synonyms=["date"])  # so that its faults are reported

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
        if scores and (self.pair.lead != "winner" or self.glance.winner_scores_more(scores)):
            self.at |= {"score1": scores[0], "score2": scores[1]}

    def _find_result(self) -> None:
        if "result" in {*self.at, *self.settled}:
            return
        candidates = self._singles(SINGLES["result"])
        if self.pair.lead == "winner":
            found = [i for i in candidates if self.headers.keys[i] in ("result", "outcome")]
        elif "score1" in self.at or len(candidates) > 1:
            found = [position for position in candidates if self.glance.holds_results(position)]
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
        elif any(map(self.glance.exceeds_one, counts)):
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
