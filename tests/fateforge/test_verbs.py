"""The verbs and the study on a co-operative game, and a game's settings as options."""

import json
from itertools import combinations

import pytest

from experiments.fateforge_study import best_purchases, pet_worths
from fateforge_env.content.party import baskets
from game_core import InputError, load_game
from wildlab import balance, compare, simulate, train, tune

load = load_game("fateforge").setup


def test_simulate_takes_the_party_as_options_and_shows_one_result_for_it(run_cli):
    options = [
        "--scene",
        "the ford",
        "--heroes=rogue",
        "--pets",
        "wolf,none",
        "--purchases",
        "Archer: Shield",
    ]
    result = json.loads(run_cli("simulate", "--games", 50, "fateforge", *options, "--json").out)
    played = {
        "scene": "The Ford",
        "heroes": ["Rogue", "Archer"],
        "pets": ["Wolf", "none"],
        "purchases": "Archer: Shield",
    }
    assert result["settings"].items() >= played.items() and result["stand_ins"]
    text = run_cli("simulate", "fateforge", "--games", 50, *options).out
    assert "party (heuristic, heuristic)" in text and "Draws" not in text and "4 heroes" in text


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("simulate fateforge --scnee x", "unknown option '--scnee'. Did you mean '--scene'?"),
        ("simulate fateforge --gmaes 5", "Did you mean '--games'?"),
        ("simulate fateforge --pets", "--pets needs a value"),
        ("check fateforge --pets none --set=pets=Wolf", "--pets and --set pets are one setting"),
        ("simulate fateforge --pets Wolf,Wolf", "taken twice"),
        ("simulate fatforge --pets Wolf", "unknown game"),
        ("simulate fateforge --agents random,random,random,random,random", "seats 2 to 4, not 5"),
        ("tournament fateforge --agents random,heuristic", "co-operative"),
    ],
)
def test_bad_input_exits_with_2_and_the_cause(run_cli, arguments, expected):
    run = run_cli(*arguments.split())
    assert (run.code, run.out) == (2, "") and expected in run.err


def test_a_verbs_help_lists_the_settings_of_the_game_named(run_cli):
    assert "--one-kind-of-reroll" in run_cli("tune", "fateforge", "--help").out
    assert "--sacrifice-limit" in run_cli("simulate", "biowild", "-h").out
    assert "--pets" not in run_cli("tune", "--help").out


def test_rules_export_and_check(run_cli):
    listed = json.loads(run_cli("rules", "fateforge", "--json").out)
    assert {entry["source"] for entry in listed} == {"published", "reported", "inferred", "stand-in"}
    assert run_cli("export", "fateforge", "--out", "box").code == 0
    items = json.loads(run_cli("check", "fateforge", "--content", "box", "--json").out)["items"]
    assert [item["name"] for item in items] == [
        e["name"] for e in listed if e["kind"] not in ("rule", "ruling")
    ]


def test_balance_finds_a_pet_that_was_made_too_strong_and_says_nothing_of_rivals():
    setup = load(scene="Rune Circle").with_numbers({("Toad", "steps"): 6, ("Hawk", "steps"): 0})
    report = balance(setup, games=8000, skip="stronger,rulings,abilities")
    edges = report.items.set_index("name")["edge"]
    assert edges["Toad"] > 0 > edges["Hawk"] and "Hawk" in set(report.findings["subject"])
    assert not {"matchups", "seats", "course"} & {section.name for section in report.sections()}
    assert "against" not in report.heading and "Pet re-roll" in report.report()


def test_compare_speaks_of_the_party():
    both = compare("fateforge", {"pets": "none"}, {}, games=2000)
    assert both.statements()[0].text.startswith("The party gains") and both.players["change_low"][0] > 0


def test_tune_makes_a_scene_easier_for_the_party():
    options = {"scene": "Rune Circle", "tolerance": 0.04, "budget": 60_000, "games": 4000, "second": "random"}
    patch = tune("fateforge", target="Rune Circle=0.85", **options)
    assert patch.met and set(patch.changes["name"]) == {"Rune Circle"}


def test_tune_keeps_within_the_nine_morale_tokens():
    patch = tune(
        "fateforge",
        target="party=0.95",
        lock="steps,health,energy,gold,rounds,enemy_health",
        scene="Burrow Hoard",
        budget=10_000,
        games=500,
        second="random",
    )
    assert sum(sorted(pet.morale for pet in patch.setup.box.pets)[-4:]) <= 9 and len(patch.changes)


def test_training_gains_points(tmp_path):
    policy = train("fateforge", out=tmp_path, steps=60_000, games=200, scene="The Ford").policy
    trained, random = (
        simulate("fateforge", games=400, agents=a, scene="The Ford").players for a in (policy, "random")
    )
    assert trained["points_low"][0] > random["points_high"][0]


def test_a_pets_worth_is_the_difference_of_two_simulations():
    row = pet_worths(games=300, scene="The Ford").loc["Wolf"]
    rates = [
        simulate("fateforge", games=300, scene="The Ford", pets=p).players["win_rate"][0]
        for p in ("none", "Wolf,none")
    ]
    assert [row.before, row.after, row.change] == pytest.approx([*rates, rates[1] - rates[0]])


def test_the_baskets_are_the_legal_purchases_to_which_nothing_can_be_added():
    setup = load()
    rogue, taken = setup.box.heroes.entries[1], [card.name for card in setup.box.equipment][3:]
    wares = [ware.name for ware in (*rogue.skills, *setup.box.equipment) if ware.name not in taken] + ["food"]

    def legal(basket):
        try:
            return bool(setup.with_settings(purchases={"Rogue": list(basket)}))
        except InputError:
            return False

    allowed = {frozenset(some) for size in range(8) for some in combinations(wares, size) if legal(some)}
    full = {basket for basket in allowed if not any(basket | {ware} in allowed - {basket} for ware in wares)}
    assert set(map(frozenset, baskets(setup.box, rogue, taken))) == full


def test_the_best_purchases_beat_random_ones(tmp_path):
    (tmp_path / "equipment.toml").write_text(
        '[[equipment]]\nname = "Wings"\ngold = 9\neach_round = "4 moves, 4 hits, 4 blocks"'
    )
    frame = best_purchases("Rogue,Archer", games=2000, content=tmp_path, scene="Burrow Hoard")
    assert "Wings" in frame["purchases"]["Rogue"] and frame["ci_low"].iloc[-1] > frame["ci_high"]["nobody"]
