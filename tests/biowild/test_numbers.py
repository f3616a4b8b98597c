"""The numbers inside abilities, and abilities as the lab sees them."""

import pytest

from biowild_env.content.abilities import parse_ability, phrase
from biowild_env.content.numbers import resized, sizes_in
from biowild_env.setup import load
from game_core.errors import InputError
from game_core.game import Source
from tests.biowild.builder import card, setup_of
from wildlab.lab.goals import levers_for

# Each number's name, value, and whether more of it helps the holder.
SIZES = {
    "boost: opposing attack -1; on hit: damage 2 and heal 3": [
        ("attack", 1, 1),
        ("damage", 2, 1),
        ("heal", 3, 1),
    ],
    "sacrifice other: defence -2 and destroy card": [("defence", 2, -1)],
    "When revealed, take 2 damage.": [("damage", 2, -1)],
    "All Water creatures get +1 Attack.": [("attack", 1, 0)],
    "+3 Speed in rounds 1-3.": [("threshold", 3, 1), ("speed", 3, 1)],
    "If you have taken 5 or more damage, -2 Attack.": [("threshold", 5, 1), ("attack", 2, -1)],
    "Destroy the opposing creature if its Attack is 6 or more.": [("threshold", 6, -1)],
    "Reduce all damage you take by 2, to a minimum of 1.": [("damage", 2, 1), ("minimum", 1, -1)],
    "+1 Attack for every 2 cards you have Sacrificed, to a maximum of 3.": [
        ("attack", 1, 1),
        ("per", 2, -1),
        ("maximum", 3, 1),
    ],
    "Deals double damage. You take double damage this round.": [("damage", 2, 1), ("damage2", 2, -1)],
    "For the next two rounds, opposing creatures get -4 Speed.": [("speed", 4, 1), ("rounds", 2, 1)],
    "Sacrifice two other creatures: Deal 6 damage.": [("cards", 2, -1), ("damage", 6, 1)],
    "Attacks twice.": [("attacks", 2, 1)],
    "Cannot attack.": [],
}


def with_ability(text, **columns):
    return setup_of([card(1, 1, 1, text, name="Ant", b=(9, 0, 0)), card(domain="Water")]).with_card(
        "Ant", **columns
    )


@pytest.mark.parametrize("text", SIZES)
def test_an_abilitys_numbers_are_those_of_its_text(text):
    assert [(size.name, size.value, size.helps) for size in sizes_in(parse_ability(text))] == SIZES[text]


@pytest.mark.parametrize("text", SIZES)
def test_an_ability_reads_back_with_a_number_at_either_end_of_its_range(text):
    ability = parse_ability(text)
    for size in sizes_in(ability):
        for value in (size.low, size.high):
            changed = resized(ability, {size.name: value})
            assert parse_ability(phrase(changed)) == changed
            assert (changed == ability) == (value == size.value)


@pytest.mark.parametrize(
    ("before", "field", "value", "after"),
    [
        ("boost: opposing attack -1", "attack", 3, "boost: opposing attack -3"),
        ("+3 Speed in rounds 1-3.", "threshold", 5, "+3 Speed in rounds 1-5."),
        ("Attacks twice.", "attacks", 3, "Attacks three times."),
    ],
)
def test_a_changed_number_gives_the_card_that_has_it_printed(before, field, value, after):
    changed = with_ability(before).with_numbers({("Ant", f"ability_a_{field}"): value})
    assert changed.deck == with_ability(after).deck


def test_a_number_stays_in_its_range():
    with pytest.raises(InputError, match="ability_a_threshold of Ant"):
        with_ability("If played in round 9, +4 Attack.").with_numbers({("Ant", "ability_a_threshold"): 10})


def test_abilities_stay_as_they_are_unless_they_are_unlocked():
    setup = load()
    assert [[s.ability for s in c.stances] for c in setup.varied(0).deck] == [
        [s.ability for s in c.stances] for c in setup.deck
    ]
    assert len(levers_for(setup, (), None)) == 18 * 6
    assert levers_for(setup, (), None, "abilities") == setup.numbers()
    levers = levers_for(setup, "ability_b", None, "Gale Kestrel")
    assert [lever[:3] for lever in levers[18 * 6 :]] == [("Gale Kestrel", "ability_a_attack", 4)]
    with pytest.raises(InputError, match="Did you mean 'abilities'"):
        levers_for(setup, (), None, "abilitys")


def test_the_lab_removes_each_ability_alone():
    cannot, heals = "Cannot attack.", "When this creature blocks, heal 2 damage."
    abilities = with_ability(f"{cannot} {heals}").metrics().abilities
    assert [ability.without().deck for ability in abilities] == [
        with_ability(t).deck for t in (heals, cannot)
    ]
    assert [ability.column for ability in abilities] == [None, 0]


def test_firings_are_not_counted_for_a_card_that_may_fire_a_copied_ability():
    setup = with_ability("on hit: heal 1", ability_b="Sacrifice: Copy the ability of the opposing creature.")
    assert [ability.column for ability in setup.metrics().abilities] == [None, None]


@pytest.mark.parametrize(
    ("a", "b", "dominated"),
    [
        ("Attacks twice.", "Attacks twice.", True),
        ("Attacks twice.", "Attacks twice. Sacrifice: Attack again.", True),
        ("Attacks twice.", "Attacks twice. When revealed, take 1 damage.", False),
        ("The slower creature attacks first.", "The slower creature attacks first.", False),
    ],
)
def test_a_slower_stance_is_dominated_unless_an_ability_may_tell_for_it(a, b, dominated):
    setup = with_ability(a, attack_b=1, defence_b=1, speed_b=2, ability_b=b)
    assert [each.slot for each in setup.metrics().dominated] == ["Stance A"] * dominated


def test_only_a_deck_beyond_the_shorthand_has_the_further_rulings_and_ways_to_be_first():
    def ways(setup):
        return next(facet for facet in setup.metrics().facets if facet.name == "initiative").rows.labels

    plain, rich = with_ability("on hit: heal 1"), with_ability("Always attacks first.")
    assert ways(rich) == [*ways(plain), "an ability", "overtaking"]
    before, after = ({rule.name: rule for rule in setup.rules} for setup in (plain, rich))
    assert "Loops" not in before and after["Loops"].source is Source.STAND_IN
    assert "again" in after["Fixed initiative"].text and "again" not in before["Fixed initiative"].text
