-- One row per source row that is no game, with the reason.
select league, source_file, source_line, set_aside as reason, season::integer as season
from staging.games
where set_aside is not null
order by all
