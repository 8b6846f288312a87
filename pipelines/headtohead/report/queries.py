"""What the pages need from the warehouse. All but the first are about one league, `$league`.

A query that could return a row for each of 50,000 teams takes a limit, `$most`, or a list of teams.
"""

LEAGUES = "from meta.leagues order by league"

KIND = """
with games as (
    select
        coalesce(bool_or(sides = 'venues'), false) as venues,
        count(judge) > 0 as judged,
        count(*) filter (outcome = 'tie') > 0 as ties,
        count(home_partner) + count(away_partner) > 0 as doubles,
        count(outcome) as results,
        count(*) - count(outcome) as fixtures,
        min(date) as first_day
    from core.games
    where league = $league
)

from games cross join (select count(*) > 0 as contests from core.placings where league = $league)
"""

# The fingerprint stands for all that a fit determines, such as its head-to-head chances.
FITS = """
with totals as (
    select
        season, model,
        round(avg(ability ** 2), 9) as mean_square,
        round(avg(coalesce(se, 0) ** 2), 9) as mean_variance,
        round(avg(coalesce(contests, wins + losses + ties)), 6) as mean_games,
        count(*) filter (coalesce(contests, wins + losses + ties) < 5) as with_few_games,
        sum(ties) > 0 and count(contests) = 0 as has_ties
    from marts.rankings
    where league = $league
    group by all
)

select fits.*, totals.* exclude (season, model), made.fingerprint
from marts.fits as fits
inner join totals using (season, model)
left join meta.fits as made using (league, season, model)
where league = $league
order by season, model != 'home', model != 'plain', model
"""

# The first `$most` teams of a season's main model, and the first `$compared` in its other models.
TEAMS = """
with ranked as (
    select
        season, model, component, rankings.rank, team, rankings.name, franchise, color,
        rankings.ability, se, rank_low, rank_high, elo, p_best,
        coalesce(ability_low, rankings.ability) as ability_low,
        coalesce(ability_high, rankings.ability) as ability_high,
        rankings.wins, rankings.losses, rankings.ties, contests, firsts, infit, outfit,
        win_pct, balanced_win_pct, schedule_strength,
        if(one_scale, 0, component) as scale,
        count(*) over same_scale as scale_size,
        round(avg(rankings.ability) over same_scale, 9) + 0 as scale_mean,
        row_number() over (partition by season, model order by scale, rankings.rank, team) as line,
        dense_rank() over (
            partition by season order by model != 'home', model != 'plain', model
        ) = 1 as main
    from marts.rankings as rankings
    left join marts.win_pct_comparison using (league, season, model, team, component)
    left join core.teams using (league, season, team)
    inner join marts.fits using (league, season, model)
    where league = $league
    window same_scale as (partition by season, model, if(one_scale, 0, component))
)

select * exclude (line, main, scale)
from ranked
qualify min(line) filter (main) over (partition by season, team) <= if(main, $most, $compared)
order by season, model, line
"""

CALENDAR = """
with played as (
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
    union all
    select
        season, min(date), max(date), 0, count(distinct contest_id) filter (stage = 'post'), false
    from core.placings
    where league = $league
    group by season
)

from played left join (from meta.seasons where league = $league) using (season)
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
    where league = $league and model = $model and date is not null
    window whole_season as (partition by season)
),

thinned as (
    select
        season, team,
        arg_max([date - date '0001-01-01' + 1, ability, ability_low, ability_high], date) as step
    from days
    semi join (select unnest($seasons) as season, unnest($teams) as team) using (season, team)
    group by season, team, ceil(40 * elapsed / span)
)

select season, team, list(step order by step[1]) as path
from thinned
group by all
"""

STANDINGS = """
select standings.*, franchise, color
from marts.standings as standings
inner join core.teams using (league, season, team)
where
    league = $league and place <= $most
    and (rules != 'plain' or list_contains($simulated, season))
order by season, place, team
"""

SEASON_ODDS = "select * exclude (place_chances) from marts.season_odds where league = $league"

ODDS_HISTORY = """
select season, team, as_of, columns('^p_')
from marts.odds_history
where league = $league
order by season, as_of, team
"""

# A fixture is overdue if later games have results. The first `$most` of either kind are listed.
FIXTURES = """
with progress as (
    select max(date) as last_day from core.games where league = $league and outcome is not null
),

sides as (
    select season, team, {team: team, name: name, franchise: franchise, color: color} as side
    from core.teams
    where league = $league
)

select
    predictions.* replace (
        if(home_partner is null, hosts.side, struct_update(
            hosts.side, name := hosts.side.name || ' and ' || home_partner, franchise := null
        )) as home,
        if(away_partner is null, guests.side, struct_update(
            guests.side, name := guests.side.name || ' and ' || away_partner, franchise := null
        )) as away
    ),
    coalesce(date < last_day, false) as overdue,
    count(*) over (partition by overdue) as of_its_kind
from marts.predictions as predictions
cross join progress
inner join sides as hosts on predictions.season = hosts.season and predictions.home = hosts.team
inner join sides as guests on predictions.season = guests.season and predictions.away = guests.team
where league = $league
qualify row_number() over (partition by overdue order by date, game_id) <= $most
order by date, game_id
"""

# The stakes of each game for its two sides, and for others where they exceed simulation noise.
STAKES = """
select game_id, team, goal, if_home_wins, if_away_wins, swing
from marts.leverage
where
    league = $league and swing >= 0.005 and swing > 3 * swing_se
    and (team in (home, away) or list_contains($week, game_id))
order by swing desc, game_id, team
"""

BRACKETS = """
select odds.*, franchise, color
from marts.bracket_odds as odds
inner join core.teams using (league, season, team)
where league = $league
order by season, bracket, seed, round_number
"""

# A row without a season pools them all.
BACKTESTS = """
select
    season, model, baseline, sum(games)::bigint as scored,
    round(weighted_avg(log_loss, games), 6) as log_loss,
    round(weighted_avg(brier, games), 6) as brier,
    round(weighted_avg(accuracy, games), 6) as accuracy,
    round(weighted_avg(rps, all_games), 6) as rps,
    round(weighted_avg(margin_error, all_games), 6) as margin_error
from marts.backtests
where league = $league and games > 0
group by grouping sets ((season, model, baseline), (model, baseline))
order by season, log_loss, model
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

# The first game to come of each pair at each venue, which is the one that `predict` uses.
MEETINGS = """
select model, date, home, away, neutral, p_home, p_tie, p_away
from marts.predictions
where
    league = $league and season = $season
    and list_contains($teams, home) and list_contains($teams, away)
    and home_partner is null and away_partner is null
qualify row_number() over (
    partition by least(home, away), greatest(home, away), if(neutral, null, home)
    order by date, game_id
) = 1
order by date, game_id
limit $most
"""

# Each franchise's last `$most` results from its given season on, and its next `$most` games.
TEAM_GAMES = """
with sides as (
    select
        season, game_id, date, stage, neutral, outcome, home_score, away_score,
        unnest([true, false]) as first,
        unnest([home, away]) as team,
        unnest([away, home]) as opponent,
        unnest([home_partner, away_partner]) as partner,
        unnest([away_partner, home_partner]) as their_partner
    from core.games
    where league = $league
),

players as (
    from sides
    union all
    select * replace (partner as team, team as partner) from sides where partner is not null
),

teams as (
    select *, {name: name, franchise: franchise, color: color} as named
    from core.teams
    where league = $league
),

listed as (
    select players.*, franchise, count(*) over same_kind as of_its_kind
    from players
    inner join teams using (season, team)
    inner join (select unnest($franchises) as franchise, unnest($seasons) as since)
        using (franchise)
    where season = since or (season > since and outcome is null)
    window same_kind as (partition by franchise, outcome is null)
    qualify row_number() over (
        same_kind
        order by if(outcome is null, date, null), date desc, length(game_id) desc, game_id desc
    ) <= $most
)

select
    listed.* exclude (opponent, partner, their_partner),
    teams.named as opponent, ours.named as partner, theirs.named as their_partner,
    predictions.* exclude (league, season, game_id, date, home, away, neutral)
from listed
inner join teams on listed.season = teams.season and listed.opponent = teams.team
left join teams as ours on listed.season = ours.season and listed.partner = ours.team
left join teams as theirs on listed.season = theirs.season and listed.their_partner = theirs.team
left join (from marts.predictions where league = $league) as predictions using (game_id)
order by listed.date, length(game_id), game_id, first
"""

# Each entrant's last `$most` races or ballots in its given season.
PLACINGS = """
select team, contest_id, contest, date, place, entrants, count(*) over own as of_its_kind
from core.placings
semi join (select unnest($teams) as team, unnest($seasons) as season) using (team, season)
where league = $league
window own as (partition by team)
qualify row_number() over (
    own order by date desc, length(contest_id) desc, contest_id desc
) <= $most
order by date desc, length(contest_id) desc, contest_id desc, team
"""

JUDGES = """
select season, model, judge, games, infit, outfit
from marts.judges
where league = $league and infit is not null
qualify row_number() over (partition by season, model order by infit desc, judge) <= $most
order by infit desc, judge
"""

PLAYERS = """
select season, team, role, name, starts, effect, effect_low, effect_high
from marts.players
where league = $league and model = $model and starts > 0
qualify row_number() over (partition by season, team order by starts desc, role, player) <= $most
order by season, team, role, starts desc, player
"""
