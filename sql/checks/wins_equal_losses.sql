-- In every fit, each win is another team's loss.
select format('{} in {} has {} wins and {} losses.', model, season, sum(wins), sum(losses)) as problem
from fits.rankings
group by season, model
having abs(sum(wins) - sum(losses)) > 1e-3  -- shares of a win are not whole
