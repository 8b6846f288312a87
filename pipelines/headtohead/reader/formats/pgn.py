"""Chess games in Portable Game Notation: a row for each game, with its tags as columns."""

import re
from collections.abc import Iterable
from sys import intern

from headtohead.reader.formats.records import listed_sheet
from headtohead.reader.formats.sheets import Sheet

_TAG = re.compile(r'\[\s*(\w+)\s*"((?:[^"\\]|\\.)*)"\s*\]')
_CLUBS = ("WhiteTeam", "BlackTeam")  # the players are the sides


def pgn_sheet(source: str, document: Iterable[str]) -> Sheet:
    games: list[dict[str, str]] = []
    lines: list[int] = []
    after_moves = True
    for number, line in enumerate(document, 1):
        tags = _TAG.findall(line) if line.lstrip().startswith("[") else []
        for tag, value in tags:
            if after_moves or tag in games[-1]:
                games.append({})
                lines.append(number)
            unknown = "?" in value and tag.endswith("Date")  # as in 1972.??.??
            cell = "" if unknown else value.replace('\\"', '"').replace("\\\\", "\\")
            games[-1][intern(tag)] = intern(cell)  # most repeat, and need be held only once
            after_moves = False
        after_moves |= not tags and bool(line.strip())
    headers = dict.fromkeys(tag for game in games for tag in game if tag not in _CLUBS)
    columns = {tag: [game.get(tag) for game in games] for tag in list(headers)[:200]}
    return listed_sheet(source, columns, lines, "line")
