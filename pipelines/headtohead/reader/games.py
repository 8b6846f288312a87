"""From any results file to its games."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from headtohead.errors import InputError
from headtohead.ratings.data import comparisons
from headtohead.ratings.data.comparisons import Flags, Ints, Names
from headtohead.reader.formats.opening import Source, open_sheet
from headtohead.reader.formats.sheets import header_key
from headtohead.reader.layouts.header_row import is_results_header, restore_first_row
from headtohead.reader.layouts.layout import Layout, find_layout
from headtohead.reader.layouts.mirrors import second_listings
from headtohead.reader.layouts.pairs import PAIRS, Pair
from headtohead.reader.layouts.roles import DETAILS
from headtohead.reader.layouts.squares import names_column, square_rows
from headtohead.reader.limits import refuse_past_limit
from headtohead.reader.screening import SetAside, screen
from headtohead.reader.values.cells import Rows, fold
from headtohead.reader.values.dates import AmbiguousDatesError, DateOrder, Dates, read_dates
from headtohead.reader.values.names import Sides, identify, read_sides, unify
from headtohead.reader.values.numbers import YES, read_covariate, read_neutral, season_of
from headtohead.reader.values.outcomes import Tally, read_tally
from headtohead.reader.values.venues import FIRST_HOSTS, SECOND_HOSTS, read_hosts
from headtohead.settings.reading import ReadSettings

_POSTSEASON = frozenset(
    ("post", "postseason", "playoff", "playoffs", "knockout", "wc", "div", "con", "sb")
)


@dataclass(frozen=True)
class Games:
    """A row for each game, or count of games. A side that is at home comes first."""

    rows: Rows  # the text behind them: the roles, and the kept columns as "+name"
    sides: Sides
    tally: Tally
    at_home: Flags
    swapped: Flags  # where the file has the sides the other way round
    order: comparisons.Sides
    layout: Layout
    reading: str  # which column was taken for what
    set_aside: SetAside
    date_order: DateOrder | None = None

    def dates(self) -> Dates | None:
        return read_dates(self.rows, "date", self.date_order) if "date" in self.rows else None

    def seasons(self) -> Ints:
        """Without a season column there is one season, numbered by its first date or else 0."""
        if "season" in self.rows:
            return self.rows.interpret("season", season_of, np.int32)
        try:
            dates = self.dates()
        except AmbiguousDatesError:  # the year is the same either way
            dates = read_dates(self.rows, "date", "day-first")
        year = 0 if dates is None or np.isnat(dates).all() else int(str(np.nanmin(dates))[:4])
        return np.full(len(self.rows), year, np.int32)

    def postseason(self) -> Flags:
        if "stage" not in self.rows:
            return np.zeros(len(self.rows), bool)
        is_flag = "playoff" in self.layout.keys["stage"] or "post" in self.layout.keys["stage"]
        return self.rows["stage"].where(
            lambda value: header_key(value) in _POSTSEASON or (is_flag and fold(value) in YES)
        )

    def people(self, *columns: str) -> list[Names]:
        """Read columns of judges or players, with one spelling for each and None for nobody."""
        names, positions = unify([self.rows[column] for column in columns])
        names[names == ""] = None
        return [names[each] for each in positions]

    def judges(self) -> Names | None:
        return self.people("judge")[0] if "judge" in self.rows else None

    def covariate(self, name: str, signed: bool) -> NDArray[Any]:
        """Read a kept column. A `signed` number favours the first side, and turns with it."""
        values = read_covariate(self.rows, f"+{name}")
        if signed and values.dtype != object:
            return np.where(self.swapped, -values, values)
        return values


def read_games(
    source: Source,
    options: ReadSettings,
    keep: Sequence[str] = (),
    details: Collection[str] = DETAILS,
) -> Games:
    """Read the games, with the columns to `keep` and those `details` that the file has."""
    rows, layout, reading, set_aside = _read_rows(source, options, keep, details)
    every_way = read_sides(rows)
    sides = identify(*every_way)
    refuse_past_limit(rows.source, len(sides.teams), "teams")
    tally = read_tally(rows, layout, every_way, options.labels)
    hosts, order = _hosts(rows, layout, every_way[0])
    games = Games(
        *(rows, sides, tally, hosts != 0, hosts == SECOND_HOSTS, order),
        *(layout, reading, set_aside, options.date_order),
    )
    games = _without(games, sides.first == sides.second, "has the same team on both sides")
    if layout.pair.family == "own":
        twice = second_listings(games.rows, games.sides, games.tally, games.at_home, games.swapped)
        games = _without(games, twice, "lists a game again, from the other side")
    if not len(games.rows):
        raise InputError(rows.source, None, "has no games.")
    return _hosts_first(games)


def _read_rows(
    source: Source, options: ReadSettings, keep: Sequence[str], details: Collection[str]
) -> tuple[Rows, Layout, str, SetAside]:
    sheet = open_sheet(source, is_results_header(options.columns), options.sheet)
    sheet = restore_first_row(sheet, options.columns)
    kept = {f"+{name}": sheet.position(name) for name in keep}
    if not options.columns and not keep and (names_at := names_column(sheet)) is not None:
        return _square(square_rows(sheet, names_at))
    layout = find_layout(sheet, options.columns, details)
    headers = {role: sheet.headers[at] for role, at in layout.at.items()}
    rows, set_aside = screen(sheet.read(layout.at | kept), headers)
    for role in ("first", "second"):
        longest = max(map(len, rows[role].values), default=0)
        refuse_past_limit(sheet.source, longest, "characters in a name")
    lead = layout.pair.lead
    names = {"first": lead, "second": PAIRS[lead]}
    reading = ", ".join(f"{names.get(r, r)}={sheet.title(at)}" for r, at in layout.at.items())
    return rows, layout, reading, set_aside


def _square(rows: Rows) -> tuple[Rows, Layout, str, SetAside]:
    columns = {"count" if name == "value" else name: cells for name, cells in rows.columns.items()}
    layout = Layout(Pair("winner", "winner", 0, 1), {})
    return replace(rows, columns=columns), layout, "a square table of wins, row over column", {}


def _hosts(rows: Rows, layout: Layout, sides: Sides) -> tuple[NDArray[np.int8], comparisons.Sides]:
    lead = layout.pair.lead
    if "location" in rows:
        hosts = read_hosts(rows, layout.keys["location"], sides)
    elif lead == "home" or (lead == "first" and "neutral" in rows):
        hosts = np.full(len(rows), FIRST_HOSTS, np.int8)
    else:
        return np.zeros(len(rows), np.int8), "listed" if lead == "first" else "unordered"
    return (hosts * ~read_neutral(rows) if "neutral" in rows else hosts), "venues"


def _without(games: Games, faulty: Flags, reason: str) -> Games:
    if not faulty.any():
        return games
    kept, sides, tally = ~faulty, games.sides, games.tally
    counts = (tally.first_wins[kept], tally.second_wins[kept], tally.ties[kept])
    scores = tally.scores and (tally.scores[0][kept], tally.scores[1][kept])
    return replace(
        games,
        rows=games.rows.take(kept),
        sides=Sides(sides.teams, sides.first[kept], sides.second[kept]),
        tally=Tally(*counts, scores, tally.level_but_decided),
        at_home=games.at_home[kept],
        swapped=games.swapped[kept],
        set_aside={**games.set_aside, reason: games.rows.lines[faulty]},
    )


def _hosts_first(games: Games) -> Games:
    if not games.swapped.any():
        return games

    def turn(one: NDArray[Any], other: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        return np.where(games.swapped, other, one), np.where(games.swapped, one, other)

    sides, tally = games.sides, games.tally
    wins, scores = turn(tally.first_wins, tally.second_wins), tally.scores and turn(*tally.scores)
    return replace(
        games,
        sides=Sides(sides.teams, *turn(sides.first, sides.second)),
        tally=Tally(*wins, tally.ties, scores, tally.level_but_decided),
    )
