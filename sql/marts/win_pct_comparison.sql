-- One row per team in a fit: its record beside its ability, and the schedule that lies between them.
with records as (
    select league, season, model, team, one_scale, (wins + ties / 2) / nullif(wins + losses + ties, 0) as win_pct
    from fits.rankings
    inner join fits.results using (league, season, model)
),

doubles as (  -- where partners matter as much as opponents
    select league, season from core.matchups where coalesce(home_partner, away_partner) is not null
),

meetings as (
    select
        league, season, stage,
        unnest([home, away]) as team,
        unnest([away, home]) as opponent,
        home_wins + away_wins + ties as games
    from core.matchups
    anti join doubles using (league, season)
),

schedules as (
    select league, season, model, meetings.team, weighted_avg(ability, meetings.games) as schedule_strength
    from meetings
    inner join marts.rankings using (league, season)
    inner join fits.results using (league, season, model)
    where rankings.team = opponent and list_contains(stages, stage)
    group by all
)

select
    league, season, model, team, name, wins, losses, ties,
    win_pct,
    rank() over (
        partition by league, season, model, if(one_scale, 0, component) order by win_pct desc
    )::integer as win_pct_rank,
    ability, rank, balanced_win_pct,
    round(schedule_strength, 10) as schedule_strength,  -- the sum's last digits vary with its order
    component
from fits.teams
inner join records using (league, season, model, team)
inner join marts.rankings using (league, season, model, team)
left join schedules using (league, season, model, team)
order by league, season, model, component, rank, team
