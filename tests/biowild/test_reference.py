"""The compiled engine and the plain-Python reference agree, move for move, on generated decks."""

import random
from itertools import product, takewhile

from biowild_env.constants import Condition, Primitive, Trigger
from biowild_env.events import EventKind
from game_core.match import Match
from tests.biowild import builder
from tests.biowild.reference import (
    ANSWERS,
    DOMAINS,
    IN_TURN,
    OWN_BONUS,
    PASS,
    STATS,
    Card,
    Draw,
    Effect,
    Reference,
    Stance,
)

DECKS = 400
GAMES_PER_DECK = 5

BOOSTS = ("boost", "next round")
SACRIFICES = (*IN_TURN, *ANSWERS)
FIRING = ("on reveal", "on hit", "on block", *SACRIFICES)
TRIGGERS = (OWN_BONUS, *BOOSTS, *FIRING)
WITH_AMOUNT = ("change", "change next round", "damage", "heal")
WITHOUT_AMOUNT = ("flip", "destroy fighter", "destroy card", "destroy support")
TESTS = ("against", "when first", "when second")
COUNTS = ("per", "per own", "per opposing", "per any")

# The values from which a deck's stats and amounts are drawn: all ties, many ties, ordinary, extreme.
SCALES = [
    ((1,), (1,)),
    ((0, 1, 2), (1, 2)),
    (range(10), (1, 2, 3, 4)),
    (range(10), (1, 2, 3, 4)),
    ((0, 1, 98, 99), (1, 98, 99)),
]


def random_effect(rng, trigger, amounts):
    change = Effect("change", rng.choice(amounts) * rng.choice((1, 1, -1)), rng.choice(STATS))
    opposing = rng.random() < 0.5
    if trigger in BOOSTS:
        return change._replace(opposing=opposing, only=rng.choice(("", "", *DOMAINS)))
    if trigger == OWN_BONUS:
        effect, conditions = change, COUNTS + (("against",) if change.stat == "speed" else TESTS)
    else:
        verb = rng.choice(WITH_AMOUNT * 2 + WITHOUT_AMOUNT)
        conditions = ("",) * 4 + TESTS + (COUNTS if verb in WITH_AMOUNT else ())
        if verb == "change":
            effect = change._replace(stat=rng.choice(("attack", "defence")), opposing=opposing)
        elif verb == "change next round":
            effect = change._replace(verb=verb, opposing=opposing)
        elif verb in WITH_AMOUNT:
            effect = Effect(verb, rng.choice(amounts))
        else:
            effect = Effect(verb, opposing=opposing and verb == "flip")
    condition = rng.choice(conditions)
    domain = rng.choice(DOMAINS if condition == "against" else (*DOMAINS, "card"))
    return effect._replace(condition=condition, domain=domain)


def random_stance(rng, triggers, stats, amounts):
    clauses, room = [], rng.randint(0, 4)
    while room:
        if any(trigger in SACRIFICES for trigger, _ in clauses):
            triggers = [trigger for trigger in triggers if trigger not in SACRIFICES]
        if not triggers:
            break
        trigger, length = rng.choice(triggers), rng.randint(1, room)
        clauses.append((trigger, [random_effect(rng, trigger, amounts) for _ in range(length)]))
        room -= length
    return Stance(*rng.choices(stats, k=3), tuple(clauses))


def random_deck(rng):
    """Half the decks keep to a few triggers, so that those pile up and meet each other."""
    size = rng.choice((2, 4, 6, 6, 8, 8, 10, 12, 14, 16, 18, 18, 18, 19, rng.randint(20, 59), 60))
    triggers = rng.choice((TRIGGERS, rng.sample(TRIGGERS, 3)))
    domains = rng.choice((DOMAINS, DOMAINS, rng.choices(DOMAINS, k=2)))
    scale = rng.choice(SCALES)
    return [
        Card(rng.choice(domains), [random_stance(rng, triggers, *scale) for _ in "ab"]) for _ in range(size)
    ]


def random_settings(rng):
    settings = {
        "hands": rng.choice((1, 1, 2, 3)),
        "domain_mode": rng.choice(("advantage", "kinship")),
        "sacrifice_limit": rng.choice((0, 1, 1, 2, 2, 3, 8, 9)),
        "sacrifice_fighter": rng.random() < 0.3,
    } | {f"domain_{stat}": rng.choice((0, 1, 2, 99)) for stat in STATS}
    return {name: value for name, value in settings.items() if rng.random() < 0.55}


def engine_setup(deck, settings):
    cards = [builder.Card("", card.domain, *((*s[:3], s.phrase) for s in card.stances)) for card in deck]
    return builder.setup_of(cards, **settings)


def advance(game, action, rng):
    """The reference's next choice, or None at the end; and the sizes and results of the draws on the way."""
    sizes, script = [], []
    try:
        request = game.send(action)
        while isinstance(request, Draw):
            sizes.append(request.outcomes)
            script.append(rng.randrange(request.outcomes))
            request = game.send(script[-1])
    except StopIteration:
        request = None
    return request, sizes, script


def compare_position(match, reference, choice):
    state = match.state
    assert not state.finished
    assert (state.to_move, match.legal()) == choice
    for seat in (0, 1):
        assert state.face_up[seat] == sum(1 << piece.place for piece in reference.face_up[seat])
        if reference.fighting:
            assert all(state.stance[piece.place] == piece.side for piece in reference.face_up[seat])
            totals = [reference.total(seat, stat) for stat in ("attack", "defence")]
            assert list(state.total[seat]) == [*totals, reference.speeds[seat]]


def compare_game(setup, reference, rng):
    """Play one random game on both. Returns the kinds of event that the engine reported."""
    game, patience = reference.play(), rng.choice((0, 0.5, 0.8))
    choice, sizes, script = advance(game, None, rng)
    match = Match(setup, chance=script)
    while True:
        assert match.draws == sizes
        assert match.points == reference.damage
        if choice is None:
            break
        compare_position(match, reference, choice)
        action = PASS if PASS in choice.legal and rng.random() < patience else rng.choice(choice.legal)
        choice, sizes, script = advance(game, action, rng)
        match.step(action, script)

    mine, theirs = reference.damage
    result = (mine > theirs) - (mine < theirs)
    assert match.state.finished
    assert match.rewards == [result, -result]
    strikes = [
        (e.seat, e.amount, e.detail) for e in match.events if e.kind in (EventKind.HIT, EventKind.MISS)
    ]
    assert strikes == reference.strikes
    assert [e.seat for e in match.events if e.kind.name.startswith("FIRST_BY")] == reference.firsts
    return {event.kind for event in match.events}


def test_the_generator_has_a_phrase_for_every_term_of_the_engine():
    assert len(TRIGGERS) == len(Trigger)
    assert len(WITH_AMOUNT + WITHOUT_AMOUNT) == len(Primitive)
    assert len({"", *TESTS, *COUNTS} - {"per"}) == len(Condition)


def test_the_engine_and_the_reference_agree_move_for_move():
    happened, used = set(), set()
    for seed in range(DECKS):
        rng = random.Random(seed)
        deck, settings = random_deck(rng), random_settings(rng)
        setup = engine_setup(deck, settings)
        for number in range(GAMES_PER_DECK):
            reference = Reference(deck, **settings)
            try:
                happened |= compare_game(setup, reference, rng)
            except Exception as error:
                error.add_note(f"Game {number} of deck {seed}, with {settings}")
                raise
            used |= reference.used

    assert happened == set(takewhile(lambda kind: kind is not EventKind.FIRST_BY_ABILITY, EventKind))
    assert used >= {(trigger, "change", "") for trigger in BOOSTS}
    assert used >= {(OWN_BONUS, "change", condition) for condition in TESTS + COUNTS}
    assert used >= set(product(FIRING, WITH_AMOUNT + WITHOUT_AMOUNT, ("", *TESTS)))
    assert used >= set(product(FIRING, WITH_AMOUNT, COUNTS))
