"""Races and ballots, made ready to fit."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from headtohead.errors import ModelError
from headtohead.ratings.data.clusters import Clusters, clusters_of
from headtohead.ratings.data.comparisons import Comparisons
from headtohead.ratings.data.graph import Links
from headtohead.ratings.data.placings import Placings
from headtohead.ratings.estimation.newton import Problem
from headtohead.ratings.model.estimate import Model
from headtohead.ratings.model.likelihoods import BINOMIAL, Results
from headtohead.ratings.model.plackett_luce import PlackettLuce, as_pairs
from headtohead.ratings.model.terms import Terms
from headtohead.settings.model import ModelOptions


@dataclass(frozen=True)
class ContestModel(Model):
    """Its `games` are the pairs within contests. They are not independent: `orders` joins them."""

    placings: Placings
    orders: PlackettLuce

    @classmethod
    def of(cls, placings: Placings, options: ModelOptions) -> Self:
        _require_supported(options)
        if placings.judge is not None and options.cluster is None:
            judges = Clusters.of("judge", placings.judge[placings.order[placings.starts]])
            if judges.count == len(placings.starts):  # one ballot per judge, so nothing to cluster
                placings = replace(placings, judge=None)
        by_contest = options.errors == "robust" and (
            placings.judge is None or options.cluster == ()
        )
        games, orders = as_pairs(placings, by_contest)
        if not len(games.first):
            raise ModelError("No contest puts any entrant ahead of another.")
        return cls(games, options, Terms.of(games, options), placings, orders)

    @cached_property
    def matchups(self) -> Comparisons:
        return self.games

    def problem_of(self, games: Comparisons) -> Problem:
        results = Results(games.first_wins, games.ties, games.second_wins)
        return Problem(self.terms.design_of(games), results, BINOMIAL, self.units, self.orders)

    @cached_property
    def count(self) -> float:
        return len(self.placings.starts)

    @cached_property
    def adaptive(self) -> bool:
        return False

    @cached_property
    def clusters(self) -> list[Clusters]:
        if self.games.prompt is not None:
            return [Clusters.of("contest", self.games.prompt)]
        return clusters_of(self.games, self.options)

    @cached_property
    def links(self) -> Links:
        """Unlike a tied game, a level finish links neither entrant to the other as a win."""
        wins, ties, losses = self.problem.results
        return Links.of(self.games, Results(wins, np.zeros_like(ties), losses))


def _require_supported(options: ModelOptions) -> None:
    sides = "it is about the two sides of a game"
    unsupported = {
        "dynamic": (options.dynamic, "form is followed from one game of two sides to the next"),
        "margins": (options.margins, sides),
        "home_effect": (options.home_effect, sides),
        "game_covariates": (options.game_covariates, sides),
        "overtime_win": (options.overtime_win != 1, sides),
        "judge_covariates": (options.judge_covariates, "fit each kind of judge by itself"),
        f'ties "{options.ties}"': (
            options.ties != "half",
            "level entrants are taken to have come in an unknown order",
        ),
        f'prior "{options.prior}"': (
            options.prior in ("firth", "spatial"),
            'it is made for pairs, so use "hierarchical"',
        ),
        "this cluster": (set(options.cluster or ()) - {"judge"}, "they cluster only by judge"),
    }
    for option, (used, reason) in unsupported.items():
        if used:
            raise ModelError(f"Races and ballots cannot be fitted with {option}: {reason}.")
