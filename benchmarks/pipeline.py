"""`run` on all of MLB's history against the R script that does the job without us."""

import csv
import itertools
import shutil
import subprocess
import zipfile
from functools import partial
from pathlib import Path

from measuring import (
    HEADTOHEAD,
    RACE,
    SHARED,
    in_turns,
    print_heading,
    print_race,
    print_row,
    require_agreement,
    time_process,
)

BASELINE = SHARED / "baselines/mlb_history.R"
LEAGUE = '[leagues.mlb]\nsource = "retrosheet"\npath = "logs"\n'
FORM = 'models.form = { dynamic = true, margins = true, stages = ["regular", "post"] }\n'


def pipeline(scratch: Path) -> None:
    logs = scratch / "logs"
    for archive in (SHARED / "data/retrosheet/gamelogs").glob("gl[12]*.zip"):
        zipfile.ZipFile(archive).extractall(logs)
    (scratch / "headtohead.toml").write_text(LEAGUE)
    us = (HEADTOHEAD, "-C", scratch)
    by_r = partial(time_process, "Rscript", BASELINE, logs, repeats=1)
    run = partial(time_process, *us, "run", repeats=1)

    print_heading(*RACE)
    afresh = partial(shutil.rmtree, scratch / "warehouse", ignore_errors=True)
    cold, usual = in_turns(partial(run, before=afresh), partial(by_r, "usual"))
    shown = time_process(*us, "show", "mlb", "--model", "plain", "--format", "csv")
    ours = {row["team"]: float(row["ability"]) for row in csv.DictReader(shown.output.splitlines())}
    gap = require_agreement(ours, _last_season_by_r(logs), 1e-5)
    print_race("`run`, 155 MLB seasons, cold", cold, "R, `usual`", usual, gap)

    log = next(logs.glob("[gG][lL]1990.*"))
    lines, cut = log.read_bytes().splitlines(keepends=True), itertools.count(1)
    edited = partial(run, before=lambda: log.write_bytes(b"".join(lines[next(cut) :])))
    changed, tuned = in_turns(edited, partial(by_r, "tuned"))
    print_race("the same", cold, "R, `tuned`", tuned, gap)
    print_race("`run`, one season changed", changed, "R, `tuned`", tuned, None)
    for work, arguments in {
        "`run`, nothing changed": ["run"],
        "`show`": ["show", "mlb"],
        "`sql`": ["sql", "select season, home_effect from marts.fits where model = 'home'"],
        "`--help`": ["--help"],
    }.items():
        print_race(work, time_process(*us, *arguments, repeats=5), "R, `tuned`", tuned, None)

    print_heading("work on 155 MLB seasons", "headtohead")
    print_row("`report`, cold", time_process(*us, "report", repeats=1))
    print_row("`report`, nothing changed", time_process(*us, "report"))
    dagster = (
        *("env", f"DAGSTER_HOME={scratch}/warehouse/dagster", f"HEADTOHEAD_PROJECT={scratch}"),
        *(HEADTOHEAD.with_name("dagster"), "job", "execute", "-j", "refresh_warehouse"),
        *("-m", "headtohead.orchestration.definitions", "--tags", '{"dagster/partition": "mlb"}'),
    )
    (scratch / "warehouse/headtohead.duckdb").unlink()
    for made in ("private", "report"):
        shutil.rmtree(scratch / "warehouse" / made)
    print_row("`dagster job execute`, cold, with the report", time_process(*dagster, repeats=1))
    (scratch / "headtohead.toml").write_text(LEAGUE + FORM)
    print_row("`run`, adding `form`", time_process(*us, "run", repeats=1))
    print_row("`predict`", time_process(*us, "predict", "mlb", "LAN", "NYA", repeats=1))
    print_row("`backtest`", time_process(*us, "backtest", "mlb", repeats=1))


def _last_season_by_r(logs: Path) -> dict[str, float]:
    """The script ignores ties, forfeits and parks; without a home effect, 2025 has none of them."""
    script = f"""
        commandArgs <- function(...) c("{logs}", "tuned")
        invisible(capture.output(source("{BASELINE}")))
        write.csv(abilities[[which(grepl("2025", list.files("{logs}")))]][[1]])
    """
    table = subprocess.check_output(["Rscript", "-"], input=script, text=True)
    return {row[""]: float(row["ability"]) for row in csv.DictReader(table.splitlines())}
