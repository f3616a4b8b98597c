"""The verbs on a deck in card English, with copies."""

import json
import re
from pathlib import Path

import pytest

import wildlab
from game_core import conformance
from tests.biowild.builder import card, setup_of

DECK = Path(__file__).parents[1] / "fixtures" / "deck-v2.csv"


@pytest.fixture(scope="module")
def setup():
    return wildlab.load_game("biowild").setup(deck=DECK)


def test_check_prints_each_ability_in_its_canonical_wording_and_notes_skipped_text(run_cli, tmp_path):
    (tmp_path / "deck.csv").write_text(
        "name,domain,attack_a,defence_a,speed_a,ability_a,attack_b,defence_b,speed_b,ability_b\n"
        "[bold]Ant,Air,1,2,3,on hit: heal 2,4,5,6,\n"
        'Bee,Air,1,2,3,"Poison: At the end of each round, deal 1 damage. Cannot attack.",4,5,6,\n'
    )
    run = run_cli("check", "biowild", "--deck", "deck.csv")
    shown = [" ".join(line.split()) for line in run.out.splitlines()]
    assert shown[3:6] == [
        "[bold]Ant card user Air",
        "A 1/2/3 When this creature hits, heal 2 damage.",
        "B 4/5/6 No ability.",
    ]
    assert "While this creature fights, this creature cannot attack." in shown
    assert "flavour" in run.err and "Poison" in run.err
    ant, _ = json.loads(run_cli("check", "biowild", "--deck", "deck.csv", "--json").out)["items"]
    assert "on hit: heal 2" in ant["text"] and "When this creature hits, heal 2 damage." in ant["wording"]


@pytest.mark.parametrize("check", conformance.CHECKS, ids=lambda check: check.__name__)
def test_the_deck_conforms_in_every_form_of_the_environment(setup, check):
    check(setup, 8)


def test_a_stored_game_replays_and_shows_a_seen_card_to_its_viewer_alone(setup, tmp_path):
    summary = wildlab.simulate(setup, games=20, agents="random", seed=1, out=tmp_path / "run")
    assert summary.items["games"].tolist() == [20] * 11
    replays = (wildlab.replay(tmp_path / "run", game) for game in range(20))
    replay = next(replay for replay in replays if "Seat 0 sees" in replay.text())
    assert not replay.notes and replay.setup.deck == setup.deck
    for show in (replay.text, replay.html):
        assert "Seat 0 sees" in show(0) and "Seat 0 sees" not in show(1)
    assert wildlab.replay(replay.save(tmp_path / "game.json")).text() == replay.text()


def test_balance_removes_each_ability_and_finds_the_drawback(setup):
    skip = "removals,restrictions,luck,stronger,rulings"
    abilities = wildlab.balance(setup, games=10_000, agents="random", skip=skip).abilities
    assert len(abilities) == 22  # One Stance has none, and one has two.
    boar = abilities[abilities["name"] == "Old Boar"]
    assert boar["worth_margin"].round(1).tolist()[0] < 0 < boar["worth_margin"].tolist()[1]


def test_tune_moves_a_number_of_an_ability_unless_it_is_locked():
    deck = setup_of(
        [card(5, 4, 3, "When revealed, take 9 damage.", name="Ant"), *[card(5, 4, 3, b=(4, 5, 3))] * 5]
    )
    options = {"agents": "random", "second": "random", "target": "Ant=0.5", "budget": 20_000, "games": 500}
    options |= {"lock": "attack,defence,speed"}
    assert wildlab.tune(deck, **options | {"lock": "attack,defence,speed,abilities"}).changes.empty
    result = wildlab.tune(deck, **options)
    assert result.changes.equals(wildlab.tune(deck, unlock="abilities", **options).changes)
    assert set(result.changes["field"]) == {"ability_a_damage", "ability_b_damage"}
    assert (result.changes["new"] < 9).all()
    new = result.changes["new"].iloc[0]
    assert re.search(rf"Ant now reads: .* take {new} damage", result.files()["changes.md"])
    (edit,) = wildlab.compare(deck, result.setup, agents="random", games=100).edits.itertuples()
    assert "take 9 damage" in edit.old and "take 9 damage" not in edit.new


def test_a_policy_trains_on_it(setup, tmp_path):
    config = {"width": 8, "layers": 2, "batch": 1024, "minibatch": 512, "pool": 1}
    run = wildlab.train(setup, out=tmp_path / "run", steps=2000, games=20, config=config)
    assert run.steps >= 2000 and run.setup.digest == setup.digest


def test_a_cards_worth_is_that_of_one_copy_whatever_lies_beside_it():
    """Nobody hits, so each copy of Ant is worth its 3 damage and no more."""
    deck = setup_of([card(ability="on reveal: damage 3", name="Ant"), *[card()] * 5]).with_card(
        "Ant", copies=3
    )
    result = wildlab.balance(deck, games=2000, agents="random", skip="restrictions,luck,stronger,rulings")
    assert result.removals.set_index("name").loc["Ant", "worth_margin"] == pytest.approx(3)
    assert result.synergies["synergy_margin"].abs().max() == pytest.approx(0)
