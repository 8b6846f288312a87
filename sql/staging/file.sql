-- One row per game of a league's results files, numbered within its season.
-- Identical rows of one file are separate games.
with names as (
    select league, season, source_file, home_key as team_key, home as team from raw.file
    union
    select league, season, source_file, away_key as team_key, away as team from raw.file
),

spellings as (  -- a team that files spell differently takes its latest spelling
    select league, team_key, arg_max(team, (season, source_file)) as team from names group by all
),

listings as (
    select league, date, home_key, away_key, source_file, count(outcome) as results
    from raw.file
    where date is not null and judge is null and prompt is null
    group by all
),

overlaps_between_files as (  -- as when last week's download is still in the folder
    select league, date, home_key, away_key, arg_max(source_file, (results, source_file)) as fullest_file
    from listings
    group by all
    having count(*) > 1
)

select
    file.league,
    season,
    source_file,
    source_line,
    season || '-' || row_number() over (
        partition by file.league, season order by source_file, source_line, outcome, home, away
    ) as game_id,
    file.date,
    stage,
    home_spelling.team as home,
    away_spelling.team as away,
    home_score,
    away_score,
    margin,
    home_share,
    outcome as ruling,
    overtime,
    case
        when sides != 'venues' then 'the source has no venues'
        when neutral then 'marked neutral by the source'
    end as neutral_reason,
    sides,
    judge,
    prompt,
    notes,
    market_home_win,
    market_tie,
    details,
    if(fullest_file != source_file, 'is also in ' || fullest_file, set_aside) as set_aside
from raw.file
left join overlaps_between_files using (league, date, home_key, away_key)
left join spellings as home_spelling on file.league = home_spelling.league and file.home_key = home_spelling.team_key
left join spellings as away_spelling on file.league = away_spelling.league and file.away_key = away_spelling.team_key
