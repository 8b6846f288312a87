"""A model's parameters: their order, their names, and how each enters a game's log-odds."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from headtohead.errors import ModelError
from headtohead.ratings.data.comparisons import Comparisons, Floats, Ints, Names, Table
from headtohead.ratings.data.covariates import Covariate, column_named, team_traits
from headtohead.ratings.model.design import Design, Entry
from headtohead.ratings.model.likelihoods import BINOMIAL, LIKELIHOODS, Likelihood
from headtohead.settings.model import ModelOptions

Block = Literal["abilities", "home", "game", "traits", "team_homes", "judge", "tie"]
LOG_TIE_PRIOR_SD = 2.0
_TOO_GOOD = 25  # results that a covariate's sign predicts without error


@dataclass(frozen=True)
class Terms:
    teams: Names
    home: bool | Literal["team"]
    game: tuple[Covariate, ...]
    judge: tuple[Covariate, ...]
    trait_labels: list[str]
    traits: Floats  # the teams' covariates, centred
    likelihood: Likelihood

    @classmethod
    def of(cls, games: Comparisons, options: ModelOptions) -> "Terms":
        def covariates(names: tuple[str, ...], kind: str) -> tuple[Covariate, ...]:
            return tuple(
                Covariate.of(name, column_named(games.columns, name, kind), games.played)
                for name in names
            )

        game = covariates(options.game_covariates, "game")
        for covariate in game:
            _refuse_giveaway(covariate, games)
        if games.sides == "unordered":
            game = tuple(map(_without_order, game))
        return cls(
            games.teams,
            _home_effect(games, options),
            game,
            covariates(options.judge_covariates, "judge"),
            *team_traits(games.teams, games.team_data, options.team_covariates),
            LIKELIHOODS[options.ties],
        )

    @cached_property
    def blocks(self) -> dict[Block, slice]:
        teams = len(self.teams)
        sizes: dict[Block, int] = {
            "abilities": teams,
            "home": int(bool(self.home)),
            "game": sum(len(covariate.labels) for covariate in self.game),
            "traits": len(self.trait_labels),
            "team_homes": teams * (self.home == "team"),  # departures from the league's
            "judge": teams * sum(len(covariate.labels) for covariate in self.judge),
            "tie": int(self.models_ties),
        }
        ends = accumulate(sizes.values())
        return {name: slice(end - sizes[name], end) for name, end in zip(sizes, ends, strict=True)}

    def positions(self, *blocks: Block) -> Ints:
        spans = (self.blocks[block] for block in blocks)
        return np.concatenate([np.arange(span.start, span.stop) for span in spans])

    @property
    def width(self) -> int:
        return int(self.blocks["tie"].stop)

    @property
    def models_ties(self) -> bool:
        return self.likelihood is not BINOMIAL

    @cached_property
    def relative(self) -> Ints:
        """A row for each set of per-team parameters of which only differences matter."""
        return self.positions("abilities", "judge").reshape(-1, len(self.teams))

    @cached_property
    def labels(self) -> Names:
        by_team = [f":{label}" for covariate in self.judge for label in covariate.labels]
        others = [
            *["home_effect"] * bool(self.home),
            *(label for covariate in self.game for label in covariate.labels),
            *self.trait_labels,
            *(f"{team}:home_effect" for team in (self.teams if self.home == "team" else ())),
            *(f"{team}{label}" for label in by_team for team in self.teams),
            *["log_tie_parameter"] * self.models_ties,
        ]
        return np.concatenate([self.teams, np.array(others, object)])

    @cached_property
    def prior_sd(self) -> Floats:
        """1 per standard deviation of each column; infinite where the sd is itself estimated."""
        spread = np.zeros(self.width)
        spread[self.blocks["home"]] = 1
        spread[self.blocks["game"]] = [sd or 1 for each in self.game for sd in each.sds]
        spread[self.blocks["traits"]] = self.traits.std(axis=0)
        by_judge = [sd or 1 for each in self.judge for sd in each.sds]
        spread[self.blocks["judge"]] = np.repeat(by_judge, len(self.teams))
        spread[self.blocks["tie"]] = 1 / LOG_TIE_PRIOR_SD
        sds: Floats = np.divide(1, spread, out=np.full(self.width, np.inf), where=spread > 0)
        return sds

    def design(
        self,
        first: Ints,
        second: Ints,
        at_home: NDArray[Any],
        columns: Table | None = None,
        partners: Ints | None = None,
    ) -> Design:
        """`at_home` is 1 where the first side hosts and -1 where the second does."""
        players = _players(first, second, partners)
        entries = players.copy()
        if self.home:
            venue = at_home.astype(float)
            entries.append(Entry(np.full(first.shape, self.blocks["home"].start), venue))
            if self.home == "team":
                host = np.where(venue < 0, second, first)
                entries.append(Entry(self.blocks["team_homes"].start + host, venue))
        if columns:
            entries += self._game_entries(columns) + self._judge_entries(players, columns)
        return Design(tuple(entries), self.width)

    def design_of(self, games: Comparisons) -> Design:
        at_home = np.ones(len(games.first)) if games.sides == "listed" else games.at_home
        return self.design(games.first, games.second, at_home, games.columns, games.partners)

    def design_without_abilities(self, games: Comparisons) -> Design:
        """For ability = xβ: the teams' covariates take the place of the teams."""
        teams, start = len(self.teams), self.blocks["traits"].start
        entries = [
            Entry(np.full(len(games.first), start + place), np.subtract(*games.by_side(trait)))
            for place, trait in enumerate(self.traits.T)
        ]
        entries += self.design_of(games).entries[2 if games.partners is None else 4 :]
        moved = tuple(Entry(parameter - teams, value) for parameter, value in entries)
        return Design(moved, self.width - teams)

    def shared_design(self, games: Comparisons) -> Design:
        """Only the home effect and the covariates of games and of teams."""
        terms = replace(self, home=bool(self.home), judge=(), likelihood=BINOMIAL)
        return terms.design_without_abilities(games)

    def _game_entries(self, columns: Table) -> list[Entry]:
        entries, start = [], self.blocks["game"].start
        for covariate in self.game:
            if covariate.name in columns and covariate.labels:
                column, value = covariate.code(np.asarray(columns[covariate.name]))
                entries.append(Entry(start + column, value))
            start += len(covariate.labels)
        return entries

    def _judge_entries(self, players: list[Entry], columns: Table) -> list[Entry]:
        entries, start, teams = [], self.blocks["judge"].start, len(self.teams)
        for covariate in self.judge:
            if covariate.name in columns and covariate.labels:
                # Centred, to rank for the average judge and not for one aged 0.
                column, value = covariate.code(np.asarray(columns[covariate.name]), centred=True)
                block = start + column * teams
                entries += [Entry(block + player, sign * value) for player, sign in players]
            start += len(covariate.labels) * teams
        return entries


def _players(first: Ints, second: Ints, partners: Ints | None) -> list[Entry]:
    """A side's ability is the sum of its players'."""
    entries = [Entry(first, 1.0), Entry(second, -1.0)]
    if partners is not None:
        for (lead, sign), partner in zip(entries[:2], partners.T, strict=True):
            entries.append(Entry(np.where(partner < 0, lead, partner), sign * (partner >= 0)))
    return entries


def _home_effect(games: Comparisons, options: ModelOptions) -> bool | Literal["team"]:
    if options.home_effect is None:
        return games.sides == "venues" and bool(games.at_home.any())
    if options.home_effect and games.sides == "unordered":
        raise ModelError(
            "A home effect needs to know which side was at home or listed first, and these "
            "results do not say. Add a location column, or leave home_effect out."
        )
    return options.home_effect


def _refuse_giveaway(covariate: Covariate, games: Comparisons) -> None:
    """Such as the final margin, or the winner's age in a file that lists the winner first."""
    if covariate.levels is not None:
        return
    values = games.columns[covariate.name]
    up, down = values > 0, values < 0
    agree = games.first_wins @ up + games.second_wins @ down
    disagree = games.first_wins @ down + games.second_wins @ up
    if min(agree, disagree) == 0 and max(agree, disagree) >= _TOO_GOOD:
        raise ModelError(
            f'The game covariate "{covariate.name}" gives the result away: its sign tells who won '
            f"all {agree + disagree:,g} decided games in which it is not zero. A covariate must be "
            "known before the game, and a fact about each side must enter as their difference."
        )


def _without_order(covariate: Covariate) -> Covariate:
    """Either side could have been listed first, so the column is symmetric about zero."""
    if covariate.levels is not None:
        raise ModelError(
            f'The game covariate "{covariate.name}" is text, and would favour whichever side is '
            "listed first, but these sides have no order. Give a number that is the first "
            "side's value minus the second's, or use it in judge_covariates."
        )
    return replace(covariate, means=np.zeros(1), sds=np.hypot(covariate.means, covariate.sds))
