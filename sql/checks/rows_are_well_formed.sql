-- Every source row can be read.
select format('{}, line {}: {}.', source_file, source_line, problem) as problem
from staging.games
where problem is not null
order by source_file, source_line
