"""The fit as an asset: one row per fit, holding its tables as lists for the marts to unpack."""

from __future__ import annotations

from typing import TYPE_CHECKING

from headtohead.warehouse.steps import Asset

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from headtohead.warehouse.plan import LeaguePlan


def _columns(**names_by_type: str) -> dict[str, str]:
    return {name: kind for kind, names in names_by_type.items() for name in names.split()}


OVERVIEW = {
    **_columns(varchar="method", integer="games teams components"),
    **_columns(double="home_effect home_effect_se ability_sd tie_parameter deviance null_deviance"),
    **_columns(double="aic ability_sd_low ability_sd_high reliability se_error"),
    **_columns(boolean="converged bayesian one_scale", varchar="tie_rule note"),
}
_INTERVAL = "ability se ability_low ability_high"
PARTS = {
    "rankings": _columns(
        varchar="team",
        integer="component rank rank_low rank_high wins losses ties cluster",
        double=f"{_INTERVAL} quasi_se elo p_best home_effect",
    ),
    "coefficients": _columns(varchar="term", double="estimate se"),
    "teams": {
        **_columns(varchar="team", integer="position"),
        **_columns(double="balanced_win_pct expected_wins counted_wins"),
        **dict.fromkeys(("neutral_sd", "home_sd"), "float[]"),
    },
    "residuals": _columns(
        varchar="home away",
        boolean="neutral",
        integer="games",
        double="wins expected_wins residual",
    ),
    "judges": _columns(
        varchar="judge", integer="games", double="agreement expected_agreement infit"
    ),
    "history": _columns(date="date", varchar="team", double=_INTERVAL),
}


def _struct(columns: dict[str, str]) -> str:
    return "struct(" + ", ".join(f'"{name}" {kind}' for name, kind in columns.items()) + ")"


def _fill(connection: DuckDBPyConnection, plan: LeaguePlan) -> None:
    from headtohead.warehouse.fitting import fit_league

    fit_league(connection, plan)


ASSET = Asset(
    "fits.results",
    "Bradley-Terry abilities: a statsmodels binomial GLM, or a Bayesian fit where the model asks "
    "for one or maximum likelihood has no answer. One row per fit that the last refresh made.",
    inputs=("core.matchups", "core.games", "core.teams"),
    columns={
        "league": "varchar",
        "season": "integer",
        "model": "varchar",
        "fingerprint": "varchar",
        "stages": "varchar[]",
        "overview": _struct(OVERVIEW),
        **{part: f"{_struct(columns)}[]" for part, columns in PARTS.items()},
    },
    fill=_fill,
)
