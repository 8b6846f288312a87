"""Count what happened in simulated seasons: each team's odds, and what each game does to them."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from headtohead.errors import HeadToHeadError
from headtohead.forecasts.simulation import Endings, Simulation
from headtohead.leagues.outcomes import outcomes, settled
from headtohead.leagues.season import TIE, UNPLAYED, WINS, Season
from headtohead.leagues.standings import record_so_far
from headtohead.ratings.data.comparisons import Flags, Floats, Ints, Table

UNSEEN = 1e-9  # stands for a chance that never came up, but that nothing rules out
MOST_LEVERAGE_ROWS = 100_000  # teams x games; beyond it, only the nearest games


class EndingCounts:
    """Weighted counts of endings. `followed` is the number of open games to count by result."""

    def __init__(self, season: Season, followed: int) -> None:
        self.season, size = season, len(season.teams)
        self.followed = min(followed, len(season.open_games))
        self.weight = 0.0
        self.standing = np.zeros(size)
        self.more_wins = np.zeros((size, season.remaining.max() + 1))
        self.places = np.zeros((size, size))
        self.outcomes: dict[str, Floats] = defaultdict(lambda: np.zeros(size))
        # For a round: where a team qualified, and none of its earlier series was simulated.
        self.really: dict[str, Floats] = defaultdict(lambda: np.zeros(size))
        self.results = np.zeros((2, self.followed))  # home wins and away wins
        self.by_result: dict[str, Floats] = defaultdict(lambda: np.zeros((2, self.followed, size)))

    def add(self, endings: Endings, weight: Floats) -> None:
        season, ranking, records = self.season, endings.ranking, endings.ranking.records
        self.weight += weight.sum()
        self.standing += weight @ records.standing
        more_wins = (records.total(WINS) - season.earned(WINS)).astype(int)
        self.more_wins += _count(more_wins, self.more_wins.shape[1], weight)
        self.places += _count(ranking.place - 1, len(season.teams), weight)

        happened = outcomes(ranking)
        if playoffs := endings.playoffs:
            final = len(season.rules.rounds)
            for name, number in (("final", final), ("champion", final + 1)):
                happened[name] = playoffs.reached >= number
                self.really[name] += weight @ (ranking.qualified & (playoffs.open_from >= number))
        for name, teams in happened.items():
            self.outcomes[name] += weight @ teams

        results = endings.results[:, : self.followed].T
        won = np.array([results < TIE, (results > TIE) & (results != UNPLAYED)]) * weight
        self.results += won.sum(axis=2)
        for goal in goals(season) if self.followed else ():
            self.by_result[goal] += won @ happened[goal].astype(float)


def goals(season: Season) -> list[str]:
    """Name the outcomes that teams are mainly playing for."""
    if season.rules.playoff:
        return ["playoffs" if len(season.to_come) else "champion"]
    return list(season.rules.zones) or ["first"]


class Odds:
    def __init__(
        self, simulation: Simulation, count: int, seed: int, *, with_leverage: bool = False
    ) -> None:
        self.season = season = simulation.season
        self._assumed = simulation.assumed.in_regular_season(season)
        followed = MOST_LEVERAGE_ROWS // len(season.teams) if with_leverage else 0
        everything, agreeing = EndingCounts(season, followed), EndingCounts(season, followed)
        seeded = bool(len(season.playoff)) and not len(season.to_come)
        for endings in simulation.endings(count, seed):
            everything.add(endings, endings.weight)
            if seeded and endings.playoffs:  # the real pairings show how lots were drawn
                agreeing.add(endings, endings.weight * endings.playoffs.agrees)
        self._tally = agreeing if agreeing.weight else everything
        self._entered = np.isin(np.arange(len(season.teams)), season.playoff.sides)
        self._entered &= bool(agreeing.weight)
        if not everything.weight:
            raise HeadToHeadError("What you assume happened in none of the simulated seasons.")
        self.playoff_differs = seeded and not agreeing.weight  # from the one that the rules give

    @cached_property
    def chances(self) -> dict[str, Floats]:
        """Each team's chance of each outcome."""
        tally, proved = self._tally, self._proved
        chances = {
            name: _marked(won / tally.weight, proved[name]) for name, won in tally.outcomes.items()
        }
        if self.playoff_differs:
            chances["final"] = chances["champion"] = np.full(len(self.season.teams), np.nan)
        chances["first"] = chances.pop("first")
        return chances

    def table(self) -> Table:
        """Give a row per team, in the order of `season.teams`."""
        record, tally = record_so_far(self.season), self._tally
        wins, places = tally.more_wins / tally.weight, tally.places / tally.weight
        at_most = wins.cumsum(axis=1)
        return {
            **record,
            "remaining": self.season.remaining,
            "expected_wins": record["wins"] + wins @ np.arange(wins.shape[1]),
            "wins_low": record["wins"] + (at_most < 0.025).sum(axis=1),
            "wins_high": record["wins"] + (at_most < 0.975).sum(axis=1),
            **({"expected_points": tally.standing / tally.weight} if "points" in record else {}),
            **{f"p_{name}": chances for name, chances in self.chances.items()},
            "expected_place": places @ np.arange(1, len(places) + 1),
            "place_chances": _marked(places, self._proved["place"]),
        }

    def leverage(self) -> Table:
        """Give a row per open game and team, for the goal that is most in doubt for that team."""
        names, tally, teams = goals(self.season), self._tally, np.arange(len(self.season.teams))
        chances = np.array([self.chances[name] for name in names])
        goal = np.abs(chances - 0.5).argmin(axis=0)
        proved = np.array([self._proved[name] for name in names])[goal, teams]
        reached = np.stack([tally.by_result[name] for name in names], axis=-1)[..., teams, goal]
        endings = np.where((tally.results > 0) & (not self.playoff_differs), tally.results, np.nan)
        given = _marked(reached / endings[..., None], proved)
        game, team = np.indices(given.shape[1:]).reshape(2, -1)
        return {
            "game": game,
            "team": team,
            "goal": np.array(names, dtype=object)[goal[team]],
            "chance": chances[goal[team], team],
            "if_home_wins": given[0].ravel(),
            "if_away_wins": given[1].ravel(),
            "swing": np.abs(given[0] - given[1]).ravel(),
            "swing_se": np.sqrt((given * (1 - given) / endings[..., None]).sum(axis=0)).ravel(),
        }

    @cached_property
    def _proved(self) -> dict[str, Flags]:
        """For each outcome, the teams for which it is sure to happen, or sure not to."""
        proved, tally = settled(self.season, self._assumed), self._tally
        if self.season.rules.playoff:
            proved["playoffs"] |= self._entered
            out = proved["playoffs"] & (tally.outcomes["playoffs"] == 0)
            on_course = self._entered | (proved["playoffs"] & proved.get("bye", True))
            for name, really in tally.really.items():
                proved[name] = out | (on_course & (really > 0))
        return {name: teams & self.season.whole for name, teams in proved.items()}


def _marked(chances: Floats, proved: Flags) -> Floats:
    return np.where(proved, chances.round(), chances.clip(UNSEEN, 1 - UNSEEN))


def _count(values: Ints, kinds: int, weight: Floats) -> Floats:
    """Add up, for each column, the weights of the rows that hold each value."""
    columns = values.shape[1]
    cells = (values + kinds * np.arange(columns)).ravel()
    totals = np.bincount(cells, np.repeat(weight, columns), columns * kinds)
    return totals.reshape(columns, kinds).astype(float)
