"""Plain words for the warehouse's names."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from headtohead.report.text import counted, plural

Row = Mapping[str, Any]

_MODEL_TITLES = {
    "home": "Season results",
    "plain": "Season results, ignoring venue",
    "bayes": "Cautious estimate",
    "hierarchical": "Cautious forecast",
    "form": "Current form",
}
BASELINES = {
    "home_wins": ("Always the home side", "Knows only how often home sides have won."),
    "win_pct": ("The better record", "Compares the two records of the season so far."),
    "elo": ("Elo", "The classic chess rating, with a home advantage."),
    "market": ("Betting odds", "The chances that the bookmakers' odds implied."),
}
# For each chance in marts.season_odds: a column's heading, and what it is the chance of.
_GOALS = {
    "playoffs": ("Playoffs", "making the playoffs"),
    "division": ("Division", "winning the division"),
    "bye": ("Bye", "a first-round bye"),
    "final": ("Final", "reaching the final"),
    "champion": ("Title", "winning the title"),
    "first": ("Top place", "finishing top of the table"),
}


@dataclass(frozen=True)
class Vocabulary:
    """What a league's own readers call things."""

    team: str
    game: str
    tie: str
    has_ties: bool
    contests: bool = False

    @classmethod
    def of(cls, source: str, kind: Row) -> Self:
        if source != "file":
            return cls("team", "game", "tie", kind["ties"])
        if kind["contests"]:
            return cls("entrant", "contest", "tie", has_ties=False, contests=True)
        if kind["doubles"]:
            return cls("player", "match", "draw", kind["ties"])
        if kind["judged"]:
            return cls("item", "comparison", "tie", kind["ties"])
        if kind["venues"]:
            return cls("team", "game", "draw", kind["ties"])
        return cls("competitor", "match", "draw", kind["ties"])

    @property
    def teams(self) -> str:
        return plural(self.team)

    @property
    def games(self) -> str:
        return plural(self.game)

    def record(self, team: Row) -> str:
        if self.contests:
            return f"{team['firsts']:,} of {team['contests']:,}"
        return "–".join(f"{count:.10g}" for count in self._results(team).values())

    def record_in_words(self, team: Row) -> str:
        if self.contests:
            return f"won {self.record(team)}"
        return ", ".join(f"{count:,.10g} {name}" for name, count in self._results(team).items())

    def record_key(self, teams: Iterable[Row]) -> tuple[str, str]:
        """The heading over these teams' records, such as W–D–L, and what it stands for."""
        if self.contests:
            return "Won", "first places, out of the contests entered"
        names = max((self._results(team) for team in teams), key=len)
        letters = ("OTL" if "overtime" in name else name[0].upper() for name in names)
        return "–".join(letters), ", ".join(names)

    def _results(self, team: Row) -> dict[str, float]:
        """Draws stand in the middle, as in football. Ties come last, where a team has any."""
        drawn = {"drawn": team["ties"]} if self.tie == "draw" and self.has_ties else {}
        results = {"won": team["wins"], **drawn, "lost": team["losses"]}
        if team.get("overtime_losses") is not None:
            results["lost in overtime"] = team["overtime_losses"]
        return results | ({"tied": team["ties"]} if team["ties"] and not drawn else {})

    def size(self, fit: Row) -> str:
        return f"{counted(fit['teams'], self.team)} and {counted(fit['games'], self.game)}"

    def describe(self, fit: Row | None) -> str:
        """Say what a model does. The default forecaster may have no published fit."""
        pulled = "Pulls extreme records toward the average, since they are partly luck."
        if fit is None:
            return f"Forecasts from the season's results. {pulled}"
        sentences = [
            f"Follows each {self.team} from day to day, so that recent {self.games} count most."
            if fit["method"] == "dynamic"
            else f"Weighs all of a season's {self.games} alike, allowing for who met whom"
            + ("." if fit["home_effect"] is None else " and where."),
            pulled if fit["bayesian"] and fit["method"] != "dynamic" else "",
            "" if fit["tie_parameter"] is None else f"Gives a {self.tie} a chance of its own.",
        ]
        return " ".join(filter(None, sentences))


def heading(name: str) -> str:
    words = name.replace("_", " ")
    return words[:1].upper() + words[1:]


def model_title(model: str) -> str:
    return _MODEL_TITLES.get(model) or heading(model)


def method_name(fit: Row) -> str:
    names = {"mle": "maximum likelihood", "firth": "Firth's method"}
    return names.get(fit["method"], f"Bayesian ({fit['method']})")


def goal_heading(goal: str) -> str:
    return _GOALS[goal][0] if goal in _GOALS else heading(goal)


def goal_phrase(goal: str) -> str:
    return (
        _GOALS[goal][1] if goal in _GOALS else f"finishing in the {goal.replace('_', ' ')} places"
    )


def short_name(team: Row) -> str:
    """The id where it is an abbreviation, such as LAN, or else the name."""
    return str(team["team"] if len(team["team"]) <= 4 else team["name"])
