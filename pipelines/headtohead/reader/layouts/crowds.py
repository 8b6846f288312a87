"""The search for more than two columns of players, so that no two are taken for the sides."""

import re
from functools import cached_property

from headtohead.reader.layouts.layout import Layout
from headtohead.reader.layouts.pairs import indexed
from headtohead.reader.values.cells import fold, listed

_SEQUELS = {"first|1st": ("third",), "1": ("3", "4"), "(?<=.)a$": ("c", "d")}
POSITION = re.compile("attack|defen[cds]|offen[cs]|goalie|keeper|striker|front|back|forward")
ORDERED = re.compile("rank|place|choice|pos|first|1st")


class Crowd(Layout):
    @cached_property
    def entrants(self) -> list[int]:
        """The columns that name a player each, if there are more than two."""
        if self.sides_named or self.columns.keys() & {"partner1", "partner2"}:
            return []
        keys, pairs = self.headers.keys[:200], self.likely_pairs()
        if not self.has_two_sides() and (numbered := self._numbered_partners(keys)):
            return numbered
        by_position = [at for at, key in enumerate(keys) if POSITION.search(key)]
        if (
            len(by_position := list(filter(self.sheet.words, by_position))) == 4
            and not self.has_two_sides()
        ):
            return by_position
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

    @property
    def entrants_listed(self) -> str:
        return listed(map(self.sheet.title, self.entrants))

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
