"""Four columns of players, two to a side."""

import re
from collections.abc import Sequence

from headtohead.reader.formats.sheets import header_key
from headtohead.reader.layouts.crowds import ORDERED, POSITION, Crowd
from headtohead.reader.layouts.headers import is_score, readings
from headtohead.reader.layouts.layout import TwoSides
from headtohead.reader.layouts.pairs import Lead, Pair
from headtohead.reader.layouts.roles import Roles

_PARTNER = re.compile("partner|teammate")
_WORD = re.compile(r"[A-Z]?[^\W\dA-Z_]+(?:[ _.]?\d+)?|[A-Z]+(?![a-z])\d*|\d+")
_MEMBER = re.compile(rf"(player|name|p)?(\d|one|two)?|[a-z]|({POSITION.pattern})\w*")
_NAME_THEM = (
    "Name the sides with --column first=HEADER --column second=HEADER, and their partners with "
    "--column partner1=HEADER --column partner2=HEADER."
)

Couple = tuple[int, int]


class Doubles(Crowd, TwoSides):
    def fits(self) -> bool:
        keys = [self.headers.keys[at] for at in self.entrants]
        if len(keys) == 4 or any(map(_PARTNER.search, keys)):
            return not ORDERED.match(keys[0])
        return False

    def roles(self) -> Roles:
        sheet = self.sheet
        if len(self.entrants) != 4:
            raise sheet.error(f"{self.entrants_listed} do not make two sides of two. {_NAME_THEM}")
        sides = self._sides()
        stems = [self._stem(side, other) for side, other in (sides, sides[::-1])]
        pair = self._pair(sides, stems)
        if pair.first != sides[0][0]:
            sides, stems = sides[::-1], stems[::-1]
        named = {"partner1": sides[0][1], "partner2": sides[1][1]} | self._scores(stems)
        roles = self.with_outcome(sheet, [pair], named | self.named)
        roles.side_words = [] if any(map(_MEMBER.fullmatch, stems)) else stems
        return roles

    def _sides(self) -> Sequence[Couple]:
        """The headers pair the columns, by a word that they share or else by their numbers."""
        keys = self.headers.keys
        by_header = sorted(self.entrants, key=keys.__getitem__)
        partners = [at for at in self.entrants if _PARTNER.search(keys[at])]
        if len(partners) == 2:
            leads = [at for at in self.entrants if at not in partners]
            pairings = [list(zip(leads, each, strict=True)) for each in (partners, partners[::-1])]
            return max(pairings, key=lambda sides: sum(map(self._likeness, sides)))
        a, b, c, d = self.entrants
        for one, other in (((a, b), (c, d)), ((a, c), (b, d)), ((a, d), (b, c))):
            if not any(map(_MEMBER.fullmatch, (self._stem(one, other), self._stem(other, one)))):
                return one, other
        if (
            len({re.sub(r"\d|(?<=\d)[a-d]|[a-d](?=\d)|[a-d]$", "", keys[at]) for at in by_header})
            == 1
        ):
            a, b, c, d = by_header
        return (a, b), (c, d)

    def _likeness(self, couple: Couple) -> int:
        one, other = (re.findall(r"\d+|[^\W\d_]+", self.sheet.headers[at].lower()) for at in couple)
        return len({*one} & {*other})

    def _stem(self, side: Couple, other: Couple) -> str:
        """What a side's two headers have in common, and the other side's lack."""

        def shared(couple: Couple, numbered: bool) -> list[str]:
            first, second = (
                [
                    header_key(word).rstrip("" if numbered else "0123456789")
                    for word in _WORD.findall(self.sheet.headers[at])
                ]
                for at in couple
            )
            return [word for word in first if word in second]

        stems = (
            "".join(word for word in shared(side, numbered) if word not in shared(other, numbered))
            for numbered in (True, False)
        )
        return next(filter(None, stems), "")

    def _pair(self, sides: Sequence[Couple], stems: Sequence[str]) -> Pair:
        first, second = sides[0][0], sides[1][0]
        for one in readings(stems[0]):
            for two in readings(stems[1]):
                if (one.family, one.rest) == (two.family, two.rest) and one.side != two.side:
                    if one.family not in ("home", "winner"):
                        return Pair("first", one.family, first, second, reverse=bool(one.side))
                    lead: Lead = "home" if one.family == "home" else "winner"
                    return Pair(lead, lead, *((second, first) if one.side else (first, second)))
        for pair in self.headers.pairs:
            if {pair.first, pair.second} == {first, second}:
                return pair
        return Pair("first", "1", first, second)

    def _scores(self, stems: Sequence[str]) -> dict[str, int]:
        """Each side's score under its own word, as in green_score."""
        if not all(stems) or self.columns.keys() & {"score1", "score2"}:
            return {}
        found = {
            f"score{side}": at
            for side, stem in enumerate(stems, 1)
            for at, key in enumerate(self.headers.keys)
            if len(stem) > 1 and stem in key and is_score(key.replace(stem, "", 1))
        }
        return found if len(found) == 2 and "winner" not in stems else {}
