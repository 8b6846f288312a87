"""Every command and model at a usual size, and at ten times the teams or ten times the seasons."""

from pathlib import Path

from inputs import league
from measuring import HEADTOHEAD, print_heading, print_row, time_process

SIZES = {"30 teams, 3 seasons": (30, 3), "300 teams": (300, 3), "30 seasons": (30, 30)}
SETTINGS = """
[leagues.x]
source = "file"
path = "games.csv"
models.form = { dynamic = true, margins = true }
"""
COMMANDS = (
    "run --force",
    "show x",
    "predict x T1 T2 --best-of 7",
    "bracket x T1 T2 T3 T4 T5 T6 T7 T8",
    "simulate x",
    "backtest x",
    "report",
)
MODELS = (
    "--prior auto",
    "--prior hierarchical",
    "--prior firth",
    "--ties davidson",
    "--ties ordinal",
    "--home-effect team",
    "--game-covariates rest",
    "--dynamic --margins",
)


def growth(scratch: Path) -> None:
    folders = [scratch / name for name in SIZES]
    for folder, size in zip(folders, SIZES.values(), strict=True):
        folder.mkdir()
        league(*size).to_csv(folder / "games.csv", index=False)
        (folder / "headtohead.toml").write_text(SETTINGS)
    print_heading("whole process, simulated league", *SIZES)
    for command in COMMANDS:
        timings = (time_process(HEADTOHEAD, "-C", f, *command.split(), repeats=1) for f in folders)
        print_row(f"`{command.split(' x')[0]}`", *timings)
    for model in MODELS:
        files = (folder / "games.csv" for folder in folders)
        timings = (time_process(HEADTOHEAD, "rank", f, *model.split(), repeats=1) for f in files)
        print_row(f"`rank {model}`", *timings)
