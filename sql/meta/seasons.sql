-- One row per season of a league, with its games counted.
select
    league,
    season::integer as season,
    count(*) as games,
    count(outcome) as played,
    coalesce(bool_or(partial), false) as partial
from staging.games
where set_aside is null
group by all
order by all
