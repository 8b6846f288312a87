"""The design of a model of form: a game's log-odds as a weighted sum of a few effects.

    log-odds = home + covariates + (abilities of the first side) - (abilities of the second)
    ability  = franchise + experience + newness + the expected starter in each role

A side may have several members, whose abilities add up. A member who has been idle also pays
for that in its next game. Effects are numbered as they first appear, so later games leave the
design of earlier ones as it was.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np
from scipy import sparse

from headtohead.errors import ModelError, suggestion
from headtohead.ratings.data.comparisons import Comparisons, Flags, Floats, Ints, Names
from headtohead.ratings.data.covariates import MISSING, factorize
from headtohead.ratings.dynamic.careers import NOBODY, Appearances, Starts, newness
from headtohead.ratings.dynamic.timeline import Timeline
from headtohead.settings.model import ModelOptions

# The effects that all teams share have fixed places, after NOBODY's.
HOME, EXPERIENCE, RUST, NEW_TEAM, NEW_PLAYER, STAND_IN, FIRST_COVARIATE = range(1, 8)

# Shared effects have priors of sd 1, so these weights are also their likely sizes in log-odds.
NEW_TEAM_SIZE, NEW_PLAYER_SIZE, STAND_IN_SIZE, RUST_SIZE = 1.0, 0.5, 0.5, 0.1
NOVICE_GAMES, VETERAN_GAMES = 10, 500  # between these, ability grows with the log of games played
RUST_DAYS, LONGEST_IDLE = 30, 365

Entry = tuple[Ints | int, Floats | float]  # for each row of a design, an effect and its weight


class Kind(IntEnum):
    FIXED = 0  # set from the hyperparameters, and not by the filter
    HOME = 1
    CONSTANT = 2
    TEAM = 3
    PLAYER = 4


def starters_of(games: Comparisons, role: str) -> tuple[Names, Ints]:
    """Give a role's players, and games x sides of positions among them; -1 where none is named."""
    named = np.concatenate(by_side(games, role, "players"))
    people, codes = factorize(named)
    known = len(people) - (people[-1] == MISSING)
    return np.array(people[:known], object), np.where(codes < known, codes, -1).reshape(2, -1).T


def by_side(games: Comparisons, name: str, option: str) -> list[np.ndarray]:
    columns = [f"home_{name}", f"away_{name}"]
    for column in columns:
        if column not in games.columns:
            hint = suggestion(column, games.columns)
            raise ModelError(f'{option} = "{name}" needs the column "{column}".{hint}')
    return [games.columns[column] for column in columns]


def franchises_of(games: Comparisons) -> tuple[Names, Ints]:
    """Give the franchises, and each team's position among them."""
    labels, codes = factorize(np.array([games.franchises.get(t, t) for t in games.teams], object))
    return np.array(labels, object), codes


@dataclass(frozen=True)
class Effects:
    kind: Ints  # of each effect
    labels: Names  # a franchise's or a player's id
    role: Ints  # a player's, as a position in the options; otherwise -1
    franchise: Ints  # the effect of each of the Comparisons' teams
    members: Ints  # events x sides x members
    starters: Ints  # events x sides x roles: the players named
    log_odds: sparse.csr_array  # events x effects
    abilities: sparse.csr_array  # see `ability_rows`

    @classmethod
    def of(
        cls,
        games: Comparisons,
        timeline: Timeline,
        covariates: Floats,
        home_effect: bool,
        options: ModelOptions,
    ) -> Self:
        rows = timeline.game[timeline.forecasts]
        members = games.members[rows]
        shared = FIRST_COVARIATE + covariates.shape[1]
        owners, owner = franchises_of(games)
        roles = [starters_of(games, role) for role in options.players]

        # Give every franchise and player a code, then renumber the codes by first appearance.
        labels = [np.full(shared, "", object), owners, *(people for people, _ in roles)]
        starts = np.cumsum([len(each) for each in labels])
        teams = np.where(members < 0, NOBODY, shared + owner[members])
        starters = np.zeros((len(rows), 2, len(roles)), dtype=int)
        for role, (_, named) in enumerate(roles):
            starters[..., role] = np.where(named[rows] < 0, NOBODY, starts[role + 1] + named[rows])
        seen = np.r_[np.arange(shared), np.dstack([teams, starters]).ravel(), np.arange(starts[-1])]
        code = np.argsort(np.unique(seen, return_index=True)[1])
        effect = np.argsort(code)
        teams, starters, franchise = effect[teams], effect[starters], effect[shared + owner]

        group = np.searchsorted(starts, code, side="right")
        kind = np.array([Kind.CONSTANT, Kind.TEAM, Kind.PLAYER])[np.minimum(group, 2)]
        kind[[NOBODY, HOME, EXPERIENCE]] = Kind.FIXED, Kind.HOME, Kind.FIXED

        during: list[Entry] = [(teams, 1.0)]
        after, rust = during, np.zeros(teams.shape)
        if options.dynamic:
            during, after, rust = _careers(timeline, teams, starters, games.played[rows] == 0)
        playing, next_time = (_design(each, teams != NOBODY, len(kind)) for each in (during, after))
        signs = np.broadcast_to([[1.0], [-1.0]], teams.shape)
        places = np.arange(teams.size).reshape(len(rows), -1)
        every_game = np.ones(len(rows), dtype=bool)
        sides = _design(list(zip(places.T, signs[0].ravel(), strict=True)), every_game, teams.size)
        setting: list[Entry] = [
            (HOME, (games.at_home[rows] & home_effect).astype(float)),
            (RUST, np.sum(signs * rust * (teams != NOBODY), axis=(1, 2))),
            *enumerate(covariates[rows].T, start=FIRST_COVARIATE),
        ]
        log_odds = (sides @ playing + _design(setting, every_game, len(kind)))[timeline.turn]
        log_odds.sort_indices()
        bare = _design([(franchise, 1.0)], np.ones(len(franchise), dtype=bool), len(kind))
        return cls(
            kind=kind,
            labels=np.concatenate(labels)[code],
            role=np.maximum(group - 2, -1),
            franchise=franchise,
            members=members[timeline.turn],
            starters=starters[timeline.turn],
            log_odds=log_odds,
            abilities=sparse.vstack([bare, playing, next_time], format="csr"),
        )

    def ability_rows(self, turns: Ints, *, after: bool) -> Ints:
        """Find games x sides x members in `abilities`, during those games or after them.

        Its first rows are the teams' franchises alone, for a team with no games.
        """
        per_game = self.members[0].size
        first = len(self.franchise) + after * (self.abilities.shape[0] - len(self.franchise)) // 2
        rows: Ints = first + per_game * turns[:, None] + np.arange(per_game)
        return rows.reshape(-1, *self.members.shape[1:])


def inexperience(starts: Ints) -> Floats:
    """Give the weight of NEW_PLAYER for a player who has started so many games."""
    return NEW_PLAYER_SIZE * NOVICE_GAMES / (NOVICE_GAMES + starts)


def _careers(
    timeline: Timeline, teams: Ints, starters: Ints, to_come: Flags
) -> tuple[list[Entry], list[Entry], Floats]:
    """Give the entries of each member's ability during and after its game, and its rust."""
    day, clock, season = (
        values[timeline.forecasts, None, None]
        for values in (timeline.day - timeline.day[0], timeline.clock, timeline.season)
    )
    season = np.unique_inverse(season)[1]
    played, new = Appearances(teams, day), NEW_TEAM_SIZE * newness(teams, season)
    entries: list[list[Entry]] = []
    for later in (0, 1):
        count = played.before(teams, day + later)
        experience = np.log1p(count / NOVICE_GAMES) - np.log1p(count / VETERAN_GAMES)
        entries.append([(teams, 1.0), (EXPERIENCE, experience), (NEW_TEAM, new)])

    is_first = np.arange(teams.shape[2]) == 0  # a side's named players count once
    team, season = teams[..., 0], season[..., 0]
    for listed in np.moveaxis(starters, 2, 0):
        # An assumed starter settles in over the games to come, as a named one would.
        named = np.where(to_come[:, None], Starts(listed, team, season).assumed(), listed)
        starts, started = Starts(named, team, season), Appearances(named, day[..., 0])
        for later in (False, True):
            each = starts.line_ups(after=later)
            novices = each.shares * inexperience(started.before(each.players, day + later))
            entries[later] += [
                (STAND_IN, STAND_IN_SIZE * each.stand_in[..., None] * is_first),
                (NEW_PLAYER, novices.sum(axis=2, keepdims=True) * is_first),
                *(
                    (each.players[..., [slot]], each.shares[..., [slot]] * is_first)
                    for slot in range(each.players.shape[2])
                ),
            ]
    idle = np.minimum(Appearances(teams, clock).days_idle(teams, clock), LONGEST_IDLE)
    return entries[0], entries[1], RUST_SIZE * np.log1p(idle / RUST_DAYS)


def _design(entries: list[Entry], present: np.ndarray, width: int) -> sparse.csr_array:
    """Make a row for each cell of `present`, which is empty where that is False."""
    effects = np.empty((*present.shape, len(entries)), dtype=np.int32)
    weights = np.empty(effects.shape)
    for place, (effect, weight) in enumerate(entries):
        effects[..., place], weights[..., place] = effect, weight * present
    starts = np.arange(0, effects.size + 1, len(entries), dtype=np.int32)
    design = sparse.csr_array((weights.ravel(), effects.ravel(), starts), (present.size, width))
    design.sum_duplicates()
    design.eliminate_zeros()
    return design
