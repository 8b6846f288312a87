-- One row per source row of the seasons asked for, with aliases applied and the outcome decided.
-- `listed` is the source's own model. This gives the type of each column that a source may leave out.
with optional as (
    select
        null::date as date, null::date as known_on, null::double as home_score, null::double as away_score,
        null::varchar as ruling, null::varchar as overtime, null::varchar as neutral_reason, null::boolean as swapped,
        null::varchar as sides, null::varchar as judge, null::varchar as prompt, null::varchar as notes,
        null::double as market_home_win, null::double as market_tie, null::double as market_margin,
        null::map (varchar, varchar) as details, null::boolean as partial, null::varchar as set_aside,
        null::double as home_share, null::double as margin, null::varchar as problem,
        null::varchar as home_partner, null::varchar as away_partner,
        null::varchar as contest_id, null::varchar as contest, null::double as place
    where false
),

sources as (
    select * from listed
    union all by name
    select * from optional
)

select
    sources.* exclude (home, away, home_partner, away_partner, ruling, problem),
    home as home_listed_as,
    away as away_listed_as,
    coalesce(home_alias.team, home) as home,
    coalesce(away_alias.team, away) as away,
    home_partner as home_partner_listed_as,
    away_partner as away_partner_listed_as,
    coalesce(home_partner_alias.team, home_partner) as home_partner,
    coalesce(away_partner_alias.team, away_partner) as away_partner,
    case
        when ruling is not null then ruling
        when home_score > away_score then 'home'
        when home_score < away_score then 'away'
        when home_score = away_score then 'tie'
    end as outcome,
    case
        when problem is not null or set_aside is not null or contest_id is not null then problem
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
left join plan.aliases as home_partner_alias
    on sources.league = home_partner_alias.league and lower(home_partner) = lower(home_partner_alias.alias)
left join plan.aliases as away_partner_alias
    on sources.league = away_partner_alias.league and lower(away_partner) = lower(away_partner_alias.alias)
where season is null or seasons is null or list_contains(seasons, season)
