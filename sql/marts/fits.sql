-- One row per fit of a model to a league's season.
select league, season, model, unnest(overview), stages
from fits.results
order by league, season, model
