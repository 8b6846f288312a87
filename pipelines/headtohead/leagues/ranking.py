"""Order the teams of each division, each conference and the league, and say who qualifies."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from headtohead.leagues import tiebreakers
from headtohead.leagues.records import Records
from headtohead.leagues.ties import Ties
from headtohead.ratings.data.comparisons import Flags, Floats, Ints
from headtohead.settings.rules import SCORE_TIEBREAKERS, TIEBREAKERS, Level

LOTS = "lots"
REASONS = (None, *TIEBREAKERS, LOTS)


class Ranking:
    """Every array is endings x teams, and ranks count from 1."""

    def __init__(self, records: Records, lots: Floats) -> None:
        self.records, self.season, self.lots = records, records.season, lots
        self.ranks: dict[Level, Ints] = {}
        self.reasons: dict[Level, Ints] = {}  # the step that broke a tie, as an index of REASONS
        self.by_luck = np.zeros(lots.shape, dtype=bool)  # decided by lots or by unknown scores

        season, rules = self.season, self.season.rules
        if rules.divisions:
            self._rank("division", season.division)
        if rules.playoff and rules.playoff.division_winners_first:
            self._rank("conference", season.conference, self.ranks["division"] > 1)
        elif rules.conferences or rules.conference_tiebreakers is not None:
            self._rank("conference", season.conference)
        self.place = self._rank("league", np.zeros_like(season.conference))
        self.seed = self.ranks.get("conference", self.place)
        self.division_rank = self.ranks.get("division", self.seed)

    def draft(self, rounds_reached: Ints) -> Ints:
        """Rank from the worst team up, and those that went further in the playoff last."""
        return self._rank("draft", np.zeros_like(self.season.conference), rounds_reached)

    @cached_property
    def wild_card_rank(self) -> Ints:
        """The rank among the conference's teams that have no place by their division, or 0."""
        playoff = self.season.rules.playoff
        assert playoff
        return self._rank_among(self.division_rank > playoff.per_division)

    @cached_property
    def qualified(self) -> Flags:
        return np.less_equal(self.wild_card_rank, self.season.wild_cards)

    @cached_property
    def bracket_seed(self) -> Ints:
        """Each qualifier's seed in its conference's bracket."""
        playoff, division = self.season.rules.playoff, self.season.division
        assert playoff
        if not playoff.lineup:
            return self._rank_among(self.qualified)
        # In a lineup, A is the division with the best winner, B the next, and so on.
        rank = self.division_rank
        letter = np.zeros((len(rank), division.max() + 1), dtype=int)
        ending, winner = np.nonzero(rank == 1)
        letter[ending, division[winner]] = self._rank_among(rank == 1)[ending, winner]
        letter, seeds = letter[:, division], np.zeros_like(rank)
        for seed, name in enumerate(playoff.lineup, start=1):
            if name.startswith("WC"):
                seeds[self.wild_card_rank == int(name[2:])] = seed
            else:
                seeds[(letter == ord(name[0]) - ord("A") + 1) & (rank == int(name[1:]))] = seed
        return seeds

    def _rank_among(self, chosen: Flags) -> Ints:
        """Rank the chosen teams of each conference by seed. The others get 0."""
        conference = self.season.conference
        sizes = np.bincount(conference)
        start = (sizes.cumsum() - sizes)[conference]
        position = start + self.seed - 1
        in_order = np.zeros((len(chosen), len(conference) + 1), dtype=int)
        np.put_along_axis(in_order, position + 1, chosen, axis=1)
        so_far = in_order.cumsum(axis=1)
        ranks: Ints = (np.take_along_axis(so_far, position + 1, 1) - so_far[:, start]) * chosen
        return ranks

    def _rank(self, level: Level, group: Ints, tier: Ints | Flags | int = 0) -> Ints:
        """Rank within each group: by tier, then by standing, then by the tiebreakers."""
        standing, sign = self.records.standing, -1 if level == "draft" else 1
        block = np.broadcast_to(group * (np.max(tier) + 1) + tier, standing.shape)
        order = np.lexsort((-sign * standing, block))
        cells = (order + len(group) * np.arange(len(order))[:, None]).ravel()
        apart = np.ones(standing.shape, dtype=bool)
        apart[:, 1:] = np.logical_or(
            *(np.diff(key.take(cells).reshape(order.shape)) != 0 for key in (standing, block))
        )
        everyone = Ties(self.records, self.ranks, sign, cells, apart.cumsum())
        self._reason = np.zeros(cells.size, dtype=np.int8)
        rules = self.season.rules
        settle = self._place_one_at_a_time if level in rules.one_at_a_time else self._split
        settle(everyone, [*rules.tiebreakers_in(level), LOTS])

        ordered = np.sort(group)
        within_group = np.arange(1, len(group) + 1) - ordered.searchsorted(ordered)
        ranks = np.empty(cells.size, dtype=int)
        ranks[cells] = np.tile(within_group, len(order))
        self.ranks[level] = ranks.reshape(order.shape)
        self.reasons[level] = self._reason.reshape(order.shape)
        return self.ranks[level]

    def _split(self, everyone: Ties, steps: Sequence[str]) -> None:
        """Sort each tie by a step, and go on with the teams that are still level."""
        rows = np.flatnonzero(everyone.size > 1)
        while len(rows):
            again = []
            for step in steps:
                ties = everyone[rows]
                value = self._value(step, ties)
                order = np.lexsort((-value, ties.tie))
                self._reason[ties.cell] = REASONS.index(step)
                starts = ties.starts | (np.diff(value[order], prepend=0) != 0)
                everyone.cell[rows] = ties.cell[order]
                everyone.label[rows] = -1 - rows[starts][starts.cumsum() - 1]  # a label unused
                size = everyone[rows].size
                restarts = (size > 1) & (size < ties.size) & self.season.rules.restart
                again.append(rows[restarts])
                rows = rows[(size > 1) & ~restarts]
                if not len(rows):
                    break
            rows = np.concatenate(again)

    def _place_one_at_a_time(self, everyone: Ties, steps: Sequence[str]) -> None:
        """Move each tie's best team to its front, and begin again with the rest."""
        rows = np.flatnonzero(everyone.size > 1)
        while len(rows):
            ties = everyone[rows]
            best, front = rows[self._best(ties, steps)], rows[ties.first_rows]
            everyone.cell[front], everyone.cell[best] = everyone.cell[best], everyone.cell[front]
            rows = rows[~ties.starts & (ties.size > 2)]

    def _best(self, all_ties: Ties, steps: Sequence[str]) -> Ints:
        """Give the row of each tie's best team. When a step drops a team, start again."""
        best = np.zeros(len(all_ties.first_rows), dtype=int)
        rows = np.arange(len(all_ties))
        while len(rows):
            ties, again = all_ties[rows], []
            for step in steps:
                value = self._value(step, ties)
                leads = value == ties.highest(value)
                leaders = ties.count(leads)
                winners = rows.compress(leads & (leaders == 1))
                best[all_ties.tie[winners]] = winners
                self._reason[ties.cell.compress(leaders == 1)] = REASONS.index(step)
                again.append(rows.compress(leads & (leaders > 1) & (leaders < ties.size)))
                level = np.flatnonzero(leaders == ties.size)
                if len(level) < len(rows):
                    rows, ties = rows[level], ties[level]
                if not len(rows):
                    break
            rows = np.concatenate(again)
        return best

    def _value(self, step: str, ties: Ties) -> Floats:
        if step == LOTS:
            self.by_luck.put(ties.cell, True)
            return ties.own(self.lots)
        if step in SCORE_TIEBREAKERS and len(self.season.to_come):
            self.by_luck.put(ties.cell, True)
            ties = ties.narrowed()
        value: Floats = getattr(tiebreakers, step)(ties)
        return ties.sign * value
