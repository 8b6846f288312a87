-- A team has one row in a fit.
select format('"{}" is ranked {} times in {} by {}.', team, count(*), season, model) as problem
from marts.rankings
group by season, model, team
having count(*) > 1
