-- Under maximum likelihood, each team is expected to win as many games as it did.
select
    format(
        '{} in {} expects {:.3f} wins of "{}", not {}.', model, season, expected_wins, team, counted_wins
    ) as problem
from fits.teams
where abs(expected_wins - counted_wins) > 1e-4 * (1 + counted_wins)
