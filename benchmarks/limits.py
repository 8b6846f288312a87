"""Each stated limit, reached on simulated input under a cap on memory and time."""

import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from contests import simulated_races
from fits import saved
from headtohead.forecasts.brackets import MOST_SIMULATED_GAMES
from headtohead.forecasts.simulation import MOST_TEAMS
from headtohead.ratings import next_pairs
from headtohead.ratings.data.covariates import MOST_LEVELS
from headtohead.ratings.estimation.maximum_likelihood import MOST_FIRTH_PARAMETERS
from headtohead.ratings.methods import MOST_JUDGE_TERMS
from headtohead.ratings.model.plackett_luce import MOST_PAIRS
from headtohead.ratings.model.spatial import MOST_AREAS
from headtohead.reader.limits import LIMITS
from headtohead.settings.forecasts import MOST_DRAWS, MOST_TEAMS_IN_A_BRACKET
from inputs import comparisons, league
from measuring import HEADTOHEAD, Cap, print_heading, print_row, time_process
from scale import SETTINGS

CAP = Cap(seconds=300, megabytes=6 * 1024)
SAMPLE = 10_000  # rows, repeated to make a large file

Trial = Callable[[Path, int], tuple[object, ...]]  # writes its input, and gives the arguments


def limits(scratch: Path) -> None:
    print_heading("limit", "headtohead")
    for what, (limit, trial) in TRIALS.items():
        try_limit(scratch / trial.__name__, what, limit, trial)


def try_limit(folder: Path, what: str, limit: int, trial: Trial) -> None:
    folder.mkdir()
    (folder / "headtohead.toml").write_text(SETTINGS)
    arguments = trial(folder, limit)
    timing = time_process(HEADTOHEAD, "-C", folder, *arguments, repeats=1, keep=False, cap=CAP)
    print_row(f"{limit:,} {what}", timing)
    for file in folder.glob("games.*"):
        file.unlink()


def _repeated(path: Path, header: str, body: str, times: int) -> Path:
    with path.open("w") as file:
        file.write(header)
        file.writelines([body] * times)
    return path


def _csv(folder: Path, sample: pd.DataFrame, times: int | None = None, size: int = 0) -> Path:
    body = sample.to_csv(index=False, header=False)
    times = times or (size - 1000) // len(body)
    return _repeated(folder / "games.csv", sample[:0].to_csv(index=False), body, times)


def _rows(folder: Path, limit: int) -> tuple[object, ...]:
    return "rank", _csv(folder, comparisons(200, SAMPLE), limit // SAMPLE)


def _bytes(folder: Path, limit: int) -> tuple[object, ...]:
    return "rank", _csv(folder, comparisons(200, SAMPLE).assign(reply="word " * 40), size=limit)


def _json(folder: Path, limit: int) -> tuple[object, ...]:
    body = comparisons(200, SAMPLE).to_json(orient="records", lines=True)
    return "rank", _repeated(folder / "games.jsonl", "", body, limit // len(body))


def _pgn(folder: Path, limit: int) -> tuple[object, ...]:
    results = {"model_a": "1-0", "model_b": "0-1"}
    body = "".join(
        f'[White "{white}"]\n[Black "{black}"]\n[Result "{results[won]}"]\n\n1. e4 e5 *\n\n'
        for white, black, won in comparisons(200, SAMPLE).to_numpy()
    )
    return "rank", _repeated(folder / "games.pgn", "", body, limit // len(body))


def _columns(folder: Path, limit: int) -> tuple[object, ...]:
    games = comparisons(20, 2000)
    extra = pd.DataFrame(np.random.default_rng(0).integers(100, size=(len(games), limit - 3)))
    return "rank", saved(games.join(extra.add_prefix("measure ")), folder)


def _cells(folder: Path, limit: int) -> tuple[object, ...]:
    """A workbook's sheet is written as XML, since a library would take minutes."""
    width, games = 20, comparisons(200, SAMPLE)
    games = games.assign(**{f"measure {n}": n for n in range(width - 3)})
    games[:1].to_excel(folder / "small.xlsx", index=False)
    lines = [
        "".join(
            f'<c r="{letter}#" t="inlineStr"><is><t>{cell}</t></is></c>'
            if isinstance(cell, str)
            else f'<c r="{letter}#"><v>{cell}</v></c>'
            for letter, cell in zip("ABCDEFGHIJKLMNOPQRST", row, strict=True)
        )
        for row in [games.columns, *games.to_numpy()]
    ]
    sheet, path = "xl/worksheets/sheet1.xml", folder / "games.xlsx"
    with zipfile.ZipFile(folder / "small.xlsx") as small, zipfile.ZipFile(path, "w") as book:
        for name in set(small.namelist()) - {sheet}:
            book.writestr(name, small.read(name))
        with book.open(sheet, "w") as xml:
            xml.write(b"<worksheet><sheetData>")
            for row in range(limit // width):
                cells = lines[row and 1 + row % SAMPLE].replace("#", str(row + 1))
                xml.write(f"<row>{cells}</row>".encode())
            xml.write(b"</sheetData></worksheet>")
    return "rank", path


def _teams(folder: Path, limit: int) -> tuple[object, ...]:
    return "rank", saved(comparisons(limit, 4 * limit), folder), "--format", "csv"


def _name(folder: Path, limit: int) -> tuple[object, ...]:
    return "rank", saved(comparisons(20, 1000).replace("item 0", "x" * limit), folder)


def _league_rows(folder: Path, limit: int) -> tuple[object, ...]:
    _rows(folder, limit)
    return ("run",)


def _counted_games(folder: Path, limit: int) -> tuple[object, ...]:
    wins = limit // 4
    (folder / "games.csv").write_text(
        f"home,away,home_wins,away_wins\nP,Q,{wins},{wins}\nQ,P,{wins},{wins}\n"
    )
    return ("run",)


def _pairs(folder: Path, limit: int) -> tuple[object, ...]:
    return "rank", saved(simulated_races(5000, limit // 190, 20), folder)


def _entries(folder: Path, limit: int) -> tuple[object, ...]:
    ballots = simulated_races(30, 1000, 4).pivot(index="race", columns="place", values="driver")
    return "rank", saved(ballots.add_prefix("rank").assign(count=limit // 4000), folder)


def _firth(folder: Path, limit: int) -> tuple[object, ...]:
    return "rank", saved(comparisons(limit, 20 * limit), folder), "--prior", "firth"


def _areas(folder: Path, limit: int) -> tuple[object, ...]:
    area = np.arange(limit).reshape(-1, 50)
    ends = [
        np.r_[area[:-1].ravel(), area[:, :-1].ravel()],
        np.r_[area[1:].ravel(), area[:, 1:].ravel()],
    ]
    edges = "item " + pd.DataFrame({"from": ends[0], "to": ends[1]}).astype(str)
    edges.to_csv(folder / "map.csv", index=False)
    games = saved(comparisons(limit, 20 * limit), folder)
    return "rank", games, "--prior", "spatial", "--adjacency", folder / "map.csv"


def _with_levels(teams: int, levels: int) -> pd.DataFrame:
    games = comparisons(teams, 200_000)
    level = np.random.default_rng(1).integers(levels, size=len(games))
    return games.assign(kind=[f"kind {number}" for number in level])


def _levels(folder: Path, limit: int) -> tuple[object, ...]:
    return "rank", saved(_with_levels(200, limit), folder), "--game-covariates", "kind"


def _judge_terms(folder: Path, limit: int) -> tuple[object, ...]:
    return "rank", saved(_with_levels(200, limit // 200 + 1), folder), "--judge-covariates", "kind"


def _next(folder: Path, limit: int) -> tuple[object, ...]:
    return "next", saved(comparisons(10_000, 100_000), folder), "--count", limit


def _published(folder: Path, teams: int) -> None:
    saved(league(teams, 1), folder)
    time_process(HEADTOHEAD, "-C", folder, "run", repeats=1, cap=CAP)


def _simulated_teams(folder: Path, limit: int) -> tuple[object, ...]:
    _published(folder, limit)
    return "simulate", "x"


def _simulated_seasons(folder: Path, limit: int) -> tuple[object, ...]:
    _published(folder, 30)
    return "simulate", "x", "--draws", limit


def _bracket(folder: Path, limit: int) -> tuple[object, ...]:
    _published(folder, teams := MOST_TEAMS_IN_A_BRACKET)
    return "bracket", "x", *(f"T{n}" for n in range(teams)), "--draws", limit // teams


TRIALS: dict[str, tuple[int, Trial]] = {
    "rows": (LIMITS["rows"], _rows),
    "bytes of CSV": (LIMITS["bytes"], _bytes),
    "bytes of JSON": (LIMITS["bytes of JSON or PGN"], _json),
    "bytes of PGN": (LIMITS["bytes of JSON or PGN"], _pgn),
    "columns": (LIMITS["columns"], _columns),
    "cells in a sheet": (LIMITS["cells in a sheet"], _cells),
    "teams": (LIMITS["teams"], _teams),
    "characters in a name": (LIMITS["characters in a name"], _name),
    "rows in a league": (LIMITS["rows in a league"], _league_rows),
    "counted games in a league": (LIMITS["counted games in a league"], _counted_games),
    "pairs in races": (MOST_PAIRS, _pairs),
    "entries in ballots": (LIMITS["entries in contests"], _entries),
    "parameters under `firth`": (MOST_FIRTH_PARAMETERS, _firth),
    "areas under `spatial`": (MOST_AREAS, _areas),
    "levels of a covariate": (MOST_LEVELS, _levels),
    "terms of judge covariates": (MOST_JUDGE_TERMS, _judge_terms),
    "pairs from `next`": (next_pairs.MOST_PAIRS, _next),
    "teams in a simulated season": (MOST_TEAMS, _simulated_teams),
    "simulated seasons of 30 teams": (MOST_DRAWS, _simulated_seasons),
    "games in a bracket of 256": (MOST_SIMULATED_GAMES, _bracket),
}
