"""What a layout is."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

from headtohead.reader.account import Account
from headtohead.reader.formats.sheets import Sheet
from headtohead.reader.layouts.pairs import SIDE_ROLES, Pair, indexed
from headtohead.reader.layouts.roles import Roles
from headtohead.reader.layouts.sniffing import holds_text
from headtohead.reader.values.cells import listed

NAME_THE_SIDES = (
    "Name them with --column home=HEADER --column away=HEADER, or as first and second, "
    "or winner and loser (in Python and in a project: columns)."
)


class Layout(ABC):
    """One way to lay results out."""

    description = ""  # how the file was read, where its columns do not say

    def __init__(self, sheet: Sheet, columns: Mapping[str, str], account: Account) -> None:
        self.sheet, self.columns, self.account = sheet, columns, account
        self.named = {role: sheet.position(header) for role, header in columns.items() if header}
        self.headers = indexed(tuple(sheet.headers))

    @abstractmethod
    def fits(self) -> bool: ...

    @property
    def sides_named(self) -> bool:
        return bool((SIDE_ROLES - {"winner"}) & self.named.keys())

    def likely_pairs(self) -> list[Pair]:
        """Beside a pair of names, a pair of numbers holds ids, odds or goals."""
        pairs = [pair for pair in self.headers.pairs if not pair.guessed] or self.headers.pairs

        def holds_names(pair: Pair) -> bool:
            by_id = pair.lead == "home" and self.headers.keys[pair.first].endswith(("id", "team"))
            return by_id or all(holds_text(self.sheet, at) for at in (pair.first, pair.second))

        return pairs if len(pairs) < 2 else [pair for pair in pairs if holds_names(pair)] or pairs

    def has_two_sides(self) -> bool:
        return self.sides_named or not all(pair.guessed for pair in self.headers.pairs)


class TwoSides(Layout):
    """Turns a sheet into one with two sides in each row."""

    @abstractmethod
    def roles(self) -> Roles:
        """The sides and the outcome."""

    def with_outcome(self, sheet: Sheet, pairs: list[Pair], named: Mapping[str, int]) -> Roles:
        """Take the first pair of sides for which some column says who won."""
        for pair in pairs:
            roles = Roles(sheet, pair, named, self.columns)
            if roles.find_outcome():
                return roles
        sides = listed(sheet.title(at) for at in (pairs[0].first, pairs[0].second))
        raise sheet.error(
            f"{sides} are the sides, but no column says who won. {self.sheet.listing()} Name it "
            "with --column result=HEADER, or name score1 and score2, wins1 and wins2, or margin."
        )
