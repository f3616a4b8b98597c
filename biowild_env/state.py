"""BioWild's two records. A set of cards is one bit for each place."""

import numpy as np

from biowild_env.constants import (
    DOMAINS,
    MAX_CARDS,
    MAX_EFFECTS,
    PLACES,
    ROUNDS,
    SEATS,
    STANCES,
    STATS,
    TRIGGERS,
)
from game_core.chance import Stream
from game_core.contract import BaseContent, BaseState
from game_core.jit import Floats, Ints, Record, Table, field, inline_rule

CARD_FEATURES = STANCES * STATS + DOMAINS + 1


class Effect(Record):
    trigger: int = field(np.int8)
    primitive: int = field(np.int8)
    side: int = field(np.int8)
    stat: int = field(np.int8)
    amount: int = field(np.int8)
    condition: int = field(np.int8)
    domain: int = field(np.int8)  # The condition's Domain; for a boost, the Domain that it helps or harms.


class Boosts(Record):
    """By side (or by seat), Domain and stat: what is added to a fighter's total."""

    size: Ints = field(np.int32, SEATS, DOMAINS, STATS)


class Stance(Record):
    base: Ints = field(np.int8, STATS)
    length: int = field(np.int8)
    effects: Table[Effect] = field(Effect, MAX_EFFECTS)
    # Its effects, summed up.
    triggers: int = field(np.int16)  # One bit for each.
    counts_cards: bool = field(np.bool_)  # It has a bonus per face-up card.
    # By opposing Domain, and if second: the part of its totals that no other card has a say in.
    alone: Ints = field(np.int16, DOMAINS, SEATS, STATS)
    lasting: Boosts = field(Boosts)
    next_round: Boosts = field(Boosts)


class Card(Record):
    domain: int = field(np.int8)
    stances: Table[Stance] = field(Stance, STANCES)
    features: Floats = field(np.float32, CARD_FEATURES)  # The card as an observation shows it.


class Showing(Record):
    """How a card fights against one Domain, as the first or as the second player."""

    stats: Floats = field(np.float32, STATS)
    hindrance: Floats = field(np.float32, STATS)  # What it takes off the opposing fighter's stats.
    reveal: float = field(np.float32)  # What its abilities are worth when they fire, stats aside.
    hit: float = field(np.float32)
    block: float = field(np.float32)
    stun: float = field(np.float32)  # What its hit takes off the counter-attack.
    rage: float = field(np.float32)  # What its block adds to its counter-attack.


class Appraisal(Record):
    """What the heuristic makes of a card in one Stance, in points of damage. See `card_values.py`."""

    domain: int = field(np.int8)
    triggers: int = field(np.int16)  # One bit for each trigger that the Stance has.
    purposes: int = field(np.int8)  # What its Sacrifice ability is good for, as bits of `Purpose`.
    tie_break: float = field(np.float32)
    showings: Table[Showing] = field(Showing, DOMAINS, SEATS)
    margin: float = field(np.float32)  # Its mean lead in its own round.
    popularity: float = field(np.float32)  # How often a good player has the card in this Stance.
    # By side and card: what it is worth that this one is face up when that one fights.
    lasting: Floats = field(np.float32, SEATS, MAX_CARDS)
    next_round: Floats = field(np.float32, SEATS, MAX_CARDS)
    option: Floats = field(np.float32, ROUNDS + 1)  # Its Sacrifice ability, by the chances left to use it.


class Content(BaseContent):
    cards: int = field(np.int8)
    rounds: int = field(np.int8)
    hands: int = field(np.int8)
    kinship: bool = field(np.bool_)
    domain_bonus: Ints = field(np.int32, STATS)
    sacrifice_limit: int = field(np.int8)
    sacrifice_fighter: bool = field(np.bool_)
    deck: Table[Card] = field(Card, MAX_CARDS)
    features: Table[Floats] = field(np.float32, PLACES, CARD_FEATURES)  # Of the first 18, to copy at once.
    point_worth: Floats = field(np.float32, STATS)  # A point of each stat, to an average fighter.
    card_worth: float = field(np.float32)  # An average face-up card, over the rest of a hand.
    # By card, side and giver: the givers' `lasting`, over their likely Stances.
    receives: Table[Floats] = field(np.float32, MAX_CARDS, SEATS, MAX_CARDS)
    appraisals: Table[Appraisal] = field(Appraisal, MAX_CARDS, STANCES)


class Running(Record):
    """The ability in progress. No effect starts another ability, so one frame is the whole stack."""

    asking: int = field(np.int8)
    seat: int = field(np.int8)
    place: int = field(np.int8)
    stance: int = field(np.int8)
    trigger: int = field(np.int8)
    step: int = field(np.int8)


class State(BaseState):
    next_deal: Stream = field(Stream)  # Apart from `chance`, so that no coin toss shifts a later deal.
    phase: int = field(np.int8)
    hand: int = field(np.int8)
    round: int = field(np.int8)
    first: int = field(np.int8)
    attacker: int = field(np.int8)
    running: Running = field(Running)
    # By place.
    card: Ints = field(np.int8, PLACES)
    stance: Ints = field(np.int8, PLACES)
    # By seat.
    line: Ints = field(np.int8, SEATS, ROUNDS)
    placed: Ints = field(np.int8, SEATS)
    fighter: Ints = field(np.int8, SEATS)
    triggers: Ints = field(np.int16, SEATS)  # The fighter's, while it stands.
    domain: Ints = field(np.int8, SEATS)  # The fighter's.
    sacrifices: Ints = field(np.int8, SEATS)  # In this turn.
    unplaced: Ints = field(np.int32, SEATS)
    unrevealed: Ints = field(np.int32, SEATS)
    face_up: Ints = field(np.int32, SEATS)
    damage_dealt: Ints = field(np.int32, SEATS)
    total: Ints = field(np.int32, SEATS, STATS)
    # The boosts of the face-up cards and the changes that abilities have made, by how long they hold.
    lasting: Boosts = field(Boosts)
    this_round: Boosts = field(Boosts)
    next_round: Boosts = field(Boosts)
    # Sets of cards: by Domain, and the revealed ones by the Sacrifice trigger of their present Stance.
    of_domain: Ints = field(np.int32, DOMAINS)
    having: Ints = field(np.int32, TRIGGERS)
    usable: Ints = field(
        np.int32, SEATS, 2
    )  # By seat, in its turn and in answer: abilities that it can pay for.


@inline_rule
def rival(seat: int) -> int:
    return seat ^ 1


@inline_rule
def card_at(state: State, content: Content, place: int) -> Card:
    return content.deck[state.card[place]]


@inline_rule
def stance_at(state: State, content: Content, place: int) -> Stance:
    return card_at(state, content, place).stances[state.stance[place]]


@inline_rule
def standing(state: State, seat: int) -> bool:
    """Whether a seat's fighter has been neither Sacrificed nor Destroyed."""
    return state.face_up[seat] >> state.fighter[seat] & 1 != 0
