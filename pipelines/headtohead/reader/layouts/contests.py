"""What the layouts of races and ballots share. Each turns a sheet into a row for each entrant."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from headtohead.ratings.data.comparisons import Flags, Floats, Ints
from headtohead.reader.formats.sheets import header_key
from headtohead.reader.layouts.headers import SINGLES
from headtohead.reader.layouts.layout import Layout
from headtohead.reader.screening import is_rule
from headtohead.reader.values.cells import Rows
from headtohead.reader.values.dates import is_date

NAME_THE_PLACES = (
    "For a row per entrant of a race, give --column contest=HEADER --column team=HEADER "
    "--column place=HEADER."
)

_words = str.split
PLACES = _words(
    "place positionorder finishposition finishingposition finishpos position pos finish rank "
    "ranking placing placement finalrank platz puesto time finishtime"
)
CONTESTS = _words(
    "contestid contest raceid race racename heatid heat ballotid ballot gameid game matchid match "
    "playid eventid event grandprix regatta voterid voter respondentid respondent judge round"
)
ENTRANTS = _words(
    "entrant driver drivername horse horsename runner rider racer athlete sailor boat skier "
    "swimmer candidate player playername competitor contestant item option alternative model name "
    "team driverid horseid playerid itemid"
)


class Entries(NamedTuple):
    rows: Rows  # with `team`, and any of contest, date, season, stage, judge and count
    contest: Ints
    place: Floats  # as `read_places` gives them


class ContestLayout(Layout):
    names_everyone = True  # and so the unranked are those with no place
    is_ballot = False  # whose voters chose among all the candidates

    @abstractmethod
    def entries(self) -> Entries: ...

    def find(self, role: str, synonyms: Sequence[str], taken: Sequence[int] = ()) -> dict[str, int]:
        """The column that was named for a role, or else the first with a usual header."""
        if role in self.columns:
            return {role: self.named[role]} if role in self.named else {}
        found = [at for at in self.headers.singles(synonyms) if at not in taken]
        if role == "date":
            found = [at for at in found if any(map(is_date, self.sheet.sample(at, 10)))]
        return {role: found[0]} if found else {}

    def details(self, taken: Sequence[int]) -> dict[str, int]:
        found: dict[str, int] = {}
        for role in ("date", "season", "judge"):
            found |= self.find(role, SINGLES[role], taken)
        return found | self.find("stage", ())  # a tour's stages are not playoffs

    def read(self, at: Mapping[str, int], names: Sequence[str]) -> Rows:
        """Read these columns, without the rows that are blank or repeat the header."""
        self.at = at
        rows = self.sheet.read(at)
        blank = np.all([cells.where(is_rule) for cells in rows.columns.values()], axis=0)

        def repeats(role: str) -> Flags:
            key = self.headers.keys[at[role]]
            return rows[role].where(lambda cell: header_key(cell) == key)

        again = np.all([repeats(role) for role in names], axis=0) & ~blank
        self.account.leave_out("repeats the header", rows.lines[again])
        return rows.take(~blank & ~again) if (blank | again).any() else rows
