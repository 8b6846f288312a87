"""From any results file to its games."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from headtohead.errors import InputError
from headtohead.names import without_decimal
from headtohead.ratings.data import comparisons
from headtohead.reader.account import Account
from headtohead.reader.audit import audit_columns, audit_games, audit_score_order
from headtohead.reader.formats.opening import Source, open_sheet
from headtohead.reader.formats.sheets import SAMPLE_ROWS, header_key
from headtohead.reader.games import FileGames
from headtohead.reader.layouts.choosing import Layout, find_layout
from headtohead.reader.layouts.header_row import is_results_header, restore_first_row
from headtohead.reader.layouts.layout import TwoSides
from headtohead.reader.layouts.pairs import PAIRS
from headtohead.reader.layouts.roles import Roles
from headtohead.reader.limits import refuse_past_limit
from headtohead.reader.model_columns import ModelColumns
from headtohead.reader.screening import screen
from headtohead.reader.values.cells import Rows
from headtohead.reader.values.names import Sides, identify, read_sides
from headtohead.reader.values.outcomes import read_tally
from headtohead.reader.values.partners import read_doubles, with_lone_players_first
from headtohead.reader.values.statuses import NUMBERED_ROUND, stage_of
from headtohead.reader.values.venues import read_hosts, read_neutral
from headtohead.settings.model import ModelOptions
from headtohead.settings.reading import ReadSettings

DETAILS = ("date", "season", "stage", "overtime", "notes", "odds")  # read only where they matter
_TIMESTAMP = re.compile(r":\d\d:(?!00)|\d{9}")


def open_layout(source: Source, settings: ReadSettings) -> Layout:
    sheet = open_sheet(source, is_results_header(settings.columns), settings.sheet)
    sheet = restore_first_row(sheet, settings.columns)
    return find_layout(sheet, settings.columns, Account(unit=sheet.unit))


def read_games(
    layout: TwoSides,
    settings: ReadSettings,
    models: Sequence[ModelOptions] = (),
    details: Collection[str] = DETAILS,
) -> tuple[FileGames, ModelColumns]:
    """Read the games, host first, with the models' columns and those `details` that it has."""
    sheet, account = layout.sheet, layout.account
    roles = layout.roles()
    roles.find_the_rest(details)
    asked = ModelColumns(roles, models, odds="odds" in details)
    audit_columns(roles, min(len(sheet.headers), len(roles.sheet.headers)), set(asked.at.values()))
    audit_score_order(roles, settings.labels, account)
    _refuse_idle_options(roles, settings)
    rows = _read_rows(roles, asked, details, account)
    roles.release()
    account.reading = f"Read {sheet.source} as {layout.description or _describe(roles, details)}."

    doubles = read_doubles(rows, settings, account)
    every_way = [doubles] if doubles else read_sides(rows, settings.names == "exact", account)
    sides = identify(*every_way)
    refuse_past_limit(rows.source, len(sides.teams), "teams")
    tally = read_tally(rows, roles, every_way, settings.labels, account)
    hosts, order = _hosts(rows, roles, every_way[0], settings)
    games = audit_games(FileGames(rows, settings, account, sides, tally, hosts, order, roles))
    if not len(games.rows):
        raise InputError(rows.source, None, "has no games.")
    return games.hosts_first(), asked


def _refuse_idle_options(roles: Roles, settings: ReadSettings) -> None:
    """An option with no column to act on would be ignored without a word."""
    needs = {
        "--season-starts": ("date", settings.season_starts),
        "--date-order": ("date", settings.date_order),
        "--label": (
            "result",
            {"first", "second"} & set(settings.labels.values()) and "wins1" not in roles.at,
        ),
    }
    for option, (role, is_given) in needs.items():
        if is_given and role not in roles.at:
            raise roles.sheet.error(
                f"has no {role} column for {option}. Name one with --column {role}=HEADER."
            )
    if settings.unranked:
        raise roles.sheet.error(
            "holds games of two sides, and --unranked is for races and ballots."
        )
    if settings.season_starts and "season" in roles.at:
        raise roles.sheet.error(
            f'has seasons already, under "{roles.title("season")}". Leave out --season-starts, or '
            "give --column season= to ignore that column."
        )


def _read_rows(
    roles: Roles, asked: ModelColumns, details: Collection[str], account: Account
) -> Rows:
    unneeded = {*DETAILS} - {*details}
    if "game_id" in roles.at:  # which may start again each season
        unneeded.discard("season")
    if "date" in roles.at:  # for the audit, unless a machine stamped a different one on each row
        sample = roles.sheet.sample(roles.at["date"])
        if (
            roles.pair.family == "own"
            or len(sample) < SAMPLE_ROWS
            or not any(map(_TIMESTAMP.search, sample))
        ):
            unneeded.discard("date")
    for role in unneeded | ({"round"} if "stage" in unneeded else set()):
        roles.at.pop(role, None)
    headers = {role: roles.sheet.headers[at] for role, at in roles.at.items()}
    rows = with_lone_players_first(roles.sheet.read(roles.at | asked.at, keys=["game_id"]))
    rows = screen(rows, headers, account)
    for role in ("first", "second"):
        longest = max(map(len, rows[role].values), default=0)
        refuse_past_limit(rows.source, longest, "characters in a name")
    if "round" in rows and _tells_stages(rows):
        roles.at["stage"] = roles.at["round"]
        rows = replace(rows, columns=rows.columns | {"stage": rows["round"]})
    return rows


def _tells_stages(rows: Rows) -> bool:
    """A round column gives the stage if most rounds are numbers and some have playoff names."""
    regular = rows["round"].where(
        lambda value: (
            NUMBERED_ROUND.fullmatch(header_key(without_decimal(value)))
            or stage_of(value) == "regular"
        )
    )
    return 2 * regular.sum() >= len(rows) and any(map(stage_of, rows["round"].values))


def _describe(roles: Roles, details: Collection[str]) -> str:
    names = {"first": roles.pair.lead, "second": PAIRS[roles.pair.lead]}
    unspoken = ("round", "remark", *(role for role in DETAILS if role not in details))
    return ", ".join(
        f"{names.get(role, role)}={roles.title(role)}"
        for role in roles.at
        if not role.startswith(unspoken)
    )


def _hosts(
    rows: Rows, roles: Roles, sides: Sides, settings: ReadSettings
) -> tuple[NDArray[np.int8], comparisons.Sides]:
    lead = roles.pair.lead
    if "location" in rows:
        hosts = read_hosts(rows, roles.key("location"), sides, settings.labels)
    elif lead == "home" or (lead == "first" and "neutral" in rows):
        hosts = np.ones(len(rows), np.int8)
    else:
        return np.zeros(len(rows), np.int8), "listed" if lead == "first" else "unordered"
    return (hosts * ~read_neutral(rows) if "neutral" in rows else hosts), "venues"
