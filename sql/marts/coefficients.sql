-- One row per term of a fit, coded against the reference team as R prints it.
select league, season, model, unnest(coefficients, recursive := true)
from fits.results
