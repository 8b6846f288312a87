"""Like rows pooled into one, and their ties counted as the model asks."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from headtohead.ratings.data.comparisons import Comparisons, Floats, Ints
from headtohead.ratings.data.covariates import factorize, is_numeric
from headtohead.ratings.data.doubles import in_order
from headtohead.ratings.model.likelihoods import Results
from headtohead.settings.model import ModelOptions

_COMMON_DRAWS, _FEWEST_DRAWS = 0.1, 10


def pool(games: Comparisons, options: ModelOptions) -> Comparisons:
    """One row per pairing, kind of site and value of the model's covariates, sorted."""
    used = (*options.game_covariates, *options.judge_covariates)
    columns = {name: games.columns[name] for name in used}
    games = replace(games, columns=columns)
    if games.partners is not None:
        games = in_order(games)
    if games.sides == "unordered":
        games = _lower_id_first(games, options.game_covariates)
    key = pairing_key(games)
    overtime = games.overtime if options.overtime_win < 1 else None
    if overtime is not None:
        key = 2 * key + overtime
    for values in games.columns.values():
        codes = np.unique_inverse(values)[1] if is_numeric(values) else factorize(values)[1]
        key = groups(key)[1] * (codes.max(initial=0) + 1) + codes
    example, group = groups(key)
    return Comparisons(
        games.teams,
        games.first[example].astype(np.intp, copy=False),
        games.second[example].astype(np.intp, copy=False),
        totals(group, games.first_wins),
        totals(group, games.second_wins),
        totals(group, games.ties) if games.ties.any() else np.zeros(len(example)),
        games.at_home[example],
        games.sides,
        None if games.partners is None else games.partners[example],
        {name: values[example] for name, values in games.columns.items()},
        overtime=None if overtime is None else overtime[example],
    )


class Pairings(NamedTuple):
    """The matchups before covariates split them: a row per host, visitor and kind of site."""

    key: Ints
    example: Ints  # one of its matchups
    group: Ints  # each matchup's pairing
    results: Results

    @classmethod
    def of(cls, matchups: Comparisons, results: Results) -> "Pairings":
        key = pairing_key(matchups)
        example, group = groups(key)
        if len(example) < len(key):
            results = Results(*(totals(group, count) for count in results))
        return cls(key[example], example, group, results)


class Pairs(NamedTuple):
    """A row for each two teams that met, wherever they did."""

    one: Ints
    other: Ints
    games: Floats
    points: Floats  # of `one`, with a tie as a half
    group: Ints  # each matchup's pair

    @classmethod
    def of(cls, matchups: Comparisons, results: Results) -> "Pairs":
        first, second, (wins, ties, losses) = matchups.first, matchups.second, results
        one, other = np.minimum(first, second), np.maximum(first, second)
        example, group = groups(one * len(matchups.teams) + other)
        games, points = wins + ties + losses, np.where(first < second, wins, losses) + ties / 2
        return cls(one[example], other[example], totals(group, games), totals(group, points), group)


def totals(group: Ints, values: Floats | None, groups: int = 0) -> Floats:
    return np.bincount(group, values, groups).astype(float, copy=False)


def pairing_key(games: Comparisons) -> Ints:
    key = games.first.astype(np.int64) * len(games.teams) + games.second
    for partner in () if games.partners is None else games.partners.T:
        key = groups(key)[1] * (len(games.teams) + 1) + partner + 1
    return key * 2 + games.at_home


def groups(key: Ints) -> tuple[Ints, Ints]:
    """A row that has each distinct key, in the keys' order, and each row's group."""
    rows, span = len(key), int(key.max(initial=0)) + 1
    if span <= 4 * rows:  # a table of every possible key is quicker than a sort
        example = np.full(span, -1)
        example[key] = np.arange(rows)
        present = example >= 0
        return example[present], (np.cumsum(present) - 1)[key]
    bits = rows.bit_length()
    if span.bit_length() + bits < 63:  # sorting values is several times quicker than argsort
        ordered = key.astype(np.int64, copy=False) << bits
        ordered |= np.arange(rows)
        ordered.sort()
        order = ordered & ((1 << bits) - 1)
        ordered >>= bits
    else:
        order = np.argsort(key)
        ordered = key[order].astype(np.int64)
    starts = np.ones(rows, bool)
    starts[1:] = ordered[1:] != ordered[:-1]
    ordered[:], ordered[:1] = starts, 0
    group = np.empty(rows, np.intp)
    group[order] = np.cumsum(ordered, out=ordered)
    return order[starts], group


def count_results(games: Comparisons, options: ModelOptions) -> Results:
    """Each row's record, with ties and overtime wins shared out as the options ask."""
    wins, ties, losses = games.first_wins, games.ties, games.second_wins
    if options.overtime_win < 1 and games.overtime is not None:
        conceded = games.overtime * (1 - options.overtime_win) * (wins - losses)
        wins, losses = wins - conceded, losses + conceded
    if options.ties in ("davidson", "ordinal") or not ties.any():
        return Results(wins, ties, losses)
    if options.ties == "drop":
        return Results(wins, np.zeros_like(ties), losses)
    won = ties / 2
    if options.ties == "random":
        flips = np.random.default_rng(options.seed).binomial(ties.astype(np.int64), 0.5)
        won = flips + ties % 1 / 2
    return Results(wins + won, np.zeros_like(ties), losses + ties - won)


def _lower_id_first(games: Comparisons, signed: tuple[str, ...]) -> Comparisons:
    swap = games.first > games.second

    moved = swap * (games.second_wins - games.first_wins)  # several times quicker than np.where
    turned = {name: games.columns[name] * (1.0 - 2 * swap) for name in signed}
    partners = games.partners
    return replace(
        games,
        partners=None if partners is None else np.where(swap[:, None], partners[:, ::-1], partners),
        first=np.minimum(games.first, games.second),
        second=np.maximum(games.first, games.second),
        first_wins=games.first_wins + moved,
        second_wins=games.second_wins - moved,
        columns=games.columns | turned,
    )


def with_draws(games: Comparisons, options: ModelOptions) -> ModelOptions:
    """The options to forecast with: unless `ties` was chosen, common draws get a chance."""
    draws = games.ties.sum()
    common = draws >= max(_FEWEST_DRAWS, _COMMON_DRAWS * games.played.sum())
    if not common or "ties" in options.model_fields_set or options.prior == "firth":
        return options
    return options.model_copy(update={"ties": "ordinal"})
