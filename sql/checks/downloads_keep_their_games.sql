-- No downloaded season has lost more than a tenth of the results that it had.
with now as (
    select league, season, count(outcome) as played from core.games group by all
)

select
    league,
    format(
        'The download of {} has {} results, down from {}. If that is right, run with --accept-losses.',
        season, coalesce(now.played, 0), guarded.played
    ) as problem
from plan.guarded_seasons as guarded
left join now using (league, season)
where coalesce(now.played, 0) < 0.9 * guarded.played
order by all
