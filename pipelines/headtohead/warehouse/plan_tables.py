"""The `plan` schema: the settings and decisions of a refresh, as tables that the SQL can join."""

from datetime import datetime

from duckdb import DuckDBPyConnection

from headtohead.warehouse.database import insert_rows
from headtohead.warehouse.plan import LeaguePlan

TABLES = {
    "leagues": """source varchar, credit varchar, venues varchar, seasons_read integer[],
        fingerprint varchar, run_id varchar, refreshed_at timestamp""",
    "aliases": "alias varchar, team varchar",
    "colors": "team varchar, color varchar",
    "sites": """rule integer, wording varchar, notes varchar, date date, teams varchar[],
        host varchar""",
    "seasons": "season integer, fingerprint varchar",
    "kept_seasons": "season integer",
    "kept_fits": "season integer, model varchar",
    "guarded_seasons": "season integer, played bigint",
    "warnings": "warning varchar",
}


def create_plan_tables(connection: DuckDBPyConnection) -> None:
    for table, columns in TABLES.items():
        connection.execute(f"create table plan.{table} (league varchar, {columns})")


def add_to_plan(
    connection: DuckDBPyConnection,
    plan: LeaguePlan,
    run_id: str,
    started_at: datetime,
    guarded_seasons: dict[int, int],
) -> None:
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
    origin = (league.source, league.credit or plan.source.credit, league.venues)
    rows: dict[str, list[tuple[object, ...]]] = {
        "leagues": [(*origin, plan.seasons_read, plan.fingerprint, run_id, started_at)],
        "aliases": list({pair[0].lower(): pair for pair in league.aliases.items()}.values()),
        "colors": list({key(team): color for team, color in league.colors.items()}.items()),
        "sites": list(sites),
        "seasons": list(plan.season_fingerprints.items()),
        "kept_seasons": [(season,) for season in plan.kept_seasons],
        "guarded_seasons": list(guarded_seasons.items()),
    }
    for table, values in rows.items():
        insert_rows(connection, f"plan.{table}", [(plan.name, *row) for row in values])
