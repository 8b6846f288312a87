"""A Plackett-Luce fit to races or ballots."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import softmax

from headtohead.errors import ModelError
from headtohead.ratings.data.comparisons import Ints, Table
from headtohead.ratings.fit import Fit
from headtohead.ratings.inference import tables
from headtohead.ratings.inference.draws import require_one_scale
from headtohead.ratings.inference.gaussian import DenseCovariance
from headtohead.ratings.inference.shrinkage import mirrored
from headtohead.ratings.model.contests import ContestModel

_DRAWS = 2_000_000  # values in all, to average a field's chances over


@dataclass(frozen=True, repr=False, eq=False)
class ContestFit(Fit):
    """Residuals and other figures that assume independent games are left out."""

    model: ContestModel

    @cached_property
    def rankings(self) -> Table:
        table, placings = (
            tables.rankings(self.model, self.estimate, self._reported),
            self.model.placings,
        )
        place = self.teams.searchsorted(table["team"])
        return table | {"contests": placings.entered[place], "firsts": placings.firsts[place]}

    @cached_property
    def residuals(self) -> Table | None:
        return None

    @cached_property
    def judges(self) -> Table | None:
        return None

    @cached_property
    def item_fit(self) -> Table | None:
        return None

    def win_chances(self, field: Ints) -> Table:
        """Each entrant's chance of winning, averaged over the posterior if there is one."""
        if len(field) < 2 or len(np.unique(field)) < len(field):
            raise ModelError("A field needs at least two entrants, and each only once.")
        require_one_scale(self.teams, self._scale, field[:1].repeat(len(field)), field)
        abilities = self.abilities[None, field]
        if self.bayesian:
            covariance = DenseCovariance(self.covariance.among(field))
            noise = covariance.noise(_DRAWS // len(field), np.random.default_rng(0))
            abilities = mirrored(abilities, noise)
        return {"team": self.teams[field], "win": softmax(abilities, axis=1).mean(axis=0)}

    def _deviances(self) -> dict[str, float | None]:
        """Under the null every order is as likely as any other."""
        fitted, null = (
            float(self.model.orders.slopes(log_odds)[0].sum())
            for log_odds in (self._log_odds, np.zeros_like(self._log_odds))
        )
        free = self.estimate.free_parameters
        return {
            "log_likelihood": fitted,
            "deviance": -2 * fitted,
            "null_deviance": -2 * null,
            "aic": None if free is None else 2 * (free - fitted),
        }

    def _misfit(self) -> str | None:
        return None
