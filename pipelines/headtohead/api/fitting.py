"""`headtohead.fit`: from results to a fitted model."""

from collections.abc import Mapping
from dataclasses import replace
from inspect import Parameter, Signature, signature
from typing import Any

from headtohead.api.result import Result
from headtohead.errors import HeadToHeadError, suggestion
from headtohead.ratings.data.comparisons import Comparisons
from headtohead.ratings.methods import fit_model
from headtohead.reader import read_neighbours, read_team_data
from headtohead.reader.formats.opening import Source
from headtohead.reader.selection import select_games
from headtohead.reader.values.cells import text
from headtohead.settings.model import ModelOptions
from headtohead.settings.reading import ReadSettings

_TABLES = ("team_data", "adjacency")


def fit(results: Source, *, season: int | str | None = None, **options: Any) -> Result:
    """Fit a Bradley-Terry model to a results file or a DataFrame.

    The usual headers are recognised. `columns` names any others by role, as in
    `{"winner": "picked", "loser": "passed"}`, and `labels` explains unusual results, as in
    `{0: "tie"}`. The whole file is fitted as one set unless `season` or `stages` is given.
    Anything that cannot be read or fitted raises `HeadToHeadError`, which says why.
    """
    reading, model = _settings(options)
    selection = select_games(results, reading, model, season)
    games = selection.comparisons
    if (adjacency := options.get("adjacency")) is not None and isinstance(games, Comparisons):
        games = replace(games, neighbours=read_neighbours(adjacency, games.teams))
    if (team_data := options.get("team_data")) is not None:
        table = read_team_data(team_data, games.teams, model.team_covariates)
        games = replace(games, team_data=table)
    fitted = fit_model(games, model, with_glm=False)
    compared = games if isinstance(games, Comparisons) else fitted.model.games
    return Result(fitted, compared, selection.reading, selection.season)


def _signature() -> Signature:
    """Name every option, so that `help` and a notebook's completion show them."""
    own = signature(fit)
    declared = (
        Parameter(
            name, Parameter.KEYWORD_ONLY, default=None if field.default_factory else field.default
        )
        for name, field in (ReadSettings.model_fields | ModelOptions.model_fields).items()
    )
    return own.replace(parameters=[*list(own.parameters.values())[:-1], *declared])


fit.__signature__ = _signature()  # type: ignore[attr-defined]


def _settings(options: dict[str, Any]) -> tuple[ReadSettings, ModelOptions]:
    known = ReadSettings.model_fields | ModelOptions.model_fields
    reading: dict[str, Any] = {}
    model: dict[str, Any] = {}
    for name, value in options.items():
        if name not in known:
            hint = suggestion(name, known) or f" It takes {', '.join(known)}."
            raise HeadToHeadError(f'"{name}" is not an option.{hint}')
        if name in ReadSettings.model_fields:
            if isinstance(value, Mapping):
                reading[name] = {text(key): text(each) for key, each in value.items()}
            elif value is not None:
                reading[name] = value
        elif value is not None and name in _TABLES:
            model[name] = name  # the settings need only know that a table was given
        else:
            model[name] = text(value) if name == "reference" and value is not None else value
    return ReadSettings.parse(reading), ModelOptions.parse(model)
