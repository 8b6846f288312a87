"""Summaries of what was built, for Dagster's pages."""

from headtohead.warehouse.build import Build
from headtohead.warehouse.database import identifier
from headtohead.warehouse.events import Built, Column, Fitted, Highlight
from headtohead.warehouse.glossary import meaning
from headtohead.warehouse.steps import Asset

PREVIEW_ROWS = 5
TOP_TEAMS = 10


def describe(build: Build, asset: Asset) -> Built:
    columns = [Column(n, kind, meaning(asset.name, n)) for n, kind in build.columns(asset.name)]
    rows = build.whole(asset.name)
    is_pairs = asset.name == "marts.head_to_head"
    counting = _count_pairs(build) if is_pairs else f"select count(*) from ({rows})"
    count = build.connection.execute(counting).fetchall()[0][0]
    flat = [column.name for column in columns if column.is_flat]
    picked = ", ".join(map(identifier, flat))
    query = f"select {picked} from ({rows}) limit {PREVIEW_ROWS}"
    first_rows = build.connection.execute(query).fetchall() if count else []
    preview = [dict(zip(flat, row, strict=True)) for row in first_rows]
    return Built(asset.name, columns, count, preview)


def _count_pairs(build: Build) -> str:
    """To count the view's rows, DuckDB would work out every chance in it."""
    return f"""
        select coalesce(sum(size * (size - 1)), 0) from (
            select count(*) as size
            from ({build.whole("marts.rankings")})
            inner join ({build.whole("marts.fits")}) using (league, season, model)
            group by league, season, model, if(one_scale, 0, component)
        )
    """


def highlights(build: Build) -> Fitted:
    shown = ("team", "name", "component", "rank", "ability", "ability_low", "ability_high", "color")
    top = ", ".join(f"{c}: list({c} order by component, rank, team)[:{TOP_TEAMS}]" for c in shown)
    query = f"""
        with latest as (
            select league, season, model, method, home_effect
            from ({build.whole("marts.fits")})
            where model = 'home'
            qualify season = max(season) over (partition by league)
        )
        select league, season, method, latest.home_effect, stddev_pop(ability), {{{top}}}
        from latest
        inner join ({build.whole("marts.rankings")}) using (league, season, model)
        left join (select league, season, team, color from ({build.whole("core.teams")}))
            using (league, season, team)
        group by all
        order by league
    """
    return Fitted([Highlight(*row) for row in build.connection.execute(query).fetchall()])
