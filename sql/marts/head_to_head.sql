-- A view: one row per ordered pair on one scale, with the chance that `team` wins at each site.
with sides as (
    select
        league, season, model, team, ability, tie_rule, position, neutral_sd, home_sd,
        if(one_scale, 0, component) as scale,
        coalesce(rankings.home_effect, 0) as edge,
        coalesce(tie_parameter, 0) as tie_parameter,
        if(bayesian, coalesce(se, 0), 0) as own_sd
    from marts.rankings
    inner join marts.fits using (league, season, model)
    left join marts.gap_uncertainty using (league, season, model, team)
),

pairs as (
    select
        league, season, model, us.team, them.team as opponent, us.tie_rule, us.tie_parameter,
        us.ability - them.ability as gap,
        sqrt(us.own_sd ** 2 + them.own_sd ** 2) as apart,
        [
            [gap + us.edge, coalesce(us.home_sd[them.position], apart)],
            [gap - them.edge, coalesce(them.home_sd[us.position], apart)],
            [gap, coalesce(us.neutral_sd[them.position], apart)]
        ] as sites,
        -- A grid over the normal distribution of the gap; one point where it is taken as known.
        if(apart = 0, [0], [step / 2 for step in range(-12, 13)]) as grid
    from sides as us
    inner join sides as them using (league, season, model, scale)
    where us.team != them.team
),

averaged as (
    select
        *,
        [
            list_sum([
                exp(-z * z / 2) / (1 + if(
                    tie_rule = 'davidson',
                    tie_parameter * exp(-(site[1] + z * site[2]) / 2) + exp(-(site[1] + z * site[2])),
                    exp(tie_parameter - (site[1] + z * site[2]))
                ))
                for z in grid
            ]) / list_sum([exp(-z * z / 2) for z in grid])
            for site in sites
        ] as chances
    from pairs
)

select league, season, model, team, opponent, chances[1] as p_home, chances[2] as p_away, chances[3] as p_neutral
from averaged
