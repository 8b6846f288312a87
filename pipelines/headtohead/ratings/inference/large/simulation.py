"""The diagonal of H⁻¹, without inverting H.

For b ~ normal(0, H), x = H⁻¹b has the variances that we want. Most of x is a guess whose moments
are known exactly. Only the small remainder is simulated, until its noise is negligible.
"""

import numpy as np

from headtohead.ratings.data.comparisons import Floats, Ints
from headtohead.ratings.inference.large.levels import Levels
from headtohead.ratings.model.design import Design

BATCH = 16  # right-hand sides solved together
_NOISE = 0.0035  # the sd allowed in the noisiest standard error, relative to that error


class VarianceSimulation:
    def __init__(self, levels: Levels) -> None:
        self.levels, size = levels, len(levels.cluster)
        self._generator = np.random.default_rng(0)
        self._squares, self._draws = np.zeros(size), 0
        self._settled = np.full(size, np.nan)  # variances that were solved for exactly
        self._from_reference = np.zeros(size)
        self.latest = self._simulate()
        design = levels.network.design
        self.work = levels.work + 4 * BATCH * len(design) * len(design.entries)  # of one batch

    @property
    def variances(self) -> Floats:
        remainder = self._squares / self._draws
        estimates = np.maximum(self.levels.explained + remainder, remainder)
        return np.where(np.isnan(self._settled), estimates, self._settled)

    @property
    def batches(self) -> int:
        """How many more it will take."""
        simulated, solved = self._plan()
        return simulated + len(solved)

    def noise(self) -> Floats:
        """The sd of each standard error, relative to it."""
        least = np.maximum(self.variances + self._from_reference, 1 / self.levels.network.diagonal)
        share = self._squares / self._draws / least * np.isnan(self._settled)
        return np.asarray(share / np.sqrt(2 * self._draws))

    def anchor(self, reference: int) -> None:
        """Judge noise against a team's difference from `reference`, where that varies less."""
        column = self.levels.columns(np.array([reference]))[:, 0]
        self._settled[reference] = column[reference]
        group = self.levels.network.centring.group
        alike = group == group[reference]
        self._from_reference[alike] = np.minimum(column[reference] - 2 * column[alike], 0)

    def refine(self, batches: int) -> None:
        """Work until the noise is small, planning afresh as the draws show how noisy they are."""
        while batches > 0 and self.noise().max() > 1.1 * _NOISE:
            simulated, solved = self._plan()
            solved = solved[: batches // 2 + 1]
            simulated = min(simulated, batches - len(solved))
            for teams in solved:
                self._settled[teams] = self.levels.columns(teams)[teams, np.arange(BATCH)]
            for _ in range(simulated):
                self._simulate()
            batches -= max(len(solved) + simulated, 1)

    def _plan(self) -> tuple[int, Ints]:
        """The cheapest way to enough precision: more draws, and the noisiest teams solved for."""
        noise = self.noise()
        worst = np.argsort(-noise)
        more = np.ceil(self._draws * ((noise[worst[::BATCH]] / _NOISE) ** 2 - 1) / BATCH).clip(0)
        exact = int((more + np.arange(len(more))).argmin())
        return int(more[exact]), worst[: exact * BATCH].reshape(exact, BATCH)

    def _simulate(self) -> Floats:
        pushes = self._pushes()
        solved = self.levels.solve(pushes, 0.003)
        self._squares += ((solved - self.levels.guess(pushes)) ** 2).sum(axis=1)
        self._draws += BATCH
        return solved

    def _pushes(self) -> Floats:
        """Draws with covariance H. Random signs serve as well as normals, and cost less."""
        network = self.levels.network
        random = np.frombuffer(self._generator.bytes(len(network.design) * BATCH // 8), np.uint8)
        random = random.reshape(-1, BATCH // 8)

        def of_games(block: Design, rows: slice) -> Floats:
            root = block.sparse().astype(np.float32)
            root.data *= np.repeat(np.sqrt(network.weights[rows]), len(block.entries))
            signs = np.unpackbits(random[rows]).view(np.int8) * 2 - 1
            return np.asarray(root.T @ signs.reshape(-1, BATCH).astype(np.float32))

        pushes = self._generator.standard_normal((len(network.prior), BATCH))
        pushes *= np.sqrt(network.prior)[:, None]
        for part in network.design.by_block(of_games):
            pushes += part
        return pushes
