"""Whether the games make sense together."""

import datetime
from dataclasses import replace

import numpy as np

from headtohead.ratings.data.comparisons import Flags
from headtohead.reader.formats.sheets import header_key
from headtohead.reader.games import FileGames
from headtohead.reader.layouts.layout import NAME_THE_SIDES
from headtohead.reader.values.cells import fold, listed, quoted
from headtohead.reader.values.numbers import MISSING, NO
from headtohead.reader.values.statuses import read_stopped

_NIL_NIL = "Say what such rows are with --label 0-0=tie or --label 0-0=unplayed."


def sides_are_teams(games: FileGames) -> FileGames:
    """The sides may instead point at other columns, or be texts that never come up again."""
    roles, teams, sheet = games.roles, games.sides.teams, games.roles.sheet
    sides = listed([roles.title("first"), roles.title("second")])
    if not roles.named & {"first", "home", "loser", "team", "matchup"} and not games.sides.lineups:
        if columns := _columns_named(games):
            raise sheet.error(
                f"{sides} point at the columns {listed(columns)}, which hold the sides. "
                + NAME_THE_SIDES
            )
        if len(teams) > 0.9 * len(games.rows) >= 18 and "count" not in games.rows:
            found = f"{sides} name {len(teams):,} teams in only {len(games.rows):,} rows"
            if len(teams) > 1.5 * len(games.rows):  # a knockout has one more team than games
                raise sheet.error(
                    f"{found}, so they may not be the sides. {sheet.listing()} {NAME_THE_SIDES}"
                )
            games.account.notes.append(f"{found}, so check that they are the sides.")
    return games.without(games.sides.first == games.sides.second, "has the same team on both sides")


def _columns_named(games: FileGames) -> list[str]:
    """Find a column for each team, as variety_a and variety_b are for the teams A and B."""
    roles = games.roles
    if len(games.sides.teams) > 26:
        return []
    teams = [header_key(team) for team in games.sides.teams]
    free = {
        roles.headers.keys[at]: at
        for at in roles.free(range(len(roles.sheet.headers)))
        if roles.sheet.words(at)
    }
    for stem in {key.removesuffix(teams[0]) for key in free if key.endswith(teams[0])}:
        if all(stem + team in free for team in teams):
            return [roles.sheet.title(free[stem + team]) for team in teams]
    return []


def results_lie_in_the_past(games: FileGames) -> FileGames:
    """Fixture lists fill in 0-0 for games to come. Any other result there has a wrong date."""
    if "date" not in games.rows or games.settings.labels.get("future") == "played":
        return games
    tomorrow = np.datetime64(datetime.date.today() + datetime.timedelta(1))  # is today somewhere
    if not (games.distinct_days > tomorrow).any():
        return games
    tally, days = games.tally, games.distinct_days[games.rows["date"].codes]
    future = days > tomorrow
    if games.settings.labels.get("future") != "unplayed":
        blank = (tally.scores[0] == 0) & (tally.scores[1] == 0) if tally.scores else np.False_
        games.rows.refuse(
            future & tally.played & ~blank,
            lambda row: (
                f"the result is dated {days[row]}, which is in the future. Mend the date, or say "
                "what such rows are with --label future=played or --label future=unplayed."
            ),
        )
    return replace(games, tally=tally.cleared(future))


def winners_have_scores(games: FileGames) -> FileGames:
    """Schedules list the sides of a game to come under Winner and Loser too."""
    tally, said = games.tally, games.settings.labels.get("unscored")
    if games.roles.pair.lead != "winner" or not tally.scores or said == "played":
        return games
    unscored = np.isnan(tally.scores[0]) & np.isnan(tally.scores[1]) & tally.played
    if not unscored.any():
        return games
    unscored &= ~read_stopped(games.rows)
    if said != "unplayed":
        games.rows.refuse(
            unscored & ~_after_the_last(games, tally.played & ~unscored),
            lambda _: (
                "the winner has no score, though later games do. Say whether such games count "
                "with --label unscored=played or --label unscored=unplayed."
            ),
        )
    return replace(games, tally=tally.cleared(unscored))


def nil_nil_is_a_result(games: FileGames) -> FileGames:
    """A score of 0-0 may stand for a game to come, and no win for either side for a tie."""
    rows, tally, said = games.rows, games.tally, games.settings.labels.get("0-0")
    if tally.scores and "status" not in rows and said != "tie":
        one, other = tally.scores
        if not (nil := (one == 0) & (other == 0) & (tally.ties > 0)).any():
            return games
        scored = tally.played & ~nil
        if not scored.any():
            return games
        # In basketball or cricket any 0-0 is in doubt, and elsewhere a long run at the end.
        is_high_scoring = (one[:1000] + other[:1000] > 100).mean() > 0.5
        doubtful = nil if is_high_scoring else nil & _after_the_last(games, scored, 1)
        rate = ((nil & ~doubtful).sum() + 0.5) / (scored.sum() + (nil & ~doubtful).sum() + 1)
        if said == "unplayed":
            return replace(games, tally=tally.cleared(doubtful))
        if is_high_scoring or rate ** doubtful.sum() < 1e-4:
            rows.refuse(doubtful, lambda _: f"0-0 is unlikely here. {_NIL_NIL}")
    elif "wins2" in rows and "wins1" in rows and "ties" not in rows and said != "unplayed":
        nil = ~tally.played & rows["wins1"].where(lambda value: fold(value) in NO)
        if said == "tie":
            return replace(games, tally=replace(tally, ties=nil))
        if (
            nil.sum() > max(1, 0.05 * len(rows))
            and (tally.first_wins + tally.second_wins).max() == 1
        ):
            rows.refuse(nil, lambda _: f"neither side won, in {nil.sum():,} rows. {_NIL_NIL}")
    return games


def played_games_have_results(games: FileGames) -> FileGames:
    """Where nothing is a tie, a blank or a dash among played games may be the word for one."""
    rows, tally = games.rows, games.tally
    decided_otherwise = {"score1", "status", "count"} & rows.columns.keys() or tally.in_shares
    if "result" not in rows or decided_otherwise or games.roles.pair.lead == "winner":
        return games
    labelled = set(map(fold, games.settings.labels))
    blank = rows["result"].where(lambda value: fold(value) in MISSING - labelled)
    if blank.any() and not tally.ties.any() and not tally.scores:
        played = tally.played
        among = blank & ~played & ~_after_the_last(games, played)
        if (count := int((blank & ~played).sum())) > 1 and among.sum() >= 0.05 * len(rows):
            rows.refuse(
                among,
                lambda row: (
                    f"{quoted(rows['result'][row])} stands for the result in {count:,} rows, among "
                    f'played games, and nothing is a tie. Give --label="{rows["result"][row]}=tie" '
                    f'or --label="{rows["result"][row]}=unplayed".'
                ),
            )
    return games


def _after_the_last(games: FileGames, played: Flags, gap: int = 0) -> Flags:
    """The rows at least `gap` days after the last played game, or else below it in the file."""
    if "date" in games.rows:
        days, codes = games.distinct_days, games.rows["date"].codes
        in_use = np.zeros(len(days), bool)
        in_use[codes[played]] = True
        if (dated := in_use & ~np.isnat(days)).any():
            earlier = days < days[dated].max() + np.timedelta64(gap, "D")
            return ~games.rows["date"].spread(earlier, bool)
    return np.arange(len(played)) >= int(np.flatnonzero(played).max(initial=0))
