"""A row for each entrant of a race or ballot, with its place or its score."""

from collections import Counter

import numpy as np

from headtohead.ratings.data.comparisons import Floats, Ints
from headtohead.reader.layouts.contests import (
    CONTESTS,
    ENTRANTS,
    NAME_THE_PLACES,
    PLACES,
    ContestLayout,
    Entries,
)
from headtohead.reader.layouts.headers import SINGLES, is_score
from headtohead.reader.screening import is_rule
from headtohead.reader.values.cells import Rows, row_groups
from headtohead.reader.values.names import unify
from headtohead.reader.values.places import read_places

_ABOUT_ZERO = (
    "Write DNF for one who did not finish and DNS for one who took no part or, if 0 is best, name "
    "the column with --column place=HEADER."
)


class RowPerEntrant(ContestLayout):
    def fits(self) -> bool:
        scores = [key for key in self.headers.keys if is_score(key)]
        at = self.find("team", ENTRANTS)
        at |= self.find("contest", CONTESTS, [*at.values()]) or self.find("date", SINGLES["date"])
        by_place = {} if "score" in self.named else self.find("place", PLACES)
        at |= by_place or self.find("score", scores)
        self.at = at
        if self.named.keys() & {"contest", "place"}:
            if len(at) < 3:
                raise self.sheet.error(f"{self.sheet.listing()} {NAME_THE_PLACES}")
            return True
        if len(at) < 3 or self.has_two_sides() or self.named.keys() & {"game_id", "matchup"}:
            return False
        key = at.get("contest", at.get("date", 0))
        if "place" in at:
            cells = self.sheet.sample(at["place"])
            if any(cells) and not any(cell[:1].isdigit() for cell in cells):
                return False  # a position on the field, or a town
            plain = self.headers.keys[at["place"]] != "time" and "contest" in at
            if plain and not self.headers.singles(SINGLES["result"]):
                return True
        # A box score lists the players of two teams.
        teams = [at["team"], *self.headers.singles(["team", "teamname", "teamid", "side"])]
        return ("place" in at or "contest" in at) and all(self._crowded(key, t) for t in teams)

    def _crowded(self, contest: int, team: int) -> bool:
        """Whether many contests have a third entrant. Ids may start again each season."""
        columns = [contest, team, *self.find("season", SINGLES["season"]).values()]
        entries = set(zip(*map(self.sheet.sample, columns), strict=True))
        sizes = Counter((key, *season) for key, name, *season in entries if key and name)
        return 5 * sum(size > 2 for size in sizes.values()) > len(sizes)

    def entries(self) -> Entries:
        outcome = "place" if "place" in self.at else "score"
        at = self.details([self.at["team"], self.at[outcome]]) | dict(self.at)
        rows = self.read(at, ["team", outcome])
        self.description = ", ".join(f"{role}={self.sheet.title(at[role])}" for role in at)
        key = "contest" if "contest" in rows else "date"
        nameless, keyless = rows["team"].where(is_rule), rows[key].where(is_rule)
        placed = rows[outcome].where(lambda cell: not is_rule(cell))
        rows.refuse(nameless & placed & ~keyless, lambda _: "the entrant is missing.")
        rows.refuse(keyless & placed & ~nameless, lambda _: f"the {key} is missing.")
        self.account.leave_out("names no entrant of a contest", rows.lines[nameless | keyless])
        rows = rows.take(~nameless & ~keyless) if (nameless | keyless).any() else rows
        place = read_places(rows, outcome, highest_wins=outcome == "score")
        contest = self._contests(rows, key)
        zero = (place == 0) & (outcome not in self.named) & (outcome == "place")
        if zero.any() and not np.bincount(contest, zero).all():  # or else places count from 0
            rows.refuse(zero, lambda _: f"0 is no place. {_ABOUT_ZERO}")
        if outcome == "score":
            self._refuse_teams(contest, place)
            title = self.sheet.title(at["score"])
            self.account.notes.append(
                f'The highest score wins (if the lowest does, give --column "place={title}").'
            )
        return Entries(rows, contest, place)

    def _contests(self, rows: Rows, key: str) -> Ints:
        """A contest's name may come round again in another season, or on another day."""

        def codes(*roles: str) -> list[Ints]:
            return [unify([rows[role]], role == "date")[1][0] for role in roles if role in rows]

        contest = row_groups(*codes(key, "season", "judge"))[0]
        if "date" in rows and len(row_groups(contest, rows["team"].codes)[1]) < len(rows):
            return row_groups(contest, *codes("date"))[0]
        return contest

    def _refuse_teams(self, contest: Ints, place: Floats) -> None:
        sizes, scores = np.bincount(contest), np.bincount(contest[row_groups(contest, place)[1]])
        if "contest" not in self.named and ((sizes > 3) & (scores == 2)).mean() > 0.8:
            raise self.sheet.error(
                "each game has only two scores, so its players seem to form two sides. Give "
                "doubles a row for each game, or else name the game's column with --column "
                "contest=HEADER."
            )
