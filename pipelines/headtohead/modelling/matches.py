"""One game or series between two teams, as `predict` gives it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from headtohead.errors import HeadToHeadError
from headtohead.forecasts.fixtures import has_prior
from headtohead.forecasts.series import match_chances, series_chances
from headtohead.leagues.playoffs import AT_HOME, AWAY, NEUTRAL
from headtohead.modelling.forecaster import Forecaster
from headtohead.modelling.players import choose_player, player_names
from headtohead.names import choose, name_finder, players_of
from headtohead.ratings.data.comparisons import Comparisons, Floats, Ints, Names, Table
from headtohead.ratings.data.doubles import side_names
from headtohead.ratings.data.subsets import select
from headtohead.settings.forecasts import MatchSettings
from headtohead.warehouse.reading import has_doubles

NEWCOMER = "newcomer"  # stands for a team or a player that has had no game
SERIES_DRAWS = 200_000


@dataclass(frozen=True)
class Match:
    forecaster: Forecaster
    teams: Names
    chances: Floats  # the first team's (win, tie, loss)
    remarks: list[str]

    @property
    def table(self) -> Table:
        win, tie, loss = self.chances
        return {"team": self.teams, "win": np.array([win, loss]), "tie": np.array([tie, tie])}


def forecast_match(
    forecaster: Forecaster, typed: tuple[str, str], at: str | None, request: MatchSettings
) -> Match:
    """Forecast the teams' coming game where they have one at that site, or else a game today."""
    if has_doubles(forecaster.connection, forecaster.league):
        return _doubles(forecaster, typed, at, request)
    if request.season is None:
        forecaster = _in_their_season(forecaster, typed)
    names = forecaster.names
    if forecaster.options.dynamic and NEWCOMER in map(str.casefold, typed):
        names = {NEWCOMER: NEWCOMER} | names
    teams = forecaster.teams(typed, names)
    host = None if at is None else choose("team", at, names)
    site = _site(host, teams[:, None], request)
    starters = _starters(forecaster, teams, request.players)

    fixtures, meetings = forecaster.fixtures, _meetings(forecaster.fixtures, teams)
    hosts = [_host(fixtures, row) for row in meetings]
    one_game = len(request.hosted_games) == 1
    if one_game and host in hosts and request.hosted_games[0]:
        row = meetings[hosts.index(host)]
        match = _listed(forecaster, teams, _with_starters(fixtures, [row], starters), row)
        return replace(
            match, remarks=[f"This is their game{_when(fixtures, row)}.", *match.remarks]
        )

    sites = [site if hosted else -site for hosted in request.hosted_games]
    if starters or teams[0] not in forecaster.names or teams[1] not in forecaster.names:
        match = _imagined(forecaster, teams[:, None], sites, starters)
    else:
        fit = forecaster.fit(teams)
        first, second = (fit.teams.tolist().index(team) for team in teams)
        chances = np.array(match_chances(fit, first, second, site, request.hosted_games))
        match = Match(forecaster, teams, chances, [])
        if one_game and forecaster.options.margins:
            mean, sd = fit.gap([first], [second], sites)
            margins = forecaster.standing.margins.forecast(mean, sd**2, np.array(sites))
            match.remarks.extend(_margin_remarks(teams[0], margins[:, 0]))
    if one_game and len(meetings):
        chance = _listed(forecaster, teams, fixtures, meetings[0]).chances[0]
        place = "a neutral site" if hosts[0] is None else hosts[0]
        match.remarks.append(
            f"This is a game today. Their scheduled game{_when(fixtures, meetings[0])} is at "
            f"{place}, where {teams[0]} has a chance of {chance:.3f}."
        )
    return match


def _site(host: str | None, sides: Iterable[Names], request: MatchSettings) -> int:
    """The site, from the first side's point of view."""
    if host is None:
        if request.pattern is not None:
            raise HeadToHeadError("A home pattern needs the team that is at home first.")
        return NEUTRAL
    for side, site in zip(sides, (AT_HOME, AWAY), strict=True):
        if host in side:
            return site
    raise HeadToHeadError(
        f"{host} is not playing, so it cannot be at home. Leave it out for a neutral site."
    )


def _doubles(
    forecaster: Forecaster, typed: tuple[str, str], at: str | None, request: MatchSettings
) -> Match:
    """Forecast a game today between sides such as Ann/Bo. Either player names the side at home."""
    names = forecaster.names
    if forecaster.options.dynamic:
        names = {NEWCOMER: NEWCOMER} | names
    one, other, hosts = (players_of(side or "", name_finder(names)) for side in (*typed, at))
    if max(len(one), len(other)) > 2:
        raise HeadToHeadError("A side is one player, or two as in Ann/Bo.")
    players = forecaster.teams([*one, *other], names)
    sides = np.split(players, [len(one)])
    site = _site(None if at is None else choose("team", hosts[0], names), sides, request)
    sites = [site if hosted else -site for hosted in request.hosted_games]
    return _imagined(forecaster, sides, sites, _starters(forecaster, players, request.players))


def _in_their_season(forecaster: Forecaster, typed: tuple[str, str]) -> Forecaster:
    """Move on to a season not yet begun, if it alone has both teams or this one is over."""

    def has_both(candidate: Forecaster) -> bool:
        try:
            return bool(len(candidate.teams(typed)))
        except HeadToHeadError:
            return False

    query = "select min(season) from core.games where league = ? and season > ?"
    [(later,)] = forecaster.connection.execute(
        query, [forecaster.league, forecaster.season]
    ).fetchall()
    if later is None or not has_both(following := replace(forecaster, season=later)):
        return forecaster
    over = forecaster.day is None and not len(forecaster.fixtures.first)
    return following if over or not has_both(forecaster) else forecaster


def _meetings(fixtures: Comparisons, teams: Names) -> Ints:
    playing = np.isin(fixtures.teams, teams)
    return np.flatnonzero(playing[fixtures.first] & playing[fixtures.second])


def _host(games: Comparisons, row: int) -> str | None:
    return games.teams[games.first[row]] if games.at_home[row] or games.sides == "listed" else None


def _when(games: Comparisons, row: int) -> str:
    return "" if games.date is None or np.isnat(games.date[row]) else f" of {games.date[row]}"


def _listed(forecaster: Forecaster, teams: Names, games: Comparisons, row: int) -> Match:
    if not (forecaster.options.dynamic or has_prior(forecaster.options)):
        # A new team in another fixture would call for a prior that these two do not need.
        games, row = select(games, np.array([row])), 0
    outlook, listed_first = (
        forecaster.outlook(games),
        side_names(games.teams, games.members[row])[0],
    )
    chances = outlook.chances[:: 1 if listed_first == teams[0] else -1, row]
    if np.isnan(chances).any():
        raise HeadToHeadError(
            f"The model {forecaster.model} cannot compare {teams[0]} with {teams[1]}: no chain of "
            "games links them. A model with a prior puts all teams on one scale."
        )
    return Match(forecaster, teams, chances, _margin_remarks(listed_first, outlook.margins[:, row]))


def _imagined(
    forecaster: Forecaster,
    sides: Iterable[Names],
    sites: list[int],
    starters: dict[tuple[str, str], str],
) -> Match:
    """Forecast games that are not on the schedule, at these sites of the first team's."""
    used, which = np.unique(sites, return_inverse=True)
    one, other = sides
    ids, members = np.union1d(one, other), np.full((2, 2), -1)
    members[0, : len(one)], members[1, : len(other)] = map(ids.searchsorted, (one, other))
    teams, none = side_names(ids, members), np.zeros(len(used))
    leads, partners = np.moveaxis(
        np.where(used[:, None, None] == AWAY, members[::-1], members), 2, 0
    )
    games = Comparisons(ids, leads[:, 0], leads[:, 1], none, none, none, at_home=used != NEUTRAL)
    games = replace(games, partners=partners if len(ids) > 2 else None)
    games = _with_starters(games, list(range(len(used))), starters)
    if len(sites) == 1:
        return _listed(forecaster, teams, games, 0)
    win, _, loss = forecaster.outlook(games).draw(SERIES_DRAWS, np.random.default_rng(0)).chances
    by_site = np.where(used == AWAY, loss, win) / (win + loss)
    won = float(series_chances(list(by_site.T[which])).mean())
    return Match(forecaster, teams, np.array([won, 0.0, 1 - won]), [])


def _margin_remarks(team: str, margins: Floats) -> list[str]:
    expected, low, high = margins
    if np.isnan(expected):
        return []
    return [f"{team}'s expected margin is {expected:+.1f} (95%: {low:+.0f} to {high:+.0f})."]


def _with_starters(
    games: Comparisons, rows: list[int], starters: dict[tuple[str, str], str]
) -> Comparisons:
    columns = dict(games.columns)
    for (team, role), player in starters.items():
        for side, listed in (("home", games.first), ("away", games.second)):
            named = columns.get(f"{side}_{role}", np.full(len(listed), None)).astype(object)
            named[[row for row in rows if games.teams[listed[row]] == team]] = player
            columns[f"{side}_{role}"] = named
    return replace(games, columns=columns)


def _starters(
    forecaster: Forecaster, teams: Names, typed: dict[str, str]
) -> dict[tuple[str, str], str]:
    """Find each named player's team and role."""
    if typed and not forecaster.options.players:
        raise HeadToHeadError(
            f"The model {forecaster.model} has no `players`, so none can be named."
        )
    roles, names = {NEWCOMER: next(iter(forecaster.options.players), "")}, {NEWCOMER: NEWCOMER}
    for role in forecaster.options.players if typed else ():
        found = player_names(forecaster.connection, forecaster.league, role)
        names |= found
        roles |= dict.fromkeys(found, role)
    starters = {}
    for typed_team, typed_player in typed.items():
        team = choose("team", typed_team, {NEWCOMER: NEWCOMER} | forecaster.names)
        if team not in teams:
            raise HeadToHeadError(f"{team} is not playing, so its player cannot be named.")
        player = choose_player(typed_player, names)
        # Two newcomers are two people.
        starters[team, roles[player]] = f"{team}'s {NEWCOMER}" if player == NEWCOMER else player
    return starters
