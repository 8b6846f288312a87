-- Every alias is a name that the source uses.
with spellings as (
    select league, lower(unnest(listed_as)) as spelling from core.teams
)

select format('The alias "{}" matches no team.', alias) as problem
from plan.aliases
anti join spellings on aliases.league = spellings.league and lower(alias) = spelling
order by all
