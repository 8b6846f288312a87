-- Every source row of the seasons read is a game or is set aside.
with counts as (
    select league, source_file, season, count(*) as listed, 0 as stored from staging.games group by all
    union all
    select league, source_file, season, 0 as listed, count(*) as stored from core.games group by all
    union all
    select league, source_file, season, 0 as listed, count(*) as stored from core.set_aside group by all
)

select
    league,
    format('{}: {} rows became {} games and rows set aside.', source_file, sum(listed), sum(stored)) as problem
from counts
anti join plan.kept_seasons using (league, season)
group by league, source_file
having sum(listed) != sum(stored)
