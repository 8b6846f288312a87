-- One row per entrant of a race or ballot. Such a league has no rows in `core.games`.
select
    league,
    season::integer as season,
    contest_id,
    contest,
    date,
    stage,
    home as team,
    if(place is null, null, rank() over (same_contest order by place nulls last))::integer as place,
    (count(*) over same_contest)::integer as entrants,
    judge,
    source_file,
    source_line
from staging.games
where contest_id is not null and set_aside is null
window same_contest as (partition by league, contest_id)
order by league, season, date, length(contest_id), contest_id, place, team
