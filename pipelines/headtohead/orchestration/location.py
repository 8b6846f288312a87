"""The names under which one project appears in a Dagster code location."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import dagster as dg

from headtohead.modelling.assets import graph
from headtohead.orchestration.history import LEAGUE_TAG
from headtohead.orchestration.resources import Context, OpenProject
from headtohead.settings.project import Project, slug
from headtohead.warehouse.graph import INGEST
from headtohead.warehouse.own_sql import OwnSql, read_own_sql
from headtohead.warehouse.steps import Asset


@dataclass(frozen=True)
class Location:
    project: Project
    prefix: Sequence[str] = ()

    def key(self, table: str) -> dg.AssetKey:
        return dg.AssetKey([*self.prefix, *table.split(".")])

    def ingest_key(self, league: str, asset: str) -> dg.AssetKey:
        return self.key(f"ingest.{slug(league)}.{asset.partition('.')[0]}")

    def own_key(self, own: OwnSql) -> dg.AssetKey:
        return self.key(f"sql.faulty.{slug(own.path)}" if own.fault else own.name)

    def name(self, name: str) -> str:
        """The name of a job, group, schedule, sensor or resource."""
        return "_".join([*map(slug, self.prefix), name])

    def step_name(self, key: dg.AssetKey) -> str:
        return "__".join(
            part if part.isascii() and part.isidentifier() else slug(part) for part in key.path
        )

    @property
    def job(self) -> str:
        return self.name("refresh_warehouse")

    @property
    def resource_key(self) -> str:
        return self.name("headtohead")

    def resource(self, context: Context) -> OpenProject:
        found: OpenProject = getattr(context.resources, self.resource_key)
        return found

    @cached_property
    def partitions(self) -> dg.StaticPartitionsDefinition:
        return dg.StaticPartitionsDefinition(list(self.project.leagues))

    def lane(self, league: str) -> list[Asset]:
        used = graph().used_by([self.project.leagues[league]])
        return [asset for asset in used if asset.name in INGEST]

    @cached_property
    def shared(self) -> list[Asset]:
        """The partitioned assets. Only those that some league uses are declared."""
        used = graph().used_by(self.project.leagues.values())
        return [asset for asset in used if asset.name not in INGEST]

    @cached_property
    def own_sql(self) -> list[OwnSql]:
        return read_own_sql(self.project, set(graph().assets) - set(INGEST))

    def selection(self, league: str) -> list[dg.AssetKey]:
        """What refreshes a league: its own lane, and all that the lanes share, but the report."""
        return [
            *(self.ingest_key(league, asset.name) for asset in self.lane(league)),
            *(self.key(asset.name) for asset in self.shared),
            self.key("warehouse"),
            *(self.own_key(own) for own in self.own_sql if not own.is_check),
        ]

    def run_config(self, **options: bool) -> dict[str, object]:
        return {"resources": {self.resource_key: {"config": options}}}

    def run_request(self, league: str, **options: bool) -> dg.RunRequest:
        return dg.RunRequest(
            partition_key=league,
            asset_selection=[*self.selection(league), self.key("report")],
            run_config=self.run_config(**options),
            tags={LEAGUE_TAG: league},
        )
