"""The state of a walk part of the way through a history, from which a longer one can go on."""

import hashlib
import io
from dataclasses import dataclass
from typing import Any

import numpy as np

from headtohead.ratings.data.comparisons import Ints
from headtohead.ratings.dynamic.problem import FormProblem


@dataclass(frozen=True)
class Checkpoint:
    season: int
    blocks: int  # the number taken
    settled: bool  # whether the seasons before it are final: a short history is often refiltered
    digest: str  # of all that the walk had read by then
    state: bytes  # named arrays, in NumPy's .npz format

    @staticmethod
    def pack(arrays: dict[str, Any]) -> bytes:
        packed = io.BytesIO()
        np.savez(packed, **arrays)
        return packed.getvalue()

    def unpack(self) -> dict[str, Any]:
        with np.load(io.BytesIO(self.state), allow_pickle=False) as arrays:
            return {
                name: values if values.ndim else values.item() for name, values in arrays.items()
            }


def digest(problem: FormProblem, blocks: list[slice], centred_on: Ints) -> str:
    """Hash everything that these first blocks depend on.

    `centred_on` are the rows of `effects.abilities` on which the season's history is centred.
    """
    timeline, effects, events = problem.timeline, problem.effects, blocks[-1].stop
    design, centre = effects.log_odds[:events], effects.abilities[centred_on]
    members = effects.members[:events]
    teams = np.flatnonzero(np.bincount(members[members >= 0]))
    names = [*effects.labels[: design.indices.max(initial=0) + 1], *problem.games.teams[teams]]
    settings = (
        problem.options.model_dump(exclude={"reference"}),
        problem.joint_kinds,
        problem.terms.home,
        names,
    )
    total = hashlib.sha256(repr(settings).encode(errors="replace"))
    for values in (
        np.array([block.stop for block in blocks]),
        *(each[:events] for each in (timeline.day, timeline.season, timeline.reveals)),
        *problem.evidence[:events].arrays.values(),
        *(part for each in (design, centre) for part in (each.indptr, each.indices, each.data)),
        problem.covariate_units,
    ):
        total.update(values.astype(float).tobytes())
    return total.hexdigest()
