"""The whole graph of a league's build: the SQL models, and the assets that Python fills."""

from functools import cache

from headtohead.modelling import forecast_tables, league_tables
from headtohead.modelling.fits import FITS
from headtohead.warehouse.graph import Graph


@cache
def graph() -> Graph:
    return Graph([FITS, *forecast_tables.ASSETS, *league_tables.ASSETS])
