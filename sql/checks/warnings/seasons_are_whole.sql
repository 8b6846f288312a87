-- No season's log stops short of its end.
select
    format(
        'The season {} is not whole: its results stop on {}, after {} games.',
        season, max(date) filter (outcome is not null), count(outcome)
    ) as problem
from staging.games
where partial and set_aside is null
group by season
order by season
