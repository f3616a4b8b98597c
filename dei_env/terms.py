"""D.E.I.'s words and sizes. Sizes leave room for the rest of the Candy Boost Pack."""

from enum import IntEnum

from game_core.events import HAS_ITEM, USES_ITEM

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
MAX_PROGRAMS = 512
MAX_FACTIONS = 12
MAX_DRONES = 8
MAX_MISSIONS = 32
MAX_ADVANTAGES = 48
MAX_POWERS = 3  # Of one faction or Advantage.
MAX_ABILITIES = MAX_POWERS * (1 + MAX_COLOURS)
MAX_FRAMES = 48  # A turn, a card, two Drones, and every ability that one Build can fire at the table.

NOWHERE = -1
NONE = -1


class Market(IntEnum):
    """The first three are also the colours of Outposts and Advantages."""

    RED = 0
    BLUE = 1
    GREEN = 2
    BLACK = 3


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


class Primitive(IntEnum):
    """The first four are also the faces of the Candy Boosts."""

    ENLIST = 0
    MOVE = 1
    COLLECT = 2
    BUILD = 3
    BUY = 4
    KILL = 5
    ACTIVATE = 6
    KILL_EACH = 7
    AIRLIFT = 8
    GAIN_SUPPLIES = 9
    GAIN_TECHNOLOGY = 10
    GAIN_ENERGY = 11
    GAIN_BOOST = 12


BOOSTS = Primitive.BUILD + 1
PRIMITIVES = len(Primitive)


class Where(IntEnum):
    ANYWHERE = 0
    HERE = 1  # Where the Drone stopped, or where the action that fired the ability took place.
    AT_LEADER = 2
    ON_ROOF = 3
    ON_GROUND = 4


class Measure(IntEnum):
    """What Missions, 'per' and 'if' count, always for one seat."""

    ONE = 0
    RED_OUTPOST = 1
    BLUE_OUTPOST = 2
    GREEN_OUTPOST = 3
    OUTPOST = 4
    OUTPOST_COLOUR = 5
    MAJORITY = 6
    ROOF_MAJORITY = 7
    GROUND_MAJORITY = 8
    SUPREMACY = 9
    DISTRICT = 10
    SCRAPPER = 11
    REFUGE = 12
    ELEVATOR = 13
    BRIDGE = 14
    CONSTRUCTION = 15
    TECHNOLOGY = 16
    ENERGY_CELL = 17
    RESOURCE = 18
    MARKET_CARD = 19
    ADVANTAGE = 20


MEASURES = len(Measure)


class Trigger(IntEnum):
    """The first six follow the primitives of the same number."""

    AFTER_ENLIST = 0
    AFTER_MOVE = 1
    AFTER_COLLECT = 2
    AFTER_BUILD = 3
    AFTER_BUY = 4
    AFTER_KILL = 5
    AFTER_RIVAL_BUILD = 6
    END_OF_PHASE = 7
    END_OF_ROUND = 8
    ON_REVEAL = 9


class Perk(IntEnum):
    """A lasting change to a rule, by some amount."""

    LEADER_STRENGTH = 0
    REFUGE_STRENGTH = 1
    ROOF_STRENGTH = 2
    PAD_SIZE = 3
    TECHNOLOGY_DISCOUNT = 4
    OUTPOST_DISCOUNT = 5
    DRONE_RANGE = 6
    RIVAL_CONSTRUCTIONS = 7
    LEADER_CLIMBS = 8


PERKS = len(Perk)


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


# The action space is four blocks of 64, so that the answers to any question are the bits of one integer.
BLOCK = 64
ACTIONS = 4 * BLOCK
BLOCK_OF = (0,) * 10 + (1,) * 4 + (2,) * 6 + (3,) * 2  # By task. Block 0 is the Regions.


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


class Pick(IntEnum):
    """Block 2."""

    SLOT = 0  # + SLOTS × Market + slot
    MISSION = SLOT + MAX_MARKETS * SLOTS  # + its place on the board
    RIVAL = MISSION + MISSIONS_LAID  # + how many seats after one's own
    RESOURCE = RIVAL + SEATS
    CONSTRUCTION = RESOURCE + RESOURCES + 1


class Group(IntEnum):
    """Block 3."""

    SCRAPPERS = 0  # + how many
    WITH_LEADER = SCRAPPERS + 16  # + how many Scrappers
    DRONE = WITH_LEADER + 16


class Happened(IntEnum):
    """The kinds of event. Unless noted, `detail` is a Region; two Regions are 64 × one + the other."""

    FACTION = 0 | HAS_ITEM | USES_ITEM
    HOLDS = 1 | HAS_ITEM  # A card that a player starts with or buys, or in secret an Advantage.
    TILE = 2 | USES_ITEM  # detail: the District. amount: its quarter turns.
    MISSION_LAID = 3  # detail: its place.
    MARKET_CARD = 4  # detail: its slot.
    PRIORITY = 5  # amount: the seat's place in the order.
    PHASE = 6  # amount: the round. detail: the phase.
    ENTER = 7
    PLAY = 8 | USES_ITEM
    DISCARD = 9
    ENLIST = 10
    MOVE = 11  # amount: the Scrappers.
    MOVE_LEADER = 12
    COLLECT = 13  # amount: the Resource.
    BUILD = 14  # amount: the Construction.
    BUY = 15
    KILL = 16  # The seat is the victim.
    DRONE = 17 | HAS_ITEM | USES_ITEM
    AIRLIFT = 18
    GAIN_RESOURCE = 19  # detail: the Resource.
    GAIN_BOOST = 20
    BOOST_FACE = 21  # In secret. detail: the face, here and next.
    SPEND_BOOST = 22
    ABILITY = 23 | USES_ITEM
    ADVANTAGE = 24 | USES_ITEM

    # Supplies, by where they come from.
    SCORE_MISSION = 25 | HAS_ITEM | USES_ITEM  # detail: 1 if late.
    SCORE_EFFECT = 26
    SCORE_NEED = 27
    SCORE_NEED_OUTPOSTS = 28
    SCORE_RESERVE_MOVE = 29
    SCORE_CARDS = 30
    SCORE_RESOURCES = 31
    SCORE_OUTPOSTS = 32
    SCORE_ADVANTAGES = 33
    SCORE_SACRIFICES = 34

    FORECAST = 35
    WEATHER = 36 | USES_ITEM
    LOST_TO_WEATHER = 37
    SOLAR_FLARE = 38  # amount: the Resource.

    # The Automas, clause by clause.
    AUTOMA_CARD = 39 | USES_ITEM
    CANNOT = 40  # amount: the order. detail: the target.
    CAPTURE = 41
    MOST_BY_MAJORITY = 42
    FEWEST_BY_MINORITY = 43
    RESERVE_MOST_BY_MAJORITY = 44
    RESERVE_FEWEST_BY_MINORITY = 45
    PAY_TO_CLIMB = 46
    REDEPLOY = 47
    BALTHAZAR = 48
    SACRIFICE_OUTPOST = 49  # amount: the colour.
    LAIR = 50
    NEED = 51  # amount: the bonus. detail: the Market.
