"""The games of a file that one model is fitted to."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from headtohead.errors import HeadToHeadError
from headtohead.ratings.data.comparisons import Comparisons, Flags, Ints, Table
from headtohead.ratings.data.placings import Placings
from headtohead.ratings.data.subsets import select
from headtohead.reader.contests import read_contests
from headtohead.reader.file_rows import FileRows
from headtohead.reader.formats.opening import Source
from headtohead.reader.games import FileGames
from headtohead.reader.layouts.contests import ContestLayout
from headtohead.reader.reading import open_layout, read_games
from headtohead.reader.values.cells import text
from headtohead.reader.values.names import unify
from headtohead.reader.values.seasons import season_among
from headtohead.settings.model import ModelOptions
from headtohead.settings.reading import ReadSettings

NO_STAGES = (
    "has no column that tells the regular season from the rest, for stages to act on. Name one "
    "with --column stage=HEADER, or leave the option out."
)


@dataclass(frozen=True)
class Selection:
    comparisons: Comparisons | Placings
    reading: str  # one line: how the file was read, and what was left out
    season: int | None


def select_games(
    source: Source, settings: ReadSettings, model: ModelOptions, season: int | str | None
) -> Selection:
    """Take the whole file, or the season and stages asked for. Form also learns from the past."""
    by_season = season is not None or model.dynamic
    wanted = {
        "stage": "stages" in model.model_fields_set,
        "season": by_season,
        "date": by_season,
        "overtime": model.overtime_win != 1,
    }
    layout = open_layout(source, settings)
    if isinstance(layout, ContestLayout):
        contests = read_contests(layout, settings)
        chosen, _, year = _choose(contests, model, season)
        return Selection(contests.placings().take(chosen), str(contests.account), year)
    games, asked = read_games(layout, settings, [model], [r for r in wanted if wanted[r]])
    chosen, seasons, year = _choose(games, model, season)
    _note_missing_home_effect(games, model)
    comparisons = _comparisons(games, asked.read(games), model, seasons)
    if games.account.set_aside or games.roles.pair.family == "own" or not chosen.all():
        comparisons = select(comparisons, np.flatnonzero(chosen))  # and only the teams in them
    return Selection(comparisons, str(games.account), year)


def _choose(
    games: FileRows, model: ModelOptions, season: int | str | None
) -> tuple[Flags, Ints | None, int | None]:
    """The rows to fit, every row's season where that matters, and the season asked for."""
    played, by_stage = games.played, "stages" in model.model_fields_set
    by_season = season is not None or model.dynamic
    seasons = games.seasons() if by_season else None
    chosen, year = np.ones(len(played), bool), None
    if season is not None and seasons is not None:
        year = _season(games, season, seasons[played])
        chosen &= seasons <= year if model.dynamic else seasons == year
    if by_stage:
        if "stage" not in games.rows or (
            games.rows["stage"].values == [""] and "playoff" not in games.key("stage")
        ):
            raise games.error(NO_STAGES)
        stages = games.stages
        games.account.leave_out("is an exhibition", games.rows.lines[chosen & stages["exhibition"]])
        chosen &= np.any([stages[stage] for stage in model.stages], axis=0)
    games.account.leave_out("has no result", games.rows.lines[chosen & ~played])
    chosen &= played
    if not chosen.any():
        among = f" in the stages {', '.join(model.stages)}" if by_stage else ""
        raise games.error(f"has no games with a result{among}.")
    return chosen, seasons, year


def _season(games: FileRows, asked: int | str, seasons: Ints) -> int:
    try:
        year = season_among(
            text(asked), games.rows["season"].values if "season" in games.rows else []
        )
    except ValueError as error:
        raise HeadToHeadError(f'"{asked}" {error}') from None
    if len(seasons) and year not in seasons:
        has = f"Its seasons run from {seasons.min()} to {seasons.max()}."
        if "season" not in games.rows and not games.settings.season_starts:
            has = f"It has no season column, and so is one season, {seasons[0]}."
            has += " Cut it into seasons with --season-starts MM-DD." * ("date" in games.rows)
        raise games.error(f"has no results in season {year}. {has}")
    return year


def _note_missing_home_effect(games: FileGames, model: ModelOptions) -> None:
    roles = games.roles
    is_sport = "team" in roles.key("first") or "club" in roles.key("first")
    if (
        games.order == "listed"
        and model.home_effect is None
        and is_sport
        and not games.sides.lineups
        and roles.pair.family != "own"
    ):
        first, second = roles.title("first"), roles.title("second")
        games.account.notes.append(
            f"No home effect was fitted, as no column says who was at home. If {first} was, give "
            f'--column "home={first}" --column "away={second}".'
        )


def _comparisons(
    games: FileGames, columns: Table, model: ModelOptions, seasons: Ints | None
) -> Comparisons:
    rows, tally = games.rows, games.tally
    overtime = games.overtime() if model.overtime_win != 1 else None
    teams, first, second, partners = games.sides.players()
    prompt: Any = None
    if "prompt" in rows:
        texts, (prompt,), _ = unify([rows["prompt"]], exact=True)
        prompt = prompt - (texts[0] == "")  # a blank sorts first, and becomes -1
    return Comparisons(
        teams=teams,
        first=first,
        second=second,
        partners=partners,
        first_wins=tally.first_wins.astype(float, copy=False),
        second_wins=tally.second_wins.astype(float, copy=False),
        ties=tally.ties.astype(float, copy=False) if tally.ties.any() else np.zeros(len(rows)),
        at_home=games.hosts != 0,
        sides=games.order,
        columns=columns,
        judge=games.people("judge")[0] if "judge" in rows else None,
        prompt=prompt,
        overtime=None if overtime is None else overtime > 0,
        date=games.dates() if model.dynamic else None,
        season=seasons,
        margin=tally.lead if model.margins else None,
    )
