-- One row per line of a Retrosheet log, with forfeits applied and the park's owner at home.
with lines as (
    select
        *,
        try_strptime(date, '%Y%m%d')::date as game_date,
        coalesce(file_season, year(game_date)) as season,
        try_cast(home_score as usmallint) as home_runs,
        try_cast(away_score as usmallint) as away_runs
    from raw.retrosheet
    where (date, home, away) not in (('', '', ''), ('Date', 'Home', 'Visitor'))
),

-- A team owns a park if it hosted ten games there, or hosted more nowhere else.
owners as (
    select league, season, park, home as team
    from lines
    where file_kind != 'post'
    group by league, season, park, home
    qualify count(*) >= least(10, max(count(*)) over (partition by league, season, home))
)

select
    lines.league,
    lines.season,
    source_file,
    source_line,
    home || date || number as game_id,
    game_date as date,
    try_strptime(nullif(left(completion, 8), ''), '%Y%m%d')::date as known_on,
    if(file_kind = 'post', 'post', 'regular') as stage,
    home,
    away,
    home_runs as home_score,
    away_runs as away_score,
    case forfeit when 'H' then 'home' when 'V' then 'away' end as ruling,
    host.team is null and visitor.team is not null as swapped,
    case
        when host.team is null and visitor.team is null then 'neither side owns ' || lines.park
        when host.team is not null and visitor.team is not null then 'both sides own ' || lines.park
    end as neutral_reason,
    if(forfeit in ('H', 'V'), 'forfeit', null) as notes,
    if(forfeit = 'T', 'ruled no decision', null) as set_aside,
    case
        when game_date is null or length(date) != 8
            then format('the date "{}" is not a date written as yyyymmdd', date)
        when year(game_date) != lines.season
            then format('the date "{}" is not in the season {}', date, lines.season)
        when file_kind = 'fixtures' then null
        when home_runs is null or home_runs::varchar != home_score
            then format('the home score "{}" is not a whole number', home_score)
        when away_runs is null or away_runs::varchar != away_score
            then format('the visiting score "{}" is not a whole number', away_score)
        when forfeit not in ('', 'H', 'V', 'T')
            then format('the forfeit code "{}" is not H, V or T', forfeit)
    end as problem
from lines
left join owners as host
    on (lines.league, lines.season, lines.park, home) = (host.league, host.season, host.park, host.team)
left join owners as visitor
    on (lines.league, lines.season, lines.park, away) = (visitor.league, visitor.season, visitor.park, visitor.team)
