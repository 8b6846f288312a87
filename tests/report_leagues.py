"""Simulated leagues that between them need every part of the report."""

import csv
from datetime import date, timedelta
from itertools import permutations

import numpy as np

from headtohead.warehouse.reading import open_warehouse
from projects import run_cleanly

MARKUP = "</script><img src=x onerror=\"document.title='ran'\"> & Sons"
LONG = "The Royal and Ancient Society of Gentlemen Footballers of Upper Loxley"
CLUBS = ["Ashby", "Brill", MARKUP, LONG, "Åre", "Frome"]

SETTINGS = """
[leagues.clubs]
source = "file"
path = "clubs.csv"
models.bayes = { prior = "hierarchical" }
models.draws = { ties = "davidson" }
models.form = { dynamic = true }
brackets.cup = { teams = ["Ashby", "Brill", "Frome"], draws = 10 }
simulate = { draws = 200 }
backtest = { seasons = 2023 }

[leagues.islands]
source = "file"
path = "islands.csv"
aliases = { Atlantis = "Top" }

[leagues."../One Game"]
source = "file"
path = "one.csv"
models.home = { standard_errors = false }
"""


def write_leagues(folder):
    random = np.random.default_rng(1)
    rows = [["season", "date", "home", "away", "result"]]
    for season in (2021, 2022, 2023):
        fixtures = random.permutation(list(permutations(range(len(CLUBS)), 2)) * 3)
        for day, (home, away) in enumerate(fixtures):
            lead = 0.3 + 0.3 * (away - home) + random.logistic()
            result = "home" if lead > 0.4 else "away" if lead < -0.4 else "tie"
            played = season < 2023 or day < 80
            when = date(season, 4, 1) + timedelta(day)
            rows.append([season, when, CLUBS[home], CLUBS[away], result if played else ""])
    with (folder / "clubs.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    # Mid meets only the strongest and Soft only the weakest; two others meet nobody else.
    (folder / "islands.csv").write_text(
        "first,second,wins1,wins2\n"
        "Top,Low,16,4\nMid,Top,20,20\nSoft,Low,24,16\nTop,Soft,1,1\nNorth,South,3,1\n"
    )
    (folder / "one.csv").write_text("winner,loser\nA,B\n")


def publish(project):
    run_cleanly(project)


def query(project, sql, *parameters):
    with open_warehouse(project.published) as connection:
        return connection.execute(sql, parameters).fetchall()
