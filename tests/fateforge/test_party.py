"""The set-up: gold, purchases, pets and campaigns, whether they are given or drawn."""

from collections import Counter

import pytest

from fateforge_env.events import EventKind
from game_core import InputError, load_game
from game_core.match import Match

load = load_game("fateforge").setup


def opening(setup, seed=0):
    """By seat: the hero, the pet, and each purchase with its kind and price."""
    seats = [{"bought": [], "pet": None} for _ in range(setup.seats)]
    for event in Match(setup, seed).events:
        item = setup.items[event.item]
        if event.kind is EventKind.BUY:
            seats[event.seat]["bought"].append((item.name, item.kind, event.amount))
        elif event.kind in (EventKind.HERO, EventKind.PET):
            seats[event.seat][item.kind] = item.name
    return seats


def problems(**settings):
    with pytest.raises(InputError) as caught:
        load(**settings)
    return "\n".join(caught.value.problems)


def test_the_box_has_six_pets_eight_equipment_cards_and_four_heroes_with_two_levels_of_skills():
    box = load().box
    assert (len(box.pets), len(box.equipment), len(box.heroes)) == (6, 8, 4)
    assert all({bool(skill.upgrades) for skill in hero.skills} == {False, True} for hero in box.heroes)
    assert sum(sorted(pet.morale for pet in box.pets)[-4:]) <= 9


@pytest.mark.sampled
def test_random_purchases_keep_to_the_rulebooks_limits_and_reach_them():
    setup, spent, on_skills = load(seats=4), set(), set()
    for seed in range(300):
        seats = opening(setup, seed)
        for seat in seats:
            names = [name for name, _, _ in seat["bought"]]
            spent.add(sum(gold for _, _, gold in seat["bought"]))
            on_skills.add(sum(gold for _, kind, gold in seat["bought"] if kind == "skill"))
            assert [gold for name, _, gold in seat["bought"] if name == "food"] in ([], [1])
            assert all(name.startswith(seat["hero"]) for name, kind, _ in seat["bought"] if kind == "skill")
            assert all(name[:-1] in names for name in names if name.endswith(" II"))
        cards = Counter(name for seat in seats for name, kind, _ in seat["bought"] if kind == "equipment")
        assert set(cards.values()) <= {1}
        assert len({seat["hero"] for seat in seats}) == len({seat["pet"] for seat in seats}) == 4
    assert (max(spent), max(on_skills)) == (15, 12)


def test_a_hero_has_no_skill_but_those_bought():
    state = Match(load(purchases="none")).state
    assert [state.characters[seat].powers for seat in range(2)] == [0, 0]


@pytest.mark.parametrize(
    "purchases",
    [
        "archer: aimed shot i, Aimed-Shot II, Skirmish I, Whistle I, bone charm, FOOD",
        {"Archer": ["Aimed Shot I", "Aimed Shot II", "Skirmish I", "Whistle I", "Bone Charm", "food"]},
    ],
)
def test_given_purchases_may_come_to_15_gold_with_12_on_skills_and_nobody_else_gets_them(purchases):
    setup = load(heroes="Rogue, random", purchases=purchases)
    for seed in range(20):
        rogue, archer = opening(setup, seed)
        assert (archer["hero"], [gold for _, _, gold in archer["bought"]]) == ("Archer", [3, 4, 3, 2, 2, 1])
        assert rogue["bought"] and "Bone Charm" not in [name for name, _, _ in rogue["bought"]]
    assert load(**setup.settings).digest == setup.digest


def test_a_seed_gives_the_same_party_and_first_rolls_whatever_the_pets():
    def dealt(pets, seed):
        setup = load(pets=pets)
        events = [event for event in Match(setup, seed).events if event.item >= 0]
        kinds = (EventKind.HERO, EventKind.BUY, EventKind.SCENE, EventKind.ROLL)
        return [
            event for event in events if event.kind in kinds and setup.items[event.item].name != "Pet die"
        ]

    assert all(
        dealt("none", seed) == dealt("random", seed) == dealt("Wolf, none", seed) for seed in range(10)
    )


@pytest.mark.parametrize(
    ("settings", "pets"),
    [
        ({"pets": "toad, none, Bear"}, ["Toad", None, "Bear"]),
        ({"pets": "none", "seats": 3}, [None] * 3),
        ({"campaign": "Old Roads"}, [None] * 2),
    ],
)
def test_pets_are_as_given_and_a_campaign_without_them_has_none(settings, pets):
    assert [seat["pet"] for seat in opening(load(**settings))] == pets


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (
            {"purchases": "Archer: Aimed Shot I, Aimed Shot II, Skirmish I, Skirmish II"},
            "cost 14 gold, and at most 12",
        ),
        ({"purchases": "Rogue: War Axe, Shield, Herb Pouch, Hide Armour"}, "cost 16 gold, and a hero has 15"),
        ({"purchases": "Rogue: food, food"}, "only 1 food"),
        ({"purchases": "Rogue: Shield; Archer: Shield"}, "'Shield' is taken twice, by Rogue and Archer"),
        ({"purchases": "Rogue: Shield, shield"}, "'Shield' is taken twice"),
        ({"purchases": "Rogue: Backstab II"}, "on top of 'Backstab I'"),
        ({"purchases": "Rogue: Charge I"}, "unknown skill or equipment 'charge i'"),
        ({"purchases": "Shield"}, "names no hero"),
        ({"purchases": "Rogue: food; rogue: Shield"}, "is there twice"),
        ({"purchases": "Rogue: food", "heroes": "Archer, Shaman", "seats": 2}, "not among the heroes"),
        ({"purchases": {"Rogue": 3}}, "should be a list"),
        ({"pets": "Wolf, wolf"}, "'Wolf' is taken twice"),
        ({"pets": "Wolf", "campaign": "Old Roads"}, "allows no pets"),
        ({"pets": "Wolf, Bear, Toad", "seats": 2}, "too many pets"),
        ({"pets": "Dragon"}, "unknown pet 'dragon'"),
        ({"heroes": "Rogue, Rogue"}, "'Rogue' is taken twice"),
        ({"scene": "The Frod"}, "Did you mean 'The Ford'?"),
        ({"scene": "The Ford", "campaign": "Old Roads"}, "not both"),
        ({"seats": 1}, "greater than or equal to 2"),
        ({"deck": "x.csv"}, "has no deck"),
    ],
)
def test_a_party_that_the_rules_forbid_is_refused_with_the_cause(settings, cause):
    assert cause in problems(**settings)


def test_a_hero_that_only_the_purchases_name_joins_the_party():
    assert load(heroes="Rogue", purchases="Shaman: Shield; Archer: food").party.heroes == [
        "Rogue",
        "Shaman",
        "Archer",
    ]


def test_the_defaults_of_scene_and_campaign_can_be_written_out():
    assert load(campaign="none", scene="random").digest == load().digest
    assert load(campaign="Old Roads", scene="random").digest == load(campaign="Old Roads").digest


def test_a_hero_may_buy_two_weapons_and_rolls_both_among_four_dice():
    setup = load_game("fateforge").setup(purchases="Rogue: War Axe, Hunting Spear")
    rolls = [
        setup.items[e.item].name for e in Match(setup).events if e.kind is EventKind.ROLL and e.seat == 0
    ]
    assert sorted(rolls[2:4]) == ["Axe die", "Spear die"] and rolls[4:] == ["Pet die"]


def test_a_random_shopper_too_may_take_both_weapons():
    setup, both = load_game("fateforge").setup(), 0
    for seed in range(60):
        bought = {
            setup.items[e.item].name
            for e in Match(setup, seed).events
            if e.kind is EventKind.BUY and not e.seat
        }
        both += {"War Axe", "Hunting Spear"} <= bought
    assert both
