"""D.E.I.'s sizes, the words for its pieces, and its questions and actions."""

from enum import IntEnum

SEATS = 4
NEUTRAL = SEATS  # The owner of the Neutral Constructions.
REGIONS = 64
TILE_REGIONS = 3  # On a board of tiles, District d has Regions 3d (its Ground), 3d + 1 and 3d + 2.
MAX_TILES = 16
ROUNDS = 4
PHASES = 3
CARDS_A_PHASE = 2
SCRAPPERS = 15
CONSTRUCTIONS_EACH = 3
PAD = 10
BOOSTS_EACH = 4
DRONE_RANGE = 2
BOOSTS = 4  # Their faces are the first four primitives.
SIGNALS_EACH = 4  # Of one, two and three symbols.
SIGNALS = 3 * SIGNALS_EACH
OUTPOSTS_FOR_ADVANTAGE = 2
LAIRS = 8
WALLS = 4
AHAB_ROW = 4
PENALTIES_HELD = 2
PENALTIES_DRAWN = 3

COLOURS = 3  # Of Outposts and Advantages in the base game.
MAX_COLOURS = 5
MARKETS = 4
MAX_MARKETS = 6
SLOTS = 3
MISSIONS_A_ROUND = 2
MISSIONS_LAID = ROUNDS * MISSIONS_A_ROUND

HAND = 20  # Places for the cards that a player has in hand or has played this round.
MAX_CARDS = 256
MAX_DECK = 48
MAX_EFFECTS = 8
MAX_FACTIONS = 12
MAX_DRONES = 8
MAX_MISSIONS = 32
MAX_ADVANTAGES = 48
MAX_POWERS = 3  # Of one faction or Advantage.
MAX_ABILITIES = 60  # The triggered ones that a player has at one time.
MAX_FRAMES = 72

# What the pack's files may add to the limits above.
PACK_FACTIONS = 8
PACK_CARDS = 192
PACK_ADVANTAGES = 16
PACK_MISSIONS = 16
MAX_MARKET = 62
MAX_TOKENS = 8  # Of one faction, here and in the next three.
MAX_LEADERS = 4
MAX_SPARES = 8
MAX_GOALS = 24
MAX_FIGURES = 24
MAX_PILE = 32  # Ahab's cards, Yeager's and the Retribution cards.
MAX_MOMENTS = 32
MAX_OPTIONS = 27
MAX_PROGRAMS = 1024
MAX_POOL = 1024  # Abilities of all kinds.
MAX_SUPPLIES = 2**31 - 1  # A score stops here, past what a run accepts, and does not wrap round.

NOWHERE = -1
NONE = -1
BOXED = -1


class Market(IntEnum):
    RED = 0
    BLUE = 1
    GREEN = 2
    BLACK = 3  # Or the Industrial Market, in its place.
    INFORMANT = 4
    EQUIPMENT = 5


class Outpost(IntEnum):
    """The colours of Outposts and Advantages. Each is a Market's, and none is black."""

    RED = 0
    BLUE = 1
    GREEN = 2
    YELLOW = 3
    PURPLE = 4


class Colour(IntEnum):
    """Of an Enlist, a Move or a Collect."""

    PLAIN = 0
    TACTIC = 1
    LOGISTIC = 2
    MACHINERY = 3


class Resource(IntEnum):
    TECHNOLOGY = 0
    ENERGY = 1


RESOURCES = len(Resource)
EXCHANGED = RESOURCES  # What a Logistic Collect may also take: a Technology, as an Energy Cell.


class Construction(IntEnum):
    REFUGE = 0
    ELEVATOR = 1
    BRIDGE = 2


class Weather(IntEnum):
    ACID_RAIN = 0
    SNOWSTORM = 1
    BLACK_ICE = 2
    HEAVY_SNOWFALL = 3
    GUSTY_WIND = 4
    SOLAR_FLARE = 5


WEATHERS = len(Weather)


class Automa(IntEnum):
    FAUNS = 0
    CHRONO = 1


class Module(IntEnum):
    WEATHER = 0
    INFORMANT = 1
    INDUSTRIAL = 2
    EQUIPMENT = 3
    MERCENARIES = 4
    CITADEL = 5
    RETRIBUTION = 6
    BOOST_MARKET = 7
    YEAGER = 8
    BLACK = 9  # The base game's black Market, which is in play unless the Industrial one is.


class Role(IntEnum):
    """What a figure is. All but a companion are Units."""

    LEADER = 0
    MERCENARY = 1
    ALLY = 2
    MACHINE = 3
    COMPANION = 4


class Gait(IntEnum):
    """How a figure goes when a card activates it."""

    ADJACENT = 0
    BRIDGES = 1
    TUNNEL = 2  # As ADJACENT, but it stops on the Ground.
    LINKS = 3  # But for Elevators.


class Lodged(IntEnum):
    """Where a Signal token is, if not in a Region."""

    BOX = REGIONS
    SUPPLY = BOX + 1
    CLOAK = BOX + 2  # On a Leader's token.
    MARKET_BOARD = BOX + 3
    CARD = BOX + 4  # + the card


class Order(IntEnum):
    """An action on an Automa card."""

    COLLECT = 0
    CAPTURE = 1
    BUY = 2
    MOVE = 3
    ENLIST = 4


class Target(IntEnum):
    """What an Automa card shows. For a Capture or a Buy, the first four are the Markets."""

    RED = 0
    BLUE = 1
    GREEN = 2
    BLACK = 3
    TECHNOLOGY = 4
    ENERGY = 5
    ALTAR = 6
    NEED = 7
    LEADER = 8
    REFUGE = 9


class Step(IntEnum):
    """What comes next when nothing is pending."""

    START_TURN = 0
    PLAY_CARDS = 1
    END_ABILITIES = 2
    END_TURN = 3
    NEXT_SEAT = 4
    NEXT_PHASE = 5


class Task(IntEnum):
    """A question on the stack, grouped by the block of actions that answers it."""

    ENTER = 0
    ENLIST = 1
    MOVE_FROM = 2
    MOVE_TO = 3
    COLLECT_IN = 4
    BUILD_IN = 5
    BUILD_TO = 6
    LOSE_IN = 7
    DRONE_TO = 8
    AIRLIFT_TO = 9

    TURN = 10
    EFFECTS = 11
    DISCARD = 12
    AIRLIFT_AGAIN = 13

    BUY = 14
    MISSION = 15
    KILL_WHOM = 16
    COLLECT_WHAT = 17
    SOLAR_FLARE = 18
    BUILD_WHAT = 19

    MOVE_GROUP = 20
    DRONE_WHICH = 21

    # A deed of the pack asks some of these, and its primitive says what they mean.
    WHOSE = 22
    SOURCE = 23
    TARGET = 24
    UNIT = 25
    OPTION = 26
    CARD = 27


# The action space is four blocks of 64, so that the answers to any question are the bits of one integer.
BLOCK = 64
ACTIONS = 4 * BLOCK
# By task. Block 0 is the Regions.
BLOCK_OF = (0,) * 10 + (1,) * 4 + (2,) * 6 + (3,) * 2 + (2, 0, 0, 3, 2, 1)


class Play(IntEnum):
    """Block 1."""

    CARD = 0  # + its place in the hand
    EFFECT = CARD + HAND  # + 4 × primitive + colour, for an Enlist, a Move or a Collect
    OTHER = EFFECT + 12  # + primitive - BUILD, for a Build, a Buy, a Kill or a Drone
    SPECIAL = OTHER + 4  # + its position on the card, for any other effect
    BOOST = SPECIAL + MAX_EFFECTS  # + its face
    FACE_DOWN = BOOST + BOOSTS
    AGAIN = FACE_DOWN + 1
    DONE = AGAIN + 1
    AHAB = DONE + 1  # + its place in the row
    LOOT = AHAB + AHAB_ROW


class Pick(IntEnum):
    """Block 2."""

    SLOT = 0  # + SLOTS × Market + slot
    MISSION = SLOT + MAX_MARKETS * SLOTS  # + its place on the board
    RIVAL = MISSION + MISSIONS_LAID  # + how many seats after one's own
    RESOURCE = RIVAL + SEATS
    CONSTRUCTION = RESOURCE + RESOURCES + 1
    FROM_SUPPLY = CONSTRUCTION + len(Construction)
    OPTION = FROM_SUPPLY + 1  # + its number


EXCHANGED_FROM_SUPPLY = int(Pick.OPTION)  # As the answer to what a Collect takes.


class Group(IntEnum):
    """Block 3."""

    SCRAPPERS = 0  # + how many
    WITH_LEADER = SCRAPPERS + 16  # + how many Scrappers
    DRONE = WITH_LEADER + 16
    FIGURE = DRONE + MAX_DRONES
