"""The columns that a model asks for by name, and a bookmaker's odds."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from headtohead.ratings.data.comparisons import Flags, Floats, Table
from headtohead.reader.formats.sheets import header_key
from headtohead.reader.games import FileGames
from headtohead.reader.layouts.headers import readings
from headtohead.reader.layouts.roles import Roles
from headtohead.reader.values.cells import quoted
from headtohead.reader.values.numbers import as_number, read_covariate, read_numbers
from headtohead.reader.values.outcomes import turn
from headtohead.settings.model import ModelOptions, columns_needed

# football-data.co.uk's letters, as in HS and AS.
_LETTERS = {"shots": "s", "shotsontarget": "st", "corners": "c", "fouls": "f"}
# Pinnacle's closing odds and its earlier ones, the market's average, Bet365's, and any others.
_BOOKS = ("psc", "ps", "avgc", "avg", "bbav", "b365c", "b365", "odds?")


def host_first(columns: Table, swapped: Flags, *models: ModelOptions) -> Table:
    """Turn the models' columns with the sides, in the rows where those are `swapped`."""
    turned = dict(columns)
    if not swapped.any():
        return turned
    for name in _named(models, "game_covariates"):
        if columns[name].dtype != object:  # a number favours the first side
            turned[name] = np.where(swapped, -columns[name], columns[name])
    for name in _named(models, "players", "signals"):
        home, away = f"home_{name}", f"away_{name}"
        turned[home], turned[away] = turn(swapped, columns[home], columns[away])
    return turned


def _named(models: Sequence[ModelOptions], *options: str) -> list[str]:
    names = (name for model in models for option in options for name in getattr(model, option))
    return list(dict.fromkeys(names))


class ModelColumns:
    """Finds its columns before a file is read, and interprets them afterwards."""

    def __init__(self, roles: Roles, models: Sequence[ModelOptions], odds: bool) -> None:
        self.roles, self.models = roles, models
        self.at: dict[str, int] = {}  # under names that no role has
        self._families: dict[str, str] = {}  # of the headers of those that come in pairs
        for name in _named(models, "players", "signals"):
            if not self._find_pair(name, _subject(name)):
                self._find(f"home_{name}", f"away_{name}")  # which says what is missing
        for name in _named(models, "game_covariates"):
            if header_key(name) in roles.headers.keys and not roles.linked:
                continue
            self._find_pair(name, _subject(name))
        paired = {
            f"{side}_{name}"
            for name in _named(models, "players", "signals")
            for side in ("home", "away")
        }
        for model in models:
            self._find(
                *(n for n in columns_needed(model) if n not in paired and n not in self._families)
            )
        for name in _named(models, "game_covariates", "judge_covariates"):
            self._refuse_giveaway(name)
        for book in _BOOKS if odds else ():
            if self._find_pair(f"odds {book}", book):
                tie = f"(draw|tie|x|d){book}|{book}(draw|tie|x|d)"
                found = [at for at, key in enumerate(roles.headers.keys) if re.fullmatch(tie, key)]
                self.at |= {f"=odds {book}": at for at in found[:1]}

    def _find(self, *names: str) -> None:
        self.at |= {f"+{name}": self.roles.sheet.position(name) for name in names}

    def _find_pair(self, name: str, subject: str) -> bool:
        if found := self.roles.both_sides(subject):
            self._families[name], self.at[f"<{name}"], self.at[f">{name}"] = found
        return bool(found)

    def _refuse_giveaway(self, name: str) -> None:
        if f"+{name}" not in self.at or self.roles.pair.lead != "winner":
            return
        for sided in readings(self.roles.headers.keys[self.at[f"+{name}"]]):
            if sided.family == "winner" and self.roles.headers.about("winner", sided.rest):
                raise self.roles.sheet.error(
                    f"{quoted(name)} describes whoever won or lost, so it gives the result away. "
                    f"Name the covariate \"{sided.rest}\", which is the winner's less the loser's."
                )

    def _pair(
        self, games: FileGames, name: str, values: Iterable[NDArray[Any]]
    ) -> tuple[NDArray[Any], ...]:
        """Order two columns as the file orders the sides, whatever words their headers use."""
        family, pair = self._families[name], self.roles.pair
        if family == pair.family or (family, pair.lead) in (("home", "home"), ("winner", "winner")):
            return tuple(values)
        second_won = turn(games.swapped, games.tally.first_wins, games.tally.second_wins)[1] > 0
        return turn(games.swapped if family == "home" else second_won, *values)

    def read(self, games: FileGames) -> Table:
        """Numbers as floats and the rest as text, with the host first."""
        rows, columns = games.rows, dict[str, NDArray[Any]]()
        covariates = _named(self.models, "game_covariates", "judge_covariates")
        for name in (key[1:] for key in self.at if key.startswith("+")):
            columns[name] = (
                read_covariate(rows, f"+{name}") if name in covariates else rows[f"+{name}"].texts()
            )
        for name in _named(self.models, "players", "signals"):
            both = (f"<{name}", f">{name}")
            is_player = name in _named(self.models, "players")
            values = (
                games.people(*both) if is_player else (read_numbers(rows, each) for each in both)
            )
            columns[f"home_{name}"], columns[f"away_{name}"] = self._pair(games, name, values)
        for name in (name for name in covariates if name in self._families and name not in columns):
            one, other = self._pair(
                games, name, (read_covariate(rows, side + name) for side in "<>")
            )
            if self.roles.linked and (rows[f"<{name}"].texts() == rows[f">{name}"].texts()).all():
                columns[name] = one  # a fact about the game, which both its rows give
            elif object in (one.dtype, other.dtype):
                raise self.roles.sheet.error(
                    f"the two sides' {quoted(name)} must be numbers, to take their difference."
                )
            else:
                columns[name] = one - other
        return host_first(columns, games.swapped, *self.models)

    def market(self, games: FileGames) -> tuple[Floats, Floats]:
        """The host's chance given a winner, and the chance of a tie, from decimal odds."""
        rows = games.rows
        home_win, tie = np.full((2, len(rows)), np.nan)

        def chances(name: str) -> Floats:
            odds = [as_number(value) or 0 for value in rows[name].values]
            return rows[name].spread([1 / each if each > 1 else np.nan for each in odds], float)

        for name in (name for name in self._families if name.startswith("odds ")):
            home, away = turn(
                games.swapped, *self._pair(games, name, (chances(side + name) for side in "<>"))
            )
            level = chances(f"={name}") if f"={name}" in rows else np.full(len(rows), np.nan)
            total = home + away + np.nan_to_num(level)
            fresh = np.isnan(home_win) & (total > 0.9) & (total < 1.4)  # else they are not odds
            home_win[fresh], tie[fresh] = (home / (home + away))[fresh], (level / total)[fresh]
        return home_win, tie


def _subject(name: str) -> str:
    key = header_key(name)
    return f"{key}|{_LETTERS[key]}" if key in _LETTERS else key
