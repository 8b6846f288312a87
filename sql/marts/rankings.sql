-- One row per team in a fit, best first.
with ranked as (
    select league, season, model, unnest(rankings, recursive := true)
    from fits.results
)

select
    league, season, model, component, rank, team,
    coalesce(name, team) as name,
    ability, se, ability_low, ability_high, quasi_se, rank_low, rank_high, elo,
    wins, losses, ties, p_best, home_effect, cluster
from ranked
left join core.teams using (league, season, team)
order by league, season, model, component, rank, team
