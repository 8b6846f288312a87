"""The one reader of users' files, behind `rank`, `fit` and `source = "file"`.

`formats` turn bytes into a sheet of cells, a class in `layouts` finds its sides and the other
roles, `values` interpret the cells, and `audit` tests that reading against the whole file.
`reading` runs those steps. `loading` hands the games to a league, and `selection` to one model.
"""

from headtohead.reader.loading import load_games
from headtohead.reader.model_columns import host_first
from headtohead.reader.neighbours import read_neighbours
from headtohead.reader.tables import read_items, read_rows, read_team_data
from headtohead.reader.values.cells import Rows
from headtohead.reader.values.dates import read_dates
from headtohead.reader.values.numbers import read_numbers

__all__ = [
    "Rows",
    "host_first",
    "load_games",
    "read_dates",
    "read_items",
    "read_neighbours",
    "read_numbers",
    "read_rows",
    "read_team_data",
]
