"""What `show` prints: one fit's rankings beside win percentage, and who moved."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

from headtohead.errors import HeadToHeadError
from headtohead.names import choose
from headtohead.warehouse.database import fetch, literal
from headtohead.warehouse.reading import choose_season

Record = dict[str, Any]
DAYS_OF_MOVES = 6  # a seventh would add the Monday game of the round before to a Sunday's


@dataclass(frozen=True)
class Rankings:
    fit: Record  # its row of marts.fits, with the league's credit
    teams: list[Record]
    last_week: list[Record]  # a dynamic model's rows of marts.rating_history

    @property
    def moves(self) -> list[tuple[str, float]]:
        """Each team's name and how far the week's results moved it, from the greatest rise."""
        totals: defaultdict[tuple[str, str], float] = defaultdict(float)
        for row in self.last_week:
            totals[row["team"], row["name"]] += row["day_change"] or 0  # NULL in format 1
        moved = [(name, total) for (_, name), total in totals.items() if abs(total) >= 0.005]
        return sorted(moved, key=lambda move: (-move[1], move[0]))


def read_rankings(
    connection: DuckDBPyConnection, league: str, season: int | None, model: str
) -> Rankings:
    season = choose_season(connection, league, season)
    scope = f"league = {literal(league)} and season = {season}"
    query = f"""
        select fits.*, credit, seasons.partial
        from marts.fits
        inner join meta.leagues using (league)
        inner join meta.seasons using (league, season)
        where {scope}
    """
    fits = {fit["model"]: fit for fit in fetch(connection, query)}
    if not fits:
        raise HeadToHeadError(f"{league} has no results to rank in {season} yet.")
    model = choose("model", model, {name: name for name in fits})
    teams = f"""
        select rankings.*, win_pct, win_pct_rank, balanced_win_pct, schedule_strength
        from marts.rankings
        inner join marts.win_pct_comparison using (league, season, model, team)
        where {scope} and model = {literal(model)}
        order by {"" if fits[model]["one_scale"] else "rankings.component, "} rankings.rank, team
    """
    history = f"""
        from marts.rating_history where {scope}
        qualify date > max(date) over (partition by model) - {DAYS_OF_MOVES}
            and 1 = dense_rank() over (order by model != {literal(model)}, model != 'form', model)
    """
    return Rankings(fits[model], fetch(connection, teams), fetch(connection, history))
