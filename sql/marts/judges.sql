-- One row per judge in a fit, where the source names judges.
select league, season, model, unnest(judges, recursive := true)
from fits.results
