import io

import pytest

from headtohead.reader.contests import read_contests
from headtohead.reader.layouts.contests import ContestLayout
from headtohead.reader.reading import open_layout, read_games
from headtohead.reader.selection import select_games
from headtohead.settings.model import ModelOptions
from headtohead.settings.reading import ReadSettings


def _source(content):
    if isinstance(content, str):
        content = content.replace(" / ", "\n").encode()
    return io.BytesIO(content) if isinstance(content, bytes) else content


def _games(content, **options):
    settings = ReadSettings.parse(options)
    if isinstance(layout := open_layout(_source(content), settings), ContestLayout):
        return read_contests(layout, settings)
    return read_games(layout, settings)[0]


@pytest.fixture(scope="session")
def games():
    """Read text (with " / " between lines), bytes or any other source."""
    return _games


@pytest.fixture(scope="session")
def told():
    """Retell a file's games: A>B, A<B, A=B or A?B (to come), with @ on a side at home."""

    def tell(content, **options):
        read = _games(content, **options)
        sides, tally, story = read.sides, read.tally, []
        for row in range(len(read.rows)):
            first = "@" * bool(read.hosts[row]) + sides.teams[sides.first[row]]
            counts = (tally.first_wins[row], tally.second_wins[row], tally.ties[row])
            signs = "".join(sign * int(count) for sign, count in zip("><=", counts, strict=True))
            story.append(f"{first}{signs or '?'}{sides.teams[sides.second[row]]}")
        return " ".join(story)

    return tell


@pytest.fixture(scope="session")
def selected():
    """Select a model's games, as `fit` does."""

    def select(content, season=None, **options):
        reading = {name: options.pop(name) for name in ReadSettings.model_fields if name in options}
        settings = ReadSettings.parse(reading)
        return select_games(_source(content), settings, ModelOptions.parse(options), season)

    return select
