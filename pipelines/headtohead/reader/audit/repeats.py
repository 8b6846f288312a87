"""Games that are listed more than once: under one key, or in the log of each side."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from headtohead.ratings.data.comparisons import Flags, Ints
from headtohead.reader.file_rows import ALL
from headtohead.reader.formats.sheets import header_key
from headtohead.reader.games import FileGames
from headtohead.reader.values.cells import quoted, row_groups
from headtohead.reader.values.names import Sides, unify
from headtohead.reader.values.outcomes import Tally, turn

_MIRRORED = "lists a game again, from the other side"
_REPEATED = "repeats an earlier game"
_SAY_HOW_OFTEN = (
    "Give --listed twice to count each pair as one game, or --listed once to count every row."
)
_LOOSE_KEYS = ("id", "uuid", "eventid", "idevent")  # these may identify a pair or an evening
_PROBE = 100_000  # rows

Columns = list[NDArray[Any]]


def _results(tally: Tally) -> Columns:
    scores = tally.scores or (() if tally.margin is None else (tally.margin,))
    return [tally.first_wins, tally.second_wins, tally.ties, *scores]


def _days(games: FileGames, rows: Any = ALL) -> Columns:
    return [] if (days := games.days(rows)) is None else [days]


def _occasions(games: FileGames, *roles: str) -> Columns:
    """The columns that tell two games of the same sides apart."""
    present = (games.rows[role] for role in roles if role in games.rows)
    return [unify([cells], exact=True)[1][0] for cells in present]


def _either_way(games: FileGames, rows: Any = ALL) -> tuple[Flags, Columns, Columns]:
    """Describe rows alike whichever side is first: whether turned, who met, and the result."""
    first, second = games.sides.first[rows], games.sides.second[rows]
    turned = first > second
    meeting = [*turn(turned, first, second), *_days(games, rows)]
    return turned, meeting, _results(games.tally.take(rows).turned(turned))


def _without_repeats(games: FileGames, original: Ints) -> FileGames:
    """Keep each row that is its own `original`. If the two rows name two hosts, there was none."""
    again = original != np.arange(len(original))
    mirrored = games.sides.first != games.sides.first[original]
    hosts = games.hosts.copy()
    hosts[original[mirrored & (hosts != -hosts[original])]] = 0
    games = replace(games, hosts=hosts).without(mirrored, _MIRRORED)
    return games.without(again[~mirrored], _REPEATED)


def keys_are_unique(games: FileGames) -> FileGames:
    if "game_id" not in games.rows or not any(games.rows["game_id"].values):
        return games
    rows, played = games.rows, games.tally.played
    unkeyed = np.where(rows["game_id"].where(bool), 0, np.arange(1, len(rows) + 1))
    game, original = row_groups(unkeyed, *_occasions(games, "game_id", "season", "judge"))
    if len(original) == len(rows):
        return games
    # A postponed game is listed again when it is played.
    original[game[played][::-1]] = np.flatnonzero(played)[::-1]
    original = original[game]
    _, meeting, result = _either_way(games)
    sides, whole = row_groups(*meeting[:2])[0], row_groups(*meeting, *result)[0]
    differs = (sides != sides[original]) | (played & (whole != whole[original]))
    is_loose = "game_id" not in games.roles.named and games.roles.key("game_id") in _LOOSE_KEYS
    if is_loose and differs.any() and not games.roles.linked:
        return games
    rows.refuse(
        differs,
        lambda row: (
            f"the game {quoted(rows['game_id'][row])} is also on {rows.unit} "
            f"{rows.lines[original[row]]}, with other sides, result or date. Mend one of them or, "
            f"if {quoted(games.roles.title('game_id'))} is no game's key, give --column game_id=."
        ),
    )
    return _without_repeats(games, original)


def _like_games(games: FileGames, rows: Any, is_log: bool) -> tuple[Flags, Columns, Ints]:
    """Group the rows that could be one game."""
    turned, meeting, result = _either_way(games, rows)
    meeting += [each[rows] for each in _occasions(games, "judge", "prompt")]
    # Two dated logs may disagree about the host. Elsewhere the host tells games apart.
    if not (is_log and "date" in games.rows):
        result.append(np.where(turned, -games.hosts[rows], games.hosts[rows]))
    return turned, meeting, row_groups(*meeting, *result)[0]


def games_are_listed_once(games: FileGames) -> FileGames:
    """Look for rows that pair off: as mirror images in team logs, or as copies."""
    said, is_log = games.settings.listed, games.roles.pair.family == "own"
    if (
        said == "once"
        or games.roles.linked
        or (said is None and not _may_be_listed_twice(games, is_log))
    ):
        return games
    turned, meeting, group = _like_games(games, ALL, is_log)
    order = np.lexsort((turned, group))
    size, seen_turned = np.bincount(group), np.bincount(group, turned).astype(np.int64)
    pairs = np.minimum(seen_turned, size - seen_turned)
    pairs = size // 2 if said == "twice" and not (is_log and pairs.any()) else pairs
    # Within a group, the k-th row from the end repeats the k-th from the start.
    start = (np.cumsum(size) - size)[group[order]]
    from_end = start + size[group[order]] - 1 - np.arange(len(order))
    paired = from_end < pairs[group[order]]
    one, other = order[paired], order[(start + from_end)[paired]]
    if "date" in games.rows and is_log:
        _refuse_disputes(games, meeting, turned, np.concatenate([one, other]))
    original = np.arange(len(order))
    original[np.maximum(one, other)] = np.minimum(one, other)
    return _without_repeats(games, original)


def _may_be_listed_twice(games: FileGames, is_log: bool) -> bool:
    """Judge whether each game has two rows, and ask where that is open.

    Were the rows separate games, the a rows of a result that list one side first and the b that
    list the other would give (a - b)² / (a + b) a mean of 1. Mirror images give 0.
    """
    sides, tally, rows = games.sides, games.tally, games.rows
    dated = "date" in rows
    if is_log:  # a game against a team with no log of its own has no mirror image
        probe = np.bincount(sides.first, minlength=len(sides.teams))[sides.second] > 0
    elif not (dated or tally.scores) and (len(rows) > _PROBE or not _is_symmetric(sides)):
        return False
    else:  # whole pairings, up to about _PROBE rows
        bits = min(len(rows) // _PROBE, len(sides.teams) // 2).bit_length()
        probe = (sides.first + sides.second) & (2**bits - 1) == 0
    if not probe.any():
        return False
    turned, _, group = _like_games(games, probe, is_log)
    size, one = np.bincount(group), np.bincount(group, turned)
    imbalance = float(np.mean((2 * one - size) ** 2 / size))
    pairs = int(np.minimum(one, size - one).sum())
    figures = tally.scores or (tally.first_wins, tally.second_wins)
    figured = len(np.unique([each[:1000] for each in figures])) > 2  # and so seldom alike by chance
    if is_log and dated:
        sure, likely = imbalance <= 0.5, imbalance <= 0.85 and pairs > 1
    elif is_log:
        sure = (imbalance == 0 and pairs >= (2 if figured else 5)) or (
            imbalance <= 0.25 and len(size) >= 20
        )
        likely = imbalance <= 0.5 and pairs > 2
    else:
        mirrored = imbalance <= 0.25 and pairs > 2
        copied = dated and figured and int((size == 2).sum()) >= max(3, len(size) / 2)
        sure, likely = False, copied or (mirrored and (dated or figured))
        if mirrored and pairs >= 5 and not likely:
            games.account.notes.append(
                "Most rows mirror another, and each counts: --listed twice counts a pair once."
            )
    if likely and not sure:
        raise games.roles.sheet.error(
            f"many rows give the same game as another row. {_SAY_HOW_OFTEN}"
        )
    return bool(sure)


def _is_symmetric(sides: Sides) -> bool:
    return np.array_equal(np.bincount(sides.first), np.bincount(sides.second))


def _refuse_disputes(games: FileGames, meeting: Columns, turned: Flags, paired: Ints) -> None:
    """Two logs may give one day's game different results."""
    single = games.tally.played & ~np.isnat(meeting[2])
    single[paired] = False
    day, _ = row_groups(*meeting)
    disputed = single & ~turned & (np.bincount(day, single & turned)[day] > 0)

    def cause(row: int) -> str:
        other = games.rows.lines[single & turned & (day == day[row])][0]
        return f"{games.rows.unit} {other} gives this game another result, from the other side."

    games.rows.refuse(disputed, cause)


def opponents_are_spelled_as_teams(games: FileGames) -> FileGames:
    """Team logs shorten their opponents' names. An opponent with a team's games is that team."""
    sides, settings = games.sides, games.settings
    if games.roles.pair.family != "own" or settings.listed == "once" or sides.lineups:
        return games
    logs, opposes = (
        np.bincount(each, minlength=len(sides.teams)) for each in (sides.first, sides.second)
    )
    own, strange = opposes[sides.first] < logs[sides.first] / 2, logs[sides.second] == 0
    when = _days(games) or _occasions(games, "game_id")
    if not own.any() or not strange.any() or not (when or games.tally.scores):
        return games
    mine = [*when, games.hosts, *_results(games.tally)]
    theirs = [*when, -games.hosts, *_results(games.tally.turned(np.ones(len(own), bool)))]
    seen, _ = row_groups(
        *(np.concatenate([a[own], b[strange]]) for a, b in zip(mine, theirs, strict=True))
    )
    playing = defaultdict(set)
    for game, team in zip(seen[: own.sum()].tolist(), sides.first[own].tolist(), strict=True):
        playing[game].add(team)
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    met = zip(sides.first[strange].tolist(), sides.second[strange].tolist(), strict=True)
    for game, (team, opponent) in zip(seen[own.sum() :].tolist(), met, strict=True):
        if len(playing[game]) <= 100:
            votes[opponent].update(playing[game] - {team})
    same = np.arange(len(sides.teams), dtype=np.int32)
    for opponent, counts in votes.items():
        matching = [team for team, count in counts.items() if count >= 0.8 * opposes[opponent]]
        alike = [team for team in matching if _shortens(sides.teams[opponent], sides.teams[team])]
        # A few like results prove nothing unless the names are alike too.
        proven = opposes[opponent] >= (3 if when and games.tally.scores else 10)
        if len(found := alike or matching * int(proven)) == 1:
            same[opponent] = found[0]
    renamed = np.flatnonzero(same != np.arange(len(same)))
    games.account.took({sides.teams[at]: f"{sides.teams[same[at]]}" for at in renamed[:10]})
    return replace(games, sides=replace(sides, second=same[sides.second]))


def _shortens(one: str, other: str) -> bool:
    """Whether one name keeps some of the other's letters, in order, as Man Utd does."""
    short, long = sorted((header_key(one), header_key(other)), key=len)
    letters = iter(long)
    return all(letter in letters for letter in short)
