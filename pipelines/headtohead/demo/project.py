"""The demo project's folder."""

from pathlib import Path

from headtohead.demo import logs
from headtohead.demo.simulation import SPORTS, simulate_league
from headtohead.errors import HeadToHeadError
from headtohead.settings.project import SETTINGS_FILE, Project

TRUTH = "logs/simulated_abilities.csv"
WRITERS = {
    "baseball": logs.write_retrosheet,
    "football": logs.write_nflverse,
    "hockey": logs.write_nhl,
}


def make_demo(folder: Path, seed: int = 1) -> Project:
    """Write the demo. One that is already there is left as it is, with any edits."""
    if (folder / TRUTH).exists() and (folder / SETTINGS_FILE).exists():
        return Project.at(folder)
    if folder.exists() and any(folder.iterdir()):
        raise HeadToHeadError(f"{folder} is not empty. Name a new folder: `headtohead demo DIR`.")
    truth: list[tuple[object, ...]] = [("league", "season", "team", "ability")]
    for offset, (name, write) in enumerate(WRITERS.items()):
        league = simulate_league(SPORTS[name], len(WRITERS) * seed + offset)
        write(league, folder / "logs" / name)
        truth += [(name, *key, round(ability, 6)) for key, ability in league.abilities.items()]
    logs.write_csv(folder / TRUTH, truth)
    (folder / SETTINGS_FILE).write_bytes(Path(__file__).with_name("demo.toml").read_bytes())
    return Project.at(folder)
