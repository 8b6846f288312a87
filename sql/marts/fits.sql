-- One row per fit of a model to a league's season.
select * exclude (fingerprint, run_id, refreshed_at)
from fits.results
order by league, season, model
