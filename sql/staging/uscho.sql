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
    homescore as home_score,
    oppscore as away_score,
    notes,
    if(upper(type) = 'EX', 'exhibition', null) as set_aside,
    if(date is null, 'the Date is missing', null) as problem
from raw.uscho
