-- One row per game, played or to come. Unless the site is neutral, `home` really was at home.
with ruled as (
    select games.league, game_id, min(rule) as site_rule, arg_min_null(host, rule) as host
    from staging.games
    inner join plan.sites on games.league = sites.league
    where
        (sites.notes is null or contains(lower(games.notes), lower(sites.notes)))
        and (sites.date is null or games.date = sites.date)
        and list_has_all([lower(home), lower(away)], sites.teams)
    group by all
),

sited as (
    select
        games.* exclude (neutral_reason, swapped, sides),
        site_rule,
        -- A rule that names a host gives venues to a source that had none.
        if(
            games.league in (select league from plan.sites where host is not null),
            'venues',
            coalesce(games.sides, 'venues')
        ) as sides,
        case
            when host in (lower(home), lower(away)) then null
            when site_rule is not null then 'sites rule ' || site_rule
            when venues = 'detected' or games.sides != 'venues' then games.neutral_reason
        end as neutral_reason,
        coalesce(if(site_rule is null, games.swapped and venues = 'detected', host = lower(away)), false) as swapped
    from staging.games
    inner join plan.leagues on games.league = leagues.league
    left join ruled on games.league = ruled.league and games.game_id = ruled.game_id
    where set_aside is null and contest_id is null
)

select
    league,
    season::integer as season,
    game_id,
    date,
    stage,
    if(swapped, sited.away, sited.home) as home,
    if(swapped, sited.home, sited.away) as away,
    if(swapped, sited.away_score, sited.home_score) as home_score,
    if(swapped, sited.home_score, sited.away_score) as away_score,
    case
        when swapped and sited.outcome = 'home' then 'away'
        when swapped and sited.outcome = 'away' then 'home'
        else sited.outcome
    end as outcome,
    neutral_reason is not null as neutral,
    neutral_reason,
    source_file,
    coalesce(known_on, date) as known_on,
    swapped,
    site_rule,
    sides,
    judge,
    prompt,
    overtime,
    notes,
    if(swapped, 1 - sited.market_home_win, sited.market_home_win) as market_home_win,
    if(swapped, 1 - sited.home_share, sited.home_share) as home_share,
    if(swapped, -1, 1) * coalesce(sited.margin, sited.home_score - sited.away_score) as margin,
    market_tie,
    if(swapped, -sited.market_margin, sited.market_margin) as market_margin,
    if(swapped, sited.away_partner, sited.home_partner) as home_partner,
    if(swapped, sited.home_partner, sited.away_partner) as away_partner,
    to_json(details)::varchar as details  -- DuckDB 1.0 cannot open a column of empty maps or lists
from sited
order by season, date, source_line
