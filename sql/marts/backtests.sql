-- One row per season and model or baseline: how well it forecast that season's games.
with scored as (
    select
        league, season, model, baseline, margin_miss,
        if(tied, null, if(won, chance, 1 - chance)) as winners_chance,
        chance * (1 - tie_chance) - won::integer as win_error,
        (1 - chance) * (1 - tie_chance) - (not won and not tied)::integer as loss_error
    from forecasts.scored_games
)

select
    league, season, model, baseline,
    count(winners_chance)::integer as games,
    avg(-ln(winners_chance + 1e-300)) as log_loss,
    avg((1 - winners_chance) * (1 - winners_chance)) as brier,
    avg((1 + sign(round(winners_chance - 0.5, 12))) / 2) as accuracy,
    count(win_error)::integer as all_games,
    avg((win_error * win_error + loss_error * loss_error) / 2) as rps,
    avg(margin_miss) as margin_error
from scored
group by all
order by league, season, baseline, model
