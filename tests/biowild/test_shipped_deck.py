"""The shipped deck is complete, shows every kind of ability, and has no dead Stance."""

from collections import Counter
from itertools import takewhile

import numpy as np

from biowild_env.constants import ANY_DOMAIN, Condition, Domain, Move, Primitive, Side, Stat, Trigger
from biowild_env.content.deck import shipped_deck
from biowild_env.events import EventKind
from game_core import Batch, load_game
from game_core.game import Source
from wildlab import simulate

EFFECTS = [effect for card in shipped_deck() for stance in card.stances for effect in stance.ability]


def test_it_is_18_named_stand_ins_six_of_each_domain():
    setup = load_game("biowild").setup()
    assert len({item.name for item in setup.items}) == 18
    assert {item.source for item in setup.items} == {Source.STAND_IN}
    assert Counter(card.domain for card in shipped_deck()) == dict.fromkeys(Domain, 6)
    assert not setup.notes


def test_it_has_every_trigger_effect_and_condition():
    assert {effect.trigger for effect in EFFECTS} == set(Trigger)
    assert {effect.primitive for effect in EFFECTS} == set(Primitive)
    assert {effect.condition for effect in EFFECTS} == set(Condition)
    assert {effect.side for effect in EFFECTS if effect.primitive is Primitive.FLIP} == set(Side)


def test_it_has_boosts_and_penalties_of_every_kind():
    lasting = [effect for effect in EFFECTS if effect.trigger is Trigger.BOOST]
    brief = [effect for effect in EFFECTS if effect.trigger is Trigger.NEXT_ROUND]
    for side, helps in ((Side.OWN, True), (Side.OPPOSING, False)):
        effects = [effect for effect in lasting if effect.side == side and (effect.amount > 0) == helps]
        assert {effect.stat for effect in effects} == set(Stat)
        assert {effect.domain == ANY_DOMAIN for effect in effects} == {True, False}
    assert {effect.side for effect in brief} == set(Side)


def test_every_kind_of_event_happens_between_heuristics():
    counts = simulate("biowild", games=2000).events.groupby("event")["count"].sum()
    of_shorthand = takewhile(lambda kind: kind is not EventKind.FIRST_BY_ABILITY, EventKind)
    assert set(counts[counts > 0].index) == {kind.name.lower() for kind in of_shorthand}


def test_the_heuristic_reveals_every_card_in_both_stances():
    batch, rng = Batch("biowild", 1000, seed=0), np.random.default_rng(0)
    blocks = batch.setup.game.observation.blocks
    chosen = np.zeros((len(batch), 18))
    while not batch.finished.all():
        # A card's Stance as its owner last saw it face down, which no flip has touched.
        seen = blocks(batch.observe())
        waiting = seen["line"] > 0
        chosen[waiting] = seen["stances"][waiting]
        actions = (batch.advise() + rng.random(batch.masks().shape)).argmax(axis=1)
        turned = np.isin(actions, [Move.TURN_TO, Move.TURN_TO + 1])
        chosen[turned[:, None] & (seen["subject"] == 1)] *= -1
        batch.step(actions)
    in_a = (chosen == 1).mean(axis=0)
    assert (chosen != 0).all()
    assert ((in_a > 0.05) & (in_a < 0.95)).all(), in_a
