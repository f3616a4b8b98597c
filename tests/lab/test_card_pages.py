"""A card's page, on decks in which the cause and the cure are known beforehand."""

import json

import pytest

import wildlab
from tests.beginners import balance
from tests.biowild.builder import card, setup_of
from tests.lab.decks import ONLY_SURVEY, plain, row
from wildlab import InputError

# This deck is level for the heuristic, so Brute's one flaw is the ability that it is given here.
LEVEL = wildlab.load_game("biowild").setup(deck="tuned")
BRUTE = LEVEL.with_card("Reef Crab", name="Brute", ability_a="+3 Attack.")


@pytest.fixture(scope="module")
def page():
    return wildlab.explain(BRUTE, "brute", agents="heuristic", games=14_000)


def test_the_cause_is_the_part_that_was_planted(page):
    ability = row(page.causes[page.causes["part"].str.endswith("+3 Attack.")], instead="no ability")
    assert (
        ability.worth_low < page.items["edge"][0] + 0.03 and ability.worth_high > page.items["edge"][0] - 0.03
    )
    assert (
        page.verdict.startswith("Brute is too strong")
        and "gains most from its ability in Stance A" in page.verdict
    )
    assert row(page.causes, part="Stance A").worth_low > 0.05 > row(page.causes, part="Stance B").worth
    assert {"The whole card", "All its stats"} < set(page.causes["part"])
    assert page.causes["part"].str.startswith("Domain").sum() == 2
    assert row(page.stances, stance="A").use > 0.6 and page.places["use"].sum() == pytest.approx(1)
    assert len(page.matchups) == len(page.synergies) == 17


def test_each_number_is_moved_each_way_and_the_figures_agree_with_a_direct_simulation(page):
    assert {(n.field, n.value + way) for n in BRUTE.numbers() if n.item == "Brute" for way in (-1, 1)} <= set(
        zip(page.steps["field"], page.steps["new"], strict=True)
    )
    step = row(page.steps, field="ability_a_attack", new=2)
    direct = wildlab.simulate(BRUTE.with_card("Brute", ability_a="+2 Attack."), games=20_000, seed=9).items
    assert step.ci_low < row(direct, name="Brute").win_rate < step.ci_high and step.change_high < 0


def test_a_remedy_is_level_on_other_deals(page):
    assert len(page.remedies) == 3 and page.remedies["level"][0] and len(page.patch()) <= 2
    direct = wildlab.simulate(page.remedied(), games=20_000, seed=9).items
    assert row(direct, name="Brute").win_rate == pytest.approx(0.5, abs=0.025)
    with pytest.raises(InputError, match="from 1 to 3"):
        page.patch(4)


def test_a_remedy_that_weakens_one_stance_tells_of_its_lost_use(page):
    told = page.side_effects.query("remedy == 1 and on == 'the use of its Stance A'")
    again = wildlab.balance(page.remedied(), agents="heuristic", games=4000, seed=9, skip=ONLY_SURVEY).stances
    assert told["after"].tolist() == [pytest.approx(row(again, card="Brute", stance="A").use, abs=0.03)]
    assert "The use of its Stance A goes from" in page.remedies["side_effects"][0]


def test_a_card_with_two_strong_stances_is_levelled_in_both():
    deck = LEVEL.with_card("Reef Crab", attack_a=8, attack_b=7, defence_b=7, ability_b="")
    page = wildlab.explain(deck, "Reef Crab", agents="heuristic", games=12_000)
    assert page.remedies["level"][0] and {field[-1] for _, field in page.patch()} == {"a", "b"}


def test_a_level_card_needs_no_remedy_and_few_games_tell_nothing():
    deck = setup_of([plain(name="Usual"), *[plain()] * 3])
    level = wildlab.explain(deck, "Usual", agents="random", games=8000)
    assert "about level" in level.verdict and level.remedies.empty and len(level.steps) == 12
    with pytest.raises(InputError, match="no remedy"):
        level.remedied()
    assert "more games" in wildlab.explain(deck, "Usual", agents="random", games=3).verdict


def test_a_page_is_the_same_on_any_threads_and_resumes(tmp_path, run_cli):
    options = [
        "explain",
        "biowild",
        "Dusk Owl",
        "--deck",
        "four",
        "--agents",
        "expert:0.002",
        "--games",
        300,
        "--json",
    ]
    first = run_cli(*options, "--threads", 1, "--out", "page")
    assert json.loads(first.out)["steps"] and "Dusk Owl" in (tmp_path / "page" / "report.html").read_text(
        "utf-8"
    )
    assert run_cli(*options).out == first.out == run_cli(*options, "--out", "page").out
    assert "Did you mean 'Dusk Owl'" in run_cli("explain", "biowild", "Dusk Ow").err
    assert "has no pages" in run_cli("explain", "fateforge", "Wolf").err


def test_a_finding_opens_in_plain_words_and_links_to_its_cards_page(tmp_path, browse):
    deck = setup_of([card(9, 4, 4, name="Brute"), *[plain()] * 5])
    lab = balance(deck, games=3000, skip="stronger,rulings,luck,restrictions")
    lab.save(tmp_path)
    report = browse(tmp_path / "report.html")
    finding = report.locator("#findings li").first
    assert finding.inner_text().startswith("Brute is too strong: whoever gets it wins")
    assert (
        "250 games are too few to tell" in finding.inner_text() and "gains most" not in finding.inner_text()
    )
    finding.get_by_role("link", name="Brute's page").click()
    assert (
        report.locator(":target h2").inner_text() == "Brute"
        and "Remedy" in report.locator(":target").inner_text()
    )
    assert report.locator("section[id^=card-]").count() == 6
    assert lab.card("brute").items["win_rate"][0] == row(lab.items, name="Brute").win_rate
    quick = balance(deck, games=2500, skip="pages,stronger,rulings")
    assert "removals" in quick.frames and not {"causes", "steps", "remedies"} & set(quick.frames)
    few = balance(deck, games=100, skip="stronger,rulings")
    assert "fewer than 2,500 games" in str(few.notes) and len(few.card("Brute").causes) == 1
