"""Groups of correlated rows, such as the votes on one prompt."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from headtohead.errors import ModelError, suggestion
from headtohead.ratings.data.comparisons import Comparisons, Ints
from headtohead.ratings.data.covariates import MISSING, factorize
from headtohead.ratings.data.matchups import groups
from headtohead.settings.model import CLUSTER_ROLES, ModelOptions


@dataclass(frozen=True)
class Clusters:
    name: str
    codes: Ints  # of each row, from 0
    count: int

    @classmethod
    def of(cls, name: str, values: NDArray[Any]) -> "Clusters":
        """A row whose cell is blank, or a negative code, is a cluster by itself."""
        codes: Ints
        if values.dtype.kind in "iu":
            codes, blank = values.astype(np.int64), values < 0
        elif values.dtype.kind == "f":
            codes, blank = np.unique_inverse(values)[1], np.isnan(values)
        else:
            levels, codes = factorize(values)
            blank = (codes == len(levels) - 1) & (levels[-1] == MISSING)
        if blank.any():
            codes[blank] = codes.max() + 1 + np.arange(blank.sum())
        examples, codes = groups(codes)
        return cls(name, codes, len(examples))

    def within(self, other: "Clusters") -> "Clusters":
        """The rows that share both a cluster of this kind and one of the other."""
        return self.of(self.name, self.codes * other.count + other.codes)


def clusters_of(games: Comparisons, options: ModelOptions) -> list[Clusters]:
    """Those that the options name, or else the prompts and judges that the games have."""
    roles = {role: getattr(games, role) for role in CLUSTER_ROLES}
    columns = games.columns | {role: cells for role, cells in roles.items() if cells is not None}
    names = options.cluster
    if names is None:
        names = tuple(role for role, cells in roles.items() if cells is not None)
    for name in names:
        if name not in columns:
            raise ModelError(
                f'There is no column "{name}" to cluster by.{suggestion(name, columns)}'
            )
    return [Clusters.of(name, columns[name]) for name in names]
