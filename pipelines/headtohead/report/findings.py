"""What a season's figures mean, in plain words."""

from collections.abc import Sequence

from headtohead.report.reading import PublishedSeason, Record
from headtohead.report.text import counted, ordinal
from headtohead.report.words import Vocabulary

_LISTED = 5
_LEAST_SCHEDULE_EFFECT = 0.002


def ranked_apart(fit: Record) -> bool:
    return bool(fit["components"] > 1 and not fit["one_scale"])


def games_played(team: Record) -> float:
    return float(team["wins"] + team["losses"] + team["ties"])


def schedule_effects(season: PublishedSeason) -> tuple[list[Record], list[Record]]:
    """Return the teams that their schedule flatters most, and those that it hides most."""
    effects = []
    for team in season.teams:
        if None in (team["win_pct"], team["balanced_win_pct"], team["schedule_strength"]):
            continue
        gap, mean = team["win_pct"] - team["balanced_win_pct"], team["scale_mean"]
        others = mean - (team["ability"] - mean) / max(team["scale_size"] - 1, 1)
        # A prior opens a gap too, so count only what easy or hard opponents can explain:
        # a chance moves by at most a quarter of a change in log-odds.
        ease = (others - team["schedule_strength"]) / 4
        if gap * ease > 0 and games_played(team) >= 0.6 * season.fit["mean_games"]:
            effects.append((min(gap, ease, key=abs), team))
    effects.sort(key=lambda pair: -abs(pair[0]))
    flattered = [team for effect, team in effects if effect > _LEAST_SCHEDULE_EFFECT]
    hidden = [team for effect, team in effects if effect < -_LEAST_SCHEDULE_EFFECT]
    return flattered[:_LISTED], hidden[:_LISTED]


def rank_changes(teams: list[Record], others: list[Record], noun: str) -> str:
    ranks = {other["team"]: other["rank"] for other in others}
    moved = [team for team in teams if ranks.get(team["team"], team["rank"]) != team["rank"]]
    if not moved:
        return f"No {noun} changes place."
    most = max(moved, key=lambda team: abs(team["rank"] - ranks[team["team"]]))
    return (
        f"The place differs for {counted(len(moved), noun)}, most of all for {most['name']}: "
        f"{ordinal(most['rank'])} against {ordinal(ranks[most['team']])}."
    )


def cautions(season: PublishedSeason) -> list[tuple[str, str]]:
    """Return a heading and an explanation for each thing that could mislead a reader."""
    calendar, words = season.calendar, season.words
    found = _about_the_fit(season.fit, words)
    if few := season.fit["with_few_games"]:
        found.append((
            f"Few {words.games}",
            f"{counted(few, words.team)} had fewer than five {words.games}, "
            "which is too few for a rank to mean much.",
        ))  # fmt: skip
    if calendar["unplayed"]:
        games = counted(calendar["unplayed"], words.game)
        found.append(("Unfinished", f"No result yet for {games}."))
    elif calendar["partial"]:
        found.append(("Unfinished", "The source's results stop before the end of the season."))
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
    close = f"Where the ranges of two {words.teams} overlap, either may be the better one."
    return [*found, ("Close ranks", close)]


def cautions_across(seasons: Sequence[PublishedSeason]) -> list[tuple[str, str]]:
    """What makes some seasons unlike the others."""
    found = []
    with_prior = [str(season.year) for season in seasons if season.fit["bayesian"]]
    if 0 < len(with_prior) < len(seasons):
        tamer = "Their abilities are pulled toward the average, and look tamer than the others'."
        found.append(("A prior is in use", f"In the fits of {', '.join(with_prior)}. {tamer}"))
    if apart := sum(ranked_apart(season.fit) for season in seasons):
        groups = f"In {counted(apart, 'season')}, some groups never met."
        found.append(("Unconnected groups", f"{groups} Each group is measured by itself."))
    return found


def _about_the_fit(fit: Record, words: Vocabulary) -> list[tuple[str, str]]:
    found = [("A poor fit", fit["misfit"])] if fit["misfit"] else []
    if fit["components"] > 1:
        consequence = (
            "Each is ranked by itself, and nothing here says which group is stronger."
            if ranked_apart(fit)
            else "They share a scale only by the model's assumptions: no result compares them."
        )
        groups = f"The {words.teams} fall into {fit['components']} groups that never met."
        found.append(("Unconnected groups", f"{groups} {consequence}"))
    if fit["bayesian"]:
        found.append((
            "A prior is in use",
            f"{fit['note'] or ''} The prior pulls abilities toward the average, "
            f"most for {words.teams} with few {words.games}.".strip(),
        ))  # fmt: skip
    elif fit["method"] == "firth":
        penalty = f"It keeps abilities finite, but very few {words.games} can earn a high rank."
        found.append(("Firth's penalty is in use", penalty))
    return found
