"""The NFL's playoff odds: how fast they come, and how good they have been."""

import zipfile
from pathlib import Path

import pandas as pd

import headtohead
from measuring import HEADTOHEAD, SHARED, print_heading, print_row, time_process
from pipeline import BASELINE

NFL = f"""
[leagues.nfl]
source = "nflverse"
path = '{SHARED / "data/nflverse"}'

[leagues.nfl.models.form]
dynamic = true
margins = true
stages = ["regular", "post"]
game_covariates = ["rest"]
players = ["qb"]
"""
# nflseedR plays 10,000 seasons from the same week in ten times the R script's `usual`.
NFLSEEDR_SEASONS_PER_USUAL = 1_000
DRAWS = 100_000


def odds(scratch: Path) -> None:
    us = _nfl_project(scratch)
    for archive in (SHARED / "data/retrosheet/gamelogs").glob("gl[12]*.zip"):
        zipfile.ZipFile(archive).extractall(scratch / "logs")
    usual = time_process("Rscript", BASELINE, scratch / "logs", "usual")
    ours = time_process(*us, "simulate", "nfl", "--draws", DRAWS)
    speed = DRAWS / ours.seconds * usual.seconds / NFLSEEDR_SEASONS_PER_USUAL
    print_heading("work", "headtohead", "R, `usual`", "our speed over nflseedR's")
    print_row(f"`simulate nfl --draws {DRAWS}`", ours, usual, f"{speed:.0f}×")


def playoff_brier(scratch: Path) -> None:
    _nfl_project(scratch)
    errors = {}
    for year in range(2015, 2022):
        forecast = headtohead.simulate("nfl", as_of=f"{year}-12-01", project=scratch)
        final = headtohead.standings("nfl", season=year, project=scratch)
        both = forecast.merge(final, on="team")
        errors[year] = ((both.p_playoffs - both.playoffs) ** 2).mean()
    print_heading("making the playoffs, as of 1 December", *map(str, errors), "all")
    print_row("Brier score", *(f"{e:.4f}" for e in [*errors.values(), pd.Series(errors).mean()]))


def _nfl_project(scratch: Path) -> tuple[object, ...]:
    (scratch / "headtohead.toml").write_text(NFL)
    time_process(HEADTOHEAD, "-C", scratch, "run", repeats=1)
    return HEADTOHEAD, "-C", scratch
