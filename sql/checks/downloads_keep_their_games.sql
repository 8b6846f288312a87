-- No downloaded season has lost a postseason result, or more than a tenth of its other results.
with now as (
    select season, stage, count(outcome) as results from staging.games where set_aside is null group by all
)

select
    format(
        'The download of {} has {} results{}, down from {}. If that is right, run with --accept-losses.',
        season, coalesce(now.results, 0), if(stage = 'post', ' in the postseason', ''), published.results
    ) as problem
from plan.published_results as published
left join now using (season, stage)
where coalesce(now.results, 0) < if(stage = 'post', 1, 0.9) * published.results
order by all
