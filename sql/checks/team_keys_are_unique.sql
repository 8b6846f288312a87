-- A team has one row a season.
select league, format('"{}" is in core.teams {} times in {}.', team, count(*), season) as problem
from core.teams
group by league, season, team
having count(*) > 1
