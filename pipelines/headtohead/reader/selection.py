"""The games of a file that one model is fitted to."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from headtohead.errors import InputError
from headtohead.ratings.data.comparisons import Comparisons, Flags, Ints
from headtohead.reader.formats.opening import Source
from headtohead.reader.games import Games, read_games
from headtohead.settings.model import ModelOptions
from headtohead.settings.reading import ReadSettings


@dataclass(frozen=True)
class Selection:
    comparisons: Comparisons
    reading: str  # one line: how the file was read, and what was left out


def select_games(
    source: Source, reader: ReadSettings, model: ModelOptions, season: int | None
) -> Selection:
    """Take the whole file, or the season and stages asked for. Form also learns from the past."""
    by_stage = "stages" in model.model_fields_set
    wanted = {
        "judge": True,
        "stage": by_stage,
        "season": season is not None or model.dynamic,
        "date": season is not None or model.dynamic,
    }
    keep = (*model.game_covariates, *model.judge_covariates, *_player_columns(model))
    games = read_games(source, reader, keep, [role for role, needed in wanted.items() if needed])
    seasons = games.seasons() if wanted["season"] else None
    tally = games.tally
    played = np.logical_or(np.logical_or(tally.first_wins, tally.second_wins), tally.ties)
    asked = np.ones(len(played), bool)
    if season is not None and seasons is not None:
        _refuse_absent_season(games, seasons[played], season)
        asked &= seasons <= season if model.dynamic else seasons == season
    if by_stage:
        asked &= np.where(games.postseason(), "post" in model.stages, "regular" in model.stages)
    chosen = asked & played
    if not chosen.any():
        among = f" in the stages {', '.join(model.stages)}" if by_stage else ""
        raise InputError(games.rows.source, None, f"has no games with a result{among}.")
    comparisons = _comparisons(games, chosen, model, seasons)
    left_out = {**games.set_aside, "has no result": games.rows.lines[asked & ~played]}
    return Selection(comparisons, _describe(games, left_out))


def _player_columns(model: ModelOptions) -> list[str]:
    return [f"{side}_{role}" for role in model.players for side in ("home", "away")]


def _refuse_absent_season(games: Games, seasons: Ints, season: int) -> None:
    if len(seasons) and season not in seasons:
        first, last = seasons.min(), seasons.max()
        has = f"Its seasons run from {first} to {last}."
        if "season" not in games.rows:
            has = f"It has no season column, and so is one season, {first}."
        raise InputError(games.rows.source, None, f"has no results in season {season}. {has}")


def _comparisons(
    games: Games, chosen: Flags, model: ModelOptions, seasons: Ints | None
) -> Comparisons:
    rows = slice(None) if chosen.all() else chosen

    def of(column: NDArray[Any] | None) -> NDArray[Any] | None:
        return None if column is None else column[rows]

    teams, first, second = games.sides.teams, games.sides.first[rows], games.sides.second[rows]
    if games.set_aside or rows is chosen:
        playing = np.zeros(len(teams), bool)
        playing[first] = playing[second] = True
        position = np.cumsum(playing, dtype=np.int32) - 1
        teams, first, second = teams[playing], position[first], position[second]
    tally, scores = games.tally, games.tally.scores
    players = _player_columns(model)
    columns = dict(zip(players, games.people(*(f"+{name}" for name in players)), strict=True))
    for name in (*model.game_covariates, *model.judge_covariates):
        columns[name] = games.covariate(name, signed=name in model.game_covariates)
    return Comparisons(
        teams=teams,
        first=first,
        second=second,
        first_wins=tally.first_wins[rows].astype(float, copy=False),
        second_wins=tally.second_wins[rows].astype(float, copy=False),
        ties=tally.ties[rows].astype(float, copy=False),
        at_home=games.at_home[rows],
        sides=games.order,
        columns={name: values[rows] for name, values in columns.items()},
        judge=of(games.judges()),
        date=of(games.dates()) if model.dynamic else None,
        season=of(seasons),
        margin=of(scores[0] - scores[1]) if scores and model.margins else None,
    )


def _describe(games: Games, left_out: dict[str, Ints]) -> str:
    unit = games.rows.unit
    notes = [f"Read {games.rows.source} as {games.reading}."]
    for reason, lines in left_out.items():
        if len(lines):
            more = f" and {len(lines) - 1:,} more like it" if len(lines) > 1 else ""
            notes.append(f"Left out {unit} {lines[0]}, which {reason}{',' * bool(more)}{more}.")
    if decided := games.tally.level_but_decided:
        scores = "1 level score" if decided == 1 else f"{decided:,} level scores"
        notes.append(f"{scores} went to the stated winner.")
    return " ".join(notes)
