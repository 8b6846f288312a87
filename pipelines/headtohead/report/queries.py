"""What the pages need from the warehouse. Each query is about one league, `$league`."""

LEAGUES = """
with fitted as (
    select league, if(min(season) = max(season), min(season), null) as only_season
    from marts.fits
    group by league
)

select league, credit, only_season, strftime(refreshed_at, '%-d %b %Y, %H:%M UTC') as refreshed
from meta.leagues
inner join fitted using (league)
order by league
"""

# The fingerprint stands for all that a fit determines, such as its head-to-head chances.
FITS = """
select fits.*, made.fingerprint
from marts.fits as fits
left join meta.fits as made using (league, season, model)
where league = $league
order by season, model != 'home', model != 'plain', model
"""

TEAMS = """
select
    season, model, component, rankings.rank, team, rankings.name, franchise, color,
    rankings.ability, se, rank_low, rank_high, elo, p_best,
    coalesce(ability_low, rankings.ability) as ability_low,
    coalesce(ability_high, rankings.ability) as ability_high,
    rankings.wins, rankings.losses, rankings.ties,
    win_pct, balanced_win_pct, schedule_strength
from marts.rankings as rankings
left join marts.win_pct_comparison using (league, season, model, team, component)
left join core.teams using (league, season, team)
inner join marts.fits using (league, season, model)
where league = $league
order by season, model, if(one_scale, 0, component), rankings.rank, team
"""

CALENDAR = """
select
    season,
    min(date) filter (outcome is not null) as first_day,
    max(date) filter (outcome is not null) as last_day,
    count(*) filter (outcome is null) as unplayed,
    count(*) filter (outcome is not null and stage = 'post') as postseason,
    bool_or(sides = 'listed') as listed
from core.games
where league = $league
group by season
"""

SET_ASIDE = """
select season, reason, count(*) as count
from core.set_aside
where league = $league
group by all
order by count desc, reason, season
"""

# A small chart has room for about forty points a team.
HISTORY = """
with days as (
    select
        *,
        date - min(date) over whole_season as elapsed,
        max(date) over whole_season - min(date) over whole_season + 1 as span
    from marts.rating_history
    where league = $league and date is not null
    window whole_season as (partition by season, model)
),

thinned as (
    select
        season, model, team,
        arg_max([date - date '0001-01-01' + 1, ability, ability_low, ability_high], date) as step
    from days
    group by season, model, team, ceil(40 * elapsed / span)
)

select season, model, team, list(step order by step[1]) as path
from thinned
group by season, model, team
order by season, model != 'form', model, team
"""

UPCOMING = """
with names as (
    select season, team, name from core.teams where league = $league
),

progress as (
    select season, max(date) as last_day
    from core.games
    where league = $league and outcome is not null
    group by season
)

select season, model, date, hosts.name as home, guests.name as away, neutral, p_home, p_tie, p_away
from marts.predictions
left join progress using (season)
inner join (select season, team as home, name from names) as hosts using (season, home)
inner join (select season, team as away, name from names) as guests using (season, away)
where league = $league and coalesce(date >= last_day, true)
qualify row_number() over (partition by season order by date, game_id) <= 16
order by season, date, game_id
"""

SEASON_ODDS = """
select * exclude (place_chances)
from marts.season_odds
where league = $league
qualify max(remaining) over (partition by season) > 0
order by season, expected_wins desc, team
"""

BRACKETS = """
select
    season, model, bracket, seed, name,
    map(list(round order by round_number), list(chance order by round_number)) as chances
from marts.bracket_odds
where league = $league
group by all
order by season, bracket, seed
"""

# A row without a season pools them all.
BACKTESTS = """
select
    season, model, baseline, sum(games)::bigint as scored,
    round(weighted_avg(log_loss, games), 6) as log_loss,
    round(weighted_avg(brier, games), 6) as brier,
    round(weighted_avg(accuracy, games), 6) as accuracy
from marts.backtests
where league = $league and games > 0
group by grouping sets ((season, model, baseline), (model, baseline))
order by season, log_loss, model
"""

WARNINGS = """
select unnest(split(warnings, chr(10))) as warning from meta.leagues where league = $league
"""

CALIBRATION = """
select model, games, forecast, observed
from marts.calibration
where league = $league and games > 0 and not baseline
order by model != 'form', model, bin_low
"""

CHANCES = """
select
    season, model, team,
    list(opponent) as opponents,
    list([round(1000 * p)::integer for p in [p_neutral, p_home, p_away]]) as chances
from marts.head_to_head
where
    league = $league and season between $first and $last and list_contains($seasons, season)
    and list_contains($models, model)
    and list_contains($teams, team) and list_contains($teams, opponent)
group by all
"""
