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
