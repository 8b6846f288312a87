"""From `core` to a season as the league's rules see it."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cache, cached_property

import numpy as np
from duckdb import DuckDBPyConnection

from headtohead.errors import HeadToHeadError
from headtohead.leagues.membership import Membership
from headtohead.leagues.season import (
    LOSS,
    OVERTIME_WIN,
    SHOOTOUT_WIN,
    TIE,
    UNPLAYED,
    WIN,
    Schedule,
    Season,
    missing_fixtures,
)
from headtohead.modelling.as_of import require_dates
from headtohead.ratings.data.comparisons import Flags, Names, Table
from headtohead.settings.league import League
from headtohead.settings.rules import PLAIN, Rules

PAST_SEASONS = 2  # before this one, to take scores from

_GAMES = f"""
    select
        season, stage = 'post' as post, game_id, date, known_on, home, away, neutral,
        coalesce(home_score, 0)::double as home_score,
        coalesce(away_score, 0)::double as away_score,
        case overtime when 'OT' then {OVERTIME_WIN} when 'SO' then {SHOOTOUT_WIN} else {WIN} end
            as how_won,
        case outcome
            when 'home' then how_won when 'away' then {LOSS} - how_won when 'tie' then {TIE}
            else {UNPLAYED}
        end::tinyint as result
    from core.games
    where league = ? and season between ? and ?
    order by season, date, length(game_id), game_id
"""
_TEAMS = """
    select team, name from core.teams
    where league = $1 and season = $2 and team in (
        select unnest([home, away]) from core.games
        where league = $1 and season = $2 and stage = 'regular'
    )
    order by team
"""


@dataclass
class LeagueSeason:
    """Reads once, and then gives the season as of any day."""

    connection: DuckDBPyConnection
    name: str
    league: League
    year: int
    marks_partial: str = "meta.seasons"  # a table with `partial`; a build has no `meta`

    @cached_property
    def is_whole(self) -> bool:
        """False where the source knows that its log of the season stops short."""
        query = f"from {self.marks_partial} where league = ? and season = ? and partial limit 1"
        return not self.connection.execute(query, [self.name, self.year]).fetchall()

    @cached_property
    def names(self) -> dict[str, str]:
        """The names of the teams that have regular-season games, by id."""
        return dict(self.connection.execute(_TEAMS, [self.name, self.year]).fetchall())

    @cached_property
    def rules(self) -> Rules:
        """A source's own rules hold only for teams that they know."""
        rules = self.league.rules_in(self.year)
        if rules and (self.league.rules or not Membership(rules, self.names).strangers):
            return rules
        return _no_rules()

    def as_of(self, day: date | None) -> Season:
        """Later games are unplayed, and later playoff games are unknown."""
        if not self.names:
            raise HeadToHeadError(f"{self.name} has no regular-season games in {self.year}.")
        games = self._known(self._games, day)
        post = self._games["post"] | self._past_the_regular_season
        regular, playoff = games[~post], games[post & (games.home >= 0) & (games.away >= 0)]
        # Games of a cup, played before the regular season ends, are not the league's playoff.
        end = np.datetime64(regular.last_day)
        listed = ~(playoff.date < end) & ~(playoff.date > np.datetime64(day or date.max))
        playoff = playoff[listed & bool(self.rules.playoff)]
        if playoff.played.any():  # whatever was left of the regular season was called off
            regular = regular[regular.played]
        elif self.rules.round_robin:
            regular += missing_fixtures(regular, self._teams, self.rules.round_robin)

        until = date.max if regular.played.all() else regular[regular.played].last_day
        membership = Membership(self.rules, self.names)
        try:
            groups, adjustments = membership.groups(), membership.adjustments(self.year, until)
        except HeadToHeadError as error:
            raise HeadToHeadError(f"In {self.name} {self.year}, {error}") from None
        return Season(self.rules, self._teams, *groups, adjustments, regular, playoff)

    def past_results(self, day: date | None) -> Schedule:
        """The regular-season results of this season and the last two."""
        games = self._known(self._recent_games, day)
        return games[games.played & ~self._recent_games["post"]]

    @property
    def result_days(self) -> list[date]:
        """The days on which results of the season became known."""
        known = self._games["known_on"][self._games["result"] != UNPLAYED]
        return list(np.unique(known[~np.isnat(known)]).tolist())

    @property
    def has_undated_results(self) -> bool:
        games = self._recent_games
        return bool(np.isnat(games["known_on"][games["result"] != UNPLAYED]).any())

    @cached_property
    def _teams(self) -> Names:
        return np.array(list(self.names), dtype=object)

    @cached_property
    def _games(self) -> Table:
        return self._read(self.year)

    @cached_property
    def _recent_games(self) -> Table:
        return self._read(self.year - PAST_SEASONS)

    def _read(self, since: int) -> Table:
        rows = self.connection.sql(_GAMES, params=[self.name, since, self.year]).to_arrow_table()
        games = {name: rows[name].to_numpy() for name in rows.column_names}
        position = {team: at for at, team in enumerate(self.names)}
        for side in ("home", "away"):
            games[side] = np.array([position.get(team, -1) for team in games[side]], dtype=int)
        return games

    @cached_property
    def _past_the_regular_season(self) -> Flags:
        """In a file that marks no playoff, it begins when two teams meet after all their games."""
        games, full = self._games, None if self.rules.round_robin else self.rules.games
        if full is None or self.league.source != "file" or games["post"].any():
            return np.zeros(len(games["post"]), dtype=bool)
        played = np.zeros(len(self.names), dtype=int)
        for row, sides in enumerate(np.c_[games["home"], games["away"]]):
            played[sides] += 1
            if played[sides].min() > full:
                return np.arange(len(games["post"])) >= row
        return np.zeros(len(games["post"]), dtype=bool)

    @staticmethod
    def _known(games: Table, day: date | None) -> Schedule:
        schedule = Schedule(**{name: games[name] for name in Schedule.__dataclass_fields__})
        known = schedule.played
        if day is not None:
            require_dates(int(np.sum(known & np.isnat(games["known_on"]))))
            known &= games["known_on"] <= np.datetime64(day)
        return replace(
            schedule,
            result=np.where(known, schedule.result, np.int8(UNPLAYED)),
            home_score=schedule.home_score * known,
            away_score=schedule.away_score * known,
        )


@cache
def _no_rules() -> Rules:
    return Rules(name=PLAIN)
