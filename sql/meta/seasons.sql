-- One row per season of a league, with the fingerprint that lets a run skip reading it.
select
    league,
    season::integer as season,
    count(*) - count(contest_id) + count(distinct contest_id) as games,
    count(outcome) + count(distinct contest_id) as played,
    coalesce(bool_or(partial), false) as partial,
    any_value(fingerprint) as fingerprint
from staging.games
left join staging.seasons using (season)
where set_aside is null
group by all
order by all
