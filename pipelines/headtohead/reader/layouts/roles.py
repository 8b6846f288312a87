"""The search for the columns that go with a pair of sides."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from headtohead.errors import InputError
from headtohead.reader.formats.sheets import Loaded, Sheet
from headtohead.reader.layouts.headers import FAMILIES, SINGLES, Kind, is_score
from headtohead.reader.layouts.pairs import SIDE_ROLES, Pair, indexed
from headtohead.reader.layouts.sniffing import Glance, holds_text
from headtohead.reader.values.cells import quoted

_OUTCOMES = {"score1", "result", "margin", "wins1", "wins2"}
_ANY_DATE = re.compile("(?!.*(birth|update))(date.*|.*date)")
_LISTED = [family for family in FAMILIES if family not in ("home", "winner")]
_DECIDERS = {
    "extra_time": "(score|goals?)?(et|extratime)(score|goals?)?",
    "shootout": "scorep|(score)?(pens?|penalty|penalties|pks?|shootout)(score|goals?)?",
}


class Roles:
    """Where each role's column is. The sides are `first` and `second`, whatever the pair."""

    def __init__(
        self, sheet: Sheet, pair: Pair, named: Mapping[str, int], settled: Collection[str]
    ) -> None:
        self.sheet, self.pair = sheet, pair
        self.named = set(settled)  # the roles that the user gave or switched off
        self.headers = indexed(tuple(sheet.headers))
        self.glance = Glance(sheet, pair)
        # A score such as 3-2 follows the order of the columns.
        self.visitor_leads = pair.lead == "home" and pair.second < pair.first
        self.side_words: list[str] = []  # that the headers of each side's partners share
        self.linked = False  # whether the key joined two rows into each game
        self.at = {role: at for role, at in named.items() if role not in SIDE_ROLES}
        if "winner" in named and pair.lead != "winner":
            self.at["result"] = named["winner"]
        if "score" in self.at:
            self.at["result"] = self.at.pop("score")
        self.at = {"first": pair.first, "second": pair.second, **self.at}

    def release(self) -> None:
        """Let go of the file's bytes, once its columns have been read."""
        empty: Loaded = ([], np.empty(0, np.int32))
        self.sheet = replace(self.sheet, load=lambda *_: empty, without_header=None)
        self.glance = Glance(self.sheet, self.pair)

    def key(self, role: str) -> str:
        return self.headers.keys[self.at[role]]

    def title(self, role: str) -> str:
        return self.sheet.title(self.at[role])

    def is_open(self, role: str) -> bool:
        return role not in self.at and role not in self.named

    def both_sides(self, subject: str) -> tuple[str, int, int] | None:
        """Find each side's column on a subject, and the family of their headers."""
        for family in dict.fromkeys([self.pair.family, "home", "winner"]):
            if found := self.headers.about(family, subject):
                one, other = found[:: -1 if family == self.pair.family and self.pair.reverse else 1]
                return family, one, other
        return None

    def find_outcome(self) -> bool:
        for one, other in (("score1", "score2"), ("score2", "score1")):
            if one in self.at and other not in self.at:
                raise self.sheet.error(f"name both scores: add --column {other}=HEADER.")
        given = _OUTCOMES & self.at.keys()
        if not given & {"wins1", "wins2", "margin"}:
            counts = [] if given or self.pair.lead == "winner" else self._find_counts()
            self._find_scores()
            if "score1" not in given:
                self._find_result()
            if counts:
                self._choose_between_counts_and_games(counts)
            elif not _OUTCOMES & self.at.keys() and self.pair.lead != "winner":
                self._find_win_flag()
            if not _OUTCOMES & self.at.keys() and self.pair.lead != "winner":
                self.find("margin", self.glance.holds_margins)
        if "score1" not in self.at:
            self.find("ties")
        return self.pair.lead == "winner" or bool(_OUTCOMES & self.at.keys())

    def find_the_rest(self, details: Collection[str]) -> None:
        """Find the roles that every reading needs, and those `details` that this one does."""
        ids = [self.free(self.headers.best(self.pair.family, side, "id")) for side in (0, 1)]
        if all(ids) and not self.named & {*SIDE_ROLES, "team"}:
            self.at |= {"id1": ids[0][0], "id2": ids[1][0]}
        self.find("location", self.glance.holds_locations)
        if "wins1" not in self.at or "wins2" not in self.at:
            extra = ["winsfor"] if self.pair.lead == "winner" else []
            self.find("count", self.glance.holds_counts, SINGLES["count"] + extra)
            self.find(
                "status", lambda at: "stat" in self.headers.keys[at] or self.glance.holds_flags(at)
            )
            self._find_deciders()
        others = [key for key in self.headers.keys if _ANY_DATE.fullmatch(key)]
        self.find("date", self.glance.holds_dates, SINGLES["date"] + others)
        if "date" in details:
            self.find("date", synonyms=["date"])  # so that its faults are reported
        for role in ("game_id", "judge", "prompt", "season", "stage", "overtime", "notes"):
            self.find(role)

    def _find_deciders(self) -> None:
        for role, subject in _DECIDERS.items() if self.pair.lead != "winner" else ():
            both = self.headers.about(self.pair.family, subject)
            if both and not any(holds_text(self.sheet, position) for position in both):
                one, other = both[:: -1 if self.pair.reverse else 1]
                self.at |= {f"{role}1": one, f"{role}2": other}
            else:
                keys = [key for key in self.headers.keys if re.fullmatch(subject, key)]
                self.find(role, synonyms=keys or [role])

    def _find_scores(self) -> None:
        if {"score1", "score2"} & self.named:
            return
        bare = self.free([i for i, key in enumerate(self.headers.keys) if is_score(key)])
        scores = self._sided("score")
        if not scores and len(bare) >= 2:
            # "Visitor, PTS, Home, PTS": each side's score stands in the same order as the sides.
            twins = [i for i in bare if self.headers.keys[i] == self.headers.keys[bare[0]]]
            scores = twins if len(twins) == 2 else []
            scores = scores[:: 1 if self.pair.first < self.pair.second else -1]
        if scores and (self.pair.lead != "winner" or self.glance.winner_scores_more(scores)):
            self.at |= {"score1": scores[0], "score2": scores[1]}

    def _find_result(self) -> None:
        if not self.is_open("result"):
            return
        candidates = self.free(self.headers.singles(SINGLES["result"]))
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
        return [] if {"wins1", "wins2"} & self.named else self._sided("wins")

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
        elif "result" not in self.at and "wins" not in self.headers.keys[counts[0]]:
            self.at |= {"won1": counts[0], "won2": counts[1]}  # which decide level scores

    def _find_win_flag(self) -> None:
        for side, role in enumerate(("wins1", "wins2")):
            found = self.headers.best(self.pair.family, side ^ self.pair.reverse, "wins")
            if role not in self.named and self.free(found):
                self.at[role] = self.free(found)[0]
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
            if len(set(self.free([one, other]))) < 2:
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

    def find(
        self, role: str, holds: Callable[[int], bool] | None = None, synonyms: Sequence[str] = ()
    ) -> None:
        """Give a role to the first free column with a usual header that `holds` the right cells."""
        if self.is_open(role):
            for position in self.free(self.headers.singles(synonyms or SINGLES[role])):
                if holds is None or holds(position):
                    self.at[role] = position
                    return

    def free(self, positions: Iterable[int]) -> list[int]:
        return [position for position in positions if position not in self.at.values()]
