"""Simulated leagues that between them need every part of the report."""

import csv
from datetime import date, timedelta
from itertools import permutations

import numpy as np

from headtohead.warehouse.reading import open_warehouse

MARKUP = "</script><img src=x onerror=\"document.title='ran'\"> & Sons"
LONG = "The Royal and Ancient Society of Gentlemen Footballers of Upper Loxley"
CLUBS = ["Ashby", "Brill", MARKUP, LONG, "Åre", "Frome"]
# The clubs play a game a day. In 2023 the last ten are to come, and these were put off.
POSTPONED = (20, 41, 62)

SETTINGS = """
[leagues.clubs]
source = "file"
path = "clubs.csv"
models.bayes = { prior = "hierarchical" }
models.draws = { ties = "davidson" }
models.form = { dynamic = true, margins = true }
brackets.cup = { teams = ["Ashby", "Brill", "Frome"], host = "Brill", draws = 10 }
simulate = { draws = 2000 }
backtest = { seasons = 2023 }

[leagues.clubs.rules]
points = { win = 3, tie = 1, loss = 0 }
tiebreakers = ["goal_difference", "goals_for"]
zones = { champion = "1", relegation = "5-6" }

[leagues.pub]
source = "file"
path = "clubs.csv"
seasons = [2023]
brackets.cup = { teams = ["Ashby", "Brill"], higher_seed_hosts = true, best_of = 3, draws = 1 }

[leagues.islands]
source = "file"
path = "islands.csv"
aliases = { Atlantis = "Top" }

[leagues."../One Game"]
source = "file"
path = "one.csv"
models.home = { standard_errors = false }

[leagues.newcomers]
source = "file"
path = "fixtures.csv"
"""


def write_leagues(folder):
    random = np.random.default_rng(1)
    rows = [["season", "date", "home", "away", "home_score", "away_score"]]
    for season in (2021, 2022, 2023):
        fixtures = random.permutation(list(permutations(range(len(CLUBS)), 2)) * 3)
        for day, (home, away) in enumerate(fixtures):
            lead = 0.15 + 0.04 * (away - home)
            scores = random.poisson(1.3 * np.exp([lead, -lead]))
            played = season < 2023 or (day < 80 and day not in POSTPONED)
            when = date(season, 4, 1) + timedelta(day)
            rows.append([season, when, CLUBS[home], CLUBS[away], *(scores if played else ["", ""])])
    with (folder / "clubs.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    # Mid meets only the strongest and Soft only the weakest; two others meet nobody else.
    (folder / "islands.csv").write_text(
        "first,second,wins1,wins2\n"
        "Top,Low,16,4\nMid,Top,20,20\nSoft,Low,24,16\nTop,Soft,1,1\nNorth,South,3,1\n"
    )
    (folder / "one.csv").write_text("winner,loser\n../../A,B\n")
    (folder / "fixtures.csv").write_text(
        "date,home,away,result\n2024-03-01,A,B,\n2024-03-08,B,A,\n"
    )


def query(project, sql, *parameters):
    with open_warehouse(project.published) as connection:
        return connection.execute(sql, parameters).fetchall()
