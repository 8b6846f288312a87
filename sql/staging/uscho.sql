-- One row per line of a USCHO composite schedule. A shootout has level scores, and is a tie.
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
    try_cast(homescore as double) as home_score,
    try_cast(oppscore as double) as away_score,
    notes,
    if(upper(type) = 'EX', 'exhibition', null) as set_aside,
    case
        when date is null then 'the Date is missing'
        when not regexp_full_match(homescore, '\d+(\.0+)?')
            then format('the HomeScore "{}" is not a whole number', homescore)
        when not regexp_full_match(oppscore, '\d+(\.0+)?')
            then format('the OppScore "{}" is not a whole number', oppscore)
    end as problem
from raw.uscho
