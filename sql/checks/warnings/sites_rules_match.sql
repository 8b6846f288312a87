-- Every `sites` rule places some game, and its host is a team of the league.
select format('Sites rule {} ({}) matches no game.', rule, wording) as problem
from plan.sites
anti join core.games on sites.league = games.league and rule = site_rule
union all
select format('The host of sites rule {} ({}) is no team of the league.', rule, wording) as problem
from plan.sites
anti join core.teams on sites.league = teams.league and host = lower(team)
where host is not null
order by all
