-- One row per line of nflverse's games.csv, with what was known before kick-off.
with lines as (
    select
        *,
        try_cast(home_moneyline as double) as home_line,
        try_cast(away_moneyline as double) as away_line,
        -- What a moneyline implies, before the bookmaker's margin is taken out.
        if(home_line < 0, -home_line, 100) / (abs(home_line) + 100) as home_implied,
        if(away_line < 0, -away_line, 100) / (abs(away_line) + 100) as away_implied
    from raw.nflverse
)

select
    league,
    try_cast(season as integer) as season,
    source_file,
    source_line,
    game_id,
    gameday as date,
    if(upper(game_type) = 'REG', 'regular', 'post') as stage,
    home_team as home,
    away_team as away,
    home_score,
    away_score,
    if(home_score is not null and try_cast(overtime as boolean), 'OT', null) as overtime,
    if(lower(location) = 'neutral', 'marked neutral by the source', null) as neutral_reason,
    home_implied / (home_implied + away_implied) as market_home_win,
    try_cast(spread_line as double) as market_margin,
    map {
        'rest': (try_cast(home_rest as integer) - try_cast(away_rest as integer))::varchar,
        'home_rest': home_rest,
        'away_rest': away_rest,
        'home_qb': home_qb_id,
        'away_qb': away_qb_id,
        'home_qb_name': home_qb_name,
        'away_qb_name': away_qb_name,
        'div_game': div_game,
        'week': week
    } as details,
    if(upper(game_type) = 'PRE', 'preseason', null) as set_aside,
    case
        when game_id is null then 'the game_id is missing'
        when try_cast(lines.season as integer) is null
            then format('the season "{}" is not a year', coalesce(lines.season, ''))
        when gameday is null then 'the gameday is missing'
        when upper(coalesce(game_type, '')) not in ('PRE', 'REG', 'WC', 'DIV', 'CON', 'SB')
            then format('the game_type "{}" is not REG, WC, DIV, CON or SB', coalesce(game_type, ''))
        when lower(location) not in ('home', 'neutral')
            then format('the location "{}" is not Home or Neutral', location)
    end as problem
from lines
