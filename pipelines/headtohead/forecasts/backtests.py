"""Walk forward through a history: every game is forecast from the results of earlier days."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from headtohead.errors import ModelError
from headtohead.forecasts import baselines
from headtohead.forecasts.fixtures import has_prior
from headtohead.forecasts.outlook import Outlook
from headtohead.ratings.data.comparisons import Comparisons, Flags, Floats, Ints
from headtohead.ratings.data.subsets import select
from headtohead.ratings.dynamic import Forecast, fit_form, walk_forward
from headtohead.ratings.dynamic.timeline import game_days, seasons_of
from headtohead.ratings.methods import fit_model
from headtohead.ratings.threads import one_blas_thread
from headtohead.settings.model import ModelOptions

# A model of one season is refitted when its results have doubled, or weekly if they have grown.
REFIT_GROWTH, REFIT_DAYS = 1.15, 7
MOST_TEAMS_REFITTED_WEEKLY = 1_000  # beyond it, all the refits together cost about two fits
BASELINES = {"home_wins": baselines.home_wins, "win_pct": baselines.win_pct, "elo": baselines.elo}


def model_forecasts(
    games: Comparisons, options: ModelOptions, learn_from: Flags, wanted: Flags
) -> Forecast:
    """Forecast at least the wanted games, learning only from some."""
    if options.dynamic:
        return walk_forward(without_results(games, ~learn_from), options)

    # Before a season's first result, or where a fit cannot compare the teams, use the site alone.
    forecast = baseline_forecasts(games, baselines.home_wins)
    seasons, errors, fitted = seasons_of(games), [], False
    with one_blas_thread():
        for season in np.unique(seasons[wanted]):
            rows = np.flatnonzero(seasons == season)
            of_season = select(games, rows)
            for known, to_come in _refits(of_season, learn_from[rows], wanted[rows]):
                try:
                    outlook = _outlook(of_season, known, to_come, options)
                except ModelError as error:
                    errors.append(error)
                    continue
                fitted, able = True, ~np.isnan(outlook.chances[0])
                forecast.chances[:, rows[to_come[able]]] = outlook.chances[:, able]
                forecast.margins[:, rows[to_come]] = outlook.margins
    if errors and not fitted:  # the options are at fault, not a lack of early games
        raise errors[-1]
    return forecast


def baseline_forecasts(games: Comparisons, baseline: Callable[[Comparisons], Floats]) -> Forecast:
    """Give ties their share so far, and split the rest as the baseline says."""
    listed_first = replace(games, at_home=games.at_home | (games.sides == "listed"))
    return Forecast.given_a_winner(baseline(listed_first), baselines.tie_share(games))


def without_results(games: Comparisons, hidden: Flags) -> Comparisons:
    return replace(
        games,
        first_wins=games.first_wins * ~hidden,
        second_wins=games.second_wins * ~hidden,
        ties=games.ties * ~hidden,
        margin=None if games.margin is None else np.where(hidden, np.nan, games.margin),
    )


def _refits(games: Comparisons, learn_from: Flags, wanted: Flags) -> Iterator[tuple[Ints, Ints]]:
    """Give the rows that each fit of a season knows, and the rows that it forecasts."""
    day, known_on = game_days(games)
    results = np.flatnonzero(learn_from)[np.argsort(known_on[learn_from], kind="stable")]
    days, which = np.unique(day, return_inverse=True)
    weekly = REFIT_GROWTH if len(games.teams) <= MOST_TEAMS_REFITTED_WEEKLY else 2
    in_use, fitted_on, by_day = 0, days[0], []
    for today, available in zip(days, np.searchsorted(known_on[results], days), strict=True):
        if available >= in_use * (weekly if today >= fitted_on + REFIT_DAYS else 2):
            in_use, fitted_on = available, today
        by_day.append(in_use)
    used = np.array(by_day)[which]
    for size in np.unique(used[wanted & (used > 0)]):
        yield results[:size], np.flatnonzero(wanted & (used == size))


def _outlook(games: Comparisons, known: Ints, to_come: Ints, options: ModelOptions) -> Outlook:
    rows = np.r_[known, to_come]
    both = without_results(select(games, rows), np.arange(len(rows)) >= len(known))
    if options.margins:
        return Outlook.of_form(fit_form(both, options))
    teams = np.arange(len(both.teams)) if has_prior(options) else None
    results = select(both, np.arange(len(known)), teams)
    fit = fit_model(results, options, lenient=True, with_glm=False)
    return Outlook.of_fit(fit, select(games, to_come))
