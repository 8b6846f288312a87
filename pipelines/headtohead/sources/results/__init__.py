"""The one reader of users' files, behind `rank`, `fit` and `source = "file"`.

opening → a Sheet of text → layout (which column is what) → screening → names, outcomes and
venues → Games, which `loading` writes to DuckDB and `selection` hands to the statistics.
"""

from headtohead.sources.results.cells import Rows
from headtohead.sources.results.dates import read_dates
from headtohead.sources.results.loading import load_games
from headtohead.sources.results.neighbours import read_neighbours
from headtohead.sources.results.numbers import read_numbers
from headtohead.sources.results.tables import read_rows, read_team_data

__all__ = [
    "Rows",
    "load_games",
    "read_dates",
    "read_neighbours",
    "read_numbers",
    "read_rows",
    "read_team_data",
]
