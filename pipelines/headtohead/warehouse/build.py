"""The private build: an in-memory database that holds the leagues being refreshed."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from duckdb import DuckDBPyConnection

from headtohead.errors import HeadToHeadError, plain_cause
from headtohead.warehouse.database import insert_rows, literal
from headtohead.warehouse.graph import STAGES
from headtohead.warehouse.plan import LeaguePlan
from headtohead.warehouse.plan_tables import TABLES, create_plan_tables
from headtohead.warehouse.previous import Previous
from headtohead.warehouse.steps import PUBLISHED_SCHEMAS, Asset, Check

MOST_PROBLEMS = 5


@contextmanager
def failing_alone(league: str, failed: dict[str, str]) -> Iterator[None]:
    """Record a fault against one league, so that the others can go on."""
    try:
        yield
    except HeadToHeadError as error:
        failed[league] = str(error)
    except OSError as error:
        failed[league] = plain_cause(error)
    except Exception:
        failed[league] = f"This is a fault in headtohead:\n{traceback.format_exc(limit=-3).strip()}"


class Build:
    def __init__(
        self,
        connection: DuckDBPyConnection,
        previous: Previous,
        plans: dict[str, LeaguePlan],
        leagues: list[str],
        failed: dict[str, str],
    ) -> None:
        self.connection = connection
        self.previous = previous
        self.plans = plans  # a league leaves this when it fails
        self.failed = failed
        self._leagues = leagues
        self._tables = [f"plan.{table}" for table in TABLES]
        for schema in ("plan", *STAGES):
            connection.execute(f"create schema {schema}")
        create_plan_tables(connection)

    def make(self, asset: Asset) -> None:
        if asset.is_view:
            self.connection.execute(f"create view {asset.name} as {asset.sql}")
            return
        columns = ", ".join(f"{name} {kind}" for name, kind in asset.columns.items())
        body = f"as {asset.sql}" if asset.sql else f"({columns})"
        self.connection.execute(f"create table {asset.name} {body}")
        self._tables.append(asset.name)
        if asset.fill:
            for name, plan in self.plans.items():
                with failing_alone(name, self.failed):
                    asset.fill(self.connection, plan)
            self.drop_failed_leagues()
        elif asset.is_published:
            self._carry_over(asset)

    def run_check(self, check: Check) -> list[str]:
        query = f"select league, list(problem) from ({check.sql}\n) group by league order by league"
        found = self.connection.execute(query).fetchall()
        reported = []
        for league, problems in found:
            more = len(problems) - MOST_PROBLEMS
            shown = problems[:MOST_PROBLEMS] + [f"And {more:,} more like these."] * (more > 0)
            reported += [f"{league}: {problem}" for problem in shown]
            if check.blocking:
                self.failed[league] = "\n".join([*filter(None, [self.failed.get(league)]), *shown])
            else:
                insert_rows(self.connection, "plan.warnings", [(league, p) for p in problems])
        return reported

    def columns(self, table: str) -> list[tuple[str, str]]:
        rows = self.connection.sql(f"from memory.{table}")
        return list(zip(rows.columns, map(str, rows.types), strict=True))

    def whole(self, table: str) -> str:
        """A query for a table as it will be published: the other leagues stay as they were."""
        fresh = f"select * from memory.{table}"
        published = self.previous.select_like(table, [name for name, _ in self.columns(table)])
        held = [league for league in self._leagues if league not in self.plans]
        if not (published and held and table.partition(".")[0] in PUBLISHED_SCHEMAS):
            return fresh
        return f"{fresh} union all {published} where league in {literal(held)}"

    def _carry_over(self, asset: Asset) -> None:
        """Add the published rows of the seasons that were not read, or the fits not made."""
        if "staging.games" in asset.inputs:
            kept = "plan.kept_seasons using (league, season)"
        elif "fits.results" in asset.inputs:
            kept = "plan.kept_fits using (league, season, model)"
        else:
            return
        columns = [name for name, _ in self.columns(asset.name)]
        if published := self.previous.select_like(asset.name, columns):
            self.connection.execute(f"insert into {asset.name} from ({published}) semi join {kept}")

    def drop_failed_leagues(self) -> None:
        for league in self.failed.keys() & self.plans.keys():
            del self.plans[league]
            for table in self._tables:
                self.connection.execute(f"delete from {table} where league = ?", [league])
