-- One row per line of a USCHO composite schedule. A shootout has level scores, and is a tie.
with sides as (
    select unnest([home, opponent]) as team, homescore from raw.uscho
),

-- Such as "LIU or Army", "SLU / FSU" and "TBD". A name with a bare slash is real once it has a result.
placeholders as (
    select team
    from sides
    group by team
    having
        regexp_matches(team, '(?i) or | / |^(tb[ad]|to be \w+)$|\b(winner|loser|seed)\b')
        or (contains(team, '/') and count(homescore) = 0)
)

select
    league,
    year(date - interval 6 month) as season,
    source_file,
    source_line,
    concat_ws(' ', date, time, opponent, 'at', home) as game_id,
    date,
    if(notes ilike '%NCAA%', 'post', 'regular') as stage,
    home,
    opponent as away,
    homescore as home_score,
    oppscore as away_score,
    case
        when homescore = oppscore and regexp_matches(concat_ws(' ', ot, notes), '(?i)\bSO\b|shootout') then 'SO'
        when homescore is not null and regexp_matches(ot, '(?i)OT|SO') then 'OT'
    end as overtime,
    if(lower(rtrim(site, '.')) in ('vs', 'v'), 'marked neutral by the source', null) as neutral_reason,
    notes,
    case
        when upper(type) = 'EX' then 'exhibition'
        when list_has_any([home, opponent], (select list(placeholders.team) from placeholders))
            then 'the teams are not yet known'
    end as set_aside,
    case
        when date is null then 'the Date is missing'
        when lower(rtrim(site, '.')) not in ('@', 'at', 'vs', 'v') then format('the site "{}" is not @ or vs', site)
    end as problem
from raw.uscho
