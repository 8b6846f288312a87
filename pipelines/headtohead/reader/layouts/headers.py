"""The usual headers. Most are a word for one side, joined to what the column holds."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from headtohead.reader.formats.sheets import header_key

# The words for the two sides, by family. Earlier families are preferred.
FAMILIES = {
    family: (tuple(first.split()), tuple(second.split()))
    for family, (first, second) in {
        "home": (
            "home h host hosts hosting local heim domicile casa thuis mandante homeneutral",
            "away a visitor visitors visiting visit vis v road guest guests gast auswarts "
            "visitante exterieur ospite trasferta uit visitorneutral awayneutral opponent opp",
        ),
        "left": ("left l", "right r"),
        "first": ("first 1st", "second 2nd"),
        "1": ("1 one", "2 two"),
        "a": ("a", "b"),
        "white": ("white", "black"),
        "red": ("red r", "blue b"),
        "radiant": ("radiant", "dire"),
        "x": ("x", "y"),
        "i": ("i", "j"),
        "0": ("0", "1"),
        "own": ("own for", "opponent opponents opp opposition opposing against versus vs rival"),
        "winner": (
            "winner winners winning win won w winnertie victor chosen preferred selected picked "
            "better best richest dominant gewinner sieger ganador gagnant vainqueur",
            "loser losers losing lose loss lost l losertie looser defeated beaten notchosen "
            "unchosen rejected notpreferred dispreferred nonpreferred notselected unselected "
            "worse worst poorest subordinate verlierer perdedor perdant",
        ),
    }.items()
}

_NOUN = (
    "(?:team|tm|club|side|squad|player|p|t|fighter|"
    "competitor|contestant|participant|athlete|school|"
    "model|system|agent|bot|engine|item|option|object|candidate|script|stimulus|image|product|"
    "entity|individual|alternative|opponent|mannschaft|equipo|equipe|squadra)"
)
_SCORE = (
    "(?:final|ft|fulltime|total)?"
    "(?:scores?|goals?|points?|pts|runs?|g|tore|goles|gols|placar|buts|sets|setswon)"
    "(?:scored|final|ft|fulltime|total|count)?"
)
_WINS = "(?:n|num|is)?(?:wins?|won|winner|victories|votes|chosen|preferred)(?:count)?"

Kind = Literal["name", "id", "score", "wins", "other"]
# What a column holds, by the rest of its header. Earlier patterns are preferred.
_CONTENTS: tuple[tuple[Kind, re.Pattern[str]], ...] = (
    ("name", re.compile(f"{_NOUN}?(?:full|display|long)?name{_NOUN}?")),
    ("name", re.compile("team|model|")),
    ("name", re.compile(_NOUN)),
    ("name", re.compile(f"{_NOUN}?(?:abbr|abbrev|abbreviation|code|username|shortname)")),
    ("name", re.compile(f"(?:{_NOUN}|choice|idea)?(?:text|title)")),
    ("id", re.compile(f"{_NOUN}?(?:api)?id{_NOUN}?")),
    ("score", re.compile(f"{_NOUN}?(?:final|ft|fulltime)?(?:scores?|goals?)(?:ft)?{_NOUN}?")),
    ("score", re.compile(f"{_NOUN}?{_SCORE}{_NOUN}?")),
    ("wins", re.compile(f"{_NOUN}?{_WINS}{_NOUN}?")),
)

# Abbreviations, and headers whose side is implied.
_SPELLED_OUT = {
    "fthg": "homescore",
    "ftag": "awayscore",
    **dict.fromkeys(("gf", "pf", "rs"), "scorefor"),
    **dict.fromkeys(("ga", "pa", "ra"), "scoreagainst"),
    "wins": "winsfor",
    "losses": "winsagainst",
}

# Headers that belong to neither side. Earlier ones are preferred.
_WINNER = (
    "winner winnername winningteam winnerteam winningplayer winningside winnerside winnerid "
    "matchwinner gamewinner whowon wonby victor gewinner sieger ganador gagnant vainqueur "
    "vencedor"
)
_CHOICE = "chosen choice preferred preference selected selection pick vote better label"
WINNER_HEADERS = frozenset(f"{_WINNER} {_CHOICE}".split())
SINGLES = {
    role: synonyms.split()
    for role, synonyms in {
        "result": f"{_WINNER} result results ftr res outcome fulltimeresult ftresult matchresult "
        "gameresult finalresult wl wlt wdl winloss verdict decision judgement judgment ergebnis "
        f"resultado resultat risultato {_CHOICE} response answer win won y score finalscore ft "
        "fulltime scoreline scoreft ftscore",
        "margin": "margin mov pointdiff scorediff goaldiff plusminus",
        "ties": "ties tie tied draws draw drawn istie isdraw winnertie numties nties",
        "count": "count counts frequency freq times ntimes n ngames numgames",
        "game_id": "gameid matchid fixtureid gamepk gamekey matchapiid battleid voteid boutid "
        "fightid id uuid eventid idevent",
        "status": "status statustype gamestate matchstate detailedstate completed complete "
        "finished played valid cancelled canceled postponed",
        "overtime": "overtime ot numot otso settledin",
        "location": "location loc wloc winnerlocation winnerloc gamelocation homeaway homeoraway "
        "ha han hoa vh site venue where at ishome athome washome home host hometeam",
        "date": "date gamedate matchdate gameday dateplayed playedon playedat eventdate "
        "tourneydate datetime startdate utcdate dateutc gamedateest scheduledate datum fecha data "
        "timestamp tstamp kickoff createdat",
        "season": "season seasonyear scheduleseason saison temporada stagione year",
        "stage": "stage gametype seasontype phase playoff playoffs postseason",
        "round": "week round roundnumber matchday matchweek gameweek wk",
        "judge": "judge judgeid judgename rater raterid annotator annotatorid worker workerid "
        "assessor evaluator reviewer voter voterid respondent respondentid participant "
        "participantid subject subjectid student user userid",
        "prompt": "promptid questionid taskid queryid prompt question instruction query",
        "notes": "notes note comments comment remarks",
    }.items()
}
# Feeds wrap a plain header, as in fixture.status.short, strSeason and schedule_playoff.
_WRAPPING = re.compile(
    "(?:game|match|fixture|event|schedule|league|score|str|int|is)*(.+?)(?:name|short|long|flag)?"
)


class Sided(NamedTuple):
    """One way to read a header that belongs to a side."""

    family: str
    side: int
    kind: Kind
    rank: int  # lower is a surer reading
    rest: str  # the header without the side's word


def keys_of(headers: Sequence[str]) -> list[str]:
    """Key each header, undoing what pandas and R do to blank and repeated ones."""
    keys = []
    for header in headers:
        stem = re.sub(r"(\.+|_duplicated_)\d+$", "", header)
        repeated = stem != header and (stem in headers or "..." in header)
        key = "" if header.startswith("Unnamed: ") else header_key(stem if repeated else header)
        key = re.sub("^(str|int|match|game|teams)(?=home.|away.)", "", key)
        keys.append(_SPELLED_OUT.get(key, key))
    return keys


@lru_cache(maxsize=4096)
def readings(key: str) -> tuple[Sided, ...]:
    if len(key) > 60 or key.isdigit():
        return ()
    found = []
    for family, both in FAMILIES.items():
        for side, words in enumerate(both):
            for word in words:
                for rest in _without(key, word) if word in key else ():
                    found.append(Sided(family, side, *_content(rest), rest))
    # In a team's own log, its columns carry no word for the side.
    kind, rank = _content(key)
    if key and kind != "other" and key not in ("opponent", "id", "p", "t", "g"):
        found.append(Sided("own", 0, kind, rank, key))
    if key in ("w", "l", "lost", "loss"):
        found.append(Sided("own", int(key != "w"), "wins", len(_CONTENTS), key))
    return tuple(found)


def unwrapped(key: str) -> str:
    return match[1] if (match := _WRAPPING.fullmatch(key)) else key


def is_about(rest: str, subject: str) -> bool:
    """Whether a header, less its side's word, is this pattern: "shots" or "team shots"."""
    return bool(re.fullmatch(f"{_NOUN}?(?:{subject})", rest))


def is_score(key: str) -> bool:
    return bool(re.fullmatch(_SCORE, key))


def _without(key: str, word: str) -> set[str]:
    """Take a side's word from the start of a key, from its end, or from behind a noun."""
    rests = {key.removeprefix(word), key.removesuffix(word)}
    if (noun := re.match(f"({_NOUN}){word}", key)) is not None:
        rests.add(noun[1] + key[noun.end() :])
    return rests - {key}


def _content(rest: str) -> tuple[Kind, int]:
    for rank, (kind, pattern) in enumerate(_CONTENTS):
        if pattern.fullmatch(rest):
            return kind, rank
    return "other", len(_CONTENTS)
