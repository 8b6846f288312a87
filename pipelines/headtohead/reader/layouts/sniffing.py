"""What a column holds, judged by its first rows, where its header leaves that open."""

from itertools import islice

from headtohead.names import name_key
from headtohead.reader.formats.sheets import Sheet
from headtohead.reader.layouts.pairs import Pair, indexed
from headtohead.reader.values.cells import fold
from headtohead.reader.values.dates import is_date
from headtohead.reader.values.labels import is_result
from headtohead.reader.values.numbers import MISSING, NO, NOT_PLAYED, YES, as_number
from headtohead.reader.values.venues import HOST_HEADERS, LOCATIONS, location_word

_ROWS = 100


def holds_text(sheet: Sheet, position: int) -> bool:
    cells = sheet.sample(position, 20)
    return any(as_number(cell) is None for cell in cells if fold(cell) not in MISSING)


class Glance:
    def __init__(self, sheet: Sheet, pair: Pair) -> None:
        self.sheet, self.pair = sheet, pair
        self.headers = indexed(tuple(sheet.headers))

    def holds_results(self, position: int) -> bool:
        cells = self.sheet.sample(position, _ROWS)
        blank = {cell for cell in set(cells) if fold(cell) in NOT_PLAYED}
        cells = [cell for cell in cells if cell not in blank]
        unknown = {cell for cell in set(cells) if not is_result(cell)}
        if unknown:
            teams = self._teams()
            unknown = {cell for cell in unknown if name_key(cell) not in teams}
        return 2 * sum(cell in unknown for cell in cells) <= len(cells)

    def holds_counts(self, position: int) -> bool:
        """An "n" might instead be a row number, and "times" might be times of day."""
        if self.headers.keys[position] not in ("n", "times"):
            return True
        numbers = [as_number(cell) for cell in self.sheet.sample(position, _ROWS) if cell]
        running = any(all(n == i for i, n in enumerate(numbers, start)) for start in (0, 1))
        return None not in numbers and not running

    def holds_dates(self, position: int) -> bool:
        return any(map(is_date, islice(filter(None, self.sheet.sample(position, _ROWS)), 10)))

    def holds_locations(self, position: int) -> bool:
        """A "venue" or a "location" might instead be the stadium or the town."""
        # Only the odd neutral site may be marked, so look further than usual.
        marks = filter(None, self.sheet.sample(position))
        cells = [location_word(cell) for cell in islice(marks, _ROWS) if fold(cell) not in MISSING]
        known = set(LOCATIONS)
        if self.headers.keys[position] in HOST_HEADERS:
            known |= self._teams() | YES | NO
        if "-1" in cells:
            known |= {"1", "0", "-1"}
        if len(set(cells)) < 6 and {"home", "away", "neutral"} & set(cells):
            return True  # and the other values will be asked about
        return 2 * sum(cell in known for cell in cells) > len(cells)

    def holds_flags(self, position: int) -> bool:
        cells = {fold(cell) for cell in self.sheet.sample(position, _ROWS)}
        return cells <= YES | NO | MISSING

    def holds_margins(self, position: int) -> bool:
        """A margin with no sign says nothing of who won."""
        return any((as_number(cell) or 0) < 0 for cell in self.sheet.sample(position, _ROWS))

    def exceeds_one(self, position: int) -> bool:
        return any((as_number(cell) or 0) > 1 for cell in set(self.sheet.sample(position, _ROWS)))

    def winner_scores_more(self, scores: list[int]) -> bool:
        """Tennis files list each player's ranking points, which are not the score."""
        columns = (map(as_number, self.sheet.sample(position, _ROWS)) for position in scores)
        both = zip(*columns, strict=True)
        gaps = [one - two for one, two in both if one is not None and two is not None]
        upsets = sum(gap < 0 for gap in gaps)
        return bool(gaps) and (upsets <= 1 or upsets < len(gaps) / 10)

    def _teams(self) -> set[str]:
        ids = [i for side in (0, 1) for i in self.headers.best(self.pair.family, side, "id")]
        columns = (self.pair.first, self.pair.second, *ids)
        return {name_key(name) for i in columns for name in set(self.sheet.sample(i, _ROWS))}
