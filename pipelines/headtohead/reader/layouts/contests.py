"""Races and ballots. Each layout turns a sheet into a row for each entrant."""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from headtohead.names import name_key
from headtohead.ratings.data.comparisons import Flags, Floats, Ints
from headtohead.reader.formats.sheets import header_key
from headtohead.reader.layouts.crowds import ORDERED, Crowd
from headtohead.reader.layouts.headers import FAMILIES, SINGLES, WINNER_HEADERS, is_score
from headtohead.reader.layouts.layout import Layout
from headtohead.reader.screening import is_rule
from headtohead.reader.values.cells import Cells, Rows, fold, listed, quoted, row_groups
from headtohead.reader.values.dates import is_date
from headtohead.reader.values.names import unify
from headtohead.reader.values.numbers import MISSING, as_number
from headtohead.reader.values.places import UNPLACED, read_places

NAME_THE_PLACES = (
    "For a row per entrant, give --column contest=HEADER --column team=HEADER --column "
    "place=HEADER."
)
_OR_TWO = "If only two are the sides, name them with --column first=HEADER --column second=HEADER."

_words = str.split
_PLACES = _words(
    "place positionorder finishposition finishingposition finishpos position pos finish rank "
    "ranking placing placement finalrank platz puesto time finishtime"
)
_CONTESTS = _words(
    "contestid contest raceid race racename heatid heat ballotid ballot gameid game matchid match "
    "playid eventid event grandprix regatta voterid voter respondentid respondent judge round"
)
_ENTRANTS = _words(
    "entrant driver drivername horse horsename runner rider racer athlete sailor boat skier "
    "swimmer candidate player playername competitor contestant item option alternative model name "
    "team driverid horseid playerid itemid"
)
_ORDINALS = (
    _words("first second third fourth fifth sixth seventh eighth ninth tenth"),
    ["winner", "runnerup"],
    ["gold", "silver", "bronze"],
)
_RANK = "(?:rank(?:ed|ing)?|place|choice|pos(?:ition)?|pref(?:erence)?|finisher|vote)"
_BEST = ["best", "most", "favourite", "favorite", *sorted(WINNER_HEADERS), *FAMILIES["winner"][0]]
_WORST = ["worst", "least", "last", *FAMILIES["winner"][1]]
_SKIPPED = MISSING - {"na", "nan", "nat"} | {"skipped", "undervote", "blank"}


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
        return found | self.find("stage", ())  # the stages of a tour are no playoffs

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


class RowPerEntrant(ContestLayout):
    def fits(self) -> bool:
        scores = [key for key in self.headers.keys if is_score(key)]
        at = self.find("team", _ENTRANTS)
        at |= self.find("contest", _CONTESTS, [*at.values()]) or self.find("date", SINGLES["date"])
        by_place = {} if "score" in self.named else self.find("place", _PLACES)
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
            if not any(cell[:1].isdigit() for cell in self.sheet.sample(at["place"])):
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
        if (place == 0).any() and outcome == "place":
            self.account.notes.append("Took the place 0 as ahead of 1 (DNF marks a non-finisher).")
        contest = self._contests(rows, key)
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


class RowPerContest(Crowd, ContestLayout):
    def stacked(self, rows: Rows, names: Sequence[Cells], places: Floats) -> Entries:
        """From a column of names for each column of `places`. A blank name is no entrant."""
        starts = np.cumsum([0, *(len(cells.values) for cells in names)])
        codes = np.column_stack([c.codes + start for c, start in zip(names, starts, strict=False)])
        team = Cells(codes.ravel(), [value for cells in names for value in cells.values])
        named = ~team.where(lambda cell: fold(cell) in _SKIPPED or cell in ("NA", "NaN", "nan"))
        row = np.flatnonzero(named) // len(names)
        nobody = np.bincount(row, minlength=len(rows)) == 0
        self.account.leave_out("names no entrant of a contest", rows.lines[nobody])
        kept = {role: cells for role, cells in rows.columns.items() if not role[-1].isdigit()}
        rows = replace(rows, columns=kept).take(row)
        rows = replace(rows, columns=rows.columns | {"team": team.take(named)})
        return Entries(rows, row, places.ravel()[named])

    def read_beside(self, at: Mapping[str, int]) -> Rows:
        """Read these columns, with those that describe the whole contest."""
        taken = [*at.values()]
        more = self.details(taken) | self.find("contest", _CONTESTS, taken)
        more |= self.find("count", [*SINGLES["count"], "votes", "voters", "weight"], taken)
        if "count" in more and "count" not in self.named:
            numbers = [as_number(cell) for cell in self.sheet.sample(more["count"], 100)]
            if numbers == list(range(1, len(numbers) + 1)):  # it numbers the rows
                del more["count"]
        self.description += "".join(f", {role}={self.sheet.title(more[role])}" for role in more)
        return self.read({**at, **more}, list(at))

    def has_other_sides(self, columns: Sequence[int]) -> bool:
        """Beside two teams, a run of names may be the umpires."""
        return self.has_two_sides() and not any(
            pair.first in columns for pair in self.headers.pairs if not pair.guessed
        )

    def titles(self, positions: Sequence[int]) -> str:
        return listed(map(self.sheet.title, positions), 4)


class RankColumns(RowPerContest):
    """Who came first, who second and so on: rank1, rank2, rank3."""

    names_everyone = False

    @cached_property
    def ranks(self) -> list[int]:
        found = {_rank_of(key): at for at, key in reversed(list(enumerate(self.headers.keys)))}
        count = next(rank for rank in range(len(found) + 1) if rank + 1 not in found)
        return [found[rank + 1] for rank in range(count)]

    def fits(self) -> bool:
        if len(self.ranks) < 3 or self.sides_named or self.has_other_sides(self.ranks):
            return False
        if "choice" in self.headers.keys[self.ranks[0]] and self.headers.singles(_BEST):
            return False  # they are the choices on offer
        # Beside columns of names, rank1 is the first player's rank.
        return bool(self.sheet.words(self.ranks[0])) or not (set(self.entrants) - set(self.ranks))

    def entries(self) -> Entries:
        self.is_ballot = bool(re.search("choice|pref|vote", self.headers.keys[self.ranks[0]]))
        self.description = f"orders, best first, under {self.titles(self.ranks)}"
        at = {f"team{n}": at for n, at in enumerate(self.ranks)}
        rows = self.read_beside(at)
        places = np.tile(np.arange(1.0, len(at) + 1), (len(rows), 1))
        return self.stacked(rows, [rows[role] for role in at], places)


def _rank_of(key: str) -> int | None:
    numbered = re.fullmatch(rf"{_RANK}(\d+)|(\d+)(?:st|nd|rd|th){_RANK}?|(\d+){_RANK}", key)
    if numbered:
        return int(numbered[numbered.lastindex or 0][:9])
    word = re.sub(f"{_RANK}$", "", key)
    return next((words.index(word) + 1 for words in _ORDINALS if word in words), None)


class FieldColumns(RowPerContest):
    """Columns of entrants in no order, and then their places or scores, or the best and worst."""

    @cached_property
    def choices(self) -> dict[str, int]:
        found = self.find("winner", _BEST)
        return found | self.find("loser", _WORST) if found else {}

    @cached_property
    def field(self) -> list[int]:
        """The longest run of headers that differ only in a last letter or a number."""
        if self.named.keys() & {"home", "first"}:
            return []
        runs: dict[str, list[int]] = {}
        for marks in (range(1, 100), "abcdefghijklmnopqrstuvwxyz"):
            for stem, columns in self._runs(list(map(str, marks))).items():
                runs[stem] = max(runs.get(stem, []), columns, key=len)
        self.runs = {stem: columns for stem, columns in runs.items() if len(columns) > 2}
        names = [
            columns
            for stem, columns in self.runs.items()
            if re.fullmatch(f"{'|'.join(_ENTRANTS)}|p", stem)
            or all(self.sheet.words(at) for at in columns[:3])
        ]
        return max(names, key=len, default=[])

    def _runs(self, marks: Sequence[str]) -> dict[str, list[int]]:
        at = {key: position for position, key in enumerate(self.headers.keys[:500])}
        runs = {}
        for key in at:
            before, mark, after = key.rpartition(marks[0])
            if mark and (mark.isdigit() or not after):
                keys = (f"{before}{each}{after}" for each in marks)
                columns = [at.get(each, -1) for each in keys] + [-1]
                runs[before + after] = columns[: columns.index(-1)]
        return runs

    @cached_property
    def figures(self) -> tuple[str, list[int]] | None:
        """A place or a score for each of the field."""
        stems = [stem for stem, run in self.runs.items() if len(run) == len(self.field)]
        for stem in sorted(stems, key=lambda stem: not ORDERED.search(stem)):
            word = re.sub(f"^({'|'.join(_ENTRANTS)}|p(?!l|o|t))", "", stem)
            if self.runs[stem] != self.field and (word in _PLACES or is_score(word)):
                return "place" if word in _PLACES else "score", self.runs[stem]
        return None

    def fits(self) -> bool:
        if not self.field or self.columns.keys() & {"partner1", "partner2"}:
            return False
        if self.figures:
            return not self.has_other_sides(self.field)
        return "winner" in self.choices and self._picks_one()

    @cached_property
    def _labels(self) -> dict[str, int]:
        """A choice may point at a column by its header, its number or its letter."""
        return {
            label: place
            for place, at in enumerate(self.field)
            for label in (self.headers.keys[at], str(place + 1), chr(ord("a") + place))
        }

    def _picks_one(self) -> bool:
        picks = {fold(cell) for cell in self.sheet.sample(self.choices["winner"])} - MISSING
        names = {fold(cell) for at in self.field for cell in self.sheet.sample(at)}
        if 2 * len(picks & names) > len(picks):
            return True
        labels = {header_key(pick) for pick in picks} & self._labels.keys()
        if 2 * len(labels) < len(picks) or (
            "loser" not in self.choices and self.has_other_sides(self.field)
        ):
            return False
        # Beside four players, a winner that is only ever 1 or 2 is a side of doubles.
        return len(self.field) != 4 or "loser" in self.choices or len(labels) > 2

    def entries(self) -> Entries:
        at = {f"team{n}": at for n, at in enumerate(self.field)}
        self.description = f"entrants under {self.titles(self.field)}"
        if self.figures:
            kind, columns = self.figures
            end = "highest" if kind == "score" else "lowest"
            self.description += f", in order of {self.titles(columns)}, the {end} first"
            figures = {f"{kind}{n}": at for n, at in enumerate(columns)}
            rows = self.read_beside(at | figures)
            places = np.column_stack([read_places(rows, n, kind == "score") for n in figures])
            return self.stacked(rows, [rows[role] for role in at], places)
        for word, position in zip(("best", "worst"), self.choices.values(), strict=False):
            self.description += f", {word}={self.sheet.title(position)}"
        rows = self.read_beside(at | self.choices)
        names, column = [rows[role] for role in at], np.arange(len(at))
        best = self._picked(rows, "winner", names)
        places = np.where(column == best[:, None], 1.0, 2.0)
        if "loser" in rows:
            worst = self._picked(rows, "loser", names)
            rows.refuse((worst == best) & (best >= 0), lambda _: "the best is also the worst.")
            places[column == worst[:, None]] = UNPLACED
            best = np.maximum(best, worst)
        places[best < 0] = np.nan
        return self.stacked(rows, names, places)

    def _picked(self, rows: Rows, role: str, names: Sequence[Cells]) -> Ints:
        """Which column a cell points at: by an entrant's name, a header, a letter or a number."""
        *codes, chosen = unify([*names, rows[role]])[1]
        blank = rows[role].where(lambda cell: fold(cell) in MISSING)
        matches = (np.column_stack(codes) == chosen[:, None]) & ~blank[:, None]
        by_name = np.where(matches.any(axis=1), matches.argmax(axis=1), -1)
        found = [self._labels.get(header_key(name_key(cell)), -1) for cell in rows[role].values]
        by_label = rows[role].spread(found, int)
        picked = min(by_name, by_label, key=lambda each: int((each < 0).sum()))
        empty = np.column_stack([cells.where(is_rule) for cells in names])
        rows.refuse(
            ~blank & ((picked < 0) | empty[np.arange(len(rows)), picked]),
            lambda row: f"{quoted(rows[role][row])} is none of the entrants of its row.",
        )
        return picked


class ColumnPerEntrant(RowPerContest):
    """Each entrant's place under its name, as surveys export a question that asks for an order."""

    names_everyone = False

    def fits(self) -> bool:
        if self.sides_named or self.has_two_sides():
            return False
        described = {*self.details(()).values(), *self.headers.singles([*_CONTESTS, "id"])}
        described |= {*self.headers.singles([*SINGLES["count"], "votes"]), *self.named.values()}
        width = len(self.sheet.headers)
        numbers = {
            at: [as_number(cell) for cell in self.sheet.sample(at, 100)]
            for at in range(min(width, 500))
            if at not in described and self.sheet.headers[at]
        }
        self.field = [
            at
            for at, column in numbers.items()
            if any(column) and all(n is None or 1 <= n <= width for n in column)
        ]
        rows = (
            [n for n in row if n] for row in zip(*map(numbers.__getitem__, self.field), strict=True)
        )
        # In an order, a place is one more than the number of those ahead.
        orders = [
            all(n == 1 + sum(other < n for other in row) for n in row) for row in rows if row[1:]
        ]
        return len(self.field) > 2 and sum(orders) > 0.8 * len(orders)

    def entries(self) -> Entries:
        self.description = f"the places of {self.titles(self.field)}"
        at = {f"place{n}": at for n, at in enumerate(self.field)}
        rows = self.read_beside(at)
        places = np.column_stack([read_places(rows, role) for role in at])
        names = [
            Cells(np.isnan(column).astype(np.int32), [self.sheet.headers[position], ""])
            for column, position in zip(places.T, self.field, strict=True)
        ]
        self.is_ballot = "judge" in rows
        return self.stacked(rows, names, places)


class Unordered(RowPerContest):
    """Three columns of players or more, which no other layout could read."""

    def fits(self) -> bool:
        return bool(self.entrants)

    def entries(self) -> Entries:
        raise self.sheet.error(
            f"{self.entrants_listed} each name an entrant, but nothing tells their order. Head "
            "them rank1, rank2 and so on if they are in order, or add a column for the best, or a "
            f"score or a place for each. {_OR_TWO}"
        )
