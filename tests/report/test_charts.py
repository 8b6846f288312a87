import math
import re
import struct
from base64 import b64decode
from datetime import date
from functools import partial
from itertools import combinations, pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
import resvg_py
from hypothesis import given
from hypothesis import strategies as st

from headtohead.errors import HeadToHeadError
from headtohead.report.charts import abilities_chart
from headtohead.report.charts.axes import Axis, number_label
from headtohead.report.charts.canvas import shorten, text_width
from headtohead.report.charts.odds import OddsLine, odds_chart
from headtohead.report.charts.scatter import record_chart
from headtohead.report.charts.timeline import TimeFrame, TimePoint
from headtohead.report.text import chance, percent, signed


def rankings(names, **columns):
    ability = np.linspace(1, -1, len(names))
    return {
        "component": np.ones(len(names), int),
        "rank": np.arange(1, len(names) + 1),
        "team": np.array(names, object),
        "ability": ability,
        "ability_low": ability - 0.5,
        "ability_high": ability + 0.5,
    } | {name: np.array(values) for name, values in columns.items()}


def shapes(chart, tag):
    return ElementTree.fromstring(chart.svg).findall(f"{{*}}{tag}")


def labels(chart):
    return {text.text: text for text in shapes(chart, "text")}


@pytest.mark.parametrize(
    ("scale", "tick", "log_odds"), [("log-odds", "+1", 1), ("odds", "2", math.log(2))]
)
def test_dots_stand_where_the_axis_says(scale, tick, log_odds):
    chart = abilities_chart(rankings(["A"], ability=[log_odds]), scale=scale)
    assert shapes(chart, "circle")[0].get("cx") == labels(chart)[tick].get("x")


@pytest.mark.parametrize("size", [2, 5, 71, 440])
def test_every_team_is_named_in_a_picture_of_usable_shape(size):
    names = [f"Player number {n}" for n in range(size)]
    chart = abilities_chart(rankings(names))
    svg, written = ElementTree.fromstring(chart.svg), labels(chart)
    assert len({(written[name].get("x"), written[name].get("y")) for name in names}) == size
    assert max(float(text.get("y")) for text in written.values()) < float(svg.get("height"))
    assert float(svg.get("height")) < 3 * float(svg.get("width"))


def test_a_cut_list_says_so():
    chart = abilities_chart(rankings([f"P{n}" for n in range(5000)]), top=10)
    assert len(shapes(chart, "circle")) == 10
    assert "The first 10 of 5,000" in chart.svg


def test_groups_are_drawn_apart_only_where_they_are_ranked_apart():
    groups = {"component": [1, 1, 2, 2]}
    assert "Group 2" in abilities_chart(rankings(list("ABCD"), rank=[1, 2, 1, 2], **groups)).svg
    assert "Group" not in abilities_chart(rankings(list("ABCD"), **groups)).svg


def test_a_fit_without_intervals_is_drawn():
    chart = abilities_chart(
        rankings(["A", "B"], ability_low=[np.nan] * 2, ability_high=[np.nan] * 2)
    )
    assert len(shapes(chart, "circle")) == 2
    assert "nan" not in chart.svg


@given(st.text(min_size=1))
def test_any_name_stays_text(name):
    name += '"></text><script>&'
    chart = abilities_chart(rankings([name, "B"], color=[name, "005a9c"]), name, credit=name)
    tags = {node.tag.split("}")[1] for node in ElementTree.fromstring(chart.svg).iter()}
    assert tags == {"svg", "rect", "text", "path", "circle", "title"}
    assert "<script" not in chart.html


def test_teams_wear_their_colours():
    chart = abilities_chart(rankings(["A", "B"], color=["#fdb827", "005a9c"]))
    assert [dot.get("color") for dot in shapes(chart, "circle")] == ["#fdb827", "#005a9c"]


def test_the_suffix_chooses_the_format(tmp_path):
    chart = abilities_chart(rankings(["Åland", "B"]))
    for name in ("chart.PNG", "chart.svg", "chart.html"):
        chart.save(tmp_path / name)
    (width,) = struct.unpack(">I", (tmp_path / "chart.PNG").read_bytes()[16:20])
    assert width == 2 * int(ElementTree.parse(tmp_path / "chart.svg").getroot().get("width"))
    assert chart.svg in (tmp_path / "chart.html").read_text("utf-8")
    assert b64decode(re.search(r"base64,(.*)\)", chart.markdown)[1]).decode() == chart.svg
    with pytest.raises(HeadToHeadError, match=r"\.png, \.svg or \.html"):
        chart.save(tmp_path / "chart.pdf")


@pytest.mark.parametrize("option", [{"scale": "elo"}, {"top": 0}])
def test_bad_options_are_refused(option):
    with pytest.raises(HeadToHeadError, match=next(iter(option))):
        abilities_chart(rankings(["A", "B"]), **option)


def test_long_names_keep_the_endings_that_tell_them_apart():
    short = shorten("a-very-long-family-of-language-models-70b", 120)
    assert text_width(short) <= 120
    assert re.fullmatch("a-very.*….*70b", short)


@given(st.floats(-50, 50), st.floats(0, 50))
def test_ticks_are_inside_the_axis_and_apart(low, span):
    axis = Axis.around([low, low + span], 0, 300)
    for ticks in (axis.ticks(number_label, 40), axis.odds_ticks(40)):
        assert all(axis.low - 1e-9 <= value <= axis.high + 1e-9 for value, _ in ticks)
        assert all(abs(axis(a) - axis(b)) > 39 for (a, _), (b, _) in combinations(ticks, 2))


def test_labels_of_crowded_teams_do_not_overlap():
    records = np.random.default_rng(0).normal(0.5, 0.07, 30)
    teams = [
        {"name": "", "label": f"T{n:02}", "color": None, "games": 9, "win_pct": p, "ability": 4 * p}
        for n, p in enumerate(records)
    ]
    width = text_width("T00", 10.5)
    shift = {None: 0, "middle": width / 2, "end": width}
    corners = [
        (float(text.get("x")) - shift[text.get("text-anchor")], float(text.get("y")))
        for name, text in labels(record_chart(teams, 510)).items()
        if name.startswith("T")
    ]
    assert len(corners) >= 27
    for (x1, y1), (x2, y2) in combinations(corners, 2):
        assert abs(x1 - x2) > width - 0.2 or abs(y1 - y2) > 10


def test_a_timeline_breaks_at_missing_seasons():
    path = [TimePoint(year, 0.1, 0, 0.2) for year in (2001, 2002, 2010, 2011)]
    chart = TimeFrame.around(path).draw(path, "", (400, 200))
    assert sum(shape.get("d").endswith("Z") for shape in shapes(chart, "path")) == 2


@pytest.mark.parametrize(("days", "tick"), [(0, "1 Apr"), (180, "Apr"), (8000, "2030")])
def test_dates_are_labelled_to_suit_their_span(days, tick):
    start = date(2024, 4, 1).toordinal()
    path = [TimePoint(start, 0, -1, 1), TimePoint(start + days, 0, -1, 1)]
    assert tick in labels(TimeFrame.around(path, daily=True).draw(path, "", (300, 100)))


@given(st.lists(st.floats(0, 1), min_size=1, max_size=8))
def test_lines_that_end_together_keep_their_labels_apart(ends):
    lines = [OddsLine(f"T{n}", "#123456", [738000, 738100], [0.5, p]) for n, p in enumerate(ends)]
    chart = odds_chart(lines, "", 300)
    heights = sorted(float(t.get("y")) for name, t in labels(chart).items() if name[0] == "T")
    assert len(heights) == len(ends)
    assert all(lower - upper > 12 for upper, lower in pairwise(heights))
    assert 0 < heights[0] <= heights[-1] < float(ElementTree.fromstring(chart.svg).get("height"))


def test_a_png_has_its_text_on_a_machine_without_fonts(monkeypatch):
    bare = partial(resvg_py.svg_to_bytes, skip_system_fonts=True)
    monkeypatch.setattr(resvg_py, "svg_to_bytes", bare)
    one, other = (abilities_chart(rankings(["A", "B"]), title).png for title in ("One", "Two"))
    assert one != other


def test_numbers_claim_no_more_than_is_known():
    assert [percent(p) for p in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]
    assert [percent(p, simulated=True) for p in (0, 1)] == ["<1%", ">99%"]
    assert [chance(p) for p in (1e-9, 0.004, 0.996, 1 - 1e-9)] == [
        "<0.1%",
        "0.4%",
        "99.6%",
        ">99.9%",
    ]
    assert [signed(x) for x in (-0.001, -0.5, 0.5)] == ["0.00", "−0.50", "+0.50"]
