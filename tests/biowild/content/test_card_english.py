"""How card English is read. `tests/biowild/card_text` plays it."""

import csv
import random
import re
from pathlib import Path

import pytest

from biowild_env.content.abilities import AbilityError, doubt, parse_ability, phrase, wording
from biowild_env.content.language import parser, words
from tests.biowild.builder import card, setup_of
from tests.biowild.content.sentences import sentence

ROOT = Path(__file__).parents[3]
with (ROOT / "tests" / "fixtures" / "card-english.csv").open(encoding="utf-8", newline="") as file:
    CORPUS = list(csv.DictReader(file))

# Each text, and the shorthand that says the same.
IN_SHORTHAND = {
    "Your other Earth creatures get +1 Defence.": "boost: Earth defence +1",
    "Creatures your opponent controls have -1 Attack.": "boost: opposing attack -1",
    "Sacrifice this card to deal two damage to your rival.": "sacrifice self: damage 2",
    "If this creature deals damage, destroy the opposing creature.": "on hit: destroy fighter",
    "When you're attacked, you may Sacrifice this card to get +3 Defence.": (
        "when attacked sacrifice self: defence +3"
    ),
    "Your next creature gets +2 Attack.": "on reveal: attack +2 next round",
    "Gets +2 Attack while it's facing a Water creature!": "attack +2 against Water",
    "on hit: damage 2\nattack +1 per own Earth": "on hit: damage 2; attack +1 per own Earth",
    "attack +2 when first\nnext round: speed +2": "attack +2 when first; next round: speed +2",
    "on hit: damage 2\\nboost: attack +1": "on hit: damage 2; boost: attack +1",
    "on hit: damage 2<br>boost: attack +1": "on hit: damage 2; boost: attack +1",
    "on hit:\ndamage 2 and\nheal 1": "on hit: damage 2 and heal 1",
    "+2 {attack} when first": "attack +2 when first",
    "boost: +1 :def:": "boost: defence +1",
    "<b>On hit:</b> damage 2": "on hit: damage 2",
    "**Sacrifice:** Heal *3*.": "sacrifice self: heal 3",
}


@pytest.mark.parametrize("text", IN_SHORTHAND)
def test_what_the_shorthand_can_say_is_held_as_shorthand(text):
    assert phrase(parse_ability(text)) == IN_SHORTHAND[text]


# The texts of a group mean the same, and no two groups do.
ALIKE = [
    ["+2 Attack.", "Attack +2", "This creature gains two Attack.", "Add 2 to this card's Attack.", "ATK+2"],
    ["Your creatures get +2 Attack.", "Each creature you control has +2 Attack.", "While face up: +2 Attack"],
    ["All creatures get +2 Attack.", "Creatures on either side have +2 Attack."],
    ["The opposing creature gets -2 Attack.", "Reduce the enemy fighter's Attack by 2."],
    ["Enemy fighters get -2 Attack.", "Your opponent's creatures lose 2 Attack."],
    ["Cannot attack.", "This creature can't attack.", "It may not attack", "Wall: Can’t attack."],
    ["Deal 2 damage.", "When revealed, your opponent takes 2.", "Inflict 2 damage when this enters play."],
    ["Take 2 damage.", "You suffer two points of damage."],
    ["+2 Attack if you are behind.", "While you're losing, +2 Attack."],
    ["+2 Attack unless you are behind.", "If you are not behind, this gets +2 Attack."],
    ["+2 Attack in rounds 1-3.", "Before round 4, +2 Attack.", "In the first three rounds, +2 Attack."],
    ["+1 Speed, and +2 Attack against Air.", "+1 Speed. +2 Attack vs. Air."],
    ["+1 Speed and +2 Attack against Air.", "Against Air creatures: +1 Speed, +2 Attack"],
    [
        "Choose one: +1 Attack, +1 Defence, or +1 Speed.",
        "+1 Attack, +1 Defence or +1 Speed (your choice)",
        "Choose one - +1 Attack; +1 Defence; +1 Speed.",
        "Choose one:\n• +1 Attack.\n• +1 Defence.\n• +1 Speed.",
    ],
    ["Choose one: +1 Attack and +1 Defence, or +1 Speed."],
    [
        "Sacrifice: +1 Attack or +1 Defence next round.",
        "Sacrifice: Your next creature gets +1 Attack or +1 Defence.",
    ],
    ["Sacrifice: Deal 1 damage. Heal 1.", "Sacrifice this card to deal 1 damage, then heal 1 damage."],
    ["Sacrifice: Deal 1 damage.\nHeal 1.", "Sacrifice: Deal 1 damage. When revealed, heal 1."],
    [
        "Sacrifice: Deal 1 damage. Use only in round 5 or later.",
        "Sacrifice (round 5 or later only): Deal 1 damage.",
    ],
    ["When this hits, it deals 2 extra damage.", "On hit: deal 2 damage."],
    ["When this hits, it deals double damage.", "Deals twice the damage."],
    ["When this attacks and misses, heal 1.", "If its attack is blocked, heal 1."],
    ["If an Air creature is destroyed, heal 2.", "Whenever an Air creature is destroyed, heal 2."],
    ["If the opposing creature is destroyed, heal 2.", "When the opposing creature is destroyed, heal 2."],
    [
        "+2 Attack if your previous creature was destroyed.",
        "If your last card has been destroyed, +2 Attack.",
    ],
    ["When this blocks, heal 1. It also gets +3 Attack.", "When this blocks, heal 1 and get +3 Attack."],
    ["When you attack, the attacker gets +1 Attack.", "When you attack, your fighter gets +1 Attack."],
    ["When this blocks, destroy the attacker.", "When ~ blocks, destroy the opposing creature."],
    ["Sacrifice: +3 Attack if it is Air.", "Sacrifice: If your fighter is Air, it gets +3 Attack."],
    ["When you heal, they take 2 damage and heal 1.", "When you heal, deal 2 damage. Your rival heals 1."],
    ["Enemies get -1 Attack if they are faster.", "Enemies get -1 Attack if they are faster than yours."],
    ["This creature also counts as Air.", "This creature is an Air creature too."],
    ["This creature is Air.", "This creature counts as Air instead of its own Domain."],
    [
        "Your opponent must Sacrifice a card or take 3 damage.",
        "Your opponent chooses one: they Sacrifice a card, or they take 3 damage.",
    ],
    [
        "You may Sacrifice this card during your opponent's turn to heal 1.",
        "Sacrifice this card when your opponent attacks to heal 1.",
    ],
    ["You may Sacrifice cards during your opponent's turn."],
    ["Deals 2 extra damage to Water creatures.", "Deals 2 extra damage against Water."],
    [
        "Sacrifice when attacked: Prevent that damage.",
        "Sacrifice when attacked: You take no damage from attacks.",
    ],
    ["When this is attacked, prevent all damage from that attack.", "When attacked, this takes no damage."],
    ["When this is attacked, negate the attack.", "When attacked, the opposing creature cannot hit."],
    ["When this attacks, negate that attack.", "When this attacks, it cannot hit."],
    ["Your opponent can't change Stance.", "Your opponent can't change the Stance of their creatures."],
    [
        "Your creatures cannot be rotated.",
        "Your opponent can't change the Stance of your creatures.",
        "You can't change the Stance of your face-up creatures.",
    ],
    ["Neither player can change Stance next round.", "Neither player can change their next card's Stance."],
    ["You can't change Stance.", "Can't change the Stance of your creatures."],
    ["Neither player can change Stance.", "Neither player can change the Stance of their cards."],
    [
        "You can't change Stance next round.",
        "You can't change the Stance of your face-down cards next round.",
    ],
    [
        "This creature cannot be rotated next round.",
        "Neither player can change the Stance of this creature next round.",
    ],
    [
        "Your opponent can't change Stance next round.",
        "The opposing creature's Stance cannot be changed next round.",
    ],
    ["Deal five damage. (Your opponent takes 5 damage.)", "Deal 5 damage. (Totals stop at 0.)"],
]


@pytest.mark.parametrize("group", ALIKE, ids=lambda group: group[0])
def test_synonyms_and_word_orders_mean_the_same(group):
    meanings = {parse_ability(text) for text in group}
    assert len(meanings) == 1, [wording(meaning) for meaning in meanings]
    assert [other for other in ALIKE if parse_ability(other[0]) in meanings] == [group]


SKIPPED = {
    "Venom: Cannot attack.": "Venom",
    "Blood in the Water — Cannot attack.": "Blood in the Water",
    "Flock: Cannot attack.": "Flock",
    "Sleepy! Cannot attack.": "Sleepy",
    "Rooted (This creature cannot attack.)": "Rooted",
    "Cannot attack. (Its owner still has a turn.)": "Its owner still has a turn.",
    "Cannot attack.\n<i>It dreams of the sea.</i>": "It dreams of the sea.",
    'Cannot attack. "Let them come."': "Let them come.",
    "Cannot attack. Flavour: it has 3 heads": "it has 3 heads",
}


@pytest.mark.parametrize("text", SKIPPED)
def test_labels_flavour_and_reminders_are_skipped_with_a_remark(text):
    assert parse_ability(text) == parse_ability("Cannot attack.")
    assert f"'{SKIPPED[text]}'" in doubt(text)


REFUSED = {
    # Words are never skipped.
    "It dreams of the sea. Cannot attack.": "'dreams of the sea' is not understood",
    "+2 Attack sometimes.": "'sometimes' is not understood. It is understood as far as '+2 Attack'",
    "Your creatures get +1 Attack (but not on Tuesdays).": "is not understood",
    "Heal 1. <i>Draw a card for 2 damage.</i>": "drawing cards",
    "Secret: Deal 2 damage.": "is not understood",
    "(Deals double damage.)": "no ability",
    "Put a red token on this card. Remove a blue token: Heal 1.": "one kind of token",
    "Attacks twice. (Not in the first round.)": "may be a rule",
    "+3 Attack. (Doesn't work against Earth.)": "may be a rule",
    "Sacrifice: Deal 5 damage. (You take 2 damage.)": "may be a rule",
    "Last Breath: Deal 2 damage.": "may say when the ability works",
    "Upkeep: Take 1 damage.": "may say when the ability works",
    "Deathratle: deal 2 damage.": "Did you mean 'Deathrattle",
    # What the game lacks.
    "Discard: Heal 3.": "no component for discarding",
    "When revealed, draw two cards.": "no component for drawing cards",
    "Pay 2 mana: +1 Attack.": "no component for mana",
    "Tap: Heal 1.": "no component for tapping",
    "Roll a die. On a 6, heal 1.": "no component for dice",
    "Deal 2 damage to the opposing creature.": "creatures have no health",
    "+1/+1": "which two of the three stats",
    # What could not work.
    "Sacrifice: +2 Speed this round.": "initiative is already fixed",
    "At the end of the round, +2 Attack.": "the round is over",
    "This creature gets +1 Attack next round.": "fights in one round only",
    "Sacrifice: This creature gets +1 Attack.": "has left play",
    "Destroy your opponent's next card.": "face-down card",
    "Your opponent can't change the Stance of your next creature.": "their own card only",
    "Gain control of the opposing creature.": "cannot change hands",
    "This creature gets +1 Attack each round.": "cannot grow each round",
    "When this card has 3 tokens, destroy it.": "does not say when",
    "Sacrifice: +3 Attack. At the end of the round, take 2 damage.": "cannot set up a later one",
    "Sacrifice: +3 Attack. If it hits, heal 2.": "cannot set up a later one",
    "The next time you would take damage, prevent it and destroy this card.": "nothing more can wait",
    "Your next creature gets +2 Attack against Air.": "cannot check that then",
    "Choose one: Heal 1. Deal 1 damage.": "two options or more",
    "Heal that much damage.": "nothing before it",
    "If you control an Air creature, destroy it.": "not clear which card",
    # What a second sentence, or a pronoun, may or may not be about.
    "If you are behind, this gets +2 Attack. It also gets +2 Defence.": "covers it",
    "Next round, your creature gets +2 Attack. It also attacks twice.": "covers it",
    "If the opposing creature is Air, destroy it. Heal damage equal to its Attack.": "covers it",
    "Sacrifice this card. Deal 3 damage.": "Write 'Sacrifice: ...'",
    "Your creatures get +1 Attack. When they hit, heal 1.": "whom 'they' stands for",
    "Each player takes 2 damage unless they control a Water creature.": "each player's case",
    "Sacrifice: The attacking creature gets +3 Attack.": "either fighter",
    "+2 Attack or +2 Defence against Air.": "what the condition covers",
    "Next round, if you are behind, your creature gets +2 Attack.": "cannot check that then",
    # Limits.
    "Heal 100.": "from 1 to 99",
    "Attacks 10 times.": "from 2 to 9",
    "Heal 1 and " * 50 + "heal 1.": "limit of 120 words",
    "Heal 1.\n" * 7: "holds 6 abilities",
    "Sacrifice: Heal 1. Once per game, you may heal 2.": "one Sacrifice ability",
}


@pytest.mark.parametrize("text", REFUSED, ids=lambda text: text[:50])
def test_refusals_name_the_cause(text):
    with pytest.raises(AbilityError, match=re.escape(REFUSED[text])):
        parse_ability(text)


TWO_READINGS = {
    "Neither player can change the Stance of the opposing creature.": (
        "The opposing creature cannot be rotated.",
        "While this creature fights, both players' fighters cannot be rotated.",
    ),
    "Opposing creatures can't change Stance.": (
        "Opposing creatures cannot be rotated.",
        "Your opponent can't change Stance.",
    ),
    "Deal 2 damage and heal 1 if you are behind.": (
        "Deal 2 damage, then heal 1 if you are behind.",
        "If you are behind, deal 2 damage and heal 1.",
    ),
    "Sacrifice: Your creatures get +1 Attack.": (
        "Sacrifice: +1 Attack this round.",
        "Sacrifice: Your creatures get +1 Attack for the rest of the game.",
    ),
    "Sacrifice: +4 Attack. Ignores Defence.": (
        "Sacrifice: +4 Attack.\nIgnores Defence.",
        "Sacrifice: Your creature gets +4 Attack and ignores Defence.",
    ),
    "+1 Attack for each Air creature.": (
        "+1 Attack for each Air creature you control.",
        "+1 Attack for each Air creature in play.",
    ),
    "Sacrifice: +2 Attack and the opposing creature gets -2 Attack next round.": (
        "Sacrifice: +2 Attack this round, and the opposing creature gets -2 Attack next round.",
        "Sacrifice: Next round, +2 Attack and the opposing creature gets -2 Attack.",
    ),
    "When this hits, destroy it.": ("When this hits, destroy this card.", "On hit: destroy fighter"),
    "This creature counts as Air.": ("This creature also counts as Air.", "This creature is Air."),
    "Your Defence is doubled.": (
        "This creature's Defence is doubled.",
        "Your creatures have double Defence.",
    ),
}


@pytest.mark.parametrize("text", TWO_READINGS)
def test_a_text_with_two_readings_is_refused_with_a_wording_for_each(text):
    with pytest.raises(AbilityError, match="two readings") as refusal:
        parse_ability(text)
    offered = re.search(r"Write '(.*)' or else '(.*)'", str(refusal.value)).groups()
    assert set(map(parse_ability, offered)) == set(map(parse_ability, TWO_READINGS[text]))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Sacrifce: Deal 2 damage.", "Sacrifice: Deal 2 damage"),
        ("+2 Atack agianst Water.", "+2 Attack against Water"),
        ("When reveeled, haal 2.", None),
        ("Destroy an undamaged creature.", None),
    ],
)
def test_a_hint_mends_the_spelling_and_nothing_else(typed, meant):
    with pytest.raises(AbilityError) as refusal:
        parse_ability(typed)
    hint = re.search(r"Did you mean '(.*)'", str(refusal.value))
    assert (hint and hint[1]) == meant


def test_texts_written_without_sight_of_the_grammar_keep_their_readings():
    """Each row has a model-labelled meaning, and the wording that was checked against it; none if refused."""

    def read(text):
        try:
            return parse_ability(text)
        except AbilityError:
            return ()

    assert len(CORPUS) >= 400
    assert [
        row["text"] for row in CORPUS if row["wording"] and read(row["text"]) != read(row["wording"])
    ] == []
    assert [row["text"] for row in CORPUS if bool(row["wording"]) != bool(read(row["text"]))] == []


def test_the_documented_texts_are_read():
    page = (ROOT / "docs" / "reference" / "card-text.md").read_text("utf-8").split("## Shorthand")[0]
    rows = [line for line in page.split("## What is refused")[0].splitlines() if line.startswith("|")]
    examples = [text for row in rows for text in re.findall(r"`([^`]+\.)`", row)]
    assert len(examples) > 60 and all(map(parse_ability, examples))


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(n, marks=pytest.mark.long) for n in range(2, 60))])
def test_any_sentence_of_the_grammar_is_refused_or_parses_back_from_its_wording(seed):
    rng, read = random.Random(seed), 0
    for _ in range(300):
        try:
            ability = parse_ability(text := sentence(rng))
        except AbilityError:
            continue
        read += 1
        assert parse_ability(wording(ability)) == ability, text
    assert read > 50


def test_leaving_out_unlikely_rules_loses_no_reading():
    def count(node):
        return (
            1 if node is None or hasattr(node, "token") else sum(count(p.left) * count(p.right) for p in node)
        )

    plain, texts = parser.plain_parser(), [row["text"] for row in CORPUS if row["wording"]]
    for text in [text for text in texts if re.fullmatch(r"[^.:(]{,50}\.", text)][::12]:
        said = words.words_of(text.rstrip("."))
        assert count(parser.grammar().forest(said)) == count(plain.parse(parser.grammar().tokens(said))) > 0


def test_every_synonym_stands_for_words_of_the_grammar():
    meant = {word for phrase in words.synonyms().values() for word in phrase}
    assert meant - parser.known_words() - {"also", "'s", ","} == set()


@pytest.mark.parametrize(
    ("name", "text", "meant"),
    [
        (
            "Stone Mole",
            "When Stone Mole is revealed, Stone Mole's Attack is doubled.",
            "On reveal, double its Attack.",
        ),
        ("Water", "+2 Attack against Water.", "attack +2 against Water"),
    ],
)
def test_a_card_may_name_itself(name, text, meant):
    setup = setup_of([card(ability=text, name=name), card()])
    assert setup.deck[0].stances[0].ability == parse_ability(meant)
