-- Every source row of the seasons asked for is a game, is a placing or is set aside.
with counts as (
    select source_file, count(*) as listed, 0 as stored from staging.games group by all
    union all
    select source_file, 0 as listed, count(*) as stored from core.games group by all
    union all
    select source_file, 0 as listed, count(*) as stored from staging.games
    where contest_id is not null and set_aside is null group by all
    union all
    select source_file, 0 as listed, count(*) as stored from core.set_aside group by all
)

select format('{}: {} rows became {} games and rows set aside.', source_file, sum(listed), sum(stored)) as problem
from counts
group by source_file
having sum(listed) != sum(stored)
