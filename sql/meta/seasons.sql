-- One row per season of a league, with the fingerprint that lets a run skip reading it.
select
    league, season,
    count(*) as games,
    count(outcome) as played,
    any_value(fingerprint) as fingerprint
from core.games
left join plan.seasons using (league, season)
group by all
order by all
