"""What a season's figures mean, in plain words."""

from collections.abc import Sequence
from statistics import fmean

from headtohead.report.reading import Record, Season, grouped
from headtohead.report.text import counted, ordinal

_LISTED = 5
_LEAST_SCHEDULE_EFFECT = 0.002


def method_name(fit: Record) -> str:
    names = {"mle": "maximum likelihood", "firth": "Firth's method"}
    return names.get(fit["method"], f"Bayesian ({fit['method']})")


def ranked_apart(fit: Record) -> bool:
    return bool(fit["components"] > 1 and not fit["one_scale"])


def games_played(team: Record) -> float:
    return float(team["wins"] + team["losses"] + team["ties"])


def schedule_effects(season: Season) -> tuple[list[Record], list[Record]]:
    """Return the teams that their schedule flatters most, and those that it hides most."""
    apart = ranked_apart(season.fit)
    enough_games = 0.6 * fmean(map(games_played, season.teams))
    effects = []
    for group in grouped(season.teams, "component").values() if apart else [season.teams]:
        mean = fmean(team["ability"] for team in group)
        for team in group:
            if None in (team["win_pct"], team["balanced_win_pct"], team["schedule_strength"]):
                continue
            gap = team["win_pct"] - team["balanced_win_pct"]
            others = mean - (team["ability"] - mean) / max(len(group) - 1, 1)
            # A prior opens a gap too, so count only what easy or hard opponents can explain:
            # a chance moves by at most a quarter of a change in log-odds.
            ease = (others - team["schedule_strength"]) / 4
            if gap * ease > 0 and games_played(team) >= enough_games:
                effects.append((min(gap, ease, key=abs), team))
    effects.sort(key=lambda pair: -abs(pair[0]))
    flattered = [team for effect, team in effects if effect > _LEAST_SCHEDULE_EFFECT]
    hidden = [team for effect, team in effects if effect < -_LEAST_SCHEDULE_EFFECT]
    return flattered[:_LISTED], hidden[:_LISTED]


def comparison_title(fit: Record, other: Record) -> str:
    if (
        other["model"] == "plain"
        and fit["home_effect"] is not None
        and other["home_effect"] is None
    ):
        return "With and without the home effect"
    same_ties = fit["tie_rule"] == other["tie_rule"]
    if same_ties and (fit["method"], other["method"]) == ("mle", "hierarchical"):
        return "Maximum likelihood against Bayesian"
    return f"{fit['model']} against {other['model']}"


def rank_changes(teams: list[Record], others: list[Record]) -> str:
    ranks = {other["team"]: other["rank"] for other in others}
    moved = [team for team in teams if ranks.get(team["team"], team["rank"]) != team["rank"]]
    if not moved:
        return "No team changes place."
    most = max(moved, key=lambda team: abs(team["rank"] - ranks[team["team"]]))
    return (
        f"The place differs for {counted(len(moved), 'team')}, most of all for {most['name']}: "
        f"{ordinal(most['rank'])} against {ordinal(ranks[most['team']])}."
    )


def cautions(season: Season) -> list[tuple[str, str]]:
    """Return a heading and an explanation for each thing that could mislead a reader."""
    found = [*_about_the_fit(season.fit)]
    calendar = season.calendar
    if few := sum(games_played(team) < 5 for team in season.teams):
        found.append((
            "Few games",
            f"Fewer than five games stand behind {counted(few, 'team')}. "
            "Read the interval, not the rank.",
        ))  # fmt: skip
    if calendar["unplayed"]:
        found.append(("Unfinished", f"No result yet for {counted(calendar['unplayed'], 'game')}."))
    if calendar["postseason"] and "post" not in season.fit["stages"]:
        games = counted(calendar["postseason"], "postseason game")
        found.append(("Regular season only", f"The ranking leaves out {games}."))
    if season.set_aside:
        total = counted(sum(row["count"] for row in season.set_aside), "source row")
        reasons = "; ".join(f"{row['reason']} ({row['count']:,})" for row in season.set_aside[:6])
        found.append(
            ("Rows set aside", f"{total}: {reasons}. The table core.set_aside lists them.")
        )
    found += [("Check the settings", warning) for warning in season.warnings]
    close = "Teams a few places apart may well be the other way round. Go by the intervals."
    return [*found, ("Close ranks", close)]


def cautions_across(seasons: Sequence[Season]) -> list[tuple[str, str]]:
    """What makes some seasons unlike the others."""
    found = []
    with_prior = [str(season.year) for season in seasons if season.fit["bayesian"]]
    if 0 < len(with_prior) < len(seasons):
        tamer = "Their abilities are pulled toward the average, and look tamer than the others'."
        found.append(("A prior is in use", f"In the fits of {', '.join(with_prior)}. {tamer}"))
    if apart := sum(ranked_apart(season.fit) for season in seasons):
        groups = f"In {counted(apart, 'season')}, some groups of teams never met."
        found.append(("Unconnected groups", f"{groups} Each group is measured by itself."))
    return found


def _about_the_fit(fit: Record) -> list[tuple[str, str]]:
    found = []
    if fit["components"] > 1:
        consequence = (
            "Each is ranked by itself, and nothing here says which group is stronger."
            if ranked_apart(fit)
            else "They share a scale only by the model's assumptions: no game compares them."
        )
        groups = f"The teams fall into {fit['components']} groups that never met."
        found.append(("Unconnected groups", f"{groups} {consequence}"))
    if fit["bayesian"]:
        found.append((
            "A prior is in use",
            f"{fit['note'] or ''} The prior pulls abilities toward the average, "
            "most for teams with few games.".strip(),
        ))  # fmt: skip
    elif fit["method"] == "firth":
        penalty = "It keeps abilities finite, but can rank a team highly on very few games."
        found.append(("Firth's penalty is in use", penalty))
    return found
