"""`fit` and `rank` against the libraries that people use today."""

import csv
import json
import sys
from pathlib import Path

import pandas as pd

from inputs import comparisons
from measuring import (
    HEADTOHEAD,
    HERE,
    PEER_PYTHON,
    RACE,
    SHARED,
    Timing,
    print_heading,
    print_race,
    print_row,
    require_agreement,
    time_process,
)

R_PACKAGES = ("BradleyTerry2", "brms")


def contend(library: str, path: Path, repeats: int, **options: object) -> tuple[Timing, dict]:
    python = sys.executable if library == "headtohead" else PEER_PYTHON
    program = (
        ("Rscript", HERE / "contender.R")
        if library in R_PACKAGES
        else (python, HERE / "contender.py")
    )
    process = time_process(*program, library, path, repeats, json.dumps(options), repeats=1)
    found = json.loads(process.output.splitlines()[-1])
    return Timing(found["seconds"], process.megabytes), found["abilities"]


def race(work: str, path: Path, peers: list[str], repeats: int, **options: object) -> None:
    ours, our_answer = contend("headtohead", path, repeats, **options)
    for peer in peers:
        theirs, their_answer = contend(peer, path, repeats)
        print_race(work, ours, peer, theirs, require_agreement(our_answer, their_answer, 0.01))


def saved(games: pd.DataFrame, scratch: Path) -> Path:
    games.to_csv(scratch / "games.csv", index=False)
    return scratch / "games.csv"


def fit(scratch: Path) -> None:
    print_heading(*RACE)
    season = saved(comparisons(30, 2430, spread=0.3), scratch)
    race("`fit`, one season", season, ["evalica", "choix", "BradleyTerry2"], 50)
    path = saved(comparisons(200, 10**6), scratch)
    race("`fit`, 200 items, 1M rows", path, ["evalica", "arena_rank"], 3)
    path = saved(comparisons(5000, 10**6), scratch)
    race("`fit`, 5,000 items, 1M rows", path, ["evalica"], 3)
    race("the same, no standard errors", path, ["evalica"], 3, standard_errors=False)
    path = saved(comparisons(4000, 10**6, unevenness=1), scratch)
    race("`fit`, 4,000 items with uneven play, 1M rows", path, ["evalica"], 3)
    # Some items are now unbeaten, so there is no maximum for the two answers to agree on.
    path = saved(comparisons(4000, 10**6, unevenness=1.5), scratch)
    ours, theirs = (contend(library, path, 3)[0] for library in ("headtohead", "evalica"))
    print_race("the same, so uneven that it needs the prior", ours, "evalica", theirs, None)


def large(scratch: Path) -> None:
    print_heading(*RACE)
    path = saved(comparisons(200, 10**7), scratch)
    ours = time_process(HEADTOHEAD, "rank", path, "--format", "csv")
    theirs = time_process(PEER_PYTHON, HERE / "contender.py", "evalica", path, 0, repeats=1)
    answer = {
        row["team"]: float(row["ability"]) for row in csv.DictReader(ours.output.splitlines())
    }
    gap = require_agreement(answer, json.loads(theirs.output)["abilities"], 0.01)
    print_race("`rank`, a CSV of 10M rows, whole process", ours, "pandas and evalica", theirs, gap)

    path = saved(comparisons(100_000, 10**7, spread=2), scratch)
    ours, _ = contend("headtohead", path, 0, prior="hierarchical")
    print_row("`fit`, 100,000 items, 10M rows, hierarchical", ours, "none fits in memory", "", "")


def bayes(scratch: Path) -> None:
    print_heading(*RACE)
    nfl = SHARED / "data/results/nfl_scores_2021.csv"
    ours, our_answer = contend("headtohead", nfl, 5, prior="hierarchical", sd_prior_mean=10)
    theirs, their_answer = contend("brms", nfl, 0)
    gap = require_agreement(our_answer, their_answer, 0.05)  # brms's own sampling error is 0.02
    print_race("the 2021 NFL posterior", ours, "brms, with compiling", theirs, gap)

    spatial = SHARED / "data/spatial"
    options = {
        "prior": "spatial",
        "adjacency": str(spatial / "dar_adjacency_edges.csv"),
        "columns": {"winner": "richest", "loser": "poorest"},
    }
    ours, _ = contend("headtohead", spatial / "dar_comparisons.csv", 1, **options)
    print_row("Dar es Salaam, spatial", ours, "BSBT: 2.5 hours by its authors, not run", "", "")
