"""Abilities in card English, as a player is told of them: events, questions, positions and pictures."""

import random
from xml.etree import ElementTree

import pytest

from biowild_env.constants import Move
from biowild_env.events import EventKind
from biowild_env.render import lookup, story
from game_core.match import Match
from tests.biowild.builder import Duel, card, played, setup_of

LOOK = "When revealed, look at your opponent's next card."
TAKE = "When revealed, gain control of an opponent's face-up creature."


def told(duel, seat=0):
    return [duel.match.setup.narrate(event) for event in duel.match.events if event.seen_by(seat)]


def menu(duel):
    setup = duel.match.setup
    return setup.question(duel.state), [setup.choice(duel.state, action) for action in duel.match.legal()]


def lines(duel, seat=None):
    return [" ".join(line.split()) for line in duel.match.render(seat).splitlines()]


def drawn(duel, seat=None):
    return " ".join(" ".join(ElementTree.fromstring(duel.match.draw(seat).svg()).itertext()).split())


def named(*names):
    return [card(name=name) for name in names]


def test_every_kind_of_event_has_a_sentence():
    assert set(story._SENTENCES) == set(EventKind)


@pytest.mark.parametrize(
    ("ability", "sentence"),
    [
        ("Always attacks first.", "Seat 0 is first, by an ability."),
        ("When revealed, this creature gets +9 Speed this round.", "Seat 0 is first after all, with Ant."),
        ("Cannot attack.", "Seat 0 cannot attack with Ant."),
        ("Deals double damage.", "Seat 0 deals 3 more damage with that hit, because of abilities."),
        (
            "Reduce all damage you take by 1.",
            "Seat 1 deals 1 less damage with that hit, because of abilities.",
        ),
        (
            "When revealed, take 2 damage.",
            "Seat 1 is credited with 2 damage, which seat 0 takes from its own Ant.",
        ),
        ("When revealed, put 2 tokens on this card.", "Seat 0 has 2 tokens put on Ant, which now has 2."),
        ("When revealed, turn the opposing creature face down.", "Seat 0 turns Bee face down."),
        (
            "When revealed, your opponent cannot heal for the next 2 rounds.",
            "Seat 0 has an effect of Ant in force in rounds 2 to 3.",
        ),
        (
            "When revealed, shuffle your opponent's face-down cards.",
            "Seat 1 has its face-down cards shuffled.",
        ),
        (
            "When revealed, change the Stance of your opponent's next card.",
            "Seat 1 has its card for round 2 flipped to the other Stance.",
        ),
        ("When revealed, swap your next two cards.", "Seat 0 has its card for round 2 moved to round 3."),
    ],
)
def test_an_event_is_told(ability, sentence):
    assert sentence in told(
        played([card(3, 0, 1, ability, name="Ant"), card(), card()], [card(4, 0, 5, name="Bee")])
    )


def test_a_seen_card_shows_to_the_seat_that_looked_and_its_owner_learns_only_that():
    duel = Duel(
        [card(ability=f"{LOOK} Sacrifice: Heal 1.", name="Spy"), *named("Ant", "Asp")],
        named("Bat", "Bee", "Boa"),
        in_b=["Bee"],
    )
    seeing = "Seat 0 sees that the opposing card for round 2 is Bee, in Stance B."
    assert seeing in told(duel, 0) and seeing not in told(duel, 1)
    assert "Seat 1 shows the opponent its card for round 2." in told(duel, 1)
    assert {"round 2 #4 Bee Air A 0/0/0", ">B 0/0/0", "hidden #5 Boa Air A 0/0/0"} <= set(lines(duel, 0))
    assert "hidden #1 Ant Air A 0/0/0" in lines(duel, 1) and "* seen by the other seat" in lines(duel, 1)
    assert "round 2, seen Bee" in drawn(duel, 0) and "hidden Ant" in drawn(duel, 1)


def test_a_seen_cards_stance_is_hidden_again_once_its_owner_may_change_it():
    duel = Duel([card(ability=LOOK), card()], named("Bat", "Bee"))
    assert lines(duel, 0)[-3:-1] == ["round 2 #3 Bee Air A 0/0/0", "B 0/0/0"]


def test_a_taken_card_shows_with_the_seat_that_has_it():
    duel = Duel([card(), card(ability=TAKE), card()], [card(1, 2, 3, name="Bee")]).to_round(2)
    duel.match.setup.check_state(duel.state)
    shown = lines(duel)
    theirs = next(number for number, line in enumerate(shown) if line.startswith("Seat 1"))
    assert "gained #3 Bee Air >A 1/2/3" in shown[:theirs] and "taken #3 Bee" in shown[theirs:]
    assert "taken by seat 0 Bee" in drawn(duel) and "Seat 0 gains control of Bee." in told(duel)


def test_tokens_copied_abilities_and_effects_in_force_show():
    first = "Put a token on this card at the end of each round. When revealed, you cannot heal for 3 rounds."
    copy = "When revealed, copy the ability of the opposing creature for the rest of the game."
    duel = Duel(
        [card(ability=first, name="Ant"), card(ability=copy, name="Ape"), card()],
        [card(), card(ability="on block: heal 3", name="Bee")],
    ).to_round(2)
    for shown in (" ".join(lines(duel)), drawn(duel)):
        assert "2 tokens" in shown and "has copied Bee: on block: heal 3" in shown
        assert "Ant, round 3: you cannot heal" in shown
    assert "Seat 0 gives its fighter the ability of Bee in Stance A (on block: heal 3)." in told(duel)


def test_a_may_is_asked_in_the_abilitys_words():
    ability = "When revealed, heal 1 damage. Then you may take 2 damage. If you do, you may deal 5 damage."
    duel = Duel([card(ability=ability, name="Ant")], [card()])
    assert menu(duel) == (
        "Seat 0 to say yes or no for Ant: take 2 damage.",
        ["no: do not", "yes: take 2 damage"],
    )
    duel.destroy("Ant")
    assert menu(duel)[1] == ["no: do not", "yes: deal 5 damage to your opponent"]


def test_each_option_is_offered_against_those_that_are_left():
    duel = Duel([card(ability="Choose one: heal 1; or heal 2; or heal 3.", name="Ant")], [card()])
    assert menu(duel)[1] == ["no: choose one: heal 2 damage; or heal 3 damage", "yes: heal 1 damage"]
    assert menu(duel.decline())[1] == ["no: heal 3 damage", "yes: heal 2 damage"]


def test_a_target_is_named_with_its_verb_and_its_side():
    ability = "When revealed, change the Stance of any one face-up creature."
    duel = Duel([card(ability=ability, name="Ant")], named("Bee"))
    question, choices = menu(duel)
    assert question.startswith("Seat 0 to choose a card to flip for Ant: change the Stance of one of")
    assert choices == ["flip Ant: yours, the fighter", "flip Bee: your opponent's, the fighter"]


def test_a_hidden_target_is_asked_about_by_its_round():
    ability = "When revealed, look at one of your opponent's face-down cards."
    duel = Duel([card(ability=ability, name="Spy")], named("Bat", "Bee", "Boa", "Bug")).decline()
    question, choices = menu(duel)
    assert question.startswith("Seat 0 to say whether to pick seat 1's card for round 3, for Spy: look at")
    assert choices == ["no: leave that card", "yes: pick the card for round 3"]
    assert "Seat 0 sees that the opposing card for round 3 is Boa, in Stance A." in told(duel.destroy("Spy"))


def test_an_order_is_asked_round_by_round():
    ability = "When revealed, rearrange your face-down cards."
    duel = Duel([card(ability=ability, name="Ant"), *named("Ape", "Asp", "Auk")], [card()])
    question, choices = menu(duel.step(Move.PLACE + 2 * duel.place("Auk")))
    assert question.startswith("Seat 0 to choose seat 0's card for round 3, for Ant")
    assert choices == ["put Ape next: Stance A, 0/0/0", "put Asp next: Stance A, 0/0/0"]
    assert "Seat 0 has Auk laid for round 2." in told(duel) and not any(
        "Auk laid" in s for s in told(duel, 1)
    )


def test_a_draw_that_an_ability_wins_is_no_draw():
    duel = played([card()], [card(ability="You win a drawn game.")])
    assert duel.match.setup.question(duel.state) == "Seat 1 wins on level damage, by an ability."
    assert duel.match.rewards == [-1, 1]


def test_a_long_wording_is_folded_in_text_and_cut_in_a_picture():
    ability = " ".join(
        f"When this creature {does}, take 1 damage and heal 2."
        for does in ("hits", "blocks", "misses", "attacks", "is hit")
    )
    duel = Duel([card(ability=ability, name="<b>&"), card()], [card()])
    assert max(map(len, duel.match.render().splitlines())) <= 120
    assert "…" in drawn(duel) and "<b>&" in drawn(duel)


def test_copies_count_as_cards_and_are_told_apart():
    setup = setup_of(named("Ant", "Bee")).with_card("Ant", copies=5)
    match, generator = Match(setup), random.Random(0)
    assert "Round 1 of 3" in match.render() and setup.rules[0].text == "6 cards give a hand of 3 rounds."
    assert setup.items[0].text.startswith("Air, 5 copies.")
    while not match.state.finished:
        setup.check_state(match.state)
        legal = match.legal()
        assert len({setup.choice(match.state, action) for action in legal}) == len(legal)
        match.step(generator.choice(legal))


def test_the_lookup_numbers_scripts_and_steps_as_the_content_does():
    abilities = [
        "boost: attack +1; on hit: heal 2",
        f"Cannot attack. {LOOK}",
        "+1 Attack.",
        f"{TAKE} Sacrifice: Heal 1.",
    ]
    setup = setup_of([card(ability=ability) for ability in abilities])
    content = setup.content[0]
    for number, (first, script) in enumerate(lookup._scripts(setup.deck)):
        assert content["scripts"][number]["first"] == first
        assert content["steps"]["verb"][first : first + len(script.steps)].tolist() == [
            s.verb for s in script.steps
        ]


def test_an_effect_that_lasts_while_its_card_is_face_up_shows_for_that_long():
    ability = "When revealed, your opponent cannot heal while this card is face up."
    duel = Duel(
        [card(ability=ability, name="Ant"), card(), card()],
        [card(), card(ability="on reveal: destroy support")],
    )
    assert "in force Ant, while it is face up: your opponent cannot heal" in lines(duel)
    assert not any(line.startswith("in force") for line in lines(duel.to_round(2)))
