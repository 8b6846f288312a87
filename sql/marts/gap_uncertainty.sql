-- One row per team in a Bayesian fit: how unsure its lead over each opponent is.
select league, season, model, team, position, neutral_sd, home_sd
from fits.teams
where neutral_sd is not null
