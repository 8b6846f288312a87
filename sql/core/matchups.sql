-- One row per pairing and kind of site, with the results counted.
select
    league, season, stage, home, away, neutral,
    count(*) filter (outcome = 'home') as home_wins,
    count(*) filter (outcome = 'away') as away_wins,
    count(*) filter (outcome = 'tie') as ties,
    home_partner, away_partner
from core.games
where outcome is not null
group by all
order by all
