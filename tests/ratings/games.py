"""Comparisons for tests: typed in, or simulated from known abilities."""

import numpy as np

from headtohead.ratings.data.comparisons import Comparisons
from headtohead.ratings.methods import fit_model
from headtohead.settings.model import ModelOptions


def fit(games, lenient=False, with_glm=True, **options):
    return fit_model(games, ModelOptions.parse(options), lenient, with_glm)


def comparisons(first, second, wins=1, losses=0, ties=0, at_home=None, **more):
    """Sides by name. Without `at_home` they have no order."""
    names = np.concatenate([np.asarray(first).astype(str), np.asarray(second).astype(str)])
    teams, positions = np.unique(names, return_inverse=True)
    rows = len(first)
    counts = (np.broadcast_to(count, rows).astype(float) for count in (wins, losses, ties))
    more.setdefault("sides", "unordered" if at_home is None else "venues")
    venue = np.broadcast_to(False if at_home is None else at_home, rows).astype(bool)
    return Comparisons(
        teams.astype(object), positions[:rows], positions[rows:], *counts, venue, **more
    )


def typed(text, **more):
    """Games such as "A>B B<C A=C"."""
    first, signs, second = zip(*text.split(), strict=True)
    signs = np.array(signs)
    return comparisons(first, second, signs == ">", signs == "<", signs == "=", **more)


def schedule(rng, teams, games):
    first = rng.integers(teams, size=games)
    return first, (first + rng.integers(1, teams, size=games)) % teams


def names(teams):
    return np.array([f"T{team:06}" for team in range(teams)], object)


def play(rng, teams, first, second, log_odds, nu=0.0, at_home=True, **more):
    """Simulated results, with ties by Davidson's model."""
    odds = np.exp(log_odds / 2)
    luck = rng.random(len(first)) * (odds + nu + 1 / odds)
    wins, losses = luck < odds, luck > odds + nu
    counts = (count.astype(float) for count in (wins, losses, ~wins & ~losses))
    venue = np.broadcast_to(at_home, len(first)).copy()
    return Comparisons(names(teams), first, second, *counts, venue, **more)


def season(seed=0, teams=12, games=400, sd=0.6, home=0.3, nu=0.0, **more):
    """A simulated season and its true abilities."""
    rng = np.random.default_rng(seed)
    ability = rng.normal(0, sd, teams)
    first, second = schedule(rng, teams, games)
    log_odds = ability[first] - ability[second] + home
    return play(rng, teams, first, second, log_odds, nu, **more), ability - ability.mean()


def by_team(fitted, column="ability"):
    return dict(zip(fitted.rankings["team"], fitted.rankings[column], strict=True))


def aligned(fitted, column):
    values = by_team(fitted, column)
    return np.array([values[team] for team in fitted.teams])


def by_term(fitted, column="estimate"):
    return dict(zip(fitted.coefficients["term"], fitted.coefficients[column], strict=True))


def large_schedule(rng, shape, teams, games):
    """Who meets whom, in the ways that large data sets are put together."""
    first, second = schedule(rng, teams, games)
    if shape == "popular":  # a few items get most of the comparisons
        appeal = 1 / np.arange(1, teams + 1) ** 0.9
        first, second = rng.choice(teams, (2, games), p=appeal / appeal.sum())
    if shape == "ladder":  # only near neighbours meet
        second = (first + rng.integers(1, 30, games)) % teams
    if shape in ("leagues", "divisions", "islands"):
        size, mixing = {"leagues": (25, 0.01), "divisions": (10, 0.1), "islands": (4, 0)}[shape]
        inside = first // size * size + (first + rng.integers(1, size, games)) % size
        second = np.where(rng.random(games) < mixing, second, inside)
    return first[first != second], second[first != second]


def large_season(shape, teams, games, sd=0.5, at_home=False, nu=0.0, seed=0):
    rng = np.random.default_rng(seed)
    ability = rng.normal(0, sd, teams)
    first, second = large_schedule(rng, shape, teams, games)
    log_odds = ability[first] - ability[second] + 0.3 * at_home
    sides = "venues" if at_home else "unordered"
    return play(rng, teams, first, second, log_odds, nu, at_home, sides=sides)
