"""The lab with experts: its defaults, its panel, beginners beside it, and combos."""

import json
import shutil
import warnings
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import wildlab
from tests.biowild.builder import card, setup_of
from tests.lab.decks import ONLY_SURVEY, plain, row
from wildlab import Expert, balance, compare, load_game, tune
from wildlab.agents.expert import agent as agent_module
from wildlab.agents.expert.plans import Play
from wildlab.lab.combos.findings import Arms, Combo, Reading, distinct
from wildlab.lab.combos.games import Games, Played
from wildlab.lab.combos.search import ComboSearch
from wildlab.stats.blocks import BLOCKS, member_of
from wildlab.stats.jackknife import Figures

FIXTURES = Path(__file__).parents[1] / "fixtures"
BIOWILD = load_game("biowild")
ONLY_COMBOS = "removals,abilities,restrictions,luck,rulings"


def with_a_combo():
    """Fuse leaves the next opposing fighter open to Keg, whose Attack of 1 hits nothing otherwise."""
    fuse = card(4, 4, 4, "next round: opposing defence -9", name="Fuse", b=(5, 4, 4))
    keg = card(5, 4, 4, name="Keg", b=(1, 3, 4, "on hit: damage 30"))
    return setup_of([fuse, keg, *(plain(attack=5 + n % 2, defence=3 + n % 3) for n in range(8))])


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    out = tmp_path_factory.mktemp("report")
    return balance(with_a_combo(), agents="expert:0.1", games=12_000, skip=ONLY_COMBOS, out=out), out


def test_by_default_a_panel_of_experts_plays_and_one_with_search_rechecks(tmp_path):
    result = balance("biowild", deck="four", games=300, skip=ONLY_COMBOS + ",combos", out=tmp_path)
    assert result.agents == ("expert", "expert") and result.stronger == "expert+search"
    assert json.loads((tmp_path / "manifest.json").read_text())["command"]["experts"] == 3
    assert compare("biowild", {"deck": "four"}, {"deck": "four"}, games=10).agents == ("expert", "expert")
    assert tune("biowild", deck="four", max_changes=0, games=10).agents == ("expert", "expert")
    assert set(balance("fateforge", games=10, skip=ONLY_SURVEY).agents) == {"heuristic"}


@pytest.mark.parametrize("verb", ["balance", "compare", "tune"])
def test_a_run_begun_under_the_old_defaults_resumes_to_its_result(tmp_path, verb):
    stored = FIXTURES / "release-7619c7f" / "lab"
    folder, facts = (
        shutil.copytree(stored / verb, tmp_path / verb),
        json.loads((stored / "facts.json").read_text()),
    )
    kept = {file: file.stat().st_ino for file in (folder / "chunks").iterdir()}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        result = getattr(wildlab, verb)("biowild", out=folder, **facts[verb]["arguments"])
    assert result.agents == ("heuristic", "heuristic") and all(f.stat().st_ino == n for f, n in kept.items())
    for name, rows in facts[verb]["frames"].items():
        assert result.to_dict()[name] == rows


def test_threads_do_not_change_a_report():
    options = {"deck": "six", "agents": "expert:0.01", "games": 600}
    assert (
        balance("biowild", threads=1, **options).to_dict()
        == balance("biowild", threads=3, **options).to_dict()
    )


def test_each_expert_adapts_to_each_changed_content(monkeypatch):
    setup, learn, adapted = BIOWILD.setup(deck="six"), agent_module.learn, []

    def watched(setup, seed, course, start, *rest):
        adapted.extend(start.edit.items if start and course.length else ())
        return learn(setup, seed, course, start, *rest)

    monkeypatch.setattr(agent_module, "learn", watched)
    balance(
        setup, agents="expert:0.01", games=300, skip="abilities,restrictions,luck,stronger,rulings,combos"
    )
    assert sorted(adapted) == sorted([*range(6)] * 3)


def test_compare_measures_an_edit_that_the_expert_knows_of():
    """Stance B was useless, and now wins the game. Its numbers do not show that."""
    before = setup_of([card(5, 4, 4, name="Sleeper", b=(0, 0, 0)), *[plain()] * 5])
    after = before.with_card("Sleeper", ability_b="on reveal: damage 40")
    assert row(compare(before, after, games=600).items, name="Sleeper").after > 0.95


def test_intervals_hold_another_experts_figure():
    """Experts differ by 2 points, and sampling by far less."""
    random, panel, held, plain_held = np.random.default_rng(0), member_of(np.arange(BLOCKS), 3), [], []
    for _ in range(200):
        truths = random.normal(0.5, 0.02, (4, 18))
        blocks = truths[panel] + random.normal(0, 0.02, (BLOCKS, 18))
        values = np.vstack([blocks.mean(axis=0), (blocks.sum(axis=0) - blocks) / (BLOCKS - 1)])
        for counted, own in ((held, panel), (plain_held, None)):
            low, high = Figures.of(values, np.full(18, 100_000), panel=own).bounds(1)
            counted.append(((low < truths[3]) & (truths[3] < high)).mean())
    assert 0.93 < np.mean(held) < 0.98 and np.mean(plain_held) < 0.3


def test_a_report_has_wider_intervals_than_sampling_alone_gives():
    result = balance("biowild", agents="expert:0.01", games=20_000, skip=ONLY_SURVEY + ",combos")
    items, stances = result.items, result.stances
    assert (items["ci_high"] - items["ci_low"]).mean() > 2 * (
        items["beginner_high"] - items["beginner_low"]
    ).mean()
    assert (stances["use_high"] - stances["use_low"]).max() > 0.1  # By sampling it would be under 0.025.


def test_a_precision_finer_than_the_experts_agreement_is_reached():
    options = {"agents": "expert:0.002", "deck": "six", "precision": 0.02}
    assert balance("biowild", skip=ONLY_SURVEY + ",combos", **options).games < 20_000
    assert compare("biowild", {"hands": 2}, **options).games < 20_000


def test_beginners_stand_beside_the_experts_and_skill_is_a_finding_of_its_own(report):
    result, _ = report
    beginners = wildlab.simulate(result.setup, games=result.games).items["win_rate"]
    assert result.items["beginner"].tolist() == pytest.approx(beginners.tolist())
    assert result.items["skill"].tolist() == pytest.approx((result.items["win_rate"] - beginners).tolist())
    shipped = balance("biowild", agents="expert:0.08", games=30_000, skip=ONLY_SURVEY + ",combos").findings
    assert {"card", "skill"} <= set(shipped["kind"])


def test_a_combo_is_found_with_its_stances_its_order_and_a_game(report):
    result, out = report
    combo = row(result.findings, kind="combo")
    assert combo.subject == "Fuse + Keg" and combo.effect_low > 0.1 and combo.stronger_agent == "holds"
    assert "Fuse in Stance A" in combo.text and "then Keg in Stance B" in combo.text
    planned = row(result.combo_trials, trial="as planned").win_rate
    for change in ("the order reversed", "Fuse in Stance B", "Keg in Stance A", "a round between them"):
        assert row(result.combo_trials, trial=change).win_rate < planned - 0.3
    story = " ".join(text for step in result.replay(combo.typical_game).steps for text, _ in step.told)
    assert "30 damage" in story and (out / "replays" / f"game-{combo.typical_game}.html").exists()
    assert wildlab.replay(out, combo.typical_game).steps == result.replay(combo.typical_game).steps


def test_a_combo_is_reported_with_the_rounds_in_which_it_wins_most(monkeypatch):
    """Keg's damage grows with the cards that are face up. The search is made to start in round 1."""
    deck = with_a_combo().with_card("Keg", ability_b="on hit: damage 6 per own card")
    monkeypatch.setattr(ComboSearch, "_best_plan", lambda self, lead: (Play(0, 0, 0), Play(1, 1, 1)))
    result = balance(deck, agents="expert:0.1", games=12_000, skip=ONLY_COMBOS + ",stronger")
    assert row(result.combos, combo="Fuse + Keg").plan.endswith("Keg in Stance B in round 5")


@pytest.mark.parametrize("attack", [5, 9], ids=["ordinary", "strong"])
def test_a_pair_and_its_own_counter_are_no_triple(monkeypatch, attack):
    """Whoever holds the counter keeps it from the opponent. The search is made to try all three together."""
    damper, ability = "Card 2", "boost: opposing Water attack -1"
    deck = (
        with_a_combo()
        .with_card("Keg", domain="Water")
        .with_card(damper, attack_a=attack, ability_a=ability, ability_b=ability)
    )
    pair = Play(3, 0, 0), Play(4, 1, 1)
    monkeypatch.setattr("wildlab.lab.combos.search.leads", lambda *_: [pair, (Play(2, 2, 0), *pair)])
    monkeypatch.setattr(ComboSearch, "_best_plan", lambda self, plan: plan)
    monkeypatch.setattr(ComboSearch, "_hope", lambda self, plan: 1)
    combos = balance(deck, agents="expert:0.1", games=12_000, skip=ONLY_COMBOS + ",stronger").combos
    assert combos["combo"].tolist() == ["Fuse + Keg"] and damper in combos["counters"][0]


@pytest.mark.parametrize(
    ("harms", "named"), [((0.7, 0.45, 0.2), True), ((0.07, 0.07, 0.07), False), ((0, 0, 0), False)]
)
def test_a_counter_is_named_if_it_surely_costs_5_points_however_the_experts_differ(harms, named):
    random, setup, games = np.random.default_rng(0), with_a_combo(), 4000
    against = random.integers(2, size=(games, len(setup.items)), dtype=np.uint8)

    def arm(rate):
        results = Played.zeros(games)
        results["share"] = random.random(games) < rate
        return Games(results, None, against)

    whole = arm(0.8 - np.array(harms)[member_of(np.arange(games), 3)] * against[:, 4])
    combo = Combo(setup, None, (), Reading(3), Arms(whole, [], arm(0.5)), {}, None, None, 1)
    assert list(combo.counters) == [setup.items[4].name] * named


def test_what_is_the_same_in_every_game_takes_no_spread_from_other_figures():
    panel = member_of(np.arange(BLOCKS), 3)
    blocks = np.stack([0.1 * panel, np.zeros(BLOCKS)], axis=1)
    values = np.vstack([blocks.mean(axis=0), (blocks.sum(axis=0) - blocks) / (BLOCKS - 1)])
    disputed, fixed = Figures.of(values, np.full(2, 100_000), panel=panel).error
    assert disputed > 0.05 and fixed == 0


@pytest.mark.parametrize(
    ("rate", "counters", "listed"), [(0.94, "", ["ab"]), (0.45, "c", ["abc"]), (0.75, "", ["ab", "abc"])]
)
def test_a_pair_and_a_triple_that_has_it_are_both_listed_only_if_each_stands_alone(rate, counters, listed):
    def combo(names, rate, counters=""):
        arms = SimpleNamespace(whole=SimpleNamespace(win_rate=rate))
        return SimpleNamespace(plan=names, names=list(names), arms=arms, counters=list(counters))

    assert [own.plan for own in distinct([combo("ab", rate, counters), combo("abc", 0.95)])] == listed


def test_a_counter_card_is_named():
    """One point of Attack is worth little, but it is all that Keg has."""
    setup, blunt = with_a_combo(), "sacrifice self: opposing attack -1"
    setup = setup.with_card(setup.items[2].name, ability_a=blunt, ability_b=blunt)
    result = balance(setup, agents="expert:0.1", games=12_000, skip=ONLY_COMBOS + ",stronger")
    assert row(result.combos, combo="Fuse + Keg").counters == setup.items[2].name


@pytest.mark.parametrize("ability", ["", "on reveal: damage 6"])
def test_cards_that_are_only_strong_or_weak_are_no_combo(ability):
    deck = setup_of(
        [card(9, 6, 5, ability), card(9, 6, 6, ability), card(0, 0, 0), card(0, 0, 1), *[plain()] * 6]
    )
    result = balance(deck, agents=Expert(0.03), games=4000, skip=ONLY_COMBOS + ",stronger")
    assert "combo" not in set(result.findings["kind"])


def test_without_an_expert_the_report_says_that_combos_were_not_sought():
    assert "Only an expert" in balance("biowild", agents="random", games=10, skip=ONLY_SURVEY).notes[-1]


def test_tune_confirms_with_experts_who_learn_the_patch_from_nothing(monkeypatch):
    deck, learn, afresh = setup_of([plain(name="Titan", attack=9), *[plain()] * 5]), agent_module.learn, []

    def watched(setup, seed, course, start, *rest):
        afresh.extend([setup.digest] * (start is None))
        return learn(setup, seed, course, start, *rest)

    monkeypatch.setattr(agent_module, "learn", watched)
    monkeypatch.setattr(agent_module.cache, "load", lambda key: None)
    result = tune(deck, agents="expert:0.05", budget=100_000, games=6000, more_draws=1)
    assert result.met and "Titan" in set(result.changes["name"]) and result.second.startswith("expert+search")
    assert afresh.count(result.setup.digest) >= 3
