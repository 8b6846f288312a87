-- One row per team and day on which a dynamic model revised its ability.
with days as (
    select league, season, model, unnest(history, recursive := true)
    from fits.results
)

select
    league, season, model, date, team,
    coalesce(name, team) as name,
    ability, se, ability_low, ability_high
from days
left join core.teams using (league, season, team)
order by league, season, model, date, team
