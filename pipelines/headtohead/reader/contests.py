"""The races or ballots of a file."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from headtohead.errors import InputError
from headtohead.ratings.data.comparisons import Flags, Floats, Ints, Names
from headtohead.ratings.data.placings import Placings
from headtohead.reader.file_rows import FileRows
from headtohead.reader.layouts.contests import ContestLayout
from headtohead.reader.limits import refuse_past_limit
from headtohead.reader.values.cells import quoted, row_groups
from headtohead.reader.values.names import note_merges, unify
from headtohead.reader.values.numbers import read_counts
from headtohead.reader.values.places import ABSENT, UNPLACED
from headtohead.settings.reading import ReadSettings


@dataclass(frozen=True)
class FileContests(FileRows):
    """A row for each entrant of each contest that has a result."""

    teams: Names  # sorted
    entrant: Ints
    contest: Ints
    place: Floats
    keys: Mapping[str, str]

    @property
    def played(self) -> Flags:
        return np.ones(len(self.rows), bool)

    def key(self, role: str) -> str:
        return self.keys[role]

    def placings(self) -> Placings:
        judge = self.people("judge")[0] if "judge" in self.rows else None
        return Placings(self.teams, self.contest, self.entrant, self.place, judge)

    def take(self, rows: Flags | Ints) -> "FileContests":
        return replace(
            self,
            rows=self.rows.take(rows),
            entrant=self.entrant[rows],
            contest=self.contest[rows],
            place=self.place[rows],
        )

    def without(self, faulty: Flags, reason: str) -> "FileContests":
        self.account.leave_out(reason, np.unique(self.rows.lines[faulty]))
        return self.take(~faulty) if faulty.any() else self

    def count(self, rows: Flags) -> Floats:
        """For each row, how many of these its contest has."""
        return np.asarray(np.bincount(self.contest, rows)[self.contest], float)


def read_contests(layout: ContestLayout, settings: ReadSettings) -> FileContests:
    rows, contest, place = layout.entries()
    account = layout.account
    account.reading = f"Read {rows.source} as {layout.description}."
    teams, (entrant,), merged = unify([rows["team"]], settings.names == "exact")
    note_merges(merged, account)
    refuse_past_limit(rows.source, len(teams), "teams")
    keys = {role: layout.headers.keys[at] for role, at in layout.at.items()}
    read = FileContests(rows, settings, account, teams, entrant, contest, place, keys)
    _refuse_repeats(read)
    read = read.without(read.place == ABSENT, "names an entrant who did not start")
    read = read.without(read.count(np.isfinite(read.place)) == 0, "has no result")
    if not len(read.rows):
        raise InputError(rows.source, None, "has no contests with a result.")
    read = _with_unranked(read, layout)
    read = read.without(read.count(read.played) < 2, "has only one entrant in its contest")
    if not len(read.rows):
        raise InputError(rows.source, None, "has no contest of two entrants or more.")
    return _counted(read) if "count" in read.rows else read


def _refuse_repeats(read: FileContests) -> None:
    rows = read.rows
    group, firsts = row_groups(read.contest, read.entrant)
    earlier = rows.lines[firsts[group]]

    def cause(row: int) -> str:
        name = quoted(rows["team"][row])
        if earlier[row] == rows.lines[row]:
            return f"{name} is named twice."
        return (
            f"{name} is in this contest already, on {rows.unit} {earlier[row]}. If those are two "
            "contests, name a column that tells them apart with --column contest=HEADER."
        )

    rows.refuse(firsts[group] != np.arange(len(rows)), cause)


def _with_unranked(read: FileContests, layout: ContestLayout) -> FileContests:
    """An entrant with no place came behind the rest, or else took no part."""
    asked, blank = read.settings.unranked, np.isnan(read.place)
    notes = read.account.notes
    if asked == "absent":
        return read.without(blank, "has an entrant with no place")
    if blank.any() and not asked:
        notes.append("Those with no place came last (--unranked absent leaves them out).")
    read = replace(read, place=np.where(blank, UNPLACED, read.place))
    if not asked and (layout.names_everyone or read.count(read.played).min() == len(read.teams)):
        return read
    if not asked and not layout.is_ballot:
        notes.append(
            "Those whom a row does not rank took no part (if they came last, as on a ballot, give "
            "--unranked last)."
        )
        return read
    if not asked:
        notes.append(
            "Those whom a row does not rank came last (if they took no part, give --unranked "
            "absent)."
        )
    _, examples, contest = np.unique(read.contest, return_index=True, return_inverse=True)
    refuse_past_limit(read.rows.source, len(examples) * len(read.teams), "entries in contests")
    missing = np.ones((len(examples), len(read.teams)), bool)
    missing[contest, read.entrant] = False
    missing[:, np.bincount(read.entrant, minlength=len(read.teams)) == 0] = False
    if not missing.any():
        return read
    seasons = read.seasons()  # a candidate of one season does not come last in every other
    season = np.unique_inverse(seasons)[1]
    stood = np.zeros((season.max() + 1, len(read.teams)), bool)
    stood[season, read.entrant] = True
    short, others = np.nonzero(missing & stood[season[examples]])
    return replace(
        read.take(np.r_[np.arange(len(contest)), examples[short]]),
        entrant=np.r_[read.entrant, others],
        place=np.r_[read.place, np.full(len(others), UNPLACED)],
    )


def _counted(read: FileContests) -> FileContests:
    """Repeat each order as often as it was given."""
    counts = read_counts(read.rows, "count")
    read.rows.refuse(
        counts % 1 != 0,
        lambda row: f"{quoted(read.rows['count'][row])} is no whole number of contests.",
    )
    refuse_past_limit(read.rows.source, counts.sum(), "entries in contests")
    read.account.leave_out("counts no contests", np.unique(read.rows.lines[counts == 0]))
    row = np.repeat(np.arange(len(counts)), counts.astype(int))
    copy = np.arange(len(row)) - np.searchsorted(row, row)
    return replace(read.take(row), contest=row_groups(read.contest[row], copy)[0])
