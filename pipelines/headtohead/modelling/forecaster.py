"""A league's forecasts, made from `core` in the build or in the published warehouse alike."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

import numpy as np
from duckdb import DuckDBPyConnection
from threadpoolctl import threadpool_limits

from headtohead.errors import HeadToHeadError, ModelError
from headtohead.forecasts.brackets import Bracket
from headtohead.forecasts.outlook import Outlook
from headtohead.forecasts.seasons import simulate_season
from headtohead.forecasts.series import AT_HOME, AWAY, NEUTRAL, match_chances
from headtohead.modelling.as_of import games_as_of
from headtohead.modelling.games import Games, read_games
from headtohead.modelling.posteriors import published_fit
from headtohead.ratings.data.comparisons import Comparisons, Ints, Names, Table
from headtohead.ratings.data.subsets import select
from headtohead.ratings.dynamic import Form, fit_form
from headtohead.ratings.fit import Fit
from headtohead.ratings.methods import fit_model
from headtohead.settings.forecasts import BracketSettings, SeriesSettings
from headtohead.settings.league import League
from headtohead.settings.model import ModelOptions, Stage
from headtohead.settings.odds import SimulateSettings
from headtohead.warehouse.reading import choose, choose_season, team_names

FORM, HIERARCHICAL = "form", "hierarchical"
ALL_STAGES: tuple[Stage, ...] = ("regular", "post")


def choose_model(league: League, typed: str | None) -> tuple[str, ModelOptions]:
    """Default to `form`, or else to `home` with a prior: bare estimates forecast badly."""
    home = league.models["home"]
    if home.prior in ("auto", "none", "firth"):
        home = home.model_copy(update={"prior": HIERARCHICAL})
    models = {HIERARCHICAL: home, **league.models}
    default = FORM if FORM in models else HIERARCHICAL
    name = choose("model", default if typed is None else typed, {name: name for name in models})
    return name, models[name].model_copy(update={"reference": None})


def default_model(methods: Mapping[str, str]) -> str:
    """Choose the best forecaster among published fits, given each one's method."""
    return min(methods, key=lambda name: (name != FORM, methods[name] != HIERARCHICAL))


@dataclass
class Forecaster:
    """One model of one league, as of one season."""

    connection: DuckDBPyConnection
    league: str
    season: int
    model: str
    options: ModelOptions
    forms: dict[str, Form]  # by model, shared within a run so that each is fitted once
    published: bool  # as against the build
    day: date | None = None  # results known after it are not used

    @classmethod
    def of(
        cls,
        connection: DuckDBPyConnection,
        name: str,
        league: League,
        request: SeriesSettings | SimulateSettings,
        forms: dict[str, Form] | None = None,
    ) -> "Forecaster":
        season = choose_season(connection, name, request.season)
        model, options = choose_model(league, request.model)
        latest = cls(
            connection, name, season, model, options, {} if forms is None else forms, forms is None
        )
        day = getattr(request, "as_of", None)
        return latest if day is None else latest.as_of(day)

    def as_of(self, day: date) -> "Forecaster":
        """The same model and season, as things stood at the end of that day."""
        return replace(self, day=day, forms={}, published=False)

    @cached_property
    def schedule(self) -> Games:
        """The season's games of all stages, played or to come."""
        return self._read(ALL_STAGES, [self.season])

    def outlook(self, games: Comparisons | None = None) -> Outlook:
        """Forecast these games together; by default, the schedule's unplayed ones."""
        if games is None:
            season = self.schedule.comparisons
            games = select(season, np.flatnonzero(season.played == 0))
        return Outlook.of_fit(self.fit(self.schedule.comparisons.teams, all_needed=False), games)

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
        given = [self.league, self.season, list(self.options.stages), self.day]
        season: int | None = self.connection.execute(query, given).fetchall()[0][0]
        return season

    def match(self, one: str, other: str, at: str | None, series: SeriesSettings) -> Table:
        teams = self.teams([one, other])
        host = None if at is None else choose("team", at, self.names)
        if host is not None and host not in teams:
            raise HeadToHeadError(
                f"{host} is not playing, so it cannot be at home. Leave it out for a neutral site."
            )
        if host is None and series.pattern is not None:
            raise HeadToHeadError("A home pattern needs the team that is at home first.")
        site = NEUTRAL if host is None else AT_HOME if host == teams[0] else AWAY
        fit = self.fit(teams)
        first, second = _positions(fit, teams)
        win, tie, loss = match_chances(fit, first, second, site, series.hosted_games)
        return {"team": teams, "win": np.array([win, loss]), "tie": np.array([tie, tie])}

    def predictions(self) -> Table:
        """Give a row for each of the season's games that is still to come."""
        schedule = self.schedule
        rows = np.flatnonzero(schedule.comparisons.played == 0)
        games = select(schedule.comparisons, rows)
        chances = self.outlook().chances
        if self.options.dynamic:  # the filter also knows the named players, and the days to wait
            _, here, there = np.intersect1d(
                schedule.game_id[rows], self._history.game_id, return_indices=True
            )
            chances[:, here] = self._form.chances[:, there]
        assert games.date is not None
        return {
            "game_id": schedule.game_id[rows],
            "date": games.date,
            "home": games.teams[games.first],
            "away": games.teams[games.second],
            "neutral": ~games.at_home,
            **dict(zip(("p_home", "p_tie", "p_away"), chances, strict=True)),
        }

    def bracket_odds(self, rules: BracketSettings) -> Table:
        """Give a row for each team and round."""
        fit, bracket = self._bracket(rules)
        chances = bracket.chances(fit).T
        seed, played = np.indices(chances.shape).reshape(2, -1)
        return {
            "seed": seed + 1,
            **self._named(fit.teams[bracket.teams][seed]),
            "round_number": played + 1,
            "round": np.array(bracket.rounds, dtype=object)[played],
            "chance": chances.ravel(),
        }

    def bracket_draws(self, rules: BracketSettings) -> Table:
        fit, bracket = self._bracket(rules)
        games = bracket.draws(fit, rules.draws, rules.seed)
        teams = np.append(fit.teams[bracket.teams], [None])  # so that -1 is nobody
        sides = ("higher_seed", "lower_seed", "host", "winner", "loser", "series_winner")
        return {
            **{name: games[name] for name in ("draw", "round_number")},
            "round": np.array(bracket.rounds, dtype=object)[games["round_number"] - 1],
            **{name: games[name] for name in ("slot", "game")},
            **{name: teams[games[name]] for name in sides},
        }

    def season_odds(self, request: SimulateSettings) -> Table:
        games = self._read(("regular",), [self.season]).comparisons
        if not len(games.teams):
            raise HeadToHeadError(f"{self.league} has no regular-season games in {self.season}.")
        odds = simulate_season(self.fit(games.teams), games, request.draws, request.seed)
        return {**self._named(odds["team"]), **odds}

    def _named(self, teams: Names) -> Table:
        return {"team": teams, "name": np.array([self.names[team] for team in teams], dtype=object)}

    def teams(self, typed: Iterable[str]) -> Names:
        teams = [choose("team", each, self.names) for each in typed]
        for team in teams:
            if teams.count(team) > 1:
                raise HeadToHeadError(f"{team} is listed twice, and cannot play itself.")
        return np.array(teams, dtype=object)

    def _bracket(self, rules: BracketSettings) -> tuple[Fit, Bracket]:
        teams = self.teams(rules.teams)
        fit = self.fit(teams)
        seeds = _positions(fit, teams)
        host = None if rules.host is None else choose("team", rules.host, self.names)
        position = dict(zip(teams, seeds, strict=True)).get(host)  # None: all games are neutral
        return fit, Bracket(seeds, position, rules.higher_seed_hosts, rules.hosted_games)

    def _read(self, stages: tuple[Stage, ...], seasons: list[int] | None) -> Games:
        options = self.options.model_copy(update={"stages": stages})
        games = read_games(self.connection, self.league, options, seasons, unplayed=True)
        return games if self.day is None else games_as_of(games, self.day, options)

    @cached_property
    def _history(self) -> Games:
        return self._read(self.options.stages, None)

    @property
    def _form(self) -> Form:
        games, known = self._history.comparisons, self.forms.get(self.model)
        if known is None or known.chances.shape[1] != len(games.first):  # it lacks the fixtures
            self.forms[self.model] = fit_form(games, self.options)
        return self.forms[self.model]

    def fit(self, needed: Names, *, all_needed: bool = True) -> Fit:
        if self.latest_with_results is None:
            stages = " or ".join(self.options.stages)
            raise ModelError(f"The model {self.model} has no {stages} results by {self.season}.")
        fit = self._dynamic_fit(needed) if self.options.dynamic else self._season_fit(needed)
        for team in set(needed) - set(fit.teams) if all_needed else ():
            raise ModelError(
                f"The model {self.model} has no rating for {team} in {self.season}: "
                f"it counts only {' and '.join(self.options.stages)} games."
            )
        return fit

    def _dynamic_fit(self, needed: Names) -> Fit:
        if self.published:
            key = (self.league, self.season, self.model)
            fit = published_fit(self.connection, key, self.options, self._history.comparisons)
            if fit is not None and set(needed) <= set(fit.teams):
                return fit
        fits = self._form.fits
        return fits[max((season for season in fits if season <= self.season), default=min(fits))]

    def _season_fit(self, needed: Names) -> Fit:
        """Until a season begins, fit the one before. The prior rates a team with no games."""
        season = self.latest_with_results
        assert season is not None
        both = self._read(ALL_STAGES, [season, self.season])
        games = both.comparisons
        counted = np.isin(both.stage, self.options.stages) & (games.season == season)
        played = np.flatnonzero(counted & (games.played > 0))
        teams = np.r_[games.first[played], games.second[played], games.teams.searchsorted(needed)]
        with threadpool_limits(1, "blas"):
            results = select(games, played, np.unique(teams))
            return fit_model(results, self.options, lenient=True, with_glm=False)


def _positions(fit: Fit, teams: Names) -> Ints:
    return np.array([fit.teams.tolist().index(team) for team in teams])
