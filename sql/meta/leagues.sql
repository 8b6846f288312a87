-- One row per league: where it comes from, when it was last refreshed, and what to be careful of.
select
    league, source, credit,
    (select count(distinct season) from core.teams) as seasons,
    warnings, run_id, refreshed_at, fingerprint
from plan.leagues
cross join plan.publication
