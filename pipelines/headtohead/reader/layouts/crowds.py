"""Games of more than two players. They are recognised, so that no two are taken for the sides."""

import re
from functools import cached_property

from headtohead.reader.layouts.layout import Layout
from headtohead.reader.layouts.pairs import indexed
from headtohead.reader.layouts.roles import Roles
from headtohead.reader.values.cells import fold, listed

NO_CONTESTS = "Races and ballots of three or more cannot be ranked yet."
_OR_TWO = "If only two are the sides, name them with --column first=HEADER --column second=HEADER."
_PARTNERS = re.compile(" ?/ ?| [&+] | and ")
_SEQUELS = {"first|1st": ("third",), "1": ("3", "4"), "(?<=.)a$": ("c", "d")}
_ORDERED = re.compile("rank|place|choice|pos|first|1st")
_PLACES = ["place", "position", "pos", "finish", "finishposition", "positionorder", "rank"]
_CONTESTS = ["contest", "race", "raceid", "heat", "event", "ballot", "voter", "game", "gameid"]


class Crowd(Layout):
    @cached_property
    def entrants(self) -> list[int]:
        """The columns that name a player each, if there are more than two."""
        if self.sides_named:
            return []
        keys, pairs = self.headers.keys[:200], self.likely_pairs()
        if not self.has_two_sides() and (numbered := self._numbered_partners(keys)):
            return numbered
        if not pairs:
            return max((self._pool([at]) for at in range(len(keys))), key=len, default=[])
        pair = pairs[0]
        sides, first = [pair.first, pair.second], self.headers.keys[pair.first]
        later = {re.sub(old, new, first) for old, news in _SEQUELS.items() for new in news}
        by_header = [
            at
            for at, key in enumerate(keys)
            if (key in later - {first} and (not pair.guessed or self.sheet.words(at)))
            or (re.search("partner|teammate", key) and self.sheet.words(at))
        ]
        # One more column of the players' names may hold the referee.
        others = (at for at in range(len(keys)) if at not in sides and self.sheet.words(at))
        pool = self._pool(sides) if len(keys) > 3 and len(list(others)) > 1 else []
        return sorted({*sides, *by_header, *pool}) if by_header or len(pool) > 3 else []

    def _numbered_partners(self, keys: list[str]) -> list[int]:
        """Find two sides with a 1 and a 2 each, as in winner1, winner2, loser1 and loser2."""
        twins = {
            f"{before}{after}": (at, keys.index(f"{before}2{after}"))
            for at, (before, one, after) in enumerate(key.rpartition("1") for key in keys)
            if one and before and f"{before}2{after}" in keys
        }
        columns = list(twins.values())
        for pair in indexed(tuple(twins)).pairs:
            if not pair.guessed or self.sheet.words(columns[pair.first][0]):
                return sorted([*columns[pair.first], *columns[pair.second]])
        return []

    def _pool(self, columns: list[int]) -> list[int]:
        """Add the columns that draw on the same names, and yet name someone else in each row."""
        sheet = self.sheet
        names = {fold(word) for at in columns for word in sheet.words(at)}
        for at in 2 * [*range(min(len(sheet.headers), 200))] if names else ():
            words = set(map(fold, sheet.words(at)))
            if at not in columns and len(words) > 1 and 4 * len(words & names) >= len(words):
                rows = zip(
                    *(map(fold, sheet.sample(each, 100)) for each in (at, *columns)), strict=True
                )
                again = [name in others for name, *others in rows if name]
                if 5 * sum(again) < len(again):
                    columns, names = [*columns, at], names | words
        return sorted(columns) if len(columns) > 2 else []


class Doubles(Crowd):
    def fits(self) -> bool:
        keys = [self.headers.keys[at] for at in self.entrants]
        if len(keys) == 4 or any("partner" in key for key in keys):
            return not _ORDERED.match(keys[0])
        return not self.sides_named and self._has_partners_in_cells()

    def _has_partners_in_cells(self) -> bool:
        """In "Ann/Bo" either part may come first, and in "meta/llama" it never does."""
        sides = [at for pair in self.likely_pairs()[:1] for at in (pair.first, pair.second)]
        if not any(_PARTNERS.search(name) for at in sides for name in self.sheet.sample(at, 10)):
            return False
        names = [_PARTNERS.split(name) for at in sides for name in self.sheet.words(at)]
        split = [parts for parts in names if len(parts) == 2]
        both_ways = {one for one, _ in split} & {other for _, other in split}
        return 2 * len(split) > len(names) and bool(both_ways)

    def roles(self) -> Roles:
        where = listed(map(self.sheet.title, self.entrants)) if self.entrants else "its sides"
        raise self.sheet.error(
            f"{where} name partners as well as opponents. Doubles cannot be ranked yet. {_OR_TWO}"
        )


class Contest(Crowd):
    def fits(self) -> bool:
        placed = self.headers.singles(_PLACES) and self.headers.singles(_CONTESTS)
        return bool(self.entrants or (placed and not self.has_two_sides()))

    def roles(self) -> Roles:
        if not self.entrants:
            raise self.sheet.error(f"has a row for each entrant, with its place. {NO_CONTESTS}")
        where = listed(map(self.sheet.title, self.entrants))
        raise self.sheet.error(f"{where} each name an entrant. {NO_CONTESTS} {_OR_TWO}")
