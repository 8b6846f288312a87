-- One row per league: where it comes from, when it was last refreshed, and what to be careful of.
with noted as (
    select league, string_agg(warning, chr(10) order by warning) as warnings from plan.warnings group by all
),

counted as (
    select league, count(*) as seasons from meta.seasons group by all
)

select
    league, source, credit,
    coalesce(seasons, 0) as seasons,
    warnings,
    run_id, refreshed_at, fingerprint
from plan.leagues
left join noted using (league)
left join counted using (league)
