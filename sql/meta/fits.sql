-- One row per fit, with when it was made and the fingerprint that lets a run skip it.
select league, season, model, fingerprint, run_id, refreshed_at
from fits.results
