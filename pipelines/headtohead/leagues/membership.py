"""Find a season's teams in the rules, which may know them by id, by name or by another name."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from datetime import date

import numpy as np

from headtohead.errors import HeadToHeadError, suggestion
from headtohead.ratings.data.comparisons import Floats, Ints
from headtohead.settings.rules import Rules


class Membership:
    def __init__(self, rules: Rules, names: Mapping[str, str]) -> None:
        """`names` has each team's name, by id."""
        self.rules, self.names = rules, names

    @property
    def strangers(self) -> list[str]:
        """The teams that the rules' divisions or conferences leave out."""
        groups = self.rules.divisions or self.rules.conferences
        found = self._groups(groups.values()) if groups else np.zeros(len(self.names))
        return [team for team, group in zip(self.names, found, strict=True) if group < 0]

    def groups(self) -> tuple[Ints, Ints]:
        """Give each team's division and conference. Rules may list teams that are absent."""
        divisions, conferences = self.rules.divisions, self.rules.conferences
        for team in self.strangers:
            listed = [each for teams in (divisions or conferences).values() for each in teams]
            others = [name for each in listed for name in self.rules.names.get(each, ())]
            raise HeadToHeadError(
                f'the rules put "{team}" in no {"division" if divisions else "conference"}.'
                f"{suggestion(team, listed + others)} Add it to the rules, give it an alias, "
                "or limit the rules with `seasons`."
            )
        none = np.zeros(len(self.names), dtype=int)
        if not divisions:
            return none, self._groups(conferences.values()) if conferences else none
        division = self._groups(divisions.values())
        where = {name: at for at, names in enumerate(conferences.values()) for name in names}
        return division, np.array([where.get(name, 0) for name in divisions])[division]

    def adjustments(self, season: int, until: date) -> Floats:
        """Give the points that each team has been given or docked by a day."""
        points = np.zeros(len(self.names))
        for team, by_day in self.rules.adjustments.get(season, {}).items():
            found = self._groups([[team]]) == 0
            # Borrowed rules name teams of their own league, and list them in `names`.
            if not found.any() and team not in self.rules.names:
                hint = suggestion(team, [*self.names, *self.names.values()])
                raise HeadToHeadError(f'the adjustments name "{team}", which does not play.{hint}')
            points[found] += sum(amount for day, amount in by_day.items() if day <= until)
        return points

    def _groups(self, groups: Iterable[Sequence[str]]) -> Ints:
        """Give the position of each team's group, or -1. An exact id beats a loose match."""
        exact = {member: at for at, members in enumerate(groups) for member in members}
        alike = {
            _folded(name): at
            for member, at in exact.items()
            for name in (member, *self.rules.names.get(member, ()))
        }
        return np.array(
            [
                exact.get(team, alike.get(_folded(team), alike.get(_folded(name), -1)))
                for team, name in self.names.items()
            ],
            dtype=int,
        )


def _folded(name: str) -> str:
    """Drop letter case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold()))) or name
