-- A view: one row per ordered pair on one scale, with the chance that `team` wins at each site.
with sides as (
    -- Clients read this text too, and DuckDB 1.x takes neither if() nor nested lambdas.
    select
        league, season, model, team, ability, position,
        case when one_scale then 0 else component end as scale,
        coalesce(rankings.home_effect, 0) as edge,
        case when tie_rule = 'davidson' then tie_parameter else 0 end as nu,
        case when tie_rule = 'ordinal' then tie_parameter else 0 end as theta,
        case when bayesian then coalesce(se, 0) else 0 end as own_sd
    from marts.rankings
    inner join marts.fits using (league, season, model)
    left join marts.gap_uncertainty using (league, season, model, team)
),

gaps as (
    select
        league, season, model,
        position as team_at,
        unnest(range(1, len(home_sd) + 1)) as opponent_at,
        unnest(neutral_sd) as neutral_sd,
        unnest(home_sd) as home_sd
    from marts.gap_uncertainty
),

pairs as (
    select
        us.league, us.season, us.model, us.team, them.team as opponent, us.nu, us.theta,
        us.ability - them.ability as neutral,
        neutral + us.edge as home,
        neutral - them.edge as away,
        sqrt(us.own_sd ** 2 + them.own_sd ** 2) as apart,
        coalesce(ours.home_sd, apart) as sd_home,
        coalesce(theirs.home_sd, apart) as sd_away,
        coalesce(ours.neutral_sd, apart) as sd_neutral,
        -- A grid over the normal distribution of the log-odds; one point where it is taken as known.
        case when apart = 0 then [0] else [step / 2 for step in range(-12, 13)] end as grid,
        list_sum([exp(-z * z / 2) for z in grid]) as mass
    from sides as us
    inner join sides as them using (league, season, model, scale)
    left join gaps as ours
        on
            us.league = ours.league and us.season = ours.season and us.model = ours.model
            and us.position = ours.team_at and them.position = ours.opponent_at
    left join gaps as theirs
        on
            us.league = theirs.league and us.season = theirs.season and us.model = theirs.model
            and them.position = theirs.team_at and us.position = theirs.opponent_at
    where us.team != them.team
)

-- P(win) = 1 / (1 + ν exp(−η / 2) + exp(θ − η)), averaged over the grid.
select
    league, season, model, team, opponent,
    list_sum([
        exp(-z * z / 2) / (1 + nu * exp(-(home + z * sd_home) / 2) + exp(theta - home - z * sd_home))
        for z in grid
    ]) / mass as p_home,
    list_sum([
        exp(-z * z / 2) / (1 + nu * exp(-(away + z * sd_away) / 2) + exp(theta - away - z * sd_away))
        for z in grid
    ]) / mass as p_away,
    list_sum([
        exp(-z * z / 2) / (1 + nu * exp(-(neutral + z * sd_neutral) / 2) + exp(theta - neutral - z * sd_neutral))
        for z in grid
    ]) / mass as p_neutral
from pairs
