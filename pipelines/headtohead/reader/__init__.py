"""The one reader of users' files, behind `rank`, `fit` and `source = "file"`.

opening → a Sheet of text → layout (which column is what) → screening → names, outcomes and
venues → Games, which `loading` writes to DuckDB and `selection` hands to the statistics.
"""

from headtohead.reader.loading import load_games
from headtohead.reader.neighbours import read_neighbours
from headtohead.reader.tables import read_rows, read_team_data
from headtohead.reader.values.cells import Rows
from headtohead.reader.values.dates import read_dates
from headtohead.reader.values.numbers import read_numbers

__all__ = [
    "Rows",
    "load_games",
    "read_dates",
    "read_neighbours",
    "read_numbers",
    "read_rows",
    "read_team_data",
]
