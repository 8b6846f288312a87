"""The site in a real browser, opened from its folder."""

import math
import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

import headtohead
from headtohead.report.text import chance
from headtohead.report.words import model_title
from report_leagues import CLUBS, LONG, MARKUP, POSTPONED, query


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page()


@pytest.fixture
def visit(tab, reported):
    """Open a page. The test fails if the page logs anything or asks for anything outside."""
    complaints, requests = [], []
    listeners = {
        "console": lambda message: complaints.append(message.text),
        "pageerror": lambda error: complaints.append(error),
        "request": lambda request: requests.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_page(name, width=1280, scheme="light"):
        tab.emulate_media(color_scheme=scheme)
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto((reported.report / name).as_uri())
        return tab

    yield open_page
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert complaints == []
    assert requests
    assert [url for url in requests if not url.startswith(reported.report.as_uri())] == []


def pick(page, **choices):
    for field, label in choices.items():
        page.select_option(f"#picker [name={field}]", label=label)
    shown = page.locator("#verdict b").all_inner_texts()
    return [float(text.rstrip("%")) / 100 for text in shown]


@pytest.mark.parametrize(
    "pattern",
    ["index.html", "clubs/2023.html", "clubs/index.html", "clubs/teams/*script*", "*one*/0.html"],
)
def test_each_kind_of_page_fits_the_screen_and_keeps_names_as_text(visit, reported, pattern):
    (path,) = reported.report.glob(pattern)
    page = visit(path)
    for width in (1280, 740, 360):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.locator("img").count() == 0
    assert ("../../A" if "one" in pattern else MARKUP) in page.inner_text("body")


@pytest.mark.parametrize("model", ["home", "bayes", "draws"])
def test_the_picker_gives_the_warehouses_chances(visit, reported, model):
    chances = """
        select p_neutral, p_home, p_away from marts.head_to_head
        where league = 'clubs' and season = 2023 and model = ? and team = ? and opponent = ?
    """
    (wins,) = query(reported, chances, model, "Frome", MARKUP)
    ((neutral, at_home, away),) = query(reported, chances, model, MARKUP, "Frome")
    page = visit("clubs/2023.html")
    pick(page, model=model_title(model), first="Frome", second=MARKUP)
    venues = ["Neutral site", "At Frome", f"At {MARKUP}"]
    for venue, win, loss in zip(venues, wins, [neutral, away, at_home], strict=True):
        expected = [win, 1 - win - loss, loss] if model == "draws" else [win, loss]
        assert pick(page, venue=venue) == pytest.approx(expected, abs=0.001)


def test_the_picker_refuses_what_cannot_be_compared(visit):
    page = visit("islands/0.html")
    assert pick(page, first="North", second="Top") == []
    assert pick(page, model=model_title("home"), second="South") == [0.75, 0.25]
    assert pick(page, second="Top") == []
    assert "No chain of results links North with Top" in page.inner_text("#verdict")
    assert pick(page, second="North") == []


def test_a_cell_of_the_grid_picks_its_pair(visit):
    page = visit("clubs/2022.html")
    page.click("#grid td[title^='Frome over Brill']")
    assert page.locator("#verdict .sides div").all_inner_texts()[-1].startswith("Brill")
    assert pick(page)[0] == pytest.approx(int(page.inner_text("#grid .picked")) / 100, abs=0.0051)


def test_the_table_sorts_numbers_as_numbers(visit, reported):
    ranked = "select name from marts.rankings where league = 'pub' and model = 'home' order by rank"
    best_first = [name for (name,) in query(reported, ranked)]
    page = visit("pub/2023.html")
    names = page.locator("#rankings .team")
    page.click("#rankings th:has-text('Team')")
    assert names.all_inner_texts()[1:4] == ["Åre", "Ashby", "Brill"]
    page.click("#rankings th:has-text('Ability')")
    assert names.all_inner_texts() == best_first
    page.click("#rankings th:has-text('Ability')")
    assert names.all_inner_texts() == best_first[::-1]


def test_back_restores_the_picker_with_its_chances(visit):
    page = visit("clubs/2022.html")
    at_first = pick(page)
    chosen = pick(page, first="Frome", second="Brill", venue="At Brill")
    assert chosen != at_first
    page.click(".contents >> text=Rankings")
    page.click("#rankings >> text=Ashby")
    page.wait_for_url("**/teams/*")
    page.go_back()
    assert pick(page) == chosen
    assert page.locator("#picker option:checked").all_inner_texts()[:3] == [
        "Frome",
        "Brill",
        "At Brill",
    ]


def test_the_venue_outlasts_a_model_without_venues(visit):
    page = visit("clubs/2022.html")
    chosen = pick(page, first="Frome", second="Brill", venue="At Brill")
    pick(page, model=model_title("plain"))
    assert page.inner_text("[name=venue] option:checked") == "Neutral site"
    assert pick(page, model=model_title("form")) == chosen


def test_a_league_with_draws_gives_them_the_chance_that_predict_does(visit, reported):
    page = visit("pub/2023.html")
    for venue, at in (("Neutral site", None), ("At Frome", "Frome"), ("At Brill", "Brill")):
        forecast = headtohead.predict("pub", "Frome", "Brill", at=at, project=reported.folder)
        expected = [forecast.win[0], forecast.tie[0], forecast.win[1]]
        assert expected[1] > 0.1
        assert pick(page, first="Frome", second="Brill", venue=venue) == pytest.approx(
            expected, abs=0.0011
        )
    assert len(pick(page, model=model_title("home"))) == 2
    assert "count a draw as half a win" in page.inner_text("#verdict")
    assert "if a draw counts as half a win" in page.inner_text("#home-share")
    assert model_title("hierarchical") in page.inner_text("#models")


def test_records_with_draws_read_won_drawn_lost(visit, reported):
    record = """
        select format('{:g}–{:g}–{:g}', wins::double, ties::double, losses::double)
        from marts.rankings where league = 'pub' and model = 'home' and team = 'Frome'
    """
    page = visit("pub/2023.html")
    assert query(reported, record)[0][0] in page.inner_text("#rankings tr:has-text('Frome')")
    assert "W–D–L is won, drawn, lost" in page.inner_text("#rankings")


def test_the_picker_gives_a_coming_game_its_published_forecast(visit, reported):
    coming = (
        "select home, away, p_home, p_tie, p_away from marts.predictions where league = 'clubs'"
    )
    home, away, *chances = query(reported, f"{coming} order by date")[0]
    page = visit("clubs/2023.html")
    shown = pick(page, first=away, second=home, venue=f"At {home}")
    assert shown == pytest.approx(chances[::-1], abs=0.00051)
    assert "the forecast of their meeting on 21 Apr 2023" in page.inner_text("#meeting")
    pick(page, venue="Neutral site")
    assert f"{chances[2]:.1%} chance. That forecast is for that venue" in page.inner_text(
        "#meeting"
    )


def test_search_ignores_case_and_accents_and_survives_back(visit):
    page = visit("clubs/2022.html")
    found = page.locator("#rankings .team:visible")
    page.fill("#search", "loxley ROYAL")
    assert found.all_inner_texts() == [LONG]
    page.fill("#search", "nobody")
    assert page.inner_text("#found") == "0 of 6"
    page.fill("#search", "are")
    found.click()
    page.wait_for_url("**/teams/*")
    page.go_back()
    assert found.all_inner_texts() == ["Åre"]


def test_the_keyboard_reaches_seasons_search_sorting_and_the_picker(visit):
    page = visit("clubs/2022.html")

    def tab_to(selector):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"Tab never reaches {selector}")

    tab_to("#seasons summary")
    for key in ("ArrowDown", "Enter", "ArrowDown", "Tab", "Escape"):
        page.keyboard.press(key)
    assert page.url.endswith("2022.html")
    assert not page.is_visible("#seasons nav")
    tab_to("#search")
    page.keyboard.type("r")
    tab_to("#rankings th.text button")
    page.keyboard.press("Enter")
    assert page.locator("#rankings .team:visible").all_inner_texts()[1:4] == [
        "Åre",
        "Brill",
        "Frome",
    ]
    before = pick(page)
    tab_to("[name=venue]")
    page.keyboard.press("ArrowDown")
    assert pick(page)[0] > before[0]
    page.press("#seasons summary", "Enter")
    tab_to("#seasons a[href='2021.html']")
    page.keyboard.press("Enter")
    page.wait_for_url("**/2021.html")


@pytest.mark.parametrize("width", [360, 1280])
def test_intervals_and_records_are_written_out_in_view(visit, reported, width):
    figures = """
        select ability_low, ability_high from marts.rankings
        where league = 'clubs' and season = 2022 and model = 'home' and team = ?
    """
    ((low, high),) = query(reported, figures, LONG)
    page = visit("clubs/2022.html", width)
    row = page.locator("#rankings tr", has_text=LONG)
    assert f"{low:+.2f} to {high:+.2f}".replace("-", "−") in row.inner_text()
    assert row.bounding_box()["width"] < width - 40
    page.locator(".switch").get_by_text("odds", exact=True).click()
    assert f"{math.exp(low):.2f} to {math.exp(high):.2f}" in row.inner_text()


def test_every_fixture_is_listed_with_those_that_were_put_off(visit):
    page = visit("clubs/2023.html")
    assert page.locator("#week .game").count() == 7
    assert page.locator("#later td.host").count() == 3
    assert page.locator("#overdue td.host:visible").count() == len(POSTPONED)
    assert visit("islands/0.html").locator("#standings, #games, #form, #backtest").count() == 0


def test_a_season_under_way_leads_with_the_standings_and_odds(visit, reported):
    table = """
        select standings.name, standings.points, p_champion from marts.standings
        inner join marts.season_odds using (league, season, team)
        where league = 'clubs' order by place
    """
    page = visit("clubs/2023.html")
    assert page.locator("main > section").first.get_attribute("id") == "standings"
    rows = page.locator("#standings tbody tr").all()
    for row, (name, points, title) in zip(rows, query(reported, table), strict=True):
        cells = row.locator("td").all_inner_texts()
        assert (cells[1].strip(), float(cells[3])) == (name, points)
        assert cells[5] == {0: "–", 1: "✓"}.get(title, chance(title))
    assert page.locator("#races svg").count() == 2
    assert (
        visit("clubs/2022.html").locator("main > section").first.get_attribute("id") == "rankings"
    )


def test_a_game_gives_each_side_its_own_stakes(visit, reported):
    page = visit("clubs/2023.html")
    home, away = page.locator("#biggest-game .team").all_inner_texts()
    stakes = """
        select team, if_home_wins, if_away_wins from marts.leverage
        where league = 'clubs' and home = ? and away = ? and team in (home, away) and swing > 0.1
            and strftime(date, '%a %-d %b') = ?
    """
    rows = query(reported, stakes, home, away, page.inner_text("#biggest-game .facts span"))
    assert rows
    for team, *either_way in rows:
        win, loss = map(chance, either_way if team == home else either_way[::-1])
        side = page.locator("#biggest-game .side").nth(int(team == away))
        assert f"{win} with a win, {loss} with a loss" in side.inner_text()


def test_a_bracket_says_who_hosts(visit):
    assert "Brill hosts its own games" in visit("clubs/2023.html").inner_text(".bracket")
    assert "best of 3. The higher seed hosts" in visit("pub/2023.html").inner_text(".bracket")


def test_a_teams_page_tells_its_games_from_its_own_side(visit, reported):
    games = """
        select if(home = 'Frome', [home_score, away_score], [away_score, home_score]),
            if(home = 'Frome', p_home, p_away)
        from core.games
        left join marts.predictions using (league, season, game_id, date, home, away)
        where league = 'clubs' and season = 2023 and 'Frome' in (home, away) order by date
    """
    rows = query(reported, games)
    page = visit("clubs/2023.html")
    page.click("#rankings >> text=Frome")
    page.wait_for_url("**/teams/*")
    assert page.locator("#results td:last-child").all_inner_texts()[::-1] == [
        f"{us:g}–{them:g} {'W' if us > them else 'L' if us < them else 'D'}"
        for (us, them), win in rows
        if win is None
    ]
    wins = [chance(win) for _, win in rows if win is not None]
    assert page.locator("#fixtures .chance").all_inner_texts() == wins
    assert page.locator("#odds, #form, #past-seasons").locator("svg:visible").count() == 3


def test_pages_and_charts_follow_dark_mode(visit):
    def brightness(page, selector, part):
        color = page.locator(selector).first.evaluate(f"node => getComputedStyle(node).{part}")
        return sum(map(float, re.findall(r"[\d.]+", color))) / 765

    for scheme, dark in (("light", False), ("dark", True)):
        page = visit("clubs/2022.html", scheme=scheme)
        assert (brightness(page, "body", "backgroundColor") < 0.2) == dark
        assert (brightness(page, "#schedule rect", "fill") < 0.2) == dark
        assert (brightness(page, "#schedule text:not([fill])", "fill") > 0.8) == dark


def test_a_reader_can_walk_through_the_seasons(visit):
    page = visit("index.html")
    page.click("#leagues >> text=Clubs")
    page.wait_for_url("**/2023.html")
    page.wait_for_load_state()
    assert page.inner_text("#refreshed").endswith("UTC")
    assert "Always the home side" in page.inner_text("#backtest")
    assert page.locator("#form svg").count() == len(CLUBS)
    page.click("text=All seasons")
    page.wait_for_load_state()
    assert page.locator("#home-effect svg:visible, #spread svg:visible").count() == 2
    assert page.locator("#franchises svg").count() == len(CLUBS)
