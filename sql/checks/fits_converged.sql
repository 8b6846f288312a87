-- Every fit converged, and its figures are finite.
with faulty as (
    select season, model from fits.results where converged is not true or not isfinite(home_effect)
    union
    select season, model from fits.rankings where (isfinite(ability) and isfinite(coalesce(se, 0))) is not true
)

select format('The model {} did not converge to finite figures in {}.', model, season) as problem
from faulty
order by all
