-- A team has one row a season.
select format('"{}" is in core.teams {} times in {}.', team, count(*), season) as problem
from core.teams
group by season, team
having count(*) > 1
