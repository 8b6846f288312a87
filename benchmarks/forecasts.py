"""Forecasts of real games beside other people's, each made by `run` and then `backtest`."""

import io
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from measuring import HEADTOHEAD, SHARED, print_heading, print_row, time_process

DATA = SHARED / "data"
ATP = DATA / "tennis/atp_1991_2017.csv.gz"
SCORED = 'dynamic = true, margins = true, stages = ["regular", "post"]'
BOX_SCORE = ["hits", "home_runs", "walks", "strikeouts"]
SETTINGS = f"""
[leagues.atp]
source = "file"
path = '{ATP}'
models.form = {{ dynamic = true }}

[leagues.mlb]
source = "retrosheet"
path = '{DATA / "retrosheet"}'
seasons = "2000-2022"
models.form = {{ {SCORED}, players = ["pitcher"], signals = {BOX_SCORE} }}

[leagues.epl]
source = "file"
path = '{DATA / "football"}'
models.form = {{ {SCORED}, signals = ["shots", "shots_on_target", "corners"] }}

[leagues.nfl]
source = "nflverse"
path = '{DATA / "nflverse"}'
models.form = {{ {SCORED}, game_covariates = ["rest"], players = ["qb"] }}
models.no_qb = {{ {SCORED} }}
"""


@dataclass(frozen=True)
class Benchmark:
    title: str
    league: str
    period: str
    score: str = "log_loss"
    published: str = ""  # other people's figures, for which the data holds no forecasts
    model: str = "form"


BENCHMARKS = (
    Benchmark(
        "ATP from 28 August 2011",
        "atp",
        "--since 2011-08-28",
        published="kickscore 0.552, TrueSkill Through Time 0.554",
    ),
    Benchmark("MLB 2016-2022", "mlb", "--seasons 2016-2022", published="FiveThirtyEight 0.6726"),
    Benchmark("Premier League 2017-2023", "epl", "--seasons 2017-2023", "rps"),
    Benchmark(
        "Premier League 2017-2018", "epl", "--seasons 2017-2018", "rps", "FiveThirtyEight 0.1865"
    ),
    Benchmark("NFL 2010-2020", "nfl", "--seasons 2010-2020"),
    Benchmark("NFL 2010-2020", "nfl", "--seasons 2010-2020", "margin_error"),
    Benchmark(
        "NFL 2010-2020, no quarterbacks",
        "nfl",
        "--seasons 2010-2020",
        published="FiveThirtyEight's plain Elo 0.6286",
        model="no_qb",
    ),
    *(
        Benchmark(f"NFL {year}", "nfl", f"--seasons {year}", published=f"FiveThirtyEight {theirs}")
        for year, theirs in {2019: "0.6310", 2020: "0.6063", 2021: "0.6555"}.items()
    ),
)


def forecasts(scratch: Path) -> None:
    (scratch / "headtohead.toml").write_text(SETTINGS)
    time_process(HEADTOHEAD, "-C", scratch, "run", repeats=1)
    print_heading("games", "count", "score", "headtohead", "Elo", "market", "published", "backtest")
    for each in BENCHMARKS:
        asked = f"backtest {each.league} {each.period} --model {each.model} --format csv"
        timing = time_process(HEADTOHEAD, "-C", scratch, *asked.split(), repeats=1)
        table = pd.read_csv(io.StringIO(timing.output), index_col="model")
        count = table.loc[each.model, "games" if each.score == "log_loss" else "all_games"]
        scores = table[each.score].reindex([each.model, "elo", "market"])
        cells = ("" if pd.isna(score) else f"{score:.4f}" for score in scores)
        print_row(each.title, f"{count:,}", each.score, *cells, each.published, timing)
    ranking = time_process(HEADTOHEAD, "rank", ATP, "--dynamic", repeats=1)
    print(f"\n`rank --dynamic` on the ATP file: {ranking}")
