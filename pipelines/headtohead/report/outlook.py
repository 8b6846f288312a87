"""Where a season stands and what is to come: standings, odds, fixtures and brackets."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import groupby

from headtohead.report import limits, queries
from headtohead.report.reading import PublishedLeague, Record, grouped

_ROUNDS = ("playoffs", "division", "bye", "final", "champion")
_WEEK = timedelta(7)


@dataclass(frozen=True)
class FixtureList:
    """The games with no result yet."""

    week: list[Record] = field(default_factory=list)
    later: list[Record] = field(default_factory=list)
    overdue: list[Record] = field(default_factory=list)  # dated before the latest result
    stakes: dict[str, dict[str, Record]] = field(default_factory=dict)  # by game and team

    @property
    def games(self) -> list[Record]:
        return [*self.week, *self.later, *self.overdue]

    @property
    def biggest(self) -> Record | None:
        """The game of the week that moves its two sides' odds most."""
        game = max(self.week, key=self._swing, default=None)
        return game if game and self._swing(game) else None

    def stake(self, game: Record, team: str, *, first: bool) -> Record | None:
        """A team's main chance if the given side of a game wins, and if it loses."""
        row = self.stakes.get(game["game_id"], {}).get(team)
        if row is None:
            return None
        win, loss = ("if_home_wins", "if_away_wins")[:: 1 if first else -1]
        return {**row, "win": row[win], "loss": row[loss]}

    def _swing(self, game: Record) -> float:
        stakes = self.stakes.get(game["game_id"], {})
        sides = (game["home"]["team"], game["away"]["team"])
        return float(sum(stakes[team]["swing"] for team in sides if team in stakes))


@dataclass(frozen=True)
class SeasonOutlook:
    year: int  # the next season, where its odds are out but it has no results to make a page of
    standings: list[Record]  # by place, each with its odds and their `move`, where there are any
    goals: list[str]  # the chances that the standings have, as p_GOAL; the main one first
    history: dict[str, list[Record]]  # each team's odds, week by week
    moved_since: date | None
    schedule: FixtureList
    brackets: dict[str, list[list[Record]]]  # each entrant's rounds

    @property
    def under_way(self) -> bool:
        return bool(self.goals or self.schedule.week or self.schedule.later)

    @property
    def begun(self) -> bool:
        return any(team["games"] for team in self.standings)

    @property
    def conferences(self) -> dict[str | None, dict[str | None, list[Record]]]:
        """The standings by conference and division. A league without them has one, None."""
        if self.begun or not self.goals:
            ranked = sorted(self.standings, key=lambda team: team["division_rank"] or 0)
        else:
            ranked = self.favourites(self.goals[0])
        ordered = sorted(ranked, key=lambda t: (t["conference"] or "", t["division"] or ""))
        conferences = grouped(ordered, "conference")
        return {name: grouped(teams, "division") for name, teams in conferences.items()}

    @property
    def title_goal(self) -> str:
        return "champion" if "champion" in self.goals else self.goals[0]

    def favourites(self, goal: str) -> list[Record]:
        return sorted(self.standings, key=lambda team: -team[f"p_{goal}"])


def read_outlooks(league: PublishedLeague) -> dict[int, SeasonOutlook]:
    """Return one for each season that has a page."""
    odds = grouped(league.rows(queries.SEASON_ODDS), "season")
    history = grouped(league.rows(queries.ODDS_HISTORY), "season")
    tables = league.rows(queries.STANDINGS, most=limits.TEAMS_LISTED, simulated=list(odds))
    standings = grouped(tables, "season")
    brackets = grouped(league.rows(queries.BRACKETS), "season")

    outlooks = {}
    for season in league.seasons:
        year, latest = season.year, season is league.seasons[-1]
        entrants = brackets[year] + (brackets[year + 1] if latest else [])
        if latest and not _open_goals(odds[year]) and odds[year + 1]:
            year += 1
        goals = _open_goals(odds[year]) if standings[year] else []
        weeks = history[year] if goals else []
        since = _a_week_ago([row["as_of"] for row in weeks])
        earlier = [row for row in weeks if row["as_of"] == since]
        outlooks[season.year] = SeasonOutlook(
            year,
            _with_odds(standings[year], odds[year], earlier, goals),
            goals,
            history=dict(grouped(weeks, "team")),
            moved_since=since,
            schedule=_read_schedule(league) if latest else FixtureList(),
            brackets={
                name: list(grouped(rows, "seed").values())
                for name, rows in grouped(entrants, "bracket").items()
            },
        )
    return outlooks


def _open_goals(odds: list[Record]) -> list[str]:
    """What the teams play for, unless all of it is settled."""
    if not odds or not odds[0]["goal"]:
        return []
    given = [name[2:] for name, value in odds[0].items() if name[:2] == "p_" and value is not None]
    zones = [goal for goal in given if goal not in (*_ROUNDS, "first")]
    goals = list(dict.fromkeys([odds[0]["goal"], *(g for g in _ROUNDS if g in given), *zones]))
    return goals if any(0 < team[f"p_{goal}"] < 1 for team in odds for goal in goals) else []


def _a_week_ago(days: list[date]) -> date | None:
    earlier = (day for day in days if day < days[-1])
    return min(earlier, key=lambda day: abs(days[-1] - day - _WEEK), default=None)


def _with_odds(
    standings: list[Record], odds: list[Record], earlier: list[Record], goals: list[str]
) -> list[Record]:
    if not goals:
        return standings
    main = f"p_{goals[0]}"
    before = {row["team"]: row[main] for row in earlier}
    now = {r["team"]: {**r, "move": r[main] - before.get(r["team"], r[main])} for r in odds}
    return [now[team["team"]] | team for team in standings if team["team"] in now]


def _read_schedule(league: PublishedLeague) -> FixtureList:
    fixtures = league.rows(queries.FIXTURES, most=limits.FIXTURES_LISTED)
    kinds = grouped(fixtures, "overdue")
    days = week_of([day for day, _ in groupby(g["date"] for g in kinds[False] if g["date"])])
    week = [game for game in kinds[False] if game["date"] in days]
    stakes = league.rows(queries.STAKES, week=[game["game_id"] for game in week])
    return FixtureList(
        week,
        later=kinds[False][len(week) :],
        overdue=kinds[True],
        stakes={
            game: {row["team"]: row for row in rows}
            for game, rows in grouped(stakes, "game_id").items()
        },
    )


def week_of(days: list[date]) -> list[date]:
    """Of the days with games, the next seven, and up to two more if they finish a round."""
    end = sum(day < days[0] + _WEEK for day in days)
    for stop in range(end, end + 3):
        if stop >= len(days) or (days[stop] - days[stop - 1]).days > 1:
            return days[:stop]
    return days[:end]
