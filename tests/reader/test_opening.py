"""Files as people save them give the same games as a clean one."""

import contextlib
import gzip
import io
import json

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from headtohead.errors import HeadToHeadError, InputError
from headtohead.reader.formats import delimited
from headtohead.reader.limits import LIMITS

HEADER = "date,home,away,home_score,away_score"
ROWS = ["2024-01-13,Köln,NA,2,1", "2024-01-14,NA,007,0,0", "2024-01-15,007,Köln,1,3"]
CLEAN = "\n".join([HEADER, *ROWS, ""])
STORY = "@Köln>NA @NA=007 @007<Köln"
FRAME = pd.read_csv(io.StringIO(CLEAN), dtype={"home": str, "away": str}, keep_default_na=False)
RECORDS = FRAME.to_dict("records")


def between_rows(line):
    return "\n".join([HEADER, ROWS[0], line, *ROWS[1:]])


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


GRID = [list(FRAME), *FRAME.to_numpy().tolist()]
TEXTS = {
    **{f"separator {mark!r}": CLEAN.replace(",", mark) for mark in (";", "\t", "|", " ", ", ")},
    **{f"line end {end!r}": CLEAN.replace("\n", end) for end in ("\r\n", "\r", ",,\n")},
    **{f"encoding {name}": CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")},
    **{
        f"row {line!r}": between_rows(line)
        for line in ("", "  ", ",,,,", "-----", "# a, b", HEADER)
    },
    "ruled": between_rows("---,---,---,---,---"),
    "title": f"Home and away, 2024\n\nSaved:,Monday\n{CLEAN}",
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "two header rows": f",Teams,,Goals,\n{CLEAN}",
    "total": f"{CLEAN},Total,,3,4\nSource: the club\n",
    "one spare comma": CLEAN.rstrip() + ",\n",
    "spare commas below the header": "\n".join([HEADER, *(f"{row}," for row in ROWS)]),
    "capitals": CLEAN.replace(HEADER, " DATE , Home ,AWAY, Home Score ,Away-Score"),
    "quotes": CLEAN.replace("Köln", '"Köln"').replace(",", ", "),
    "row names": "\n".join([HEADER, *(f"{i},{row}" for i, row in enumerate(ROWS, 1))]),
    "gzip": gzip.compress(CLEAN.encode()),
}
OTHERS = {
    "json": json.dumps(RECORDS, indent=1),
    "json lines": "\n\n".join(map(json.dumps, RECORDS)),
    "json lines with old line ends": "\r".join(map(json.dumps, RECORDS)),
    "json in an envelope": json.dumps({"teams": [{"id": 1}], "games": RECORDS}),
    "json by column": FRAME.to_json(),
    "json by index": FRAME.to_json(orient="index"),
    "json lists": json.dumps(FRAME.to_dict("list")),
    "json split": FRAME.to_json(orient="split"),
    "json nested": json.dumps(
        [
            {s: {"name": row[s], "score": row[f"{s}_score"]} for s in ("home", "away")}
            for row in RECORDS
        ]
    ),
    "parquet": FRAME.astype({"home": "category"}).to_parquet(),
    "workbook": workbook(Notes=[["Read me"]], Games=[["Results"], [], *GRID]),
    "frame": FRAME,
    "frame of objects": FRAME.astype(object),
    "frame of floats": FRAME.astype({"home_score": float, "away_score": "Int64"}),
    "frame with an index": FRAME.set_index(["home", "away"]),
    "frame with lists": FRAME.assign(date=[[1, 2], [3], []]),
    "arrow": pa.table(FRAME),
    "records": RECORDS,
    "open text": io.StringIO(CLEAN),
}


@pytest.fixture(params=["row by row", "in bulk"])
def _either_splitter(request, monkeypatch):
    if request.param == "in bulk":
        monkeypatch.setattr(delimited, "_BULK_BYTES", 0)


@pytest.mark.usefixtures("_either_splitter")
@pytest.mark.parametrize("form", TEXTS)
def test_text(told, form):
    assert told(TEXTS[form]) == STORY


@pytest.mark.parametrize("form", OTHERS)
def test_other_formats(told, form):
    assert told(OTHERS[form]) == STORY


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["€5", "Ñ", "ÀÉÎÕÜ"])
def test_short_files_are_not_garbled(told, name, encoding):
    assert told(f"winner,loser\nKöln,{name}\n".encode(encoding)) == f"Köln>{name}"


def test_pandas_marks_on_blank_and_repeated_headers(told):
    frame = pd.read_csv(io.StringIO("Winner/tie,,Loser/tie,Pts,Pts\nP,@,Q,9,3\nP,,R,6,6"))
    assert told(frame) == "@Q<P @P=R"


def test_a_square_frame(told):
    assert told(pd.DataFrame([[0, 2], [1, 0]], ["P", "Q"], ["P", "Q"])) == "P>>Q Q>P"
    assert told(pd.DataFrame([[0, 2], [1, 0]])) == "0>>1 1>0"


def test_two_sheets_of_results_are_asked_about(games, told):
    book = workbook(Spring=GRID[:2], Autumn=GRID)
    with pytest.raises(InputError, match=r'"Spring", "Autumn".*--sheet'):
        games(book)
    assert told(book, sheet="autumn") == STORY


@pytest.mark.usefixtures("_either_splitter")
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Title /  / home,away,result / P,Q,H /  / P,Q,Z", 'line 6: the result "Z"'),
        ('home,away,result,notes / P,Q,H,"two / lines" / P,Q,Z,', 'line 4: the result "Z"'),
        ("winner,loser / P,Q / Lee, Ann,Q", "line 3: has 3 cells under 2 headers"),
        ('winner,loser / P,Q / P,"Q / Q,R / R,P / ', "line 3: has a quotation mark"),
        ('winner,loser / P,Q / P,"Q / Q,R', "line 3: has a quotation mark"),
        ('winner,loser / P,Q / "P,Q / Q,R / R,"P / P,Q', "line 3: has a quotation mark"),
        ('winner,loser,notes / P,Q,"x / Q,R,y / R,P,z" / P,Q,', "line 2: has a quotation mark"),
        ("winner,loser / P,Q / P,", 'line 3: "P" has no opponent'),
        ("home,away,result / P,Q,H / ,R,A", 'line 3: "R" has no opponent'),
        ("winner,loser", "has no games"),
        (" / ", "is empty"),
        ('{"winner": "P", "loser": "Q"} / {"winner": ', "line 2: is not valid JSON"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        (b"PK\x03\x04junk", "not a readable workbook"),
        (b"PAR1junk", "not a readable Parquet file"),
        (b"\x1f\x8bjunk", "not a readable gzip file"),
    ],
)
def test_faults_name_their_line(games, content, message):
    with pytest.raises(InputError, match=message):
        games(content)


def test_rows_that_are_no_games_have_reasons(games):
    read = games("home,away,result / P,Q,H / Week 2 / home,away,result / P,P,H / P,TBD, / ,,")
    assert {reason: lines.tolist() for reason, lines in read.account.set_aside.items()} == {
        "does not name two sides": [3],
        "repeats the header": [4],
        "has the same team on both sides": [5],
        "names no opponent yet": [6],
    }


@pytest.mark.parametrize("what", ["bytes", "rows", "columns", "teams", "characters in a name"])
def test_limits(games, monkeypatch, what):
    monkeypatch.setitem(LIMITS, what, 2)
    with pytest.raises(InputError, match=f"more {what} than the limit of 2"):
        games(CLEAN)


@pytest.mark.parametrize(
    "content", ['[{"winner": "P", "loser": "Q"}]', '[White "P"] / [Black "Q"]']
)
def test_json_and_pgn_have_a_lower_limit_than_csv(games, monkeypatch, content):
    monkeypatch.setitem(LIMITS, "bytes of JSON or PGN", 10)
    assert len(games(CLEAN).rows)
    with pytest.raises(InputError, match="more bytes of JSON or PGN than"):
        games(content)


def test_a_stray_cell_in_the_far_corner_of_a_sheet_is_refused(games):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(saved)
    with pytest.raises(InputError, match="column XFD and row 1,048,576, but fills only 2"):
        games(saved.getvalue())


def test_the_size_limit_counts_unpacked_bytes(games, monkeypatch):
    monkeypatch.setitem(LIMITS, "bytes", 5000)
    with pytest.raises(InputError, match="more bytes than"):
        games(gzip.compress(CLEAN.encode() * 1000))


WORDS = (
    *("home", "away", "winner", "loser", "result", "date", "season", "neutral", "location"),
    *("team", "opponent", "score1", "score2", "wins1", "wins2", "total", "P", "Q", "R", "NA"),
    *("1", "0", "2", "0.5", "H", "A", "@", "-", "1-0", "01/02/2024", "1e999", "²", '"', "é", "#"),
)
CELLS = st.sampled_from([*WORDS, ""])
TABLES = st.lists(st.lists(CELLS, min_size=1, max_size=5).map(",".join), max_size=6).map("\n".join)


@st.composite
def damaged(draw):
    forms = [*TEXTS.values(), *(each for each in OTHERS.values() if isinstance(each, str | bytes))]
    whole = draw(st.sampled_from(forms))
    data = whole.encode() if isinstance(whole, str) else whole
    start = draw(st.integers(0, len(data)))
    return data[:start] + draw(st.binary(max_size=4)) + data[start + draw(st.integers(0, 4)) :]


@settings(max_examples=400)
@given(st.binary() | damaged() | TABLES | TABLES.map("home,away,result,date\n".__add__))
def test_any_bytes_give_games_or_a_clear_error(games, content):
    with contextlib.suppress(HeadToHeadError):
        read = games(content)
        assert (read.sides.first != read.sides.second).all()
        assert len(read.seasons()) == len(read.rows) > 0
