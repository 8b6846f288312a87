"""Ten million simulated rows in each of the usual layouts, from the file to the rankings."""

from pathlib import Path

import numpy as np
import pandas as pd

from measuring import HEADTOHEAD, print_heading, print_row, time_process

ROWS, TEAMS = 10_000_000, 1000


def reading(scratch: Path) -> None:
    random = np.random.default_rng(0)
    names = np.array([f"team{number}" for number in range(TEAMS)], object)
    first = random.integers(TEAMS, size=ROWS)
    home, away = names[first], names[(first + random.integers(1, TEAMS, ROWS)) % TEAMS]
    days = np.datetime64("2000-01-01") + np.arange(ROWS) // 2000
    one, other = random.integers(6, size=(2, ROWS))
    scored = {"date": days, "home": home, "away": away, "home_score": one, "away_score": other}
    layouts = {
        "votes": {"left": home, "right": away, "winner": np.where(one > other, "left", "right")},
        "dated scores": scored,
        "dated scores with a key": {"game_id": np.arange(ROWS), **scored},
    }
    print_heading("whole process, 10 million simulated rows", "`rank`")
    for name, columns in layouts.items():
        pd.DataFrame(columns).to_csv(scratch / "games.csv", index=False)
        print_row(name, time_process(HEADTOHEAD, "rank", scratch / "games.csv", repeats=1))
