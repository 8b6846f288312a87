"""Which two columns name the sides."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import Literal, NamedTuple

from headtohead.reader.formats.sheets import Sheet
from headtohead.reader.layouts.headers import (
    FAMILIES,
    Kind,
    Sided,
    is_about,
    keys_of,
    readings,
    unwrapped,
)

PAIRS = {"home": "away", "first": "second", "winner": "loser"}
SIDE_ROLES = {*PAIRS, *PAIRS.values()}
Lead = Literal["home", "first", "winner"]


class Pair(NamedTuple):
    lead: Lead  # the role of the first side
    family: str
    first: int
    second: int
    guessed: bool = False  # the headers match each other, but hold no known noun
    reverse: bool = False  # the first side is the family's second


class Headers:
    """A sheet's headers, indexed by what they could hold."""

    def __init__(self, headers: Sequence[str]) -> None:
        self.keys = keys_of(headers)
        self._found: dict[tuple[str, int, Kind], list[tuple[int, Sided]]] = defaultdict(list)
        self._by_key: list[dict[str, list[int]]] = [{}, {}]  # as written, and unwrapped
        for position, key in enumerate(self.keys):
            for table, word in zip(self._by_key, (key, unwrapped(key)), strict=True):
                table.setdefault(word, []).append(position)
            for sided in readings(key):
                self._found[sided.family, sided.side, sided.kind].append((position, sided))
        self._every_key = {*self._by_key[0], *self._by_key[1]}
        self.pairs = sorted(self._pairs(), key=lambda pair: pair.guessed)

    def best(self, family: str, side: int, kind: Kind) -> list[int]:
        """The surest columns of a kind for one side: more than one where they are alike."""
        if not (found := self._found.get((family, side, kind))):
            return []
        surest = min(sided.rank for _, sided in found)
        return list(dict.fromkeys(position for position, sided in found if sided.rank == surest))

    def singles(self, synonyms: Sequence[str]) -> list[int]:
        """The columns with one of these headers, in the order of the synonyms."""
        found = (at for table in self._by_key for word in synonyms for at in table.get(word, ()))
        return list(dict.fromkeys(found)) if not self._every_key.isdisjoint(synonyms) else []

    def about(self, family: str, subject: str) -> tuple[int, int] | None:
        """Each side's column on a subject, such as home_shots and away_shots."""
        found: list[list[int]] = [[], []]
        for (its_family, side, _), columns in self._found.items():
            if its_family == family:
                found[side] += [at for at, sided in columns if is_about(sided.rest, subject)]
        if family == "own":
            found[0] += [at for at, key in enumerate(self.keys) if is_about(key, subject)]
        if not found[0] or not found[1]:
            return None
        return min(found[0]), min(found[1])

    def _pairs(self) -> Iterator[Pair]:
        own_team = self.best("own", 0, "name")
        is_log = own_team or self.best("own", 0, "id")
        for family in FAMILIES:
            lead: Lead = "home" if family == "home" else "winner" if family == "winner" else "first"
            firsts, seconds = (
                self.best(family, side, "name") or self.best(family, side, "id") for side in (0, 1)
            )
            alike = len(firsts) == len(seconds)
            matched = (
                zip(firsts, seconds, strict=True) if alike else product(firsts[:3], seconds[:3])
            )
            for first, second in matched:
                # Beside a "team" column, "opponent" is not the visitor, and W and L are a record.
                visitor = lead == "home" and self.keys[second].startswith("opp")
                record = lead == "winner" and self.keys[first] in ("w", "won", "win")
                if first != second and not (is_log and (visitor or record)):
                    yield Pair(lead, family, first, second)
            others = {sided.rest: at for at, sided in self._found.get((family, 1, "other"), [])}
            for first, sided in self._found.get((family, 0, "other"), []):
                if len(sided.rest) > 2 and sided.rest in others and lead != "winner":
                    yield Pair(lead, family, first, others[sided.rest], guessed=True)
        if len(own_team) == 2 and self.keys[own_team[0]] == self.keys[own_team[1]]:
            yield Pair("first", "1", own_team[0], own_team[1])


@lru_cache(maxsize=64)
def indexed(headers: tuple[str, ...]) -> Headers:
    return Headers(headers)


def named_pair(sheet: Sheet, named: Mapping[str, int]) -> Pair | None:
    """The pair that the user named, if any, with the family that its headers suggest."""
    leads: tuple[Lead, ...] = ("home", "first", "winner")
    for lead in leads:
        other = PAIRS[lead]
        if lead in named and other in named:
            first, second = named[lead], named[other]
            if first == second:
                raise sheet.error(f"{lead} and {other} cannot be the same column.")
            keys = indexed(tuple(sheet.headers)).keys
            for one in readings(keys[first]):
                for two in readings(keys[second]):
                    if (one.family, one.rest) == (two.family, two.rest) and one.side != two.side:
                        return Pair(lead, one.family, first, second, reverse=bool(one.side))
            return Pair(lead, lead, first, second)
        if other in named or (lead in named and lead != "winner"):
            missing = lead if other in named else other
            raise sheet.error(f"name both sides: add --column {missing}=HEADER.")
    return None
