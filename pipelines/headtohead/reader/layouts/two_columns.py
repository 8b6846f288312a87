"""The usual layout: a row for each game, and a column for each side."""

from headtohead.reader.layouts.layout import NAME_THE_SIDES, TwoSides
from headtohead.reader.layouts.pairs import named_pair
from headtohead.reader.layouts.roles import Roles
from headtohead.reader.values.cells import listed


class TwoColumns(TwoSides):
    def fits(self) -> bool:
        given = named_pair(self.sheet, self.named)
        self.pairs = [given] if given else self.likely_pairs()
        return bool(self.pairs)

    def roles(self) -> Roles:
        roles = self.with_outcome(self.sheet, self.pairs, self.named)
        chosen = roles.pair
        for rival in self.pairs:  # two pairs of one kind are two readings
            fresh = {rival.first, rival.second} - {chosen.first, chosen.second}
            if rival.lead == chosen.lead and len(fresh) > (rival.family != chosen.family):
                one, other = (
                    listed(map(self.sheet.title, (pair.first, pair.second)))
                    for pair in (chosen, rival)
                )
                raise self.sheet.error(f"the sides could be {one}, or {other}. {NAME_THE_SIDES}")
        return roles
