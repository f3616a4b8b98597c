"""The events that the rules report."""

from enum import IntEnum

from game_core.events import HAS_ITEM, USES_ITEM


class EventKind(IntEnum):
    """The kinds of event. An event's item is a card's row in the deck."""

    DEAL = 0 | HAS_ITEM
    PLACE = 1  # detail: the Stance, here and in the next three.
    KEEP_STANCE = 2
    CHANGE_STANCE = 3
    REVEAL = 4 | USES_ITEM
    FIRST_BY_SPEED = 5
    FIRST_BY_BASE_SPEED = 6
    FIRST_BY_BASE_ATTACK = 7
    FIRST_BY_COIN = 8
    PASS = 9
    ABILITY = 10  # detail: the Stance.
    ANSWER = 11  # detail: the Stance.
    SACRIFICE = 12
    HIT = 13  # amount: the Attack. detail: the Defence. So too for a miss.
    MISS = 14
    CHANGE = 15  # The seat and card are those changed. detail: the stat.
    CHANGE_NEXT_ROUND = 16
    DAMAGE = 17
    HEAL = 18
    FLIP = 19  # The seat and card are those flipped. detail: the new Stance.
    DESTROY = 20
    END_OF_HAND = 21  # amount: the seat's damage so far.
    HEALED = 22  # The other side of HEAL: the seat whose damage is taken back, with a negative amount.
    FIRST_BY_ABILITY = 23
    OVERTAKE = 24  # The seat is first after all, once the abilities of the reveal have run.
    TURNED = 25  # The revealed card had its Stance changed. Told only if an ability of the deck asks.
    NO_ATTACK = 26
    LINGER = 27  # A lasting effect starts. amount, detail: its first and last round.
    ACCEPT = 28
    DECLINE = 29
    TOSS = 30  # detail: 1 for heads.
    TURN_DOWN = 31
    REVIVE = 32
    TAKE = 33
    COPY = 34  # The card is the one copied. detail: its Stance.
    TOKENS = 35  # amount: the change. detail: how many the card now has.
    # Face-down cards. The seat is their owner, and `detail` the round that the card is laid for.
    SHOW = 36
    SEE = 37  # For the seat that looks, and told to it alone. amount: the Stance.
    MOVE = 38  # amount: the round that it is now laid for.
    REORDER = 39
    SHUFFLE = 40
    FLIP_FACE_DOWN = 41


class Cause(IntEnum):
    """The detail of a DAMAGE event, whose seat is the one that gets the credit."""

    ABILITY = 0
    OWN_GOAL = 1  # An ability of the seat that takes it.
    HIT = 2  # What abilities add to a hit, or take from it.
