"""The chances behind the head-to-head picker and grid. The browser only looks them up."""

from collections.abc import Iterator, Sequence
from typing import Any

from duckdb import DuckDBPyConnection

from headtohead.report import queries
from headtohead.report.charts.canvas import shorten
from headtohead.report.reading import Record, Season
from headtohead.warehouse.database import fetch

MOST_TEAMS = 500
MOST_TEAMS_FOR_EVERY_MODEL = 64
_PAIRS_PER_QUERY = 100_000


def read_pickers(
    connection: DuckDBPyConnection, seasons: Sequence[Season]
) -> Iterator[tuple[Season, Record]]:
    """Pair each of one league's seasons with its picker's data."""
    for batch in _batches(seasons):
        rows = fetch(
            connection,
            queries.CHANCES,
            league=batch[0].league.name,
            first=batch[0].year,
            last=batch[-1].year,
            seasons=[season.year for season in batch],
            models=list({model for season in batch for model in _models(season)}),
            teams=list({team["team"] for season in batch for team in _teams(season)}),
        )
        chances = {(row["season"], row["model"], row["team"]): row for row in rows}
        for season in batch:
            yield season, _picker(season, chances)


def _batches(seasons: Sequence[Season]) -> Iterator[list[Season]]:
    batch: list[Season] = []
    pairs = 0
    for season in seasons:
        batch.append(season)
        pairs += len(_models(season)) * len(_teams(season)) ** 2
        if pairs > _PAIRS_PER_QUERY or season is seasons[-1]:
            yield batch
            batch, pairs = [], 0


def _teams(season: Season) -> list[Record]:
    return season.teams[:MOST_TEAMS]


def _models(season: Season) -> list[str]:
    """The best forecaster first: maximum likelihood is too sure of itself."""
    fits = season.fits
    models = sorted(fits, key=lambda name: (name != "form", fits[name]["method"] != "hierarchical"))
    return models if len(season.teams) <= MOST_TEAMS_FOR_EVERY_MODEL else models[:1]


def _picker(season: Season, chances: dict[Any, Record]) -> Record:
    teams = _teams(season)
    positions = {team["team"]: position for position, team in enumerate(teams)}
    models = []
    for model in _models(season):
        fit = season.fits[model]
        sites = 1 if fit["home_effect"] is None else 3
        # In thousandths, by site (neutral, at home, away), team and opponent.
        grids: list[list[list[int | None]]] = [
            [[None] * len(teams) for _ in teams] for _ in range(sites)
        ]
        for team, us in positions.items():
            row = chances.get((season.year, model, team), {"opponents": [], "chances": []})
            for opponent, at_sites in zip(row["opponents"], row["chances"], strict=True):
                if opponent in positions:
                    for grid, chance in zip(grids, at_sites, strict=False):
                        grid[us][positions[opponent]] = chance
        order = [positions[t["team"]] for t in season.rankings[model] if t["team"] in positions]
        ties = fit["tie_parameter"] is not None
        models.append({"name": model, "order": order, "ties": ties, "wins": grids})
    return {
        "teams": [_labels(team) for team in teams],
        "listed": season.calendar["listed"],
        "models": models,
    }


def _labels(team: Record) -> Record:
    row, column = shorten(team["name"], 165), shorten(short_name(team), 125)
    return {"name": team["name"], "row": row, "col": column}


def short_name(team: Record) -> str:
    """The id where it is an abbreviation, such as LAN, or else the name."""
    return str(team["team"] if len(team["team"]) <= 4 else team["name"])
