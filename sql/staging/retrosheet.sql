-- One row per line of a Retrosheet log or schedule, and per listing of the Stats API (`in_season`),
-- with forfeits applied and the park's owner at home.
with lines as not materialized (
    select
        *,
        try_strptime(date, '%Y%m%d')::date as game_date,
        coalesce(file_season, year(game_date)) as season,
        file_kind in ('regular', 'post') as is_logged,
        file_kind = 'in_season' as is_from_mlb,
        if(file_kind = 'post' or game_type != 'R', 'post', 'regular') as stage,
        home || date || number as game_id,
        -- The Stats API's states: final, game over, and two of a forfeit. Live games have scores too.
        is_logged or coalesce(state in ('F', 'O', 'Q', 'R'), false) as is_over,
        if(is_over, try_cast(home_score as usmallint), null) as home_runs,
        if(is_over, try_cast(away_score as usmallint), null) as away_runs
    from raw.retrosheet
    where file_kind = 'in_season' or (date, home, away) not in (('', '', ''), ('Date', 'Home', 'Visitor'))
),

stand_ins as (
    select * from lines where not is_logged
),

-- A log replaces what stood in for it, as far as it goes.
logged as (
    select league, season, stage, max(game_date) as last_day, list(game_id) as game_ids
    from lines
    where is_logged and season in (select stand_ins.season from stand_ins)
    group by all
),

-- The Stats API lists a postponed or suspended game twice, under one key.
judged as (
    select
        stand_ins.* exclude (completion),
        max(completion) over listings as completion,
        case
            when game_date < last_day or list_contains(game_ids, game_id) then 'replaced by the log'
            when not is_from_mlb then null
            when game_type not in ('R', 'F', 'D', 'L', 'W') then 'not a league game (gameType ' || game_type || ')'
            when
                row_number() over (
                    listings order by is_over desc, state = 'D', source_file desc, source_line desc
                ) > 1
                then if(state = 'D', 'postponed', 'listed again')
            when state = 'C' then 'cancelled'
            when stand_ins.stage = 'post' and not is_over and game_id || away is null
                then 'the teams are not yet known'
        end as set_aside
    from stand_ins
    left join logged using (league, season, stage)
    window listings as (partition by stand_ins.league, game_key)
),

games as not materialized (
    select *, if(forfeit = 'T', 'ruled no decision', null) as set_aside from lines
    where is_logged
    union all by name
    select
        -- A game that awaits a new date may share its day and number with another.
        * replace (
            if(
                is_from_mlb and row_number() over (
                    partition by league, game_id, set_aside order by is_over desc, state = 'D', game_key
                ) > 1,
                game_id || '-' || game_key,
                game_id
            ) as game_id
        )
    from judged
),

-- A team owns a park if it hosted ten games there, or hosted more nowhere else.
-- Each publisher has its own ids for parks.
owners as (
    select league, season, is_from_mlb, park, home as team
    from games
    where stage = 'regular' and coalesce(set_aside, '') not in ('postponed', 'listed again', 'cancelled')
    group by league, season, is_from_mlb, park, home
    qualify count(*) >= least(10, max(count(*)) over (partition by league, season, is_from_mlb, home))
),

-- The seasons whose parks are known from each publisher, and whether it has only part of them.
seasons as (
    select league, season, is_from_mlb, coalesce(bool_or(partial), false) as is_partial
    from lines
    where stage = 'regular'
    group by all
),

coverage as (
    select league, season, bool_and(is_partial) as is_partial from seasons group by all
)

select
    games.league,
    games.season,
    source_file,
    source_line,
    game_id,
    game_date as date,
    try_strptime(nullif(left(completion, 8), ''), '%Y%m%d')::date as known_on,
    stage,
    home,
    away,
    home_runs as home_score,
    away_runs as away_score,
    case forfeit when 'H' then 'home' when 'V' then 'away' end as ruling,
    host.team is null and visitor.team is not null as swapped,
    case
        when seasons.season is null then null
        when host.team is null and visitor.team is null then 'neither side owns ' || games.park
        when host.team is not null and visitor.team is not null then 'both sides own ' || games.park
    end as neutral_reason,
    if(forfeit in ('H', 'V'), 'forfeit', null) as notes,
    details,
    coverage.is_partial as partial,
    set_aside,
    case
        when game_date is null or length(date) != 8
            then format('the date "{}" is not a date written as yyyymmdd', date)
        when year(game_date) != games.season
            then format('the date "{}" is not in the season {}', date, games.season)
        when games.is_from_mlb and game_key || game_type || state is null
            then 'a game lacks its gamePk, gameType or codedGameState'
        when not regexp_full_match(state, '[FOQRSPIMNTUDCWX]')
            then format('game {} has the unknown codedGameState "{}"', game_key, state)
        when games.is_from_mlb and set_aside is null and home || away is null
            then format('game {} has a team that is not one of the thirty clubs', game_key)
        when state in ('Q', 'R') then if(forfeit = '', format('game {} was forfeited to neither side', game_key), null)
        when not is_over then null
        when home_runs is null or home_runs::varchar != home_score
            then format('the home score "{}" is not a whole number', coalesce(home_score, ''))
        when away_runs is null or away_runs::varchar != away_score
            then format('the visiting score "{}" is not a whole number', coalesce(away_score, ''))
        when forfeit not in ('', 'H', 'V', 'T')
            then format('the forfeit code "{}" is not H, V or T', forfeit)
    end as problem
from games
left join seasons using (league, season, is_from_mlb)
left join coverage using (league, season)
left join owners as host
    on (games.league, games.season, games.park, home) = (host.league, host.season, host.park, host.team)
left join owners as visitor
    on (games.league, games.season, games.park, away) = (visitor.league, visitor.season, visitor.park, visitor.team)
-- The postseason files hold every year, also those that have no log here.
where games.season is null or coverage.season is not null
