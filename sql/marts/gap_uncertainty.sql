-- One row per team in a Bayesian fit: how unsure its lead over each opponent is.
with fitted as (
    select league, season, model, unnest(teams, recursive := true)
    from fits.results
)

select league, season, model, team, position, neutral_sd, home_sd
from fitted
where neutral_sd is not null
