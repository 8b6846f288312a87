"""Simulated studies whose true abilities are known, and how often a fit's claims hold on them."""

from dataclasses import replace

import numpy as np

from ratings.games import aligned, fit, large_schedule, play, schedule


def centred(values):
    return values - values.mean()


def league(rng, teams=20, games=380, sd=0.6, nu=0.0, shape="random", home=0.3):
    """Ties are Davidson's. The truth is on the scale of `half`, where a tie is half a win."""
    ability = rng.normal(0, sd, teams)
    first, second = large_schedule(rng, shape, teams, games)
    log_odds = ability[first] - ability[second] + home
    return play(rng, teams, first, second, log_odds, nu, bool(home)), centred(ability)


def with_ties(rng, share, **options):
    """About this share of games are tied, and a side's expected score stays logistic."""
    ability = rng.normal(0, options.get("sd", 0.6), teams := options.get("teams", 20))
    first, second = schedule(rng, teams, options.get("games", 380))
    score = 1 / (1 + np.exp(ability[second] - ability[first] - 0.3))
    tie = np.minimum(4.5 * share * score * (1 - score), 2 * np.minimum(score, 1 - score))
    luck = rng.random(len(score))
    wins, losses = 1.0 * (luck < score - tie / 2), 1.0 * (luck > score + tie / 2)
    games = play(rng, teams, first, second, score)
    return replace(games, first_wins=wins, second_wins=losses, ties=1 - wins - losses), centred(
        ability
    )


def votes(rng, prompts, effect, teams=12, games=1500, judges=0, uneven=False, sd=0.6, slope=0.0):
    """Each prompt, and each judge, shifts every ability and the weight of the column x.

    The shifts are logistic-normal, which flattens the average curve by a known factor.
    """
    ability = rng.normal(0, sd, teams)
    first, second = schedule(rng, teams, games)
    x = rng.normal(size=games)
    log_odds, variance, labels = ability[first] - ability[second] + slope * x, 0, {}
    for role, count in (("prompt", prompts), ("judge", judges)):
        if count:
            sizes = 1 / np.arange(1, count + 1) ** (0.7 * uneven)
            label = rng.choice(count, games, p=sizes / sizes.sum())
            shifts = rng.normal(0, effect, (count, teams + 1))
            log_odds += shifts[label, first] - shifts[label, second]
            log_odds += bool(slope) * shifts[label, -1] * x / 2
            variance += effect**2 * (2 + bool(slope) / 4)
            labels[role] = label.astype(str).astype(object)
    games = play(rng, teams, first, second, log_odds, 0, False, columns={"x": x}, **labels)
    flattening = (1 + 0.346 * variance) ** -0.5  # Zeger, Liang and Albert (1988)
    return games, centred(ability) * flattening, slope * flattening


def paired(rng, teams, rounds, sd, by):
    """Each round pairs neighbours who have not met, by "wins" as in a Swiss, or by "rating"."""
    ability, standing = rng.normal(0, sd, teams), np.zeros(teams)
    met, rows = set(), []
    for turn in range(rounds):
        waiting, pairs = np.argsort(standing + rng.random(teams) / 100).tolist(), []
        while waiting:
            one = waiting.pop()
            other = next((o for o in reversed(waiting) if (one, o) not in met), waiting[-1])
            waiting.remove(other)
            met |= {(one, other), (other, one)}
            pairs.append((one, other))
        first, second = np.array(pairs).T
        won = 1.0 * (rng.logistic(size=len(pairs)) < ability[first] - ability[second])
        gain = won - 0.5
        if by == "rating":
            gain = (won - 1 / (1 + np.exp(standing[second] - standing[first]))) * 4 / (turn + 3)
        standing[first] += gain
        standing[second] -= gain
        rows.append((first, second, won))
    first, second, won = map(np.concatenate, zip(*rows, strict=True))
    games = play(rng, teams, first, second, won, 0, False)
    return replace(games, first_wins=won, second_wins=1 - won), centred(ability)


def covered(fitted, truth):
    """For each team, whether its 95% interval holds the truth."""
    return (aligned(fitted, "ability_low") < truth) & (truth < aligned(fitted, "ability_high"))


def studies(count, simulate, **options):
    """Seeded fits, each with what its simulation knows."""
    for seed in range(count):
        games, *truth = simulate(np.random.default_rng(seed))
        yield fit(games, with_glm=False, **options), *truth


def measured(values):
    """The mean, which `pytest -s` shows."""
    mean = np.mean(values, axis=0)
    print(np.round(mean, 3))
    return mean


def coverage(count, simulate, **options):
    fits = studies(count, simulate, **options)
    return measured([covered(fitted, truth).mean() for fitted, truth, *_ in fits])
