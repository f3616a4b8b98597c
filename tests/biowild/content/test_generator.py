"""`--deck random:N`."""

import hashlib
import re
from collections import Counter

import pytest

from biowild_env.content.abilities import abilities_of, parse_ability, wording
from biowild_env.content.deck import generated_deck
from biowild_env.content.generator import TEST_DECKS, character, made_deck, tables
from biowild_env.vocabulary import Moment, Verb
from game_core import load_game
from game_core.errors import InputError
from game_core.game import Source

GAME = load_game("biowild")
NUMBERS = range(TEST_DECKS, TEST_DECKS + 60)


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def test_a_number_gives_the_deck_that_it_always_has():
    assert (
        digest(
            repr([[(c.name, int(c.domain), *map(tuple, c.faces)) for c in made_deck(n)] for n in range(2000)])
        )
        == "4866e33e5222ceb6"
    )
    assert [
        digest(GAME.setup(deck=f"random:{n}").files()["deck.csv"]) for n in (0, 999, 1000, 10**9 - 1)
    ] == ["5f327a44d18baf43", "ebbcc56df69fd618", "c0acc9034f04c0c2", "c739bff5d24a3cdf"]


def test_every_ability_parses_back_from_its_wording():
    abilities = {
        stance.ability for n in NUMBERS[:12] for card in generated_deck(n) for stance in card.stances
    }
    assert len(abilities) > 200
    assert [wording(each) for each in abilities if parse_ability(wording(each)) != each] == []


def test_decks_draw_on_the_whole_language():
    stances = [
        stance
        for n in range(TEST_DECKS, TEST_DECKS + 150)
        for card in generated_deck(n)
        for stance in card.stances
    ]
    clauses = [clause for stance in stances for clause in abilities_of(stance.ability)]
    of_the_compiler = {Verb.JUMP, Verb.OFFER, Verb.SPEND}
    assert {do.verb for clause in clauses for do in clause.price + clause.effects} == set(
        Verb
    ) - of_the_compiler
    assert {moment for moment in Moment for clause in clauses if clause.moments >> moment & 1} == set(Moment)


@pytest.mark.parametrize(
    ("style", "sign"),
    [("plain", "^$"), ("boosts", "creatures get"), ("sacrifice", "Sacrific"), ("tricks", "look|cannot")],
)
def test_decks_differ_in_character(style, sign):
    def share(numbers):
        texts = [face.text for n in numbers for card in made_deck(n) for face in card.faces]
        return sum(bool(re.search(sign, text)) for text in texts) / len(texts)

    own = {n for n in NUMBERS if character(n) == style}
    assert share(own) > 1.5 * share(set(NUMBERS) - own)


def test_a_deck_of_combos_has_both_halves_of_three():
    for n in [n for n in NUMBERS if character(n) == "combos"]:
        texts = "\n".join(face.text for card in made_deck(n) for face in card.faces)
        pairs = [[half[0].split("{")[0] in texts for half in combo.values()] for combo in tables()["combos"]]
        assert sum(map(all, pairs)) >= 3


def test_a_deck_has_six_cards_of_each_domain_and_abilities_cost_stats():
    cards = [card for n in NUMBERS for card in made_deck(n)]
    assert all(Counter(card.domain for card in made_deck(n)) == dict.fromkeys(range(3), 6) for n in NUMBERS)

    def stats(text):
        sums = [sum(face.stats[:2]) for card in cards for face in card.faces if face.text == text]
        return sum(sums) / len(sums)

    assert stats("Your other creatures get +1 Defence.") < stats("") - 3


def test_generated_cards_are_stand_ins_even_in_a_file_until_they_are_changed(tmp_path):
    setup = GAME.setup(deck="random:7")
    assert "stand-ins" in setup.notes[0] and "test set" in setup.notes[0]
    assert "test set" not in GAME.setup(deck=" Random: 1000").notes[0]
    (tmp_path / "deck.csv").write_text(setup.files()["deck.csv"], "utf-8")
    stored = GAME.setup(deck=tmp_path / "deck.csv")
    assert stored.digest == setup.digest and {item.source for item in stored.items} == {Source.STAND_IN}
    assert setup.with_card(setup.items[0].name, attack_a=50).items[0].source is Source.USER


@pytest.mark.parametrize(
    "deck", ["random", "random:", "random:-1", "random:1.5", "random:x", "random:" + "9" * 10]
)
def test_a_bad_number_is_refused(deck):
    with pytest.raises(InputError, match="whole number from 0 to 999,999,999"):
        GAME.setup(deck=deck)
