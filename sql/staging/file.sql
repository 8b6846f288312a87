-- One row per game, or entrant of a contest, of a league's results files, numbered within its season.
-- Identical rows of one file are separate games.
with line_ups as (
    select distinct
        league, season, source_file,
        home_key, away_key, home_partner_key, away_partner_key, home, away, home_partner, away_partner
    from raw.file
),

names as (
    select distinct
        league, season, source_file,
        unnest([home_key, away_key, home_partner_key, away_partner_key]) as team_key,
        unnest([home, away, home_partner, away_partner]) as team
    from line_ups
),

spellings as (  -- a team that files spell differently takes its latest spelling
    select league, team_key, arg_max(team, (season, source_file)) as team from names group by all
),

earlier_files as (
    select
        league, season, source_file,
        (sum(count(*)) over (partition by league, season order by source_file) - count(*))::bigint as rows_before
    from raw.file
    group by league, season, source_file
),

contests as (
    select
        league, season, source_file, contest_number,
        season || '-' || row_number() over (
            partition by league, season order by source_file, min(source_line), contest_number
        ) as contest_id
    from raw.file
    where contest_number is not null
    group by league, season, source_file, contest_number
),

days_in_two_files as (
    select league, date from raw.file group by all having min(source_file) != max(source_file)
),

listings as (  -- by who met; an entrant meets a contest, if that has a name
    select
        league, date, home_key, coalesce(away_key, contest) as opponent, home_partner_key, away_partner_key,
        source_file, count(outcome) as results
    from raw.file
    semi join days_in_two_files using (league, date)
    where judge is null and prompt is null
    group by all
),

repeats as (  -- as when last week's download is still in the folder
    select
        league, date, home_key, opponent, home_partner_key, away_partner_key,
        arg_max(source_file, (results, source_file)) as fullest_file
    from listings
    group by all
    having count(*) > 1
)

select
    file.league,
    season,
    source_file,
    source_line,
    season || '-' || (rows_before + number) as game_id,
    file.date,
    stage,
    home_spelling.team as home,
    away_spelling.team as away,
    home_partners.team as home_partner,
    away_partners.team as away_partner,
    contest_id,
    contest,
    place,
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
left join earlier_files using (league, season, source_file)
left join contests using (league, season, source_file, contest_number)
left join repeats
    on
        file.league = repeats.league and file.date = repeats.date
        and file.home_key = repeats.home_key and coalesce(away_key, contest) = opponent
        and file.home_partner_key is not distinct from repeats.home_partner_key
        and file.away_partner_key is not distinct from repeats.away_partner_key
left join spellings as home_spelling on file.league = home_spelling.league and file.home_key = home_spelling.team_key
left join spellings as away_spelling on file.league = away_spelling.league and file.away_key = away_spelling.team_key
left join spellings as home_partners
    on file.league = home_partners.league and file.home_partner_key = home_partners.team_key
left join spellings as away_partners
    on file.league = away_partners.league and file.away_partner_key = away_partners.team_key
