"""A row for each side of a game, linked by the game's id, as in the NBA's team logs."""

import numpy as np

from headtohead.ratings.data.comparisons import Ints
from headtohead.reader.formats.sheets import Derived
from headtohead.reader.layouts.contests import NAME_THE_PLACES
from headtohead.reader.layouts.headers import SINGLES
from headtohead.reader.layouts.layout import TwoSides
from headtohead.reader.layouts.pairs import Pair
from headtohead.reader.layouts.roles import Roles
from headtohead.reader.values.cells import quoted, row_groups
from headtohead.reader.values.names import unify
from headtohead.reader.values.venues import MATCHUP

_KEYS = [*SINGLES["game_id"], "game", "match", "gamenumber", "matchnumber", "matchno"]


class RowPerSide(TwoSides):
    """Gives each row its opponent's columns too, which makes the file a log of each team."""

    def fits(self) -> bool:
        teams = self.headers.best("own", 0, "name") or self.headers.best("own", 0, "id")
        teams.sort(key=lambda at: "team" not in self.headers.keys[at])
        usual = {
            "team": teams,
            "game_id": self.headers.singles(_KEYS),
            "season": self.headers.singles(SINGLES["season"]),
        }
        self.at = {
            role: found[0] for role, found in usual.items() if found and role not in self.columns
        }
        self.at |= {role: self.named[role] for role in usual if role in self.named}
        if "team" in self.named:
            if "game_id" not in self.at:
                raise self.sheet.error("a row for each side needs --column game_id=HEADER.")
        elif (
            self.has_two_sides()
            or "matchup" in self.named
            or not {"team", "game_id"} <= self.at.keys()
        ):
            return False
        self.others = self._other_sides()
        return "team" in self.named or bool((self.others >= 0).any())

    def _other_sides(self) -> Ints:
        """For each row, a row of its opponent, or -1."""
        self.rows = rows = self.sheet.read(self.at)
        codes = {role: unify([rows[role]], exact=role != "team")[1][0] for role in self.at}
        team = codes.pop("team")
        game, firsts = row_groups(*codes.values())
        filled = rows["team"].where(bool) & rows["game_id"].where(bool)
        second_side = filled & (team != team[firsts][game])
        seconds = np.full(len(firsts), -1)
        seconds[game[second_side][::-1]] = np.flatnonzero(second_side)[::-1]
        rows.refuse(
            second_side & (team != team[seconds][game]),
            lambda row: (
                f"the game {quoted(rows['game_id'][row])} has a third side. {NAME_THE_PLACES}"
            ),
        )
        return np.where(second_side, firsts[game], np.where(filled, seconds[game], -1))

    def roles(self) -> Roles:
        rows, linked, width = self.rows, self.others >= 0, len(self.sheet.headers)
        alone = ~linked & (rows["team"].where(bool) | rows["game_id"].where(bool))
        self.account.leave_out("has no row for the other side", rows.lines[alone])
        theirs = [
            Derived(f"opponent {self.sheet.title(at)}", at, self.others[linked])
            for at in range(width)
        ]
        named = self.named | {"game_id": self.at["game_id"]}
        named.pop("team", None)
        if "score" in named:
            named |= {"score1": named["score"], "score2": named.pop("score") + width}
        if "matchup" in named:
            named["location"] = named.pop("matchup")
        for at in self.headers.singles(["matchup"]) if "location" not in self.columns else ():
            if any(map(MATCHUP.fullmatch, self.sheet.words(at))):
                named.setdefault("location", at)
        pair = Pair("first", "own", self.at["team"], self.at["team"] + width)
        roles = self.with_outcome(
            self.sheet.extended(theirs, np.flatnonzero(linked)), [pair], named
        )
        roles.linked = True
        return roles
