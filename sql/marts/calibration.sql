-- One row per model or baseline and tenth of chance: how often such forecasts came true.
with binned as (
    select league, model, baseline, chance, won, least(floor(chance * 10), 9) as tenth
    from forecasts.scored_games
    where not tied and chance is not null
)

select
    league, model, baseline,
    tenth / 10 as bin_low,
    (tenth + 1) / 10 as bin_high,
    count(*)::integer as games,
    avg(chance) as forecast,
    avg(won::integer) as observed
from binned
group by all
order by league, baseline, model, bin_low
