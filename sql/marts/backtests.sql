-- One row per season and model or baseline: how well it forecast the games that had a winner.
with winners as (
    select league, season, model, baseline, if(won, chance, 1 - chance) as given
    from forecasts.scored_games
)

select
    league, season, model, baseline,
    count(*)::integer as games,
    avg(-ln(greatest(given, 1e-15))) as log_loss,
    avg((1 - given) * (1 - given)) as brier,
    avg((1 + sign(round(given - 0.5, 12))) / 2) as accuracy
from winners
group by all
order by league, season, baseline, model
