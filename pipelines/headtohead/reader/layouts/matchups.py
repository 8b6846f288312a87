"""Both sides in one cell, as in "Ann vs. Bo" or "BOS @ NYK"."""

from functools import partial

from headtohead.reader.formats.sheets import Derived
from headtohead.reader.layouts.layout import TwoSides
from headtohead.reader.layouts.pairs import Pair
from headtohead.reader.layouts.roles import Roles
from headtohead.reader.values.cells import listed
from headtohead.reader.values.venues import MATCHUP


class SidesInOneCell(TwoSides):
    def fits(self) -> bool:
        if "matchup" in self.named:
            self.found = [self.named["matchup"]]
        else:
            free = () if self.has_two_sides() else range(len(self.sheet.headers))
            self.found = [at for at in free if self._holds_matchups(at)]
        return bool(self.found)

    def _holds_matchups(self, position: int) -> bool:
        words = self.sheet.words(position)
        matches = [match for word in words if (match := MATCHUP.fullmatch(word))]
        return len(matches) > 0.8 * len(words) and any(match[2] != "at" for match in matches)

    def roles(self) -> Roles:
        sheet, at = self.sheet, self.found[0]
        if len(self.found) > 1:
            raise sheet.error(
                f"{listed(map(sheet.title, self.found))} could each name the sides. "
                f"{sheet.listing()} Choose one with --column matchup=HEADER."
            )
        halves = [
            Derived(f"{sheet.title(at)} ({side})", at, respell=partial(_half, group))
            for side, group in (("first", 1), ("second", 3))
        ]
        named = {role: position for role, position in self.named.items() if role != "matchup"}
        if "location" not in self.columns and any(
            " @ " in word or " at " in word for word in sheet.words(at)
        ):
            named["location"] = at
        pair = Pair("first", "own", len(sheet.headers), len(sheet.headers) + 1)
        return self.with_outcome(sheet.extended(halves), [pair], named)


def _half(group: int, cell: str) -> str:
    match = MATCHUP.fullmatch(cell)
    return match[group] if match else cell * (group == 1)
