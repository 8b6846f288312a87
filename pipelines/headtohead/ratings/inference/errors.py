"""Which standard errors a fit has, and why."""

from typing import NamedTuple

from headtohead.ratings.data.clusters import Clusters
from headtohead.ratings.model.estimate import Estimate, Model

FEWEST_CLUSTERS = 5  # in a column that the user did not name; fewer give too noisy a variance


class Errors(NamedTuple):
    kind: str  # model, ties, clustered or robust
    clusters: list[Clusters]
    note: str


def errors_of(model: Model, estimate: Estimate) -> Errors:
    options = model.options
    if options.dynamic or options.margins:
        return Errors("model", [], "Errors are the filter's own, and take games as independent.")
    if options.errors == "model":
        return Errors("model", [], "Errors are the inverse information, as was asked.")
    fewest = 2 if options.cluster or options.errors == "robust" else FEWEST_CLUSTERS
    used = [each for each in model.clusters if each.count >= fewest]
    if options.errors == "robust":
        by = f", clustered by {_listing(used)}" if used else ""
        return Errors("robust", used, f"Errors are the sandwich (HC0){by}, as was asked.")
    used = [each for each in used if each.count < model.count]
    kind, notes = "model", []
    if estimate.dispersion < 1:
        kind = "ties"
        notes.append(
            "Ties and shared wins vary less than whole wins, so errors are "
            f"{estimate.dispersion**0.5:.3f} of the binomial ones."
        )
    if used:
        kind = "clustered"
        notes.append(f"Errors allow for the luck that rows share by {_listing(used)}.")
    if kind == "model":
        notes.append("Errors are the inverse information: the games are whole and independent.")
    if few := [each for each in model.clusters if 1 < each.count < fewest]:
        notes.append(
            f"There are too few to cluster by {_listing(few)}: errors hold for these alone."
        )
    return Errors(kind, used, " ".join(notes))


def _listing(clusters: list[Clusters]) -> str:
    return " and ".join(f"{each.name} ({each.count:,} values)" for each in clusters)
