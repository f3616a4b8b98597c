"""The report in a real browser, and users' text in every output."""

import base64
import csv
import io
from xml.etree import ElementTree

import openpyxl
import pytest

from tests.beginners import balance, compare, tune
from tests.lab.decks import HOSTILE, hostile


@pytest.fixture(scope="module")
def studies():
    deck = hostile()
    return {
        "balance": balance(deck, games=3000, skip="stronger"),
        "compare": compare(deck, deck.with_card("=1+1", attack_a=9), games=1000),
        "tune": tune(deck, games=200, budget=4000, second="random"),
    }


@pytest.fixture
def visit(browse, studies, tmp_path):
    def open_report(verb):
        studies[verb].save(tmp_path)
        return browse(tmp_path / "report.html")

    return open_report


@pytest.mark.parametrize("verb", ["balance", "compare", "tune"])
def test_a_report_has_findings_first_pictures_that_draw_and_names_as_text(visit, verb):
    page = visit(verb)
    headings = page.locator("h2").all_inner_texts()
    assert (headings[0], headings[-1]) == ("Findings", "Seed, content and stand-ins")
    assert "Stand-ins in use" in page.inner_text("header") and "Seed 0" in page.inner_text("#run")
    widths = page.locator("img").evaluate_all("images => images.map(image => image.naturalWidth)")
    assert widths and min(widths) > 400
    assert set(HOSTILE) <= set(page.locator("td").all_text_contents())
    assert page.locator("script").count() == 1 and page.evaluate("window.hacked") is None


def test_each_finding_about_play_links_a_game_that_shows_it(visit, studies, tmp_path):
    page, study = visit("balance"), studies["balance"]
    about_cards = study.findings[study.findings["subject"].isin(HOSTILE)]
    assert len(about_cards) and (about_cards["typical_game"] >= 0).all()
    links = page.locator("a[href^='replays/']").evaluate_all("all => all.map(a => a.getAttribute('href'))")
    assert links == [f"replays/game-{game}.html" for game in study.findings["typical_game"] if game >= 0]
    assert all((tmp_path / link).is_file() for link in links)
    for finding in about_cards.itertuples():
        game = study.replay(finding.typical_game)
        assert finding.subject in "".join(game.steps[0].lines(None)) and finding.text in "".join(game.notes)


def test_a_table_sorts_by_number_and_by_text(visit, studies):
    page, items = visit("balance"), studies["balance"].items

    def order_after_clicking(heading):
        page.locator("#items").get_by_role("button", name=heading).click()
        return page.locator("#items td:first-child").all_text_contents()

    rising = items.sort_values("mean_margin")["name"].tolist()
    assert order_after_clicking("Margin") == rising
    assert order_after_clicking("Margin") == rising[::-1]
    assert order_after_clicking("Name") == order_after_clicking("Name")[::-1] != rising


def test_names_stay_text_in_plots_terminal_csv_and_xlsx(studies):
    result = studies["balance"]
    files = result.files()
    picture = files["report.html"].split('<img src="data:image/svg+xml;base64,')[1].split('"')[0]
    assert set(HOSTILE) <= set(ElementTree.fromstring(base64.b64decode(picture)).itertext())
    assert all(name in repr(result) for name in HOSTILE)
    assert "'=1+1" in [line["name"] for line in csv.DictReader(io.StringIO(files["items.csv"]))]
    sheet = openpyxl.load_workbook(io.BytesIO(files["tables.xlsx"]))["items"]
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(name, "s") for name in HOSTILE]
    assert "<" not in studies["tune"].files()["changes.md"].replace("\\<", "")


def test_equal_results_give_equal_bytes(studies):
    deck = hostile()
    again = compare(deck, deck.with_card("=1+1", attack_a=9), games=1000, threads=1)
    assert again.files() == studies["compare"].files()
