"""The events that the rules report."""

from enum import IntEnum

from game_core.events import HAS_ITEM, USES_ITEM


class EventKind(IntEnum):
    """The seat is that of the hero or the pet's warden. Unless noted, `item` is who it is about."""

    HERO = 0 | HAS_ITEM | USES_ITEM
    PET = 1 | HAS_ITEM | USES_ITEM
    BUY = 2 | HAS_ITEM  # item: what is bought. amount: its gold.
    CAMPAIGN = 3 | USES_ITEM
    SCENE = 4 | HAS_ITEM | USES_ITEM
    ROUND = 5
    ARRIVE = 6 | USES_ITEM  # An enemy or a henchman. detail: the place, here and below.
    ROLL = 7 | USES_ITEM  # item: the die. detail: its face.
    REROLL = 8
    REROLL_PET = 9
    DASH = 10
    ORDER = 11  # amount: the place in player order.
    TURN = 12
    MOVE = 13
    OPEN = 14
    POWER = 15 | USES_ITEM  # item: the skill or equipment.
    GIFT = 16  # detail: the `Gift`.
    DAMAGE = 17  # To an enemy. detail: its number, here and in the next four.
    DEFEAT = 18
    STUNNED = 19
    ENEMY_BLOCKS = 20
    ENEMY_TURN = 21  # amount: the band.
    ENEMY_MOVE = 22
    ENEMY_GAIN = 23  # detail: the `Deed`.
    BLOCKED = 24
    WOUND = 25
    SHAKEN = 26
    DRAINED = 27
    KO = 28
    PANIC = 29
    EXPLORE = 30
    RUNE = 31
    RUNE_LOST = 32
    PICK_UP = 33  # amount: the gems. detail: the food.
    DRINK = 34
    EAT = 35 | USES_ITEM  # item: food.
    EXIT = 36
    TRAP_LAID = 37
    TRAP_SPRUNG = 38
    TRAP_DISARMED = 39
    SPELL = 40 | USES_ITEM  # item: the spell.
    TOKEN = 41  # item: the spell.
    TOKEN_GONE = 42
    WON = 43
    LOST = 44  # detail: the `Loss`.
    # At the end, for each seat. In the order of `Origin`.
    SCORE_DAMAGE = 45
    SCORE_OBJECTIVES = 46
    SCORE_ESCAPES = 47
    SCORE_VICTORIES = 48


class Loss(IntEnum):
    TIME = 0
    ALL_KO = 1
    OBJECTIVES = 2
    ESCORT = 3
