-- No team plays itself, as a careless alias can make it.
select format('{}, line {}: "{}" plays itself.', source_file, source_line, home) as problem
from staging.games
where home = away and set_aside is null and problem is null
order by source_file, source_line
