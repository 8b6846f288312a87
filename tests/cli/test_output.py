import json
import sys

import pytest

from headtohead.cli.output import print_rows
from headtohead.text_tables import MEASURED_ROWS

NAME = "\x1b[2J\x9b31mRed"


@pytest.mark.parametrize("output", ["table", "csv", "json"])
def test_rows_are_printed_before_the_last_is_read(capsys, output):
    def rows():
        yield from ((n, "early") for n in range(2 * MEASURED_ROWS))
        assert capsys.readouterr().out.count("early") >= MEASURED_ROWS
        yield 123456789, "the last and widest"

    print_rows(["n", "name"], rows(), output)
    printed = capsys.readouterr().out
    assert "123456789" in printed
    assert "the last and widest" in printed


@pytest.mark.parametrize("count", [0, 1, 1000, 2001])
def test_json_is_one_array_of_any_length(capsys, count):
    print_rows(["n"], ((n,) for n in range(count)), "json")
    assert json.loads(capsys.readouterr().out) == [{"n": n} for n in range(count)]


@pytest.mark.parametrize("output", ["table", "csv", "json"])
def test_a_terminal_gets_no_escape_codes(capsys, monkeypatch, output):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    print_rows([NAME], [(NAME,)], output)
    printed = capsys.readouterr().out
    assert printed.count("Red") == 2
    assert not {"\x1b", "\x9b"} & set(printed)


def test_a_file_gets_names_unchanged(capsys):
    print_rows(["team"], [(NAME,)], "csv")
    assert capsys.readouterr().out == f"team\n{NAME}\n"
    print_rows(["team"], [(NAME,)], "json")
    assert json.loads(capsys.readouterr().out) == [{"team": NAME}]


def test_wide_characters_line_up(capsys):
    print_rows(["team", "wins"], [("東京都", 1), ("Ayr", 10)], "table")
    lines = ["team    wins", "──────  ────", "東京都     1", "Ayr       10"]
    assert capsys.readouterr().out.splitlines() == lines
