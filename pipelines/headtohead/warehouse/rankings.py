"""What `show` prints: one fit's rankings beside win percentage, and who moved."""

from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

from headtohead.errors import HeadToHeadError
from headtohead.warehouse.database import fetch, literal
from headtohead.warehouse.reading import choose, choose_season

Record = dict[str, Any]


@dataclass(frozen=True)
class Rankings:
    fit: Record  # its row of marts.fits, with the league's credit
    teams: list[Record]
    movers: list[Record]  # by a dynamic model, over the season's last seven days


def read_rankings(
    connection: DuckDBPyConnection, league: str, season: int | None, model: str
) -> Rankings:
    season = choose_season(connection, league, season)
    scope = f"league = {literal(league)} and season = {season}"
    query = f"select fits.*, credit from marts.fits join meta.leagues using (league) where {scope}"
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
    movers = f"""
        with history as (
            select *, date <= max(date) over (partition by model) - 7 as is_earlier
            from marts.rating_history
            where {scope}
            qualify 1 = dense_rank()
                over (order by model != {literal(model)}, model != 'form', model)
        )
        select
            model, name,
            arg_max(ability, date) - arg_max(ability, date) filter (is_earlier) as change
        from history
        group by model, team, name
        having abs(change) >= 0.005
        order by change desc, name
    """
    return Rankings(fits[model], fetch(connection, teams), fetch(connection, movers))
