"""A league's forecasts, made from `core` in the build or in the published warehouse alike."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Protocol, Self

import numpy as np
from duckdb import DuckDBPyConnection

from headtohead.errors import HeadToHeadError, ModelError
from headtohead.forecasts.fixtures import has_prior, with_fixtures
from headtohead.forecasts.outlook import Outlook
from headtohead.modelling.as_of import games_as_of, season_as_of, select_games
from headtohead.modelling.form_tables import read_checkpoints
from headtohead.modelling.games import Games, read_games
from headtohead.names import choose
from headtohead.ratings.data.comparisons import Comparisons, Ints, Names, Table
from headtohead.ratings.data.matchups import with_draws
from headtohead.ratings.data.subsets import select
from headtohead.ratings.dynamic import Checkpoint, Form, fit_form
from headtohead.ratings.fit import Fit
from headtohead.ratings.methods import fit_model
from headtohead.ratings.threads import one_blas_thread
from headtohead.settings.league import League
from headtohead.settings.model import ModelOptions, Stage
from headtohead.warehouse.reading import choose_season, require_games, team_names

FORM, HIERARCHICAL = "form", "hierarchical"
MARGINS = ("expected_margin", "margin_low", "margin_high")
LAST_SEASON = 2**31 - 1
ALL_STAGES: tuple[Stage, ...] = ("regular", "post")


class Request(Protocol):
    """The settings of any forecast. It may also have `as_of`."""

    @property
    def model(self) -> str | None: ...

    @property
    def season(self) -> int | None: ...


def choose_model(league: League | None, typed: str | None) -> tuple[str, ModelOptions]:
    """Default to `form`, or else to `home` with a prior: the MLE forecasts badly."""
    declared = {"home": ModelOptions()} if league is None else league.models
    home = declared["home"]
    if not has_prior(home):
        home = home.model_copy(update={"prior": HIERARCHICAL})
    models = {HIERARCHICAL: home, **declared}
    default = FORM if FORM in models else HIERARCHICAL
    name = choose("model", default if typed is None else typed, {name: name for name in models})
    return name, models[name].model_copy(update={"reference": None})


def default_model(methods: Mapping[str, str]) -> str:
    """Choose the best forecaster among published fits, given each one's method."""
    return min(methods, key=lambda name: (name != FORM, methods[name] != HIERARCHICAL))


def with_league_draws(
    connection: DuckDBPyConnection,
    league: str,
    model: str,
    options: ModelOptions,
    day: date | None = None,
) -> ModelOptions:
    """Give a forecasting model a tie parameter, where draws are common."""
    if not options.dynamic and model not in (FORM, HIERARCHICAL):
        return options
    query = """
        select count(*) filter (outcome != 'tie'), count(*) filter (outcome = 'tie')
        from core.games where league = ? and coalesce(known_on <= ?, true)
    """
    decided, drawn = np.array(connection.execute(query, [league, day]).fetchall(), float).T
    anyone = np.zeros(1, dtype=int)
    totals = Comparisons(np.array([]), anyone, anyone, decided, 0 * decided, drawn, anyone > 0)
    return with_draws(totals, options)


def draws_are_common(connection: DuckDBPyConnection, league: str) -> bool:
    return with_league_draws(connection, league, FORM, ModelOptions()).ties != "half"


@dataclass
class _Shared:
    """What the forecasters of one model keep for each other."""

    games: dict[int, Games] = field(default_factory=dict)  # by season
    stored: list[Checkpoint] | None = None  # by `run`
    latest: list[Checkpoint] = field(default_factory=list)  # by the last fit made here


@dataclass
class Forecaster:
    """One model of one league, for one season, as things stood on one day."""

    connection: DuckDBPyConnection
    league: str
    season: int
    model: str
    declared: ModelOptions
    day: date | None = None  # results known after it are not used
    shared: _Shared = field(default_factory=_Shared)

    @classmethod
    def of(
        cls,
        connection: DuckDBPyConnection,
        name: str,
        league: League | None,
        request: Request,
    ) -> Self:
        require_games(connection, name, "This forecast")
        day = getattr(request, "as_of", None)
        season = choose_season(connection, name, request.season)
        if day is not None and request.season is None:
            season = season_as_of(connection, name, day)
        return cls(connection, name, season, *choose_model(league, request.model), day)

    def as_of(self, day: date) -> Self:
        """Go to the end of that day. Each day's fit extends that of the day asked before it."""
        return replace(self, day=day)

    @cached_property
    def options(self) -> ModelOptions:
        return with_league_draws(self.connection, self.league, self.model, self.declared, self.day)

    @cached_property
    def names(self) -> dict[str, str]:
        return team_names(self.connection, self.league, self.season)

    @cached_property
    def latest_with_results(self) -> int | None:
        """This season, or the last before it, that has results which the model counts."""
        query = """
            select max(season) from core.games
            where league = ? and season <= ? and list_contains(?, stage) and outcome is not null
                and coalesce(known_on <= ?, true)
        """
        given = [self.league, self.season, list(self.declared.stages), self.day]
        season: int | None = self.connection.execute(query, given).fetchall()[0][0]
        return season

    @cached_property
    def schedule(self) -> Games:
        """The season's games of all stages, played or to come."""
        return select_games(self._games, np.flatnonzero(self._seasons == self.season))

    @cached_property
    def fixtures(self) -> Comparisons:
        season = self.schedule.comparisons
        return select(season, np.flatnonzero(season.played == 0))

    @cached_property
    def results(self) -> Comparisons:
        """Those that the model learns from. Until a season begins, they end with the one before."""
        if self.latest_with_results is None:
            stages = " or ".join(self.options.stages)
            when = self.season if self.day is None else self.day
            raise ModelError(f"The model {self.model} has no {stages} results by {when}.")
        games = self._games
        counted = np.isin(games.stage, self.options.stages) & (games.comparisons.played > 0)
        if not self.options.dynamic:
            counted &= self._seasons == self.latest_with_results
        return select(games.comparisons, np.flatnonzero(counted))

    def form(self, fixtures: Comparisons | None = None) -> Form:
        """Fit a model with `dynamic` or `margins`; by default, for the schedule's fixtures."""
        if fixtures is None or fixtures is self.fixtures:
            return self._scheduled_form
        return self._fit_form(fixtures)

    @cached_property
    def standing(self) -> Form:
        """The fit as `run` makes it: a short history's later seasons revise its earlier ones."""
        last = replace(self, season=LAST_SEASON).latest_with_results
        if not self.options.dynamic or last is None or last <= self.season:
            return self.form()
        return replace(self, season=last, shared=_Shared(stored=[])).form()

    def outlook(self, games: Comparisons | None = None) -> Outlook:
        """Forecast these games together; by default, the schedule's unplayed ones."""
        if self.options.dynamic or self.options.margins:
            return Outlook.of_form(self.form(games))
        games = self.fixtures if games is None else games
        return Outlook.of_fit(self._season_fit(games.teams), games)

    def fit(self, needed: Collection[str] = ()) -> Fit:
        """Give the abilities as they stand, which must include these teams'."""
        if self.options.dynamic or self.options.margins:
            fits = self.standing.fits
            fit = fits.get(self.season) or fits[max(fits)]
        else:
            fit = self._season_fit(needed)
        for team in set(needed) - set(fit.teams):
            raise ModelError(
                f"The model {self.model} has no rating for {team} in {self.season}: "
                f"it has no {' or '.join(self.options.stages)} result that the model can use."
            )
        return fit

    def predictions(self) -> Table:
        """Give a row for each of the season's games that is still to come."""
        games, outlook = self.fixtures, self.outlook()
        assert games.date is not None
        partners = np.full((len(games.first), 2), -1) if games.partners is None else games.partners
        home_partner, away_partner = np.append(games.teams, [None])[partners.T]
        return {
            "game_id": self.schedule.game_id[self.schedule.comparisons.played == 0],
            "date": games.date,
            "home": games.teams[games.first],
            "away": games.teams[games.second],
            "neutral": ~games.at_home,
            **dict(zip(("p_home", "p_tie", "p_away"), outlook.chances, strict=True)),
            **dict(zip(MARGINS, outlook.margins, strict=True)),
            "home_partner": home_partner,
            "away_partner": away_partner,
        }

    def named(self, teams: Names) -> Table:
        return {"team": teams, "name": np.array([self.names[team] for team in teams], dtype=object)}

    def teams(self, typed: Iterable[str], names: Mapping[str, str] | None = None) -> Names:
        teams = [choose("team", each, names or self.names) for each in typed]
        for team in teams:
            if teams.count(team) > 1:
                raise HeadToHeadError(f"{team} is listed twice, and cannot play itself.")
        return np.array(teams, dtype=object)

    @cached_property
    def _games(self) -> Games:
        """This season's games, and those of the earlier seasons that the model may need."""
        if self.season not in self.shared.games:
            query = "select distinct season from core.games where league = ? and season <= ?"
            found = self.connection.execute(query, [self.league, self.season]).fetchall()
            seasons = sorted(season for (season,) in found)
            if not self.declared.dynamic:
                first = min([*seasons[-2:], self.latest_with_results or self.season])
                seasons = [season for season in seasons if season >= first]
            options = self.declared.model_copy(update={"stages": ALL_STAGES})
            games = read_games(self.connection, self.league, options, seasons, unplayed=True)
            self.shared.games[self.season] = games
        games = self.shared.games[self.season]
        return games if self.day is None else games_as_of(games, self.day, self.declared)

    @property
    def _seasons(self) -> Ints:
        assert self._games.comparisons.season is not None
        return self._games.comparisons.season

    @cached_property
    def _scheduled_form(self) -> Form:
        return self._fit_form(self.fixtures)

    def _fit_form(self, fixtures: Comparisons) -> Form:
        shared = self.shared
        if shared.stored is None:
            shared.stored = read_checkpoints(self.connection, self.league, self.model)
        games = with_fixtures(self.results, fixtures, self.season)
        form = fit_form(games, self.options, list({*shared.stored, *shared.latest}))
        shared.latest = form.checkpoints
        return form

    def _season_fit(self, needed: Collection[str]) -> Fit:
        """Fit one season. A needed team with no games yet calls for a prior, which rates it."""
        games = with_fixtures(self.results, self.schedule.comparisons, self.season)
        rated = {*self.results.teams, *(games.teams if has_prior(self.options) else needed)}
        teams = tuple(place for place, team in enumerate(games.teams) if team in rated)
        if teams not in self._season_fits:
            results = select(games, np.flatnonzero(games.played), np.array(teams))
            with one_blas_thread():
                fit = fit_model(results, self.options, lenient=True, with_glm=False)
            self._season_fits[teams] = fit
        return self._season_fits[teams]

    @cached_property
    def _season_fits(self) -> dict[tuple[int, ...], Fit]:
        return {}
