"""What `headtohead.fit` returns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from headtohead.errors import HeadToHeadError, suggestion
from headtohead.names import choose, name_finder, players_of
from headtohead.ratings.contest_fit import ContestFit
from headtohead.ratings.data.comparisons import Comparisons, Ints, Names, Table
from headtohead.ratings.data.matchups import with_draws
from headtohead.ratings.fit import Fit
from headtohead.ratings.inference.gaussian import Z_95
from headtohead.ratings.methods import fit_model
from headtohead.ratings.next_pairs import next_pairs
from headtohead.reader.values.cells import text

if TYPE_CHECKING:
    import pandas as pd

    from headtohead.report.charts import Chart, Scale

Team = str | int
Side = Team | Sequence[Team]  # in doubles, "Ann/Bo" or ("Ann", "Bo")
_SHOWN_ROWS = 40


class Chances(NamedTuple):
    win: float
    tie: float
    loss: float


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """A fitted model. Teams may be given in any letter case."""

    fit: Fit
    comparisons: Comparisons
    reading: str
    season: int | None = None

    @property
    def overview(self) -> dict[str, Any]:
        """The method, the counts, the home effect, the deviances and the reliability."""
        return self.fit.overview

    @cached_property
    def rankings(self) -> "pd.DataFrame":
        """A row per team, best first."""
        return _frame(self.rankings_table)

    @cached_property
    def coefficients(self) -> "pd.DataFrame":
        """A row per term, with teams coded against the reference as R prints them."""
        return _frame(self.fit.coefficients)

    @cached_property
    def residuals(self) -> "pd.DataFrame":
        """A row per matchup, those that the model explains worst first."""
        return _frame(self.table("residuals"))

    @cached_property
    def judges(self) -> "pd.DataFrame | None":
        """Each judge's agreement with the consensus, or None without a judge column."""
        return None if self.fit.judges is None else _frame(self.fit.judges)

    @cached_property
    def item_fit(self) -> "pd.DataFrame":
        """Each item's infit and outfit, the one that the model explains worst first."""
        return _frame(self.table("item_fit"))

    @cached_property
    def clusters(self) -> "pd.DataFrame | None":
        """A row per connected set of areas of like ability, or None unless the prior is spatial."""
        clustered = self.rankings.dropna(subset="cluster")
        if clustered.empty:
            return None
        return clustered.groupby("cluster", as_index=False).agg(
            size=("team", "size"), ability=("ability", "mean"), teams=("team", list)
        )

    def summary(self) -> str:
        """The fit as R would summarise it."""
        return _Text(self.fit.summary())

    def predict(self, a: Side, b: Side, host: Side | None = None, **covariates: Any) -> float:
        """The chance that `a` beats `b`, at a neutral site unless one of them is the `host`."""
        return self.chances(a, b, host, **covariates).win

    def chances(self, a: Side, b: Side, host: Side | None = None, **covariates: Any) -> Chances:
        """The chances that `a` wins, ties and loses. Covariates are given from its side."""
        one, other = self._players(a), self._players(b)
        for twice in {*one} & {*other}:
            raise HeadToHeadError(f'"{self.fit.teams[twice]}" cannot play itself.')
        hosts = set() if host is None else {*self._players(host)}
        at_home = bool(hosts & {*one}) - bool(hosts & {*other})
        options = self.fit.model.options
        known = (*options.game_covariates, *options.judge_covariates)
        for name in covariates.keys() - known:
            raise HeadToHeadError(f'The model has no covariate "{name}".{suggestion(name, known)}')
        columns = {name: np.array([value]) for name, value in covariates.items()}
        chances = self._forecaster.chances(
            one[:1], other[:1], [at_home], columns, _partners(one, other)
        )
        return Chances(*(float(chance[0]) for chance in chances))

    def contrast(self, a: Side, b: Side) -> "pd.Series":
        """The ability of `a` less that of `b`: `gap`, `se`, and a 95% interval, `low` to `high`."""
        import pandas as pd

        one, other = self._players(a), self._players(b)
        gap, se = self.fit.contrast(one[0], other[0], _partners(one, other))
        return pd.Series({"gap": gap, "se": se, "low": gap - Z_95 * se, "high": gap + Z_95 * se})

    def win_chances(self, field: Iterable[Team]) -> "pd.Series":
        """Each entrant's chance of winning a race or a ballot among these."""
        table = _frame(self.field_table(field))
        return table.set_index("team")["win"]

    def next_pairs(self, n: int = 10, items: Iterable[Team] = ()) -> "pd.DataFrame":
        """The pairs to compare next. `items` may add some that have no result yet."""
        return _frame(self.next_table(n, items))

    def draws(self, n: int = 1000, seed: int = 0) -> "pd.DataFrame":
        """Abilities from the posterior, or the normal approximation: a column per team."""
        import pandas as pd

        return pd.DataFrame(self.fit.draws(n, seed).abilities, columns=self.fit.teams)

    def plot(
        self, title: str = "Abilities", scale: "Scale" = "log-odds", top: int | None = None
    ) -> "Chart":
        """Abilities with their intervals. It shows in a notebook, and has `.save(path)`."""
        from headtohead.report.charts import abilities_chart

        return abilities_chart(self.rankings_table, title, scale=scale, top=top)

    def position(self, team: Team) -> int:
        """Where a team stands in `fit.teams`."""
        name = text(team)
        if name not in self._positions:
            name = choose("team", name, {each: each for each in self._positions})
        return self._positions[name]

    def table(self, name: str) -> Table:
        """One of the fit's tables, as plain arrays."""
        table: Table | None = getattr(self.fit, name)
        if table is None and isinstance(self.fit, ContestFit):
            raise HeadToHeadError(
                f"Races and ballots have no {name} table: it takes each pair's result as "
                "independent, and those within one contest are not."
            )
        if table is None:
            raise HeadToHeadError("These results name no judges. Give --column judge=HEADER.")
        return table

    def field_table(self, field: Iterable[Team]) -> Table:
        if not isinstance(self.fit, ContestFit):
            raise HeadToHeadError(
                "These results are games of two sides, which say nothing of a larger field. Use "
                "predict for two."
            )
        return self.fit.win_chances(np.array([self.position(team) for team in field], int))

    def next_table(self, n: int, items: Iterable[Team]) -> Table:
        return next_pairs(self.fit, n, map(text, items), self.fit.model.options.seed)

    @cached_property
    def rankings_table(self) -> Table:
        """The rankings as plain arrays, which need no pandas."""
        table = self.fit.rankings
        front = {name: table[name] for name in ("component", "rank", "team")}
        return {**front, "name": self._names(table["team"]), **table}

    @property
    def headline(self) -> str:
        """The fit in a line or two."""
        facts = self.overview
        games, teams = "games", "teams" if self.comparisons.partners is None else "players"
        if isinstance(self.fit, ContestFit):
            games, teams = "contests", "entrants"
        line = f"{facts['games']:,} {games}, {facts['teams']:,} {teams}, method {facts['method']}"
        if facts["home_effect"] is not None:
            se = "" if facts["home_effect_se"] is None else f" (se {facts['home_effect_se']:.3f})"
            line += f", home effect {facts['home_effect']:.3f}{se}"
        if facts["split_half"] is not None:
            line += f", split-half reliability {facts['split_half']:.3f}"
        notes = [f"{line}.", self.fit.estimate.note, facts["misfit"]]
        if facts["errors"] not in (None, "model"):
            notes.append(facts["errors_note"])
        if not self.fit.one_scale and facts["components"] > 1:
            notes.append(f"No games link its {facts['components']:,} components: each ranks apart.")
        if not facts["converged"]:
            notes.append("The fit did not converge.")
        return " ".join(filter(None, notes))

    def brief(self) -> Table:
        """The columns of the rankings that are worth a glance in this fit."""
        table = self.rankings_table
        worthwhile = {
            "component": self.overview["components"] > 1,
            "name": table["name"] is not table["team"],
            **dict.fromkeys(("se", "ability_low", "ability_high"), not np.isnan(table["se"]).all()),
            "ties": table["ties"].any(),
            "p_best": self.fit.bayesian and not np.isnan(table["p_best"]).all(),
            "home_effect": self.fit.model.options.home_effect == "team",
            "cluster": table["cluster"][0] is not None,
            **dict.fromkeys(("quasi_se", "rank_low", "rank_high", "elo"), False),
        }
        if isinstance(self.fit, ContestFit):
            worthwhile |= dict.fromkeys(("wins", "losses", "ties"), False)
        return {name: column for name, column in table.items() if worthwhile.get(name, True)}

    def __repr__(self) -> str:
        table = _frame(self.brief()).to_string(
            index=False, max_rows=_SHOWN_ROWS, float_format="{:z.3f}".format
        )
        return f"{self.reading}\n{self.headline}\n\n{table}"

    def _repr_html_(self) -> str:
        table = _frame(self.brief()).to_html(
            index=False, max_rows=_SHOWN_ROWS, float_format="{:z.3f}".format, border=0
        )
        return f"<p>{escape(self.reading)}<br>{escape(self.headline)}</p>{table}"

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {team: index for index, team in enumerate(self.fit.teams)}

    @cached_property
    def _forecaster(self) -> Fit:
        """A fit that models draws, where they are common and `ties` was not chosen."""
        options = with_draws(self.comparisons, self.fit.model.options)
        if options is self.fit.model.options or isinstance(self.fit, ContestFit):
            return self.fit
        return fit_model(self.comparisons, options, with_glm=False)

    def _players(self, side: Side) -> list[int]:
        doubles = self.comparisons.partners is not None
        names: Sequence[Team] = side if isinstance(side, list | tuple) else [text(side)]
        if doubles and isinstance(side, str):
            names = players_of(text(side), name_finder(self._positions))
        players = [self.position(name) for name in names]
        if not 1 <= len({*players}) == len(players) <= 1 + doubles:
            most = "one player or two" if doubles else "one team, as these games are not doubles"
            raise HeadToHeadError(f"A side is {most}, and {side!r} is not.")
        return players

    def _names(self, teams: Names) -> Names:
        """A team's name is its id, unless the team data has a column of names."""
        data = self.comparisons.team_data or {}
        if "name" not in list(data)[1:]:
            return teams
        names = dict(zip(next(iter(data.values())), data["name"], strict=True))
        return np.array([names.get(team) or team for team in teams], object)


def _partners(one: list[int], other: list[int]) -> Ints:
    return np.array([[[*side, -1][1] for side in (one, other)]])


class _Text(str):
    """Text that a notebook or a prompt shows as it is, without quotes."""

    def __repr__(self) -> str:
        return str.__str__(self)


def _frame(table: Table) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(table)
