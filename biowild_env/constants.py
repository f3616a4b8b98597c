"""BioWild's words and sizes."""

from enum import IntEnum

SEATS = 2
STANCES = 2
STATS = 3
DOMAINS = 3
ROUNDS = 9
PLACES = SEATS * ROUNDS  # A game's cards are numbered by their place among the 18 in play.
MAX_CARDS = 60
MAX_STAT = 99
MAX_EFFECTS = 4
# How the layout v1 describes a Stance.
STANCE_VALUES = 6
EFFECT_ROWS = 3
EFFECT_VALUES = 16
MAX_NOTES = 40

ANY_DOMAIN = -1
NO_PLACE = -1


class Domain(IntEnum):
    """Each beats the next, and the last the first."""

    AIR = 0
    EARTH = 1
    WATER = 2


class Stat(IntEnum):
    ATTACK = 0
    DEFENCE = 1
    SPEED = 2


class Side(IntEnum):
    OWN = 0
    OPPOSING = 1


class Trigger(IntEnum):
    """With `Primitive` and `Condition`, what the shorthand can say. `vocabulary.py` has the rest."""

    FIGHTING = 0
    BOOST = 1
    NEXT_ROUND = 2
    ON_REVEAL = 3
    ON_HIT = 4
    ON_BLOCK = 5
    SACRIFICE_SELF = 6
    SACRIFICE_OTHER = 7
    ANSWER_SELF = 8
    ANSWER_OTHER = 9


TRIGGERS = len(Trigger)


class Primitive(IntEnum):
    CHANGE = 0  # A stat, now.
    CHANGE_NEXT_ROUND = 1
    DAMAGE = 2
    HEAL = 3
    FLIP = 4
    DESTROY_FIGHTER = 5
    DESTROY_CARD = 6
    DESTROY_SUPPORT = 7  # A face-up card of an earlier round.


class Condition(IntEnum):
    ALWAYS = 0
    AGAINST = 1
    WHEN_FIRST = 2
    WHEN_SECOND = 3
    PER_OWN = 4
    PER_OPPOSING = 5
    PER_ANY = 6


class Phase(IntEnum):
    """In order of play. From BEFORE_ATTACK to AFTER_ATTACK is one player's turn."""

    PLACE = 0
    STANCE = 1
    REVEAL = 2
    FIRST_ON_REVEAL = 3
    SECOND_ON_REVEAL = 4
    BEFORE_ATTACK = 5
    ANSWER = 6
    DURING_ATTACK = 7
    STRIKE = 8
    AFTER_ATTACK = 9
    END_OF_TURN = 10


class Asking(IntEnum):
    """A choice that the ability in progress waits for."""

    NOTHING = 0
    PAYMENT = 1
    TARGET = 2
    CONSENT = 3  # To a "may", or to one option of several.
    POSITION = 4  # Whether a face-down card of the opponent is the target, or a later one.
    ORDER = 5  # Which face-down card comes next.


class Noted(IntEnum):
    """What a note in a player's memory says. A face-down card is noted by its position."""

    USED = 1
    PICKED = 2
    PICKED_FACE_DOWN = 3
    DREW = 4  # Chance picked it.
    DREW_FACE_DOWN = 5
    YES = 6
    NO = 7
    HEADS = 8
    TAILS = 9
    SAW_IN_A = 10
    SAW_IN_B = 11
    LAID_NEXT = 12  # When a line is put in order, or shuffled.


class Move(IntEnum):
    """Where each kind of action starts in the action space."""

    PLACE = 0  # + 2 × place + Stance
    KEEP_STANCE = PLACE + PLACES * STANCES
    TURN_TO = KEEP_STANCE + 1  # + Stance
    PASS = TURN_TO + STANCES
    USE = PASS + 1  # + place
    PAY = USE + PLACES  # + place
    DESTROY = PAY + PLACES  # + place
    END = DESTROY + PLACES
