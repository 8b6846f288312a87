"""The site in a real browser, opened from its folder."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from report_leagues import CLUBS, MARKUP, query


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

    def open_page(name, width=1280):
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


@pytest.mark.parametrize("width", [360, 1280])
def test_every_page_fits_the_screen_and_keeps_names_as_text(visit, reported, width):
    for path in reported.report.rglob("*.html"):
        page = visit(path, width)
        assert page.evaluate("document.documentElement.scrollWidth") == width, path
        assert page.locator("img").count() == 0
    assert MARKUP in visit("clubs/2023.html", width).inner_text("#rankings table")


@pytest.mark.parametrize("model", ["home", "bayes", "draws"])
def test_the_picker_gives_the_warehouses_chances(visit, reported, model):
    chances = """
        select p_neutral, p_home, p_away from marts.head_to_head
        where league = 'clubs' and season = 2023 and model = ? and team = ? and opponent = ?
    """
    (wins,) = query(reported, chances, model, "Frome", MARKUP)
    ((neutral, at_home, away),) = query(reported, chances, model, MARKUP, "Frome")
    page = visit("clubs/2023.html")
    pick(page, model=model, first="Frome", second=MARKUP)
    venues = ["Neutral site", "At Frome", f"At {MARKUP}"]
    for venue, win, loss in zip(venues, wins, [neutral, away, at_home], strict=True):
        expected = [win, 1 - win - loss, loss] if model == "draws" else [win, loss]
        assert pick(page, venue=venue) == pytest.approx(expected, abs=0.001)


def test_the_picker_refuses_what_cannot_be_compared(visit):
    page = visit("islands/0.html")
    assert pick(page, first="North", second="South") == [0.75, 0.25]
    assert pick(page, second="Top") == []
    assert "No chain of games links North with Top" in page.inner_text("#verdict")
    assert pick(page, second="North") == []


def test_a_cell_of_the_grid_picks_its_pair(visit):
    page = visit("clubs/2023.html")
    page.click("#grid td[title^='Frome over Brill']")
    assert page.locator("#verdict .sides div").all_inner_texts()[1].startswith("Brill")
    assert pick(page)[0] == pytest.approx(int(page.inner_text("#grid .picked")) / 100, abs=0.0051)


def test_the_table_sorts_numbers_as_numbers(visit, reported):
    ranked = "select name from marts.rankings where season = 2023 and model = 'home' order by rank"
    best_first = [name for (name,) in query(reported, ranked)]
    page = visit("clubs/2023.html")
    names = page.locator("#rankings td.text")
    page.click("#rankings th:has-text('Team')")
    assert names.all_inner_texts()[1:4] == ["Åre", "Ashby", "Brill"]
    page.click("#rankings th:has-text('Ability')")
    assert names.all_inner_texts() == best_first
    page.click("#rankings th:has-text('Ability')")
    assert names.all_inner_texts() == best_first[::-1]


def test_the_scale_switches(visit):
    page = visit("clubs/2023.html")
    shown = page.locator("#rankings svg:visible")
    assert shown.get_attribute("aria-label").startswith("Log-odds")
    page.get_by_text("odds", exact=True).click()
    assert shown.get_attribute("aria-label").startswith("Odds")


def test_forecasts_appear_where_they_exist(visit):
    page = visit("clubs/2023.html")
    assert page.locator("#upcoming td.away").count() == 10
    assert page.locator("#season-odds tbody tr").count() == len(CLUBS)
    assert page.locator(".bracket tbody tr").count() == 3
    assert page.locator("#history svg").count() == len(CLUBS)
    assert page.locator("#backtest svg:visible").count() == 1
    assert "Maximum likelihood against Bayesian" in page.inner_text("#models")
    assert visit("islands/0.html").locator("#forecasts, #history, #backtest").count() == 0


def test_a_reader_can_walk_through_the_seasons(visit):
    page = visit("index.html")
    page.click("text=Clubs 2023")
    page.wait_for_load_state()
    assert page.inner_text("#refreshed").endswith("UTC")
    page.select_option("#season", "2021")
    page.wait_for_url("**/2021.html")
    page.click("text=All seasons")
    page.wait_for_load_state()
    assert page.locator("#home-effect svg:visible, #spread svg:visible").count() == 2
    assert page.locator("#franchises svg").count() == len(CLUBS)
