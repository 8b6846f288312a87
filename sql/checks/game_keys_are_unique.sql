-- No game is listed twice.
with games as (
    select game_id, source_file, source_line
    from staging.games
    where set_aside is null and problem is null
),

repeated as (
    select game_id from games group by all having count(*) > 1
)

select
    format(
        '{}: these are all the game "{}".',
        string_agg(source_file || ', line ' || source_line, ' and ' order by source_file, source_line),
        game_id
    ) as problem
from games
semi join repeated using (game_id)
group by game_id
order by all
