-- One row per season and player of a model with `players`: what that player adds by starting.
select
    league, season, model, role, player, name, team,
    starts, start_chance, effect, se, effect_low, effect_high
from fits.players
order by league asc, season asc, model asc, role asc, effect desc, player asc
