"""What moves a game's log-odds: the site, covariates, the two franchises and their players."""

from collections import defaultdict
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from headtohead.errors import ModelError, suggestion
from headtohead.ratings.data.comparisons import Comparisons, Flags, Floats, Ints
from headtohead.ratings.dynamic.timeline import Timeline
from headtohead.settings.model import ModelOptions

FADE = 0.7  # a game's weight beside the next one's, in judging who a team's usual player is
SAMPLE_FOR_UNITS = 64

# The first effects have fixed places. NOBODY is always zero, and stands for an unnamed player.
NOBODY, HOME, NEW_TEAM, NEW_PLAYER, STAND_IN, FIRST_COVARIATE = range(6)


class Kind(IntEnum):
    NOTHING = 0
    HOME = 1
    CONSTANT = 2
    TEAM = 3
    PLAYER = 4


@dataclass(frozen=True)
class Effects:
    """An event's log-odds is the sum of `weights` times the effects listed in `terms`."""

    kind: Ints  # of each effect
    permanent: Flags  # the effects that are there in every season, used or not
    terms: Ints  # events x terms
    weights: Floats
    franchise: Ints  # the effect of each of the Comparisons' teams
    usual: Ints  # events x sides x roles: the players that stand for a team after the event
    covariate_units: Floats

    @classmethod
    def of(
        cls,
        games: Comparisons,
        timeline: Timeline,
        covariates: Floats,
        home_effect: bool,
        options: ModelOptions,
    ) -> Self:
        events = len(timeline.game)
        covariates = np.nan_to_num(covariates[timeline.game])
        units = np.array([_typical_size(column) for column in covariates.T])
        kind = [Kind.NOTHING, Kind.HOME if home_effect else Kind.NOTHING]
        kind += [Kind.CONSTANT] * (3 + len(units))

        owners = [games.franchises.get(team, team) for team in games.teams]
        franchise = len(kind) + np.unique(owners, return_inverse=True)[1]
        kind += [Kind.TEAM] * len(set(owners))
        sides = franchise[np.c_[games.first, games.second][timeline.game]]

        playing = np.zeros((events, 2, len(options.players)), dtype=int)
        usual, stand_ins = playing.copy(), np.zeros(playing.shape)
        for role, name in enumerate(options.players):
            named = _named_players(games, name)[timeline.game]
            people = dict.fromkeys(person for person in named.flat if person)
            effect_of = {person: len(kind) + index for index, person in enumerate(people)}
            kind += [Kind.PLAYER] * len(people)
            listed = [[effect_of.get(person, NOBODY) for person in pair] for pair in named]
            line_ups = _line_ups(listed, sides, timeline)
            playing[..., role], stand_ins[..., role], usual[..., role] = line_ups

        shared = np.r_[HOME, STAND_IN, FIRST_COVARIATE + np.arange(len(units))]
        members = np.dstack([sides, playing])
        signs = np.repeat([1.0, -1.0], members.shape[2])
        return cls(
            kind=np.array(kind),
            permanent=np.less(kind, Kind.TEAM) | (not options.dynamic),
            terms=np.c_[np.tile(shared, (events, 1)), members.reshape(events, -1)],
            weights=np.c_[
                games.at_home[timeline.game],
                stand_ins.sum(axis=2) @ [1, -1],
                covariates / units,
                np.tile(signs, (events, 1)),
            ],
            franchise=franchise,
            usual=usual,
            covariate_units=units,
        )


def _typical_size(values: Floats) -> float:
    """Measure a covariate by its first values, so that later games change no earlier forecast."""
    early = values[values != 0][:SAMPLE_FOR_UNITS]
    return float(np.sqrt(np.mean(early**2))) if len(early) else 1.0


def _named_players(games: Comparisons, role: str) -> NDArray[Any]:
    columns = [f"home_{role}", f"away_{role}"]
    for column in columns:
        if column not in games.columns:
            raise ModelError(
                f'players = "{role}" needs the column "{column}".'
                + suggestion(column, games.columns)
            )
    named = np.column_stack([games.columns[column] for column in columns]).astype(object)
    named[named != named] = None  # NaN, where players are given by number
    named[named == 0] = "0"
    return named


def _line_ups(
    listed: list[list[int]], sides: Ints, timeline: Timeline
) -> tuple[Ints, Floats, Ints]:
    """Give each side's player, how much of a stand-in they are, and the usual player afterwards."""
    shares: defaultdict[int, dict[int, float]] = defaultdict(dict)  # of a team's recent games
    usual: defaultdict[int, int] = defaultdict(lambda: NOBODY)
    rows = []
    for pair, teams, reveals in zip(listed, sides.tolist(), timeline.reveals, strict=True):
        for named, team in zip(pair, teams, strict=True):
            player, share = named or usual[team], shares[team]
            stand_in = 1 - share.get(player, 0) / sum(share.values()) if named and share else 0
            if reveals and named:
                share = {other: FADE * part for other, part in share.items() if part > 1e-3}
                share[named] = share.get(named, 0) + 1
                shares[team], usual[team] = share, max(share, key=share.__getitem__)
            rows.append((player, stand_in, usual[team]))
    playing, stand_ins, usual_after = np.array(rows).T.reshape(3, -1, 2)
    return playing.astype(int), stand_ins, usual_after.astype(int)
