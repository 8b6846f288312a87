"""`headtohead.fit`: from results to a fitted model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, TypedDict, Unpack

from headtohead.api.result import Result
from headtohead.errors import HeadToHeadError
from headtohead.ratings.methods import fit_model
from headtohead.reader import read_neighbours, read_team_data
from headtohead.reader.formats.opening import Source
from headtohead.reader.options import ReadOptions
from headtohead.reader.selection import select_games
from headtohead.reader.tables import as_spelled_in
from headtohead.reader.values.cells import text
from headtohead.reader.values.dates import DateOrder
from headtohead.reader.values.numbers import season_of
from headtohead.settings.model import ModelOptions, NamedPrior, Stage, Ties


class Options(TypedDict, total=False):
    """The model's options, as `fit` takes them."""

    home_effect: bool | Literal["team"] | None
    ties: Ties
    prior: NamedPrior | float
    sd_prior_mean: float
    reference: str | int | None
    stages: Stage | Sequence[Stage]
    team_data: "Source | None"
    team_covariates: Sequence[str]
    game_covariates: Sequence[str]
    judge_covariates: Sequence[str]
    adjacency: "Source | None"
    dynamic: bool
    margins: bool
    players: Sequence[str]
    standard_errors: bool
    seed: int


_LISTS = ("stages", "team_covariates", "game_covariates", "judge_covariates", "players")
_TABLES = ("team_data", "adjacency")


def fit(
    results: Source,
    *,
    columns: Mapping[str, str | int | None] | None = None,
    labels: Mapping[Any, Literal["first", "second", "tie", "unplayed"]] | None = None,
    sheet: str | None = None,
    date_order: DateOrder | None = None,
    season: int | str | None = None,
    **options: Unpack[Options],
) -> Result:
    """Fit a Bradley-Terry model to a results file or a DataFrame.

    The usual headers are recognised. `columns` names any others by role, as in
    `{"winner": "picked", "loser": "passed"}`, and `labels` explains unusual results, as in
    `{0: "tie"}`. The whole file is fitted as one set unless `season` or `stages` is given.
    Anything that cannot be read or fitted raises `HeadToHeadError`, which says why.
    """
    model = _model_options(options)
    reader = ReadOptions(
        {role: text(header) for role, header in (columns or {}).items()},
        {text(label): meaning for label, meaning in (labels or {}).items()},
        sheet,
        date_order,
    )
    year = None if season is None else _year(season)
    selection = select_games(results, reader, model, year)
    games = selection.comparisons
    if (adjacency := options.get("adjacency")) is not None:
        games = replace(games, neighbours=read_neighbours(adjacency, games.teams))
    if (team_data := options.get("team_data")) is not None:
        table = read_team_data(team_data, games.teams, model.team_covariates)
        games = replace(games, team_data=table)
    if model.reference is not None:
        reference = as_spelled_in(games.teams, [model.reference])[0]
        model = model.model_copy(update={"reference": reference})
    return Result(fit_model(games, model, with_glm=False), games, selection.reading, year)


def _model_options(options: Options) -> ModelOptions:
    given: dict[str, Any] = dict(options)
    for name in given.keys() & _LISTS:
        given[name] = (given[name],) if isinstance(given[name], str) else given[name]
    for name in given.keys() & _TABLES:
        # The settings hold a path, which only has to show that there is a table.
        given[name] = None if given[name] is None else name
    if given.get("reference") is not None:
        given["reference"] = text(given["reference"])
    return ModelOptions.parse(given)


def _year(season: int | str) -> int:
    try:
        return season_of(text(season))
    except ValueError as error:
        raise HeadToHeadError(f'"{season}" {error}') from None
