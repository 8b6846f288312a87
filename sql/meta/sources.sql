-- One row per file that a league was last refreshed from, with its checksum.
with files as (
    select source_file, url, bytes, sha256 from staging.files
    union
    select source_file, null as url, bytes, sha256 from plan.model_files
)

select league, files.*, run_id, refreshed_at
from files
cross join plan.leagues
order by source_file
