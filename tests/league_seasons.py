"""Seasons for the rules' engine, typed in as lines such as "A 2-1 B OT" or, unplayed, "A v B"."""

from datetime import date, timedelta
from functools import cache
from itertools import count

import duckdb
import numpy as np
import pandas as pd

from headtohead.leagues.records import Records
from headtohead.leagues.season import LOSS, TIE, WIN
from headtohead.modelling.seasons import LeagueSeason
from headtohead.modelling.standings import season_table
from headtohead.settings.league import League

OPENING = date(2024, 1, 1)
NUMBERS = count()


def game_rows(text):
    """One game a day. Games after a "|" are the playoff's."""
    rows = []
    for stage, part in zip(("regular", "post"), text.split("|"), strict=False):
        for line in filter(str.strip, part.split(",")):
            home, score, away, *overtime = line.split()
            scores = (None, None) if score == "v" else map(int, score.split("-"))
            day = OPENING + timedelta(len(rows))
            late = overtime[0] if overtime else None
            rows.append((f"g{len(rows) + 1}", day, stage, home, away, *scores, late))
    columns = ["game_id", "date", "stage", "home", "away", "home_score", "away_score", "overtime"]
    return pd.DataFrame(rows, columns=columns).assign(season=2024)


@cache
def warehouse():
    """Just the parts of `core` that the rules read."""
    return duckdb.connect(config={"threads": 1}).execute("""
        create schema core;
        create table core.games (
            league varchar, season integer, game_id varchar, date date, stage varchar,
            home varchar, away varchar, home_score integer, away_score integer, overtime varchar,
            known_on date as (date), neutral boolean as (false),
            outcome varchar as (['away', 'tie', 'home'][2 + sign(home_score - away_score)])
        );
        create view core.teams as
        select *, team as name
        from (select distinct league, season, unnest([home, away]) as team from core.games)
    """)


def stored(games):
    """Add the games as a new league, and give its name."""
    name = f"league{next(NUMBERS)}"
    warehouse().register("given", games.assign(league=name))
    warehouse().execute("insert into core.games by name from given")
    return name


def league_with(rules):
    return League.parse({"source": "file", "path": "x.csv", "rules": rules})


def source_of(games, rules, year=2024):
    games = game_rows(games) if isinstance(games, str) else games
    return LeagueSeason(warehouse(), stored(games), league_with(rules), year)


def records_of(season, home, away):
    """Give the endings that have these scores, each endings x games to come."""
    home, away = np.array([home, away], dtype=float)
    results = np.select([home > away, home < away], [WIN, LOSS], TIE).astype(np.int8)
    return Records(season, results, lambda endings: (home[endings], away[endings]))


def table_of(games, rules, day=None):
    return pd.DataFrame(season_table(source_of(games, rules), day)).set_index("team")
