-- Every fit converged, and its figures are finite.
select league, format('The model {} did not converge to finite figures in {}.', model, season) as problem
from fits.results
where
    overview.converged is not true
    or not isfinite(overview.home_effect)
    or not list_bool_and([
        coalesce(isfinite(team.ability) and isfinite(coalesce(team.se, 0)), false) for team in rankings
    ])
