"""A fit in words and columns, laid out as R's summary of a glm."""

from math import erfc, sqrt
from typing import Any

import numpy as np

from headtohead.ratings.data.comparisons import Table
from headtohead.ratings.inference.gaussian import Z_95
from headtohead.ratings.model.estimate import Estimate, Model, Spread
from headtohead.text_tables import aligned

_METHODS = {
    "mle": "maximum likelihood",
    "firth": "Firth's bias-reduced likelihood",
    "hierarchical": "posterior under a hierarchical prior",
    "fixed": "posterior under a normal prior with a fixed sd",
    "spatial": "posterior under a spatial prior",
}
_MOST_ROWS = 200


def summary(
    model: Model, estimate: Estimate, overview: dict[str, Any], terms: Table, judges: Table | None
) -> str:
    method = _METHODS.get(estimate.method, estimate.method)
    nouns = {name: name for name in ("games", "teams", "components")}
    title, ties = "Bradley-Terry", f"; ties: {model.options.ties}"
    if model.problem.orders:
        title, ties, nouns = "Plackett-Luce", "", nouns | {"games": "contests", "teams": "entrants"}
    counts = (_count(overview[name], noun) for name, noun in nouns.items())
    sections = [
        [
            f"{title} model: {method} ({estimate.method})",
            f"{', '.join(counts)}{ties}",
            *filter(None, [estimate.note, overview["errors_note"], overview["misfit"]]),
            *([] if estimate.converged else ["The fit did not converge: try a narrower prior."]),
        ],
        ["Coefficients:", *_coefficients(terms, bayesian=estimate.free_parameters is None)],
        _other_parameters(model, estimate, overview),
        _deviances(model, estimate, overview),
        _judges(judges) if judges else [],
    ]
    return "\n\n".join("\n".join(section) for section in sections if section)


def _count(number: int, plural: str) -> str:
    return f"{number:,} {plural.removesuffix('s') if number == 1 else plural}"


def _coefficients(table: Table, bayesian: bool) -> list[str]:
    rows = list(zip(*(table[name][-_MOST_ROWS:] for name in table), strict=True))
    hidden = len(table["term"]) - len(rows)
    notes = [f"({hidden:,} earlier terms are not shown)"] if hidden else []
    if np.isnan(table["se"]).all():
        return _aligned([["", "Estimate"], *([term, f"{b:.5f}"] for term, b, _ in rows)]) + notes
    if bayesian:
        cells = [
            [term, *(f"{x:.3f}" for x in (b, se, b - Z_95 * se, b + Z_95 * se))]
            for term, b, se in rows
        ]
        return _aligned([["", "Estimate", "Est.Error", "l-95% CI", "u-95% CI"], *cells]) + notes
    cells = [[term, f"{b:.5f}", f"{se:.5f}", *_z_test(b, se)] for term, b, se in rows]
    return [
        *_aligned([["", "Estimate", "Std. Error", "z value", "Pr(>|z|)", ""], *cells]),
        *notes,
        "---",
        "Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1",
    ]


def _z_test(estimate: float, se: float) -> list[str]:
    z = estimate / se if se > 0 else 0.0
    p = erfc(abs(z) / sqrt(2))
    levels = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))
    stars = next((mark for level, mark in levels if p < level), "")
    return [f"{z:.3f}", "<2e-16" if p < 2e-16 else f"{p:.3g}", stars.ljust(3)]


def _other_parameters(model: Model, estimate: Estimate, overview: dict[str, Any]) -> list[str]:
    spreads = {"abilities": estimate.ability_sd, "home effects": estimate.home_sd}
    lines = [f"sd of {name}: {_spread(spread)}" for name, spread in spreads.items() if spread]
    if overview["tie_parameter"] is not None:
        symbol = "nu" if model.options.ties == "davidson" else "theta"
        lines.append(f"Tie parameter ({symbol}): {overview['tie_parameter']:.5f}")
    if overview["se_error"]:
        lines.append(
            f"Standard errors are simulated: the noisiest has an sd of {overview['se_error']:.1%}"
        )
    if overview["reliability"] is not None:
        lines.append(f"Reliability of the scale: {overview['reliability']:.3f}")
    if overview.get("split_half") is not None:
        lines.append(f"Split-half reliability: {overview['split_half']:.3f}")
    return lines


def _spread(spread: Spread) -> str:
    if spread.low is None:
        return f"{spread.mean:.3f}"
    return f"{spread.mean:.3f} (95% interval {spread.low:.3f} to {spread.high:.3f})"


def _deviances(model: Model, estimate: Estimate, overview: dict[str, Any]) -> list[str]:
    null, residual = (f"{overview[name]:.3f}" for name in ("null_deviance", "deviance"))
    if estimate.free_parameters is None:
        return [
            f"    Null deviance: {null}",
            f"Residual deviance: {residual} at the posterior mean",
        ]
    fit = [f"Log-likelihood: {overview['log_likelihood']:.3f}", f"AIC: {overview['aic']:.2f}"]
    if model.problem.orders:
        return [f"    Null deviance: {null}", f"Residual deviance: {residual}", *fit]
    rows = np.count_nonzero(model.played)
    with_ties = model.terms.models_ties
    cells = rows * (1 + with_ties)
    return [
        f"    Null deviance: {null}  on {cells - with_ties}  degrees of freedom",
        f"Residual deviance: {residual}  on {cells - estimate.free_parameters}  degrees of freedom",
        *fit,
    ]


def _judges(judges: Table, most: int = 5) -> list[str]:
    cells = [
        [judge, f"{games:g}", *("-" if np.isnan(x) else f"{x:.2f}" for x in figures)]
        for judge, games, *figures in zip(*(each[:most] for each in judges.values()), strict=True)
    ]
    title = f"Judges, least consistent first ({len(cells)} of {len(judges['judge']):,}):"
    return [title, *_aligned([["", "games", "agreement", "expected", "infit", "outfit"], *cells])]


def _aligned(rows: list[list[str]]) -> list[str]:
    return list(aligned(rows, [False] + [True] * (len(rows[0]) - 1)))
