"""A season's odds: the league's rules, played out with a model's forecasts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property

import numpy as np

from headtohead.errors import HeadToHeadError, ModelError
from headtohead.forecasts.odds import Odds, goals
from headtohead.forecasts.simulation import Assumptions, Simulation
from headtohead.leagues.playoffs import Playoffs, favourites
from headtohead.leagues.season import Season
from headtohead.leagues.standings import ranking_so_far
from headtohead.modelling.assumptions import read_assumptions
from headtohead.modelling.forecaster import Forecaster
from headtohead.modelling.seasons import LeagueSeason
from headtohead.ratings.data.comparisons import Comparisons, Table
from headtohead.ratings.data.subsets import select
from headtohead.settings.odds import SimulateSettings

MOST_WEEKS = 60  # of a history; a file with no seasons may span a century

_INPUTS = """
    select sum(case
        when date <= $3 then hash(games)
        when stage = 'regular' then hash(
            game_id, date, home, away, neutral, swapped,
            [(details::json::map(varchar, varchar))[name] for name in ($4::varchar[])]
        )
    end)
    from (select * exclude (source_file) from core.games) as games
    where league = $1 and season <= $2
"""


@dataclass
class SeasonOdds:
    """As of the forecaster's day."""

    source: LeagueSeason
    forecaster: Forecaster
    request: SimulateSettings
    assume: Sequence[str] = ()

    @cached_property
    def season(self) -> Season:
        season = self.source.as_of(self.forecaster.day)
        if lacks_fixtures(season):
            raise HeadToHeadError(
                f"By its rules {self.source.name} has {season.rules.games} games a team in "
                f"{self.source.year}, but its source lists {np.median(season.games):.0f}. "
                "Odds need the games to come too, as rows with no result."
            )
        return replace(season, whole=self.source.is_whole)

    @cached_property
    def assumed(self) -> Assumptions:
        return read_assumptions(self.assume, self.season, self.source.names)

    @cached_property
    def _simulation(self) -> Simulation:
        season, forecaster, assumed = self.season, self.forecaster, self.assumed
        outlook = forecaster.outlook(self._open_games())
        for team in sorted(set(season.teams) - set(outlook.fit.teams)):
            raise ModelError(f"The model {forecaster.model} has no rating for {team}.")
        return Simulation(season, outlook, self.source.past_results(forecaster.day), assumed)

    def table(self) -> Table:
        """Give a row per team, from the best."""
        odds = Odds(self._simulation, self.request.draws, self.request.seed)
        table = self.forecaster.named(self.season.teams) | odds.table()
        best_first = np.argsort(table["expected_place"], kind="stable")
        return {name: values[best_first] for name, values in table.items()}

    @property
    def about(self) -> dict[str, object]:
        """What all the published rows share."""
        model, goal = self.forecaster.model, goals(self.season)[0]
        return {
            "season": self.source.year,
            "model": model,
            "goal": goal,
            "draws": self.request.draws,
        }

    @property
    def inputs(self) -> object:
        """Everything that these odds take from the games and teams, in brief."""
        source, covariates = self.source, list(self.forecaster.declared.game_covariates)
        given = [source.name, source.year, self.forecaster.day, covariates]
        found = source.connection.execute(_INPUTS, given).fetchall()
        return source.year, self.forecaster.day, source.names, source.is_whole, found

    def leverage(self) -> Table:
        odds = Odds(self._simulation, self.request.draws, self.request.seed, with_leverage=True)
        rows = odds.leverage()
        games, teams = self.season.open_games[rows.pop("game")], self.season.teams
        return {
            **self.forecaster.named(teams[rows.pop("team")]),
            "game_id": games.game_id,
            "date": games.date,
            "home": teams[games.home],
            "away": teams[games.away],
            **rows,
        }

    def earlier_weeks(self) -> Iterator["SeasonOdds"]:
        """Give the odds on the eve of the season, and on every seventh day before the latest."""
        days, draws = self.source.result_days, min(self.request.history_draws, self.request.draws)
        if not (latest := self.latest_day) or not draws or self.source.has_undated_results:
            return
        eve = days[0] - timedelta(1)
        forecaster, request = self.forecaster, self.request.model_copy(update={"draws": draws})
        for offset in range(0, (latest - eve).days, 7)[-MOST_WEEKS:]:
            forecaster = forecaster.as_of(eve + timedelta(offset))
            if forecaster.latest_with_results is not None:
                yield SeasonOdds(self.source, forecaster, request)

    @property
    def latest_day(self) -> date | None:
        """The day of the latest result that counts."""
        last = self.forecaster.day or date.max
        return max((day for day in self.source.result_days if day <= last), default=None)

    def _open_games(self) -> Comparisons:
        """The open games as the model sees them. A filled-in fixture has only its teams."""
        schedule, games = self.forecaster.schedule, self.season.open_games
        row_of = {game_id: row for row, game_id in enumerate(schedule.game_id)}
        rows = np.array([row_of.get(game_id, -1) for game_id in games.game_id], dtype=int)
        teams, listed = schedule.comparisons.teams, rows >= 0
        like = select(schedule.comparisons, rows, np.arange(len(teams)))
        position, none = teams.searchsorted(self.season.teams), np.zeros(len(rows))
        return replace(
            like,
            first=position[games.home],
            second=position[games.away],
            at_home=~games.neutral,
            first_wins=none,
            second_wins=none,
            ties=none,
            margin=none + np.nan,
            date=games.date,
            known_on=games.date,
            columns={
                name: np.where(listed, values, np.array(None, dtype=values.dtype))
                for name, values in like.columns.items()
            },
        )


def lacks_fixtures(season: Season) -> bool:
    """Whether most teams have fewer games listed than the rules give them."""
    if season.rules.round_robin and (season.games - season.remaining).max() > 1:
        return False  # after the first round every team is known, and so is every fixture
    return not len(season.playoff) and bool(np.median(season.games) < (season.rules.games or 0))


def is_under_way(season: Season) -> bool:
    """Whether games are to come, or a playoff has begun and has no champion yet."""
    if lacks_fixtures(season):
        return False
    if len(season.open_games) or not len(season.playoff):
        return bool(len(season.open_games))
    playoffs = Playoffs(ranking_so_far(season), favourites)
    return bool(playoffs.agrees[0] and (playoffs.open_from <= len(season.rules.rounds)).any())
