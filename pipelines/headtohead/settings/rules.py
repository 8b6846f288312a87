"""A league's rules: how its table is ordered, who qualifies, and how its playoff runs."""

import re
import tomllib
from collections import Counter
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainSerializer,
    ValidationInfo,
    field_validator,
    model_validator,
)

from headtohead.errors import HeadToHeadError, suggestion
from headtohead.settings.base import Settings
from headtohead.settings.forecasts import MOST_TEAMS_IN_A_BRACKET, Day, Series
from headtohead.settings.seasons import parse_seasons

BUILT_IN = {path.stem: path for path in Path(__file__).with_name("builtin_rules").glob("*.toml")}

# Each is a function in leagues/tiebreakers.py.
RANK_TIEBREAKERS = ("division_rank", "conference_rank")
OVERTIME_TIEBREAKERS = ("regulation_wins", "regulation_and_overtime_wins")
SCORE_TIEBREAKERS = (
    *("goal_difference", "goals_for", "goals_against", "away_goals"),
    *("head_to_head_goal_difference", "head_to_head_goals_for", "head_to_head_away_goals"),
    *("common_goal_difference", "conference_goal_difference"),
    *("conference_scoring_rank", "league_scoring_rank"),
)
TIEBREAKERS = (
    *("head_to_head", "head_to_head_balanced", "head_to_head_sweep", "beat_all_others"),
    *("wins", "away_wins", "fewer_games", "common_games", "four_common_games"),
    *("division_record", "conference_record", "record_outside_division", "late_conference_record"),
    *("strength_of_victory", "strength_of_schedule"),
    *RANK_TIEBREAKERS,
    *OVERTIME_TIEBREAKERS,
    *SCORE_TIEBREAKERS,
)
PLAYOFF_ODDS = ("playoffs", "bye", "final", "champion")
OWN = "own"
PLAIN = "plain"  # the name of no rules at all: win percentage, and then lots
FIRST_YEAR = 1000  # a season numbered below this is not a year


def _known_tiebreaker(name: str) -> str:
    if name not in TIEBREAKERS:
        hint = suggestion(name, TIEBREAKERS) or f" There are: {', '.join(TIEBREAKERS)}."
        raise ValueError(f'"{name}" is not a tiebreaker.{hint} Lots always come last.')
    return name


Tiebreakers = tuple[Annotated[str, AfterValidator(_known_tiebreaker)], ...]
Level = Literal["division", "conference", "league", "draft"]
Amount = Annotated[float, Field(ge=-1e6, le=1e6)]
Adjustment = Annotated[
    dict[Annotated[Day, PlainSerializer(str)], Amount],  # by day, which JSON needs as text
    BeforeValidator(lambda given: given if isinstance(given, Mapping) else {date.min: given}),
]
Members = tuple[Annotated[str, Field(coerce_numbers_to_str=True)], ...]


class Points(Settings):
    win: Amount
    tie: Amount | None = None  # None: halfway between a win and a loss
    loss: Amount = 0
    overtime_win: Amount | None = None  # None: as a win
    overtime_loss: Amount | None = None  # None: as a loss


class Round(Series):
    host: Literal["seed", "record", "neutral"] = "seed"


class Playoff(Settings):
    """A knockout in each conference, and then one between the conferences' champions."""

    teams: Annotated[int, Field(ge=1, le=MOST_TEAMS_IN_A_BRACKET)]  # from each conference
    per_division: Annotated[int, Field(ge=0)] = 0  # the rest are wild cards
    division_winners_first: bool = False
    lineup: tuple[str, ...] = ()  # the bracket's seeds, where they are not the conference's
    reseed: bool = False
    rounds: Annotated[tuple[Round, ...], Field(min_length=1)] = (Round(),)

    @property
    def byes(self) -> int:
        return (1 << (self.teams - 1).bit_length()) - self.teams


class Rules(Settings):
    name: str = OWN
    seasons: tuple[int, ...] | None = None  # those that the rules cover
    games: Annotated[int, Field(ge=1)] | None = None  # in each team's regular season
    round_robin: Annotated[int, Field(ge=1, le=100)] | None = None  # times that each pair meets
    points: Points | None = None  # None: win percentage
    adjustments: dict[int, dict[str, Adjustment]] = Field(default_factory=dict)
    tiebreakers: Tiebreakers = ()
    division_tiebreakers: Tiebreakers | None = None
    conference_tiebreakers: Tiebreakers | None = None
    draft_tiebreakers: Tiebreakers | None = None
    restart: bool = False  # after a step separates some teams, the rest start again
    one_at_a_time: tuple[Level, ...] = ()  # where the steps pick one team, then start again
    divisions: dict[str, Members] = Field(default_factory=dict)
    conferences: dict[str, Members] = Field(default_factory=dict)
    names: dict[str, Members] = Field(default_factory=dict)  # other ids and names
    zones: dict[str, tuple[int, int]] = Field(default_factory=dict)  # -1 is the last place
    playoff: Playoff | None = None
    changes: dict[str, dict[str, Any]] = Field(default_factory=dict)  # by seasons

    _read_seasons = field_validator("seasons", mode="before")(
        lambda given: None if given is None else parse_seasons(given)
    )

    @model_validator(mode="wrap")
    @classmethod
    def _borrow(cls, given: Any, validate: Any, info: ValidationInfo) -> Any:
        """Read "nhl" or "ours.toml", alone or as `extends` beside the keys that differ."""
        given = {"extends": given} if isinstance(given, str) else given
        if isinstance(given, Mapping) and "extends" in given:
            own = {key: value for key, value in given.items() if key != "extends"}
            base = _read(str(given["extends"]), info.context or Path())
            changes = base.get("changes", {}).items()
            kept = {when: {k: v for k, v in keys.items() if k not in own} for when, keys in changes}
            given = {**base, "changes": kept, **({"name": OWN} if own else {}), **own}
        return validate(given)

    @field_validator("zones", mode="before")
    @classmethod
    def _read_zones(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        for name in given:
            if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
                raise ValueError(
                    f'"{name}" becomes a column, so write it in small letters, digits and '
                    "underscores, as in top_four."
                )
        return {name: _places(places) for name, places in given.items()}

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        self._check_groups()
        if self.playoff:
            self._check_playoff(self.playoff)
        if self.adjustments and not self.points:
            raise ValueError("adjustments are in points, so the rules need points.")
        if not self.one_at_a_time and (ranks := self.all_tiebreakers & {*RANK_TIEBREAKERS}):
            raise ValueError(f"the tiebreaker {min(ranks)} needs one_at_a_time.")
        taken = ["first", *["division"] * bool(self.divisions), *PLAYOFF_ODDS * bool(self.playoff)]
        for zone in self.zones.keys() & taken:
            raise ValueError(f'p_{zone} is already a column: give the zone "{zone}" another name.')
        for seasons in self.changes:
            try:
                self.in_season(parse_seasons(seasons)[0])
            except HeadToHeadError as error:
                raise ValueError(f"in the changes for {seasons}, {error}") from None
        return self

    def in_season(self, season: int) -> "Rules | None":
        """Give the rules with that season's changes, or None if they do not cover it."""
        if self.seasons is not None and season < FIRST_YEAR <= self.seasons[0]:
            season = self.seasons[-1]
        if self.seasons is not None and season not in self.seasons:
            return None
        changes = [keys for when, keys in self.changes.items() if season in parse_seasons(when)]
        if not changes:
            return self
        changed = {key: value for keys in changes for key, value in keys.items()}
        return Rules.parse({**dict(self), **changed, "changes": {}})

    @property
    def is_plain(self) -> bool:
        return self.name == PLAIN

    def tiebreakers_in(self, level: Level) -> tuple[str, ...]:
        own: tuple[str, ...] | None = getattr(self, f"{level}_tiebreakers", None)
        return self.tiebreakers if own is None else own

    @property
    def all_tiebreakers(self) -> set[str]:
        return {step for level in get_args(Level) for step in self.tiebreakers_in(level)}

    @property
    def has_overtime_losses(self) -> bool:
        return self.points is not None and self.points.overtime_loss is not None

    @property
    def uses_overtime(self) -> bool:
        in_points = self.points is not None and self.points.overtime_win is not None
        in_tiebreakers = not self.all_tiebreakers.isdisjoint(OVERTIME_TIEBREAKERS)
        return in_points or in_tiebreakers or self.has_overtime_losses

    @property
    def rounds(self) -> tuple[Round, ...]:
        """The playoff's rounds, with the final last."""
        if not self.playoff:
            return ()
        between = (max(len(self.conferences), 1) - 1).bit_length()
        count, given = (self.playoff.teams - 1).bit_length() + between, self.playoff.rounds
        return given * count if len(given) == 1 else given

    def places_in(self, zone: str, teams: int) -> tuple[int, int]:
        first, last = (place if place > 0 else teams + 1 + place for place in self.zones[zone])
        return first, last

    def _check_groups(self) -> None:
        for kind, groups in (("division", self.divisions), ("conference", self.conferences)):
            listed = Counter(member for members in groups.values() for member in members)
            for member in (member for member, times in listed.items() if times > 1):
                raise ValueError(f'"{member}" is listed twice in the {kind}s.')
        if self.divisions and self.conferences:
            members = {member for members in self.conferences.values() for member in members}
            for member in sorted(members - self.divisions.keys()):
                hint = suggestion(member, self.divisions)
                raise ValueError(f'conferences list divisions, and "{member}" is not one.{hint}')
            for division in sorted(self.divisions.keys() - members):
                raise ValueError(f'the division "{division}" is in no conference.')

    def _check_playoff(self, playoff: Playoff) -> None:
        needed = (playoff.teams - 1).bit_length() + (len(self.conferences or "1") - 1).bit_length()
        if not needed:
            raise ValueError("a playoff needs at least two teams.")
        if len(self.rounds) != needed:
            raise ValueError(
                f"this playoff has {needed} rounds, not {len(self.rounds)}. "
                "Describe each of them, or one that holds for all."
            )
        if (playoff.per_division or playoff.division_winners_first) and not self.divisions:
            raise ValueError("the playoff gives places to divisions, but there are none.")
        for divisions in self.conferences.values() or [tuple(self.divisions)]:
            ranks = range(1, playoff.per_division + 1)
            places = [f"{chr(65 + at)}{rank}" for at in range(len(divisions)) for rank in ranks]
            if len(places) > playoff.teams:
                raise ValueError(
                    f"the divisions get {len(places)} places in a playoff of {playoff.teams} teams."
                )
            places += [f"WC{rank + 1}" for rank in range(playoff.teams - len(places))]
            if playoff.lineup and sorted(playoff.lineup) != sorted(places):
                raise ValueError(f"the lineup must list each of {', '.join(places)} once.")


def _read(name: str, folder: Path) -> dict[str, Any]:
    path = folder / name if name.endswith(".toml") else BUILT_IN.get(name.lower().replace(" ", "_"))
    if path is None:
        hint = suggestion(name, BUILT_IN) or f" There are: {', '.join(sorted(BUILT_IN))}."
        raise ValueError(f'there are no built-in rules "{name}".{hint}')
    try:
        return {"name": path.stem, **tomllib.loads(path.read_text(encoding="utf-8-sig"))}
    except (OSError, ValueError) as error:
        raise ValueError(f"{name}: {getattr(error, 'strerror', error)}.") from None


def _places(given: object) -> object:
    if isinstance(given, tuple):  # already read
        return given
    match = re.fullmatch(r"last([1-9]\d*)?|([1-9]\d*)(?:[-–](\d+))?", str(given).replace(" ", ""))
    if match and not match[2]:
        return -int(match[1] or 1), -1
    if match and int(match[2]) <= int(match[3] or match[2]):
        return int(match[2]), int(match[3] or match[2])
    raise ValueError(f'"{given}" names no places. Write "1", "1-4" or "last 3".')
