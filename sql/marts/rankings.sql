-- One row per team in a fit, best first.
select
    league, season, model, component, rank, team,
    coalesce(name, team) as name,
    ability, se, ability_low, ability_high, quasi_se, rank_low, rank_high, elo,
    -- Where results are shares of a win, these are to the nearest whole.
    wins::integer as wins, losses::integer as losses, ties::integer as ties,
    p_best, home_effect, cluster, contests, firsts, infit, outfit
from fits.rankings
left join core.teams using (league, season, team)
order by league, season, model, component, rank, team
