"""A knockout between named teams, by a model's forecasts."""

import numpy as np

from headtohead.forecasts.brackets import Bracket
from headtohead.modelling.forecaster import Forecaster
from headtohead.names import choose
from headtohead.ratings.data.comparisons import Table
from headtohead.ratings.fit import Fit
from headtohead.settings.forecasts import BracketSettings
from headtohead.warehouse.reading import require_teams


def bracket_odds(forecaster: Forecaster, rules: BracketSettings) -> Table:
    """Give a row for each team and round."""
    fit, bracket = _bracket(forecaster, rules)
    chances = bracket.chances(fit).T
    seed, played = np.indices(chances.shape).reshape(2, -1)
    teams = fit.teams[bracket.teams][seed]
    hosting = {
        "host": None if bracket.host is None else fit.teams[bracket.host],
        "higher_seed_hosts": rules.higher_seed_hosts,
        "best_of": len(rules.hosted_games),
        "pattern": rules.pattern,
    }
    return {
        "seed": seed + 1,
        **forecaster.named(teams),
        "round_number": played + 1,
        "round": np.array(bracket.rounds, dtype=object)[played],
        "chance": chances.ravel(),
        **{name: np.full(len(teams), value, dtype=object) for name, value in hosting.items()},
    }


def bracket_draws(forecaster: Forecaster, rules: BracketSettings) -> Table:
    """Give a row for each game of each simulated tournament."""
    fit, bracket = _bracket(forecaster, rules)
    games = bracket.draws(fit, rules.draws, rules.seed)
    teams = np.append(fit.teams[bracket.teams], [None])  # so that -1 is nobody
    sides = ("higher_seed", "lower_seed", "host", "winner", "loser", "series_winner")
    return {
        **{name: games[name] for name in ("draw", "round_number")},
        "round": np.array(bracket.rounds, dtype=object)[games["round_number"] - 1],
        **{name: games[name] for name in ("slot", "game")},
        **{name: teams[games[name]] for name in sides},
    }


def _bracket(forecaster: Forecaster, rules: BracketSettings) -> tuple[Fit, Bracket]:
    require_teams(forecaster.connection, forecaster.league, "A bracket")
    teams = forecaster.teams(rules.teams)
    fit = forecaster.fit(teams)
    positions = {team: fit.teams.tolist().index(team) for team in teams}
    host = None if rules.host is None else choose("team", rules.host, forecaster.names)
    seeds = np.array(list(positions.values()))
    # A host that is not in the bracket leaves every game neutral.
    return fit, Bracket(seeds, positions.get(host), rules.higher_seed_hosts, rules.hosted_games)
