"""Whether the games can settle every parameter without the help of a prior."""

from collections.abc import Sequence

from headtohead.errors import ModelError
from headtohead.ratings.data.comparisons import Names
from headtohead.ratings.model.estimate import Model


class NoMaximumError(ModelError):
    def __init__(self, reason: str, remedy: str = 'Use prior "auto" or "hierarchical".') -> None:
        self.reason = reason
        super().__init__(f"These games cannot be fitted without a prior: {reason}. {remedy}")


class ConfoundedError(NoMaximumError):
    """A covariate that was asked for is the cause, so a prior should not quietly take over."""


def unidentified(model: Model, position: int) -> NoMaximumError:
    terms = model.terms
    label = terms.labels[position]
    if position < len(terms.teams) and model.games.partners is not None:
        return NoMaximumError("the line-ups are too few to tell every player from their partners")
    if position in terms.positions("home"):
        return NoMaximumError("the home effect cannot be told from the abilities")
    if position in terms.positions("game"):
        return ConfoundedError(
            f'the game covariate "{label}" is collinear with the abilities, as it is fixed by who '
            "plays whom (a fact about teams belongs in team_covariates)",
            remedy='Leave it out, or use prior "hierarchical".',
        )
    return NoMaximumError(f'no games tell the term "{label}" from the others')


def diverged(model: Model, position: int) -> NoMaximumError:
    terms = model.terms
    names = {"home_effect": "the home effect", "log_tie_parameter": "the tie parameter"}
    label = terms.labels[position]
    name = "an ability" if position < len(terms.teams) else names.get(label, f'the term "{label}"')
    return NoMaximumError(f"{name} runs off to infinity")


def require_games(model: Model) -> None:
    idle = model.played_by_team == 0
    if idle.any():
        raise NoMaximumError(f"no game that counts involves {listing(model.terms.teams[idle])}")


def require_wins_and_losses(model: Model) -> None:
    """Within a component, a chain of wins must lead from every team to every other."""
    teams, links = model.terms.teams, model.links
    if links.unbeaten.any():
        # Name the smaller group: one winless team makes all the others "unbeaten".
        ends = [(links.unbeaten, "never lost to"), (links.winless, "never beat")]
        ends.sort(key=lambda end: int(end[0].sum()))
        if 2 * ends[1][0].sum() > len(teams):
            ends.pop()
        raise NoMaximumError(
            ", and ".join(f"{listing(teams[who])} {verb} the rest" for who, verb in ends)
        )
    require_games(model)


def listing(names: Names | Sequence[str], most: int = 8) -> str:
    shown = [str(name) for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return " and ".join([", ".join(shown[:-1]), shown[-1]] if len(shown) > 1 else shown)
