"""Fateforge's sizes, the words for its pieces, and its questions and actions."""

from enum import IntEnum, auto

NONE = NOWHERE = -1

# Characters are numbered: the seats' heroes, then their pets, then the henchmen.
SEATS = 4
HENCHMEN = 2
FIRST_PET = SEATS
FIRST_HENCHMAN = 2 * SEATS
CHARACTERS = FIRST_HENCHMAN + HENCHMEN
HERO_SET = (1 << SEATS) - 1
PET_SET = HERO_SET << FIRST_PET
HENCHMAN_SET = (1 << HENCHMEN) - 1 << FIRST_HENCHMAN

GOLD = 15
SKILL_GOLD = 12
FOOD_GOLD = 1
DICE = 4
FACES = 6
TRAPS = 4
MORALE_TOKENS = 9
MOST_BLOCKS = 4
MOST_FOOD = 3
MOST_RESULTS = 40  # Of one kind.
HEALING = 2  # By a fountain, or by food.

ZONES = 24
ENEMIES = 24  # In one scene, with those that come later.
MAX_ROUNDS = 10
MAX_EFFECTS = 4
MAX_SKILLS = 8  # Of one hero or pet.
MAX_EQUIPMENT = 16
POWERS = MAX_SKILLS + MAX_EQUIPMENT  # A character's slots: its skills, and then the equipment.
MAX_HEROES = 8
MAX_PETS = 12
MAX_DICE = 16
MAX_ENEMY_KINDS = 32
MAX_HENCHMEN = 8
MAX_SPELLS = 16  # Of one School.
MAX_SCENES = 16
MAX_CHAPTERS = 8  # The scenes of a campaign.
BANDS = 3  # For the distances 0, 1, and 2 or more.
FAR = 99  # The cost of a walk that cannot be made.


class Gift(IntEnum):
    """What an effect does. The first five are also the results of the dice."""

    MOVE = 0
    HIT = auto()
    SHOOT = auto()
    FOCUS = auto()
    PET_SKILL = auto()
    BLOCK = auto()
    HEALTH = auto()
    ENERGY = auto()
    FOOD = auto()
    COVER = auto()
    SWEEP = auto()
    DISARM = auto()
    # These ask for an enemy.
    STRIKE = auto()
    SNIPE = auto()
    STUN = auto()


RESULTS = Gift.PET_SKILL + 1


class To(IntEnum):
    """Who gets a gift."""

    SELF = 0
    ALLY = auto()  # Another hero or a pet, in the same zone or an adjacent one. It asks which.
    WARDEN = auto()  # The hero of the same seat, at any distance; and next, its pet.
    PET = auto()
    ALL_HERE = auto()


class Trait(IntEnum):
    SURE_FOOTED = 0
    SLIPPERY = auto()
    TRAPWISE = auto()
    FETCHES = auto()


class Deed(IntEnum):
    """An action in an enemy's band. Spells use the first five."""

    HIT = 0
    DRAIN = auto()
    BLOCK = auto()
    HEAL = auto()
    LAY_TRAP = auto()
    MOVE = auto()
    EVASIVE_MOVE = auto()
    MAUL = auto()
    SHOOT = auto()
    MULTI_SHOT = auto()
    FLIP_RUNE = auto()
    IMPERIAL_SPELL = auto()  # The Schools are in this order.
    SHAMANIC_SPELL = auto()


class School(IntEnum):
    IMPERIAL = 0
    SHAMANIC = auto()


class Aim(IntEnum):
    """The zone that a spell targets."""

    CASTER = 0
    MOST_HEROES = auto()
    CLOSEST_HERO = auto()
    WEAKEST_HERO = auto()
    MOST_ENEMIES = auto()


class Aura(IntEnum):
    """What the spell token does to its zone."""

    NONE = 0
    BURNING = auto()
    BINDING = auto()
    WARDING = auto()
    FURY = auto()


class Objective(IntEnum):
    LEADERS = 0
    ENEMIES = auto()
    GEMS = auto()
    RUNES = auto()
    EXPLORED = auto()
    ESCORTED = auto()


OBJECTIVES = len(Objective)


class Origin(IntEnum):
    """Where the party's points come from."""

    DAMAGE = 0
    OBJECTIVES = auto()
    ESCAPES = auto()
    VICTORIES = auto()


POINTS = (1, 4, 4, 20)


class Status(IntEnum):
    ABSENT = 0
    ON_MAP = auto()
    EXITED = auto()
    DOWN = auto()  # KO'd, or for a pet, panicked.


class Horizon(IntEnum):
    """Where a position counts as finished. Only an agent's own copy stops short of the game's end."""

    GAME = 0
    SCENE = auto()
    ROUND = auto()
    REACHED = auto()  # The round is over, and the next one's dice are not yet rolled.


class Question(IntEnum):
    PREPARE = 0
    ORDER = auto()
    WHO_ACTS = auto()
    ACT = auto()
    AIM = auto()
    BLOCK = auto()  # Whether a pet spends its blocks on an attack that they would stop.


WORD = 64


class Act(IntEnum):
    """The actions. Those open to a seat are the bits of two integers."""

    GO = 0  # + the zone
    OPEN = GO + ZONES  # + the zone behind the door
    CHARACTER = OPEN + ZONES  # + its number
    DONE = CHARACTER + CHARACTERS
    REROLL = auto()
    REROLL_PET = auto()
    EXPLORE = auto()
    PICK_UP = auto()
    DRINK = auto()
    ENEMY = WORD  # + its number
    POWER = ENEMY + ENEMIES  # + its slot
    EAT = POWER + POWERS
    EXIT = auto()


ACTIONS = Act.EXIT + 1
