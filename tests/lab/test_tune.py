import json
from dataclasses import replace

import numpy as np
import pytest

from game_core import InputError, load_game
from tests.beginners import compare, tune
from tests.biowild.builder import setup_of
from tests.lab.decks import plain, row, shipped
from tests.tiers import sizes
from wildlab import simulate
from wildlab.lab.surrogate import Belief, Prior, Surrogate

QUICK = {
    "agents": "random",
    "second": "heuristic",
    "budget": 300_000,
    "games": 30_000,
    "tolerance": 0.02,
    "more_draws": 0.2,
}


@pytest.fixture(scope="module")
def lopsided():
    return setup_of(
        [plain(name="Titan", attack=12), plain(name="Runt", defence=0, b=(5, 0, 5)), *[plain()] * 6]
    )


def test_two_planted_cards_are_mended_with_few_changes(lopsided):
    result = tune(lopsided, **QUICK)
    assert result.met and len(result.changes) <= 4 and set(result.changes["name"]) == {"Titan", "Runt"}
    again = simulate(result.setup, games=100_000, agents="random", seed=99)
    assert abs(again.items["win_rate"] - 0.5).max() < 0.02
    assert result.second_opinion["games"].tolist() == [3000] * 8


def test_a_patch_that_makes_draws_commoner_does_not_meet_the_target(lopsided):
    """Without its Titan this deck is drawn far more often, and only Titan's Attack may move."""
    limits = QUICK | {"lock": "defence,speed,attack_b", "target": "Titan=0.5", "budget": 30_000}
    limits |= {"tolerance": 0.05}
    strict, lax = (tune(lopsided, **limits | {"more_draws": most}) for most in (0.001, 1))
    assert strict.goals["met"].all() and strict.draws["change"][0] > 0.05
    assert not strict.met and "more_draws allows" in repr(strict)
    assert lax.met and "more_draws allows" not in repr(lax)


def test_threads_do_not_change_the_patch(lopsided):
    small = QUICK | {"budget": 20_000, "games": 100}
    assert tune(lopsided, threads=1, **small).to_dict() == tune(lopsided, threads=3, **small).to_dict()


def test_locks_bounds_and_the_most_changes_are_kept_and_a_miss_is_told(lopsided):
    limits = {"lock": ["runt", "speed"], "bounds": ["*=3..9", "Titan.attack_a=8..12"], "max_changes": 2}
    result = tune(lopsided, **QUICK | limits | {"budget": 60_000})
    changes = result.changes
    assert (
        0 < len(changes) <= 2
        and "Runt" not in set(changes["name"])
        and not changes["field"].str.contains("speed").any()
    )
    assert changes["new"].between(3, 12).all() and result.setup.numbers()[0].value >= 8
    assert not result.met and "was not met" in repr(result) and "Runt" in result.statements()[1].text
    assert result.goals["miss"].abs().sum() < result.goals["miss_before"].abs().sum()
    undone = result.goals.rename(columns={"miss": "miss_before", "miss_before": "miss"})
    worse = replace(result, frames=result.frames | {"goals": undone})
    assert ["more than the unchanged" in r.statements()[0].text for r in (worse, result)] == [True, False]


def test_a_deck_that_meets_the_target_is_left_alone():
    result = tune(setup_of([plain()] * 6), **QUICK | {"tolerance": 0.04})
    assert result.met and result.changes.empty and result.searched_games < QUICK["budget"] / 2


def test_with_everything_locked_nothing_is_searched(lopsided):
    result = tune(lopsided, lock="*", **QUICK | {"games": 2000})
    assert (result.met, result.searched_games, len(result.changes)) == (False, 0, 0)
    assert "No number" in result.notes[-1]


def test_a_card_can_be_given_a_rate_of_its_own(lopsided):
    result = tune(lopsided, target="titan=60%", **QUICK)
    assert row(result.goals, name="Titan").after == pytest.approx(0.6, abs=0.02)


def test_an_automa_is_brought_to_a_rate_and_its_content_reads_back(run_cli):
    command = [
        "tune",
        "dei",
        "--agents",
        "heuristic,automa:fauns",
        "--target",
        "fauns=0.25",
        "--tolerance",
        0.06,
    ]
    run = run_cli(
        *command, "--budget", 20_000, "--games", 2000, "--second", "random", "--out", "new", "--json"
    )
    result = json.loads(run.out)
    assert result["met"] and {change["name"] for change in result["changes"]} == {"Fauns, normal"}
    again = load_game("dei").setup(content="new")
    assert not any(again.automas) and not again.notes
    assert again.seated([None, "fauns"]).digest == result["content_digest"]
    edits = compare("dei", "new", agents="heuristic,automa:fauns", games=2).edits
    assert len(edits) == len(result["changes"])


@sizes("budget", 500, 3000)
def test_factions_have_numbers_that_stay_legal(budget):
    setup = load_game("dei").setup()
    stronger = setup.with_numbers({("Farm Z", "leader strength +N"): 3, ("Farm Z", "copies of Cull"): 2})
    assert "leader strength +3" in next(item.text for item in stronger.items if item.name == "Farm Z")
    with pytest.raises(InputError, match="too many cards"):
        setup.with_numbers({("Farm Z", "copies of Cull"): 12})
    result = tune(setup, target="factions", budget=budget, games=100, second="random")
    assert len(result.goals) == 4 and set(result.changes["name"]) <= set(result.goals["name"])


def test_fixed_factions_are_levelled_against_each_other():
    result = tune("dei", factions="Auxilia,Ravagers", budget=100, games=40, second="random")
    assert set(result.goals["name"]) == {"Auxilia", "Ravagers"} and (result.goals["games"] == 40).all()


def test_an_agent_with_a_target_keeps_its_seat_in_the_second_opinion():
    options = {"agents": "heuristic,ppo", "target": "heuristic=60%", "second": "random"}
    assert tune("biowild", **options, max_changes=0, games=1000).second_opinion["after"][0] > 0.85


def test_out_holds_the_deck_and_the_changes(run_cli, tmp_path, lopsided):
    result = tune(lopsided, out=tmp_path / "new", **QUICK | {"budget": 20_000, "games": 100})
    assert load_game("biowild").setup(deck="new/deck.csv").deck == result.setup.deck != lopsided.deck
    assert "- Titan: attack_a 12 → " in (tmp_path / "new" / "changes.md").read_text("utf-8")


def test_the_shipped_tuned_deck_is_level_and_a_stand_in():
    tuned = load_game("biowild").setup(deck="tuned")
    result = simulate(tuned, games=200_000, seed=2026)
    assert abs(result.items["win_rate"] - 0.5).max() < 0.015 and set(result.items["source"]) == {"stand-in"}
    assert 0 < sum(new != old for new, old in zip(tuned.numbers(), shipped().numbers(), strict=True)) <= 27


def test_the_shipped_level_deck_is_level_for_an_expert_and_a_stand_in():
    level = load_game("biowild").setup(deck="level")
    result = simulate(level, games=60_000, agents="expert:seed=7")
    assert abs(result.items["win_rate"] - 0.5).max() < 0.025 and set(result.items["source"]) == {"stand-in"}
    assert all(
        abs(new.value - old.value) <= 2 for new, old in zip(level.numbers(), shipped().numbers(), strict=True)
    )


def test_the_response_learns_an_effect_and_doubts_what_it_has_not_seen():
    prior = Prior(
        [np.array([0]), np.array([1])], np.array([[0.02, 0.02]]), None, np.zeros((1, 2)), np.array([0.001])
    )
    seen = Belief(np.array([[0.0], [0.03], [0.06]]), np.full((3, 1), 1e-8))
    response = Surrogate(prior, np.array([[5, 5], [6, 5], [7, 5]]), seen)
    known, unknown = response.changes(1, [np.array([[5], [7]]), np.array([[6]])])
    assert known.mean.ravel() == pytest.approx([-0.03, 0.03], abs=1e-4) and known.variance.max() < 1e-7
    assert unknown.variance[0, 0] == pytest.approx(0.02**2, rel=0.01)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "crads"}, "Did you mean 'cards'"),
        ({"target": "Ash Raven"}, "needs its win rate"),
        ({"target": "Ash Raven=40"}, "must be a fraction"),
        ({"lock": "Ash Ravn"}, "Did you mean 'Ash Raven'"),
        ({"bounds": "attack=9..1"}, "upper bound of attack"),
        ({"bounds": "attack"}, "NAME=LOW..HIGH"),
        ({"bounds": {"attack": 3}}, r"\(LOW, HIGH\)"),
        ({"target": 0.5}, "unknown target '0.5'"),
        ({"target": ["Ash Raven=.3", "ash raven=.7"]}, "given twice"),
        ({"max_changes": -1}, "max_changes must be"),
        ({"target": "cards=70%"}, "cannot hold: the win rates of the cards always average 50%"),
        ({"target": ["cards", "Ash Raven=0.9"]}, "cannot hold.*at least 50.7%"),
        (
            {"agents": "heuristic,random", "target": ["heuristic=0.2", "random=0.2"]},
            "cannot hold|second agent",
        ),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(InputError, match=message):
        tune("biowild", **options)
