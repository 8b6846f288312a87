-- The matchups count each played game once.
with counted as (
    select season, sum(home_wins + away_wins + ties) as games from core.matchups group by all
),

played as (
    select season, count(*) as games from core.games where outcome is not null group by all
)

select
    format(
        'The matchups of {} count {} games of {}.', season, coalesce(counted.games, 0), coalesce(played.games, 0)
    ) as problem
from counted
full join played using (season)
where counted.games is distinct from played.games
