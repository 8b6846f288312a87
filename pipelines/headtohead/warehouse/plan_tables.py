"""The `plan` schema: a league's settings, as tables that the SQL can join."""

from duckdb import CatalogException, DuckDBPyConnection

from headtohead.warehouse.database import insert_rows
from headtohead.warehouse.plan import LeaguePlan
from headtohead.warehouse.reading import open_warehouse

TABLES = {
    "leagues": """source varchar, venues varchar, seasons integer[], run_id varchar,
        refreshed_at timestamp""",
    "aliases": "alias varchar, team varchar",
    "colors": "team varchar, color varchar",
    "sites": """rule integer, wording varchar, notes varchar, date date, teams varchar[],
        host varchar""",
    "published_results": "season integer, stage varchar, results bigint",
}


def attach_plan(connection: DuckDBPyConnection, plan: LeaguePlan) -> None:
    league = plan.league
    real_names = {alias.lower(): team for alias, team in league.aliases.items()}

    def key(team: str) -> str:
        return real_names.get(team.lower(), team).lower()

    sites = [
        (
            *(number, rule.model_dump_json(exclude_defaults=True), rule.notes, rule.date),
            *([key(team) for team in rule.teams], key(rule.host) if rule.host else None),
        )
        for number, rule in enumerate(league.sites, start=1)
    ]
    # People may shrink their own files freely, but a download that shrinks is suspect.
    guarded = (league.in_season or not league.path) and not plan.accept_losses
    rows: dict[str, list[tuple[object, ...]]] = {
        "leagues": [(league.source, league.venues, league.seasons, plan.run_id, plan.started_at)],
        "aliases": list({pair[0].lower(): pair for pair in league.aliases.items()}.values()),
        "colors": list({key(team): color for team, color in league.colors.items()}.items()),
        "sites": list(sites),
        "published_results": published_results(plan) if guarded else [],
    }
    connection.execute("attach ':memory:' as plan")
    for table, columns in TABLES.items():
        connection.execute(f"create table plan.{table} (league varchar, {columns})")
        insert_rows(connection, f"plan.{table}", [(plan.name, *row) for row in rows[table]])


def published_results(plan: LeaguePlan) -> list[tuple[object, ...]]:
    """How many results the league has in the warehouse, by the seasons that it still asks for."""
    query = """
        select season, stage, count(outcome) from core.games semi join meta.leagues
            on games.league = $1 and leagues.league = $1 and source = $2
        group by all
    """
    if not plan.project.published.exists():
        return []
    with open_warehouse(plan.project.published, as_stored=True) as warehouse:
        try:
            counts = warehouse.execute(query, [plan.name, plan.league.source]).fetchall()
        except CatalogException:  # a client made the file, and we have not published to it
            return []
    return [count for count in counts if plan.league.wants(count[0])]
