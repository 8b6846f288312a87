-- One row per pairing among the fifty that a fit explains worst, the worst first.
select
    *,
    row_number() over (
        partition by league, season, model order by abs(residual) desc, home, away, neutral
    )::integer as surprise_rank
from fits.residuals
order by league, season, model, surprise_rank
