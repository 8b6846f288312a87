"""Leagues far larger than a sport's: millions of rows, or tens of thousands of teams."""

import shutil
from pathlib import Path

import pandas as pd

from inputs import comparisons, league
from measuring import HEADTOHEAD, print_heading, print_row, time_process

SETTINGS = '[leagues.x]\nsource = "file"\npath = "games.csv"\n'
PAIRS = "from marts.head_to_head where model = 'home' limit 1000000"


def scale(scratch: Path) -> None:
    def row(work: str, *arguments: object) -> None:
        print_row(work, time_process(HEADTOHEAD, "-C", scratch, *arguments, repeats=1, keep=False))

    def start_with(games: pd.DataFrame) -> None:
        shutil.rmtree(scratch / "warehouse", ignore_errors=True)
        games.to_csv(scratch / "games.csv", index=False)

    (scratch / "headtohead.toml").write_text(SETTINGS)
    print_heading("whole process, simulated", "headtohead")
    start_with(comparisons(200, 5_000_000))
    row("`rank`, 5M rows", "rank", scratch / "games.csv")
    row("`run`, the same as a league", "run")
    start_with(league(50_000, 1, rounds=16))
    row("`run`, 50,000 teams, 400,000 games", "run")
    row("`backtest`, the same", "backtest", "x")
    row("`report`, the same", "report")
    start_with(comparisons(5_000, 250_000))
    row("`run`, 5,000 teams", "run")
    row("`sql`, a million of their 25 million pairs as CSV", "sql", PAIRS, "--format", "csv")
