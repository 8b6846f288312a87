-- One row per game of a results file, numbered within its season: identical rows are separate games.
select
    league,
    season,
    source_file,
    source_line,
    season || '-' || row_number() over (
        partition by league, season order by source_file, source_line, outcome, home, away
    ) as game_id,
    date,
    stage,
    home,
    away,
    home_score,
    away_score,
    outcome as ruling,
    case
        when sides != 'venues' then 'the source has no venues'
        when neutral then 'marked neutral by the source'
    end as neutral_reason,
    sides,
    judge,
    notes,
    details,
    set_aside
from raw.file
