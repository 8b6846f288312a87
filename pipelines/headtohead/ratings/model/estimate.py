"""What a method of fitting is given, and what it hands back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from headtohead.names import name_finder
from headtohead.ratings.data.adaptive import could_matter, looks_adaptive
from headtohead.ratings.data.clusters import Clusters, clusters_of
from headtohead.ratings.data.comparisons import Comparisons, Floats, Ints
from headtohead.ratings.data.graph import Links
from headtohead.ratings.data.matchups import Pairings, Pairs, count_results, pool
from headtohead.ratings.estimation.newton import Problem
from headtohead.ratings.inference.gaussian import Centring, Covariance
from headtohead.ratings.model.terms import Terms
from headtohead.settings.model import ModelOptions


@dataclass(frozen=True)
class Model:
    """Games and options, made ready to fit."""

    games: Comparisons
    options: ModelOptions
    terms: Terms

    @cached_property
    def matchups(self) -> Comparisons:
        return pool(self.games, self.options)

    @cached_property
    def problem(self) -> Problem:
        return self.problem_of(self.matchups)

    def problem_of(self, games: Comparisons) -> Problem:
        results = count_results(games, self.options)
        return Problem(self.terms.design_of(games), results, self.terms.likelihood, self.units)

    @property
    def units(self) -> Floats:
        return np.where(np.isinf(self.terms.prior_sd), 1, self.terms.prior_sd)

    @cached_property
    def count(self) -> float:
        """Of the games that count."""
        return float(self.played.sum())

    @cached_property
    def pairings(self) -> Pairings:
        return Pairings.of(self.matchups, self.problem.results)

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs.of(self.matchups, self.problem.results)

    @cached_property
    def adaptive(self) -> bool:
        """Whether pairs seem to have been chosen by earlier results."""
        if self.games.partners is not None:
            return False
        played, hosted = self.played_by_team, bool(self.matchups.at_home.any())
        return could_matter(played) and looks_adaptive(self.pairs, played, hosted)

    @cached_property
    def clusters(self) -> list[Clusters]:
        return clusters_of(self.games, self.options)

    @cached_property
    def played(self) -> Floats:
        """The games that count in each matchup."""
        wins, ties, losses = self.problem.results
        return wins + ties + losses

    @cached_property
    def played_by_team(self) -> Floats:
        return self.matchups.by_team(self.played, self.played)

    @cached_property
    def records(self) -> Floats:
        """Each team's wins against its losses, as log-odds: a start for a solver."""
        wins, _, losses = self.problem.results
        lead = self.matchups.by_team(wins - losses, losses - wins)
        return 2 * np.arctanh(lead / (self.played_by_team + 2))

    @cached_property
    def links(self) -> Links:
        return Links.of(self.matchups, self.problem.results)

    def scale(self, one_scale: bool) -> Ints:
        """For each team, the set of teams that it can be compared with."""
        return np.zeros(len(self.terms.teams), np.intp) if one_scale else self.links.component

    @cached_property
    def reference(self) -> int | None:
        """The position of the team that the options name, if it is here."""
        wanted = self.options.reference
        found = name_finder(self.terms.teams)(wanted) if wanted is not None else []
        return found[0] if len(found) == 1 else None

    def references(self, one_scale: bool) -> Ints:
        """For each team, the one at zero: the chosen team on its scale, or else the first by id."""
        scale = self.scale(one_scale)
        references = np.unique(scale, return_index=True)[1]
        if self.reference is not None:
            references[scale[self.reference]] = self.reference
        return references[scale]

    def centring(self, one_scale: bool) -> Centring:
        if self.games.uneven:  # the level of all abilities is then what a second player adds
            return Centring(np.full(self.terms.width, -1))
        return self._centred_together if one_scale else self._centred_apart

    @cached_property
    def _centred_together(self) -> Centring:
        return Centring.of(self.terms.relative, self.scale(True), self.terms.width)

    @cached_property
    def _centred_apart(self) -> Centring:
        return Centring.of(self.terms.relative, self.scale(False), self.terms.width)


@dataclass(frozen=True)
class Spread:
    """The posterior mean and 95% interval of a standard deviation."""

    mean: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Estimate:
    method: str
    mean: Floats  # centred
    covariance: Callable[[], Covariance]  # lazy, because at scale it costs more than the mean
    one_scale: bool = True
    free_parameters: int | None = None  # None under a prior
    ability_sd: Spread | None = None
    home_sd: Spread | None = None
    converged: bool = True
    clusters: Ints | None = None
    note: str | None = None  # why `auto` chose a prior, or why it would have
    engine: str = "newton"
    dispersion: float = 1.0  # the covariance is for results of this much of the model's variance
    prior_precision: Floats | float = 0.0  # of each parameter
    conditional: Floats | None = None  # the covariance, were the prior's sds known; not centred
    skew: Covariance | None = None  # what intervals need besides, where the posterior is lopsided
