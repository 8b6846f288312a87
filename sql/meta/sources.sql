-- One row per file that a league was last refreshed from, with its checksum.
with files as (
    select * from downloads.retrosheet
    union all
    select * from downloads.nflverse
    union all
    select * from downloads.nhl
    union all
    select * from downloads.uscho
    union all
    select * from downloads.file
)

select files.*, run_id, refreshed_at
from files
inner join plan.leagues using (league)
order by league, source_file
