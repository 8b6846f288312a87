-- In every fit, each win is another team's loss.
select league, format('{} in {} has {} wins and {} losses.', model, season, sum(wins), sum(losses)) as problem
from marts.rankings
group by league, season, model
having sum(wins) != sum(losses)
