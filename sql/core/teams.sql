-- One row per team in a season, under the name that it had then.
with appearances as (
    select league, season, home as team, home_listed_as as spelling
    from staging.games
    where set_aside is null
    union
    select league, season, away as team, away_listed_as as spelling
    from staging.games
    where set_aside is null and contest_id is null
    union
    select league, season, home_partner as team, home_partner_listed_as as spelling
    from staging.games
    where set_aside is null and home_partner is not null
    union
    select league, season, away_partner as team, away_partner_listed_as as spelling
    from staging.games
    where set_aside is null and away_partner is not null
),

described as (
    select
        appearances.league,
        season::integer as season,
        appearances.team,
        coalesce(known.franchise, appearances.team) as franchise,
        coalesce(known.name, appearances.team) as name,
        known.color,
        list_sort(list_distinct(list(spelling) over team_season)) as listed_as
    from appearances
    left join staging.teams as known
        on appearances.league = known.league and spelling = known.team and first_season <= season
    window team_season as (partition by appearances.league, season, appearances.team)
    qualify row_number() over (
        team_season order by spelling = appearances.team desc, first_season desc, spelling, known.name
    ) = 1
)

select
    described.league,
    season,
    described.team,
    franchise,
    name,
    -- A team that nobody gave a colour keeps one from a palette, chosen by its franchise.
    '#' || lower(ltrim(coalesce(
        colors.color,
        described.color,
        list_extract(
            ['4477aa', 'cc3311', '228833', 'aa3377', 'ee7733', '009988', '332288', '997700'],
            1 + (md5_number(franchise) % 8)::integer
        )
    ), '#')) as color,
    listed_as
from described
left join plan.colors on described.league = colors.league and lower(described.team) = colors.team
order by all
