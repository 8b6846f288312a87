-- One row per source row of the seasons being read, with aliases applied and the outcome decided.
with sources as (
    select null::varchar as prompt, null::varchar as overtime, null::double as market_tie, null::double as market_margin
    where false
    union all by name
    select * from staging.retrosheet
    union all by name
    select * from staging.nflverse
    union all by name
    select * from staging.nhl
    union all by name
    select * from staging.uscho
    union all by name
    select * from staging.file
)

select
    sources.* exclude (home, away, ruling, problem),
    home as home_listed_as,
    away as away_listed_as,
    coalesce(home_alias.team, home) as home,
    coalesce(away_alias.team, away) as away,
    case
        when ruling is not null then ruling
        when home_score > away_score then 'home'
        when home_score < away_score then 'away'
        when home_score = away_score then 'tie'
    end as outcome,
    case
        when problem is not null or set_aside is not null then problem
        when coalesce(home, '') = '' or coalesce(away, '') = '' then 'a team is missing'
        when ruling is null and (home_score is null) != (away_score is null)
            then 'only one side has a score'
    end as problem
from sources
inner join plan.leagues on sources.league = leagues.league
left join plan.aliases as home_alias
    on sources.league = home_alias.league and lower(home) = lower(home_alias.alias)
left join plan.aliases as away_alias
    on sources.league = away_alias.league and lower(away) = lower(away_alias.alias)
where season is null or seasons_read is null or list_contains(seasons_read, season)
