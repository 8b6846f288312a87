-- No team plays itself, as a careless alias can make it.
select
    format(
        '{}, line {}: "{}" plays itself.', source_file, source_line, list_mode([home, away, home_partner, away_partner])
    ) as problem
from staging.games
where
    (home in (away, home_partner, away_partner) or away in (home_partner, away_partner) or home_partner = away_partner)
    and set_aside is null and problem is null
order by source_file, source_line
