-- One row per game in a reply of the NHL. A shootout's winner has one more goal, and wins.
with listings as (
    select
        *,
        game_state in ('FINAL', 'OFF') as is_over,
        -- Saved weeks may overlap, and a postponed game is listed twice.
        row_number() over (
            partition by league, game_id
            order by is_over desc, schedule_state = 'OK' desc, source_file desc, source_line desc
        ) as recency
    from raw.nhl
)

select
    league,
    try_cast(left(season, 4) as integer) as season,
    source_file,
    source_line,
    game_id,
    try_cast(date as date) as date,
    if(game_type = '3', 'post', 'regular') as stage,
    home,
    away,
    if(is_over, try_cast(home_score as usmallint), null) as home_score,
    if(is_over, try_cast(away_score as usmallint), null) as away_score,
    if(is_over and last_period in ('OT', 'SO'), last_period, null) as overtime,
    case
        when neutral_site = 'True' then 'marked neutral by the source'
        when listings.date between '2020-07-01' and '2020-09-30'
            then 'the 2020 playoffs were held without fans in Toronto and Edmonton'
    end as neutral_reason,
    nullif(concat_ws('; ', event, venue, nullif(last_period, 'REG')), '') as notes,
    case
        when game_type = '1' then 'preseason'
        when game_type not in ('2', '3') then 'not a league game (gameType ' || game_type || ')'
        when recency > 1 then 'listed again in another reply'
        when schedule_state = 'CNCL' then 'cancelled'
        when not is_over and 'TBD' in (home, away) then 'the teams are not yet known'
    end as set_aside,
    case
        when game_id is null or game_type is null or game_state is null
            then 'a game lacks its id, gameType or gameState'
        when try_cast(left(listings.season, 4) as integer) is null
            then format('game {} has no season', game_id)
        when try_cast(listings.date as date) is null
            then format('the date "{}" of game {} is not a date', listings.date, game_id)
        when
            is_over and game_type in ('2', '3') and coalesce(schedule_state, '') != 'CNCL'
            and not regexp_full_match(concat(listings.home_score, ' ', listings.away_score), '\d+ \d+')
            then format('game {} is over, but its scores are not two whole numbers', game_id)
    end as problem
from listings
