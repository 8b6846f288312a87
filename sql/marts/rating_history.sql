-- One row per team and day on which a dynamic model revised its ability.
select
    league, season, model, date, team,
    coalesce(name, team) as name,
    ability, se, ability_low, ability_high, change as day_change
from fits.history
left join core.teams using (league, season, team)
order by league, season, model, date, team
