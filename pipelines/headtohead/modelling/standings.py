"""A league's tables: by its rules where they cover a season, and otherwise by win percentage."""

from collections.abc import Iterator
from datetime import date

import numpy as np
from duckdb import DuckDBPyConnection

from headtohead.errors import HeadToHeadError
from headtohead.leagues.ranking import LOTS
from headtohead.leagues.standings import standings
from headtohead.modelling.as_of import require_dates
from headtohead.modelling.seasons import LeagueSeason
from headtohead.ratings.data.comparisons import Table
from headtohead.settings.league import League
from headtohead.settings.rules import PLAIN
from headtohead.warehouse.steps import typed_columns

COLUMNS = {
    **typed_columns(varchar="team name conference division"),
    **typed_columns(integer="games wins losses ties overtime_losses"),
    **typed_columns(double="points win_pct scored allowed"),
    **typed_columns(integer="place division_rank seed wild_card_rank"),
    **typed_columns(boolean="playoffs", varchar="zones decided_by", integer="draft_rank"),
}

# One query does any number of seasons, and of teams.
_PLAIN = f"""
    with sides as (
        select
            season,
            outcome is not null and coalesce(known_on <= $day::date, true) as played,
            unnest([home, away]) as team,
            unnest([outcome = 'home', outcome = 'away']) and played as won,
            outcome = 'tie' and played as tied,
            if(played, unnest([home_score, away_score]), null) as own_score,
            if(played, unnest([away_score, home_score]), null) as other_score
        from core.games
        where league = $league and stage = 'regular' and season in (select unnest($seasons))
    ),
    records as (
        select
            season, team,
            count_if(played)::integer as games,
            count_if(won)::integer as wins,
            count_if(played and not won and not tied)::integer as losses,
            count_if(tied)::integer as ties,
            (wins + ties / 2) / nullif(games, 0) as win_pct,
            coalesce(sum(own_score), 0)::double as scored,
            coalesce(sum(other_score), 0)::double as allowed
        from sides
        group by season, team
    )
    select
        season, '{PLAIN}' as rules, team, name, records.* exclude (season, team),
        row_number() over (partition by season order by coalesce(win_pct, 0.5) desc, team) as place,
        if(count(*) over (partition by season, coalesce(win_pct, 0.5)) > 1, '{LOTS}', null)
            as decided_by
    from records
    inner join (from core.teams where league = $league) using (season, team)
    order by season, place
"""


def season_table(season: LeagueSeason, day: date | None) -> Table:
    if not season.rules.is_plain:
        return _by_rules(season, day)
    if day is not None:
        query = """
            select count(outcome) from core.games
            where league = ? and season = ? and known_on is null
        """
        require_dates(season.connection.execute(query, [season.name, season.year]).fetchall()[0][0])
    table = _plain(season.connection, season.name, [season.year], day)
    if not len(table["team"]):
        raise HeadToHeadError(f"{season.name} has no regular-season games in {season.year}.")
    return table


def all_tables(connection: DuckDBPyConnection, name: str, league: League) -> Iterator[Table]:
    query = (
        "select distinct season from core.games where league = ? and stage = 'regular' order by 1"
    )
    years = [year for (year,) in connection.execute(query, [name]).fetchall()]
    seasons = [LeagueSeason(connection, name, league, year) for year in years]
    if plain := [season.year for season in seasons if season.rules.is_plain]:
        yield _plain(connection, name, plain, None)
    yield from (_by_rules(season, None) for season in seasons if not season.rules.is_plain)


def _plain(connection: DuckDBPyConnection, name: str, years: list[int], day: date | None) -> Table:
    given = {"league": name, "seasons": years, "day": day}
    rows = connection.sql(_PLAIN, params=given).to_arrow_table()
    return {column: rows[column].to_numpy() for column in rows.column_names}


def _by_rules(season: LeagueSeason, day: date | None) -> Table:
    table, size = standings(season.as_of(day)), len(season.names)
    table = {
        "season": np.full(size, season.year),
        "rules": np.full(size, season.rules.name, dtype=object),
        "team": np.array(list(season.names), dtype=object),
        "name": np.array(list(season.names.values()), dtype=object),
        **table,
    }
    return {column: values[np.argsort(table["place"])] for column, values in table.items()}
