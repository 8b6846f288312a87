"""The tables in which fits are stored, and each fit's rows of them."""

from typing import Any

import numpy as np

from headtohead.ratings.data.comparisons import Table
from headtohead.ratings.fit import Fit
from headtohead.warehouse.steps import typed_columns

MOST_TEAMS_WITH_GAPS = 1000  # beyond it, marts.head_to_head takes abilities as independent
MOST_RESIDUALS = 50

KEY = {"league": "varchar", "season": "integer", "model": "varchar"}
OVERVIEW = {
    **typed_columns(varchar="method", integer="games teams components"),
    **typed_columns(double="home_effect home_effect_se ability_sd tie_parameter deviance"),
    **typed_columns(double="null_deviance aic ability_sd_low ability_sd_high reliability se_error"),
    **typed_columns(boolean="converged bayesian one_scale", varchar="tie_rule note"),
    **typed_columns(double="log_likelihood split_half", varchar="engine errors errors_note misfit"),
}
_INTERVAL = "ability se ability_low ability_high"
PARTS = {
    "rankings": typed_columns(
        varchar="team",
        integer="component rank rank_low rank_high cluster contests firsts",
        double=f"{_INTERVAL} quasi_se elo p_best home_effect wins losses ties infit outfit",
    ),
    "coefficients": typed_columns(varchar="term", double="estimate se"),
    "teams": {
        **typed_columns(varchar="team", integer="position"),
        **typed_columns(double="balanced_win_pct expected_wins counted_wins"),
        **dict.fromkeys(("neutral_sd", "home_sd"), "float[]"),
    },
    "residuals": typed_columns(
        varchar="home away",
        boolean="neutral",
        integer="games",
        double="wins expected_wins residual",
    ),
    "judges": typed_columns(
        varchar="judge", integer="games", double="agreement expected_agreement infit outfit"
    ),
}


def overview_of(fit: Fit) -> dict[str, Any]:
    return fit.overview | {
        "bayesian": fit.bayesian,
        "one_scale": fit.one_scale,
        "tie_rule": fit.model.options.ties,
        "note": fit.estimate.note,
    }


def parts_of(fit: Fit) -> dict[str, Table | None]:
    worst = fit.residuals or {}
    return {
        "rankings": published_rankings(fit),
        "coefficients": fit.coefficients,
        "teams": _teams(fit),
        "residuals": {name: column[:MOST_RESIDUALS] for name, column in worst.items()},
        "judges": fit.judges,
    }


def published_rankings(fit: Fit) -> Table:
    """With the columns that only races or judged items have, empty for the rest."""
    table = fit.rankings
    blank = np.full(len(fit.teams), None)
    more = dict.fromkeys(("contests", "firsts", "infit", "outfit"), blank)
    if fit.model.games.judge is not None and (items := fit.item_fit):
        order = np.argsort(items["team"])[fit.teams.searchsorted(table["team"])]
        more |= {name: items[name][order] for name in ("infit", "outfit")}
    return table | {name: table.get(name, column) for name, column in more.items()}


def _teams(fit: Fit) -> Table:
    count = len(fit.teams)
    balances = fit.overview["method"] == "mle" and fit.model.options.ties != "ordinal"
    balances &= not fit.model.problem.orders
    table = {
        "team": fit.teams,
        "position": np.arange(1, count + 1),
        "balanced_win_pct": fit.balanced_win_pct,
        "expected_wins": fit.expected_wins if balances else np.full(count, np.nan),
        "counted_wins": fit.counted_wins if balances else np.full(count, np.nan),
    }
    for name, at_home in (("neutral_sd", False), ("home_sd", True)):
        table[name] = np.full(count, None)
        if fit.bayesian and count <= MOST_TEAMS_WITH_GAPS:
            team, opponent = np.indices((count, count))
            _, sd = fit.gap(team, opponent, at_home)
            table[name] = np.fromiter(sd.astype(np.float32), object, count)
    return table
