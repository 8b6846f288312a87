"""The names of a league's players, and finding one by what was typed."""

from collections.abc import Mapping

from duckdb import DuckDBPyConnection

from headtohead.errors import HeadToHeadError
from headtohead.names import choose


def player_names(
    connection: DuckDBPyConnection, league: str, role: str, since: int | None = None
) -> dict[str, str]:
    """Give each id's name: from home_ROLE_name and away_ROLE_name, or else the id itself."""
    query = """
        with listed as (
            select date, details ->> $home as player, details ->> ($home || '_name') as name
            from core.games where league = $league and coalesce(season >= $since, true)
            union all
            select date, details ->> $away, details ->> ($away || '_name')
            from core.games where league = $league and coalesce(season >= $since, true)
        )
        select player, coalesce(arg_max(name, (date, name)), player)
        from listed where player is not null group by player order by player
    """
    given = {"league": league, "since": since, "home": f"home_{role}", "away": f"away_{role}"}
    return dict(connection.execute(query, given).fetchall())


def choose_player(typed: str, names: Mapping[str, str]) -> str:
    """Find a player by id, name or surname."""
    ending = f" {typed.casefold()}"
    called = [player for player, name in names.items() if name.casefold().endswith(ending)]
    if not called or typed.casefold() in map(str.casefold, [*names, *names.values()]):
        return choose("player", typed, names)
    if len(called) > 1:
        raise HeadToHeadError(f'"{typed}" could be {" or ".join(names[each] for each in called)}.')
    return called[0]
