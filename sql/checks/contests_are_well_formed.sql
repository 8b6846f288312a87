-- No entrant is in a contest twice, as a careless alias can make it, and no league also has games.
select format('{}, line {}: "{}" is in this contest twice.', min(source_file), max(source_line), team) as problem
from core.placings
group by contest_id, team
having count(*) > 1
union all
select
    format(
        '{} holds races or ballots, and {} holds games of two sides. Give each kind a league of its own.',
        placings.source_file, games.source_file
    ) as problem
from (select min(source_file) as source_file from core.placings) as placings
cross join (select min(source_file) as source_file from core.games) as games
where placings.source_file is not null and games.source_file is not null
