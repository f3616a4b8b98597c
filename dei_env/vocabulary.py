"""What cards, skills and Missions are made of: primitives, places, things to count, triggers and perks."""

from enum import IntEnum, auto


class Primitive(IntEnum):
    """The first four are also the faces of the Candy Boosts."""

    ENLIST = 0
    MOVE = auto()
    COLLECT = auto()
    BUILD = auto()
    BUY = auto()
    KILL = auto()
    ACTIVATE = auto()
    KILL_EACH = auto()
    AIRLIFT = auto()
    KILL_EVERYONE = auto()

    # The deeds, in groups that each have a file in rules/expansion/.
    CONTROL_MOVE = auto()
    EVACUATE = auto()
    SUMMON = auto()
    TELEPORT = auto()
    JOIN = auto()
    RECALL = auto()
    LOOT = auto()
    GIVE_WAY = auto()
    GO_HOME = auto()
    RETREAT = auto()
    HOWL = auto()
    FLEE = auto()
    BANISH = auto()

    SIGNAL = auto()
    SHIFT_SIGNAL = auto()
    CLOAK = auto()
    FRIGHTEN = auto()
    HACK = auto()

    OPERATE = auto()
    DEPLOY = auto()
    BRING = auto()
    RALLY = auto()
    ASCEND = auto()
    HIRE = auto()
    FETCH_DRONE = auto()
    DISMISS_DRONE = auto()

    CHOOSE = auto()
    PLACE = auto()
    LOSE_SCRAPPER = auto()
    SHIELD = auto()
    LAIR = auto()
    BARRACKS = auto()
    GROW = auto()
    DEMOLISH = auto()
    RAZE = auto()

    TAKE = auto()
    TAKE_ALL = auto()
    CONTROL_COLLECT = auto()
    OFFER = auto()
    EXCHANGE = auto()
    BRIBE = auto()
    PICK_BOOST = auto()

    USE_CARD = auto()
    USE_MOMENT = auto()
    SPONSOR = auto()
    REMOVE_CARD = auto()
    RECYCLE_CARD = auto()
    TAKE_SPARE = auto()
    UPGRADE = auto()
    CHOOSE_LEADER = auto()
    REVEAL = auto()

    GOAL = auto()
    COPY_MISSION = auto()
    ORDER = auto()
    LAY_ORDER = auto()

    ALARM = auto()
    ADVANCE = auto()
    DRIVE = auto()

    DENOUNCE = auto()
    SHED_PENALTY = auto()

    INSTEAD = auto()  # An Enlist or a Move that a skill could replace.

    # The gains, which ask nothing.
    GAIN_SUPPLIES = auto()
    GAIN_TECHNOLOGY = auto()
    GAIN_ENERGY = auto()
    GAIN_BOOST = auto()
    GAIN_HELD_BOOST = auto()
    LOSE_SUPPLIES = auto()


FIRST_DEED = Primitive.CONTROL_MOVE
ITS_DRONE = -2  # As the amount of an ACTIVATE: the Drone of the card at hand.


class Style(IntEnum):
    """Bits that say how an action is taken. The lowest two are its `Colour`."""

    COLOUR = 3
    # From its effect.
    ELEVATORS = 1 << 2
    BRIDGES = 1 << 3
    SCAVENGING = 1 << 4
    PAID = 1 << 5
    LED = 1 << 6  # A Move that a Leader is part of.
    SAME = 1 << 7  # A Move of the Unit in the argument, alone.
    BORNE = 1 << 8  # A Move that the figure in the argument is part of.
    CARRIED = 1 << 9  # Units ride to the Region in the argument. This is no Move action.
    # From what gave the effect.
    CARD = 1 << 10
    DRONE = 1 << 11
    BOOST = 1 << 12
    SKILL = 1 << 13
    FIGURE = 1 << 14
    GOAL = 1 << 15
    WAIVED = 1 << 16  # A penalty that its holder may decline.
    LOAN = 1 << 17  # The figure at hand serves the seat until these effects are over.
    BEGUN = 1 << 18
    OFF_CARD = 1 << 19  # From a Candy Boost, an ability or a mission: Gusty Wind does not bar it.
    LADEN = 1 << 20  # The carrier is a Unit itself, or has already taken some along.
    IN_PLACE = 1 << 21  # From a skill that replaced an action which would have fired any ability.


ARGUMENT = 24  # The bit of a style at which its argument starts.
ODD_MOVES = Style.ELEVATORS | Style.SCAVENGING | Style.LED | Style.SAME | Style.BORNE | Style.CARRIED


class Where(IntEnum):
    ANYWHERE = 0
    HERE = auto()  # Where the Drone or figure stopped, or the action that fired the ability took place.
    AT_LEADER = auto()
    ON_ROOF = auto()
    ON_GROUND = auto()
    # Like HERE, the next two need no Refuge or Majority.
    NEARBY = auto()
    IN_REACH = auto()
    THERE = auto()
    BELOW = auto()
    AT_FOREIGN_CONSTRUCTION = auto()
    FROM_START = auto()
    ON_THE_WAY = auto()
    # The rest do not depend on where HERE is.
    WITH_LEADER = auto()
    WITH_FORTIFIED_LEADER = auto()
    WITH_FIGURE = auto()
    ALONE = auto()
    UNDER_MAJORITY = auto()
    AT_OUTPOST = auto()
    OVER_LEADER = auto()
    OVER_DRONE = auto()


class Measure(IntEnum):
    """What Missions, 'per' and 'if' count, always for one seat."""

    ONE = 0
    RED_OUTPOST = auto()
    BLUE_OUTPOST = auto()
    GREEN_OUTPOST = auto()
    OUTPOST = auto()
    OUTPOST_COLOUR = auto()
    MAJORITY = auto()
    ROOF_MAJORITY = auto()
    GROUND_MAJORITY = auto()
    SUPREMACY = auto()
    DISTRICT = auto()
    SCRAPPER = auto()
    REFUGE = auto()
    ELEVATOR = auto()
    BRIDGE = auto()
    CONSTRUCTION = auto()
    TECHNOLOGY = auto()
    ENERGY_CELL = auto()
    RESOURCE = auto()
    MARKET_CARD = auto()
    ADVANTAGE = auto()

    # The pack's, on the board.
    CONSTRUCTION_MAJORITY = auto()
    YEAGER_MAJORITY = auto()
    WALL_SCRAPPER = auto()
    DRONE_MAJORITY = auto()
    SIGNAL_MAJORITY = auto()
    CITADEL = auto()
    LEADER_WITH_ALLY = auto()
    LEADER_ON_ROOF = auto()
    YELLOW_OUTPOST = auto()
    PURPLE_OUTPOST = auto()
    LIKE_OUTPOST = auto()
    REACHED_OUTPOST = auto()
    UNIT_HERE = auto()
    SUBDUED_UNIT_HERE = auto()
    # Among Signals.
    SIGNAL = auto()
    TROOP = auto()
    CLOAKED_SYMBOL = auto()
    DRONE_SYMBOL = auto()
    DRONE_SIGNAL = auto()
    # Among cards.
    DRONE_CARD = auto()
    INFORMANT_CARD = auto()
    COMPANION_CARD = auto()
    LIKE_SYMBOL = auto()
    # On the pad.
    SCARCER_RESOURCE = auto()
    RESOURCE_AHEAD = auto()
    RESOURCE_COLLECTED = auto()
    CONSTRUCTION_SET = auto()
    RED_CUBE = auto()
    BLUE_CUBE = auto()
    GREEN_CUBE = auto()
    YELLOW_CUBE = auto()


MEASURES = len(Measure)


class Compare(IntEnum):
    """How a condition tests its count. A seat that ties has neither the fewest nor the most."""

    AT_LEAST = 0
    EXACTLY = auto()
    FEWEST = auto()
    MOST = auto()


class Trigger(IntEnum):
    """The first six follow the primitives of the same number."""

    AFTER_ENLIST = 0
    AFTER_MOVE = auto()
    AFTER_COLLECT = auto()
    AFTER_BUILD = auto()
    AFTER_BUY = auto()
    AFTER_KILL = auto()
    AFTER_RIVAL_BUILD = auto()
    END_OF_PHASE = auto()
    END_OF_ROUND = auto()
    ON_REVEAL = auto()
    AFTER_PLACE = auto()
    AFTER_BOOST = auto()
    AFTER_DRONE = auto()
    AFTER_GROWTH = auto()
    ON_ENTRY = auto()
    START_OF_ROUND = auto()
    END_OF_PHASE_2 = auto()
    INSTEAD_OF_ENLIST = auto()
    INSTEAD_OF_MOVE = auto()


LASTING = -1  # The trigger of an ability that is a perk.


class Manner(IntEnum):
    """Bits for what an action was of, which an ability may ask for."""

    ONE_UNIT = 1
    LEADER = 1 << 1
    FIGURE = 1 << 2  # The ability's bearer.
    DRONE_CARD = 1 << 3
    INFORMANT_CARD = 1 << 4
    LEFTMOST_CARD = 1 << 5
    REFUGE = 1 << 6  # The next two follow, as in `Construction`.
    ELEVATOR = 1 << 7
    BRIDGE = 1 << 8


PARTY = 16  # The bit of a manner at which the set of the figures involved starts.


class Perk(IntEnum):
    """A lasting change to a rule, by some amount. docs/reference/dei-content.md says what each does."""

    LEADER_STRENGTH = 0
    REFUGE_STRENGTH = auto()
    ROOF_STRENGTH = auto()
    PAD_SIZE = auto()
    TECHNOLOGY_DISCOUNT = auto()
    OUTPOST_DISCOUNT = auto()
    DRONE_RANGE = auto()
    RIVAL_CONSTRUCTIONS = auto()
    LEADER_CLIMBS = auto()

    # Majority.
    SIGNALS = auto()
    PACK_STRENGTH = auto()
    DRONE_STRENGTH = auto()
    LEADER_UNDISPUTED = auto()
    # Links.
    RIVAL_LINKS = auto()
    PAYS_TOLLS = auto()
    LINKS_NEED_LEADER = auto()
    RIVAL_LINKS_NEED_LEADER = auto()
    LAIRS_LINKED = auto()
    REFUGES_LINKED = auto()
    # Moves.
    LEADER_IGNORES_MAJORITY = auto()
    LONE_RUN = auto()
    LONE_JUMP = auto()
    LONE_CLIMB = auto()
    # Enlists.
    ENLISTS_ONLY_AT_LEADER = auto()
    ENLISTS_ONLY_AT_LEADER_LAIR = auto()
    LEADER_ENLISTS = auto()
    # Collects.
    SUBJUGATES = auto()
    PLUNDERS = auto()
    LEADER_DETECTS = auto()
    LEADER_EXCHANGES = auto()
    # Buys.
    CAPTURES = auto()
    NO_OUTPOST_NEEDS = auto()
    NO_BLACK_MARKET = auto()
    ONLY_DRONE_CARDS_SCORE = auto()

    NO_BUILDING = auto()
    NO_RIVAL_CONSTRUCTIONS = auto()
    NO_ADVANTAGES = auto()
    NO_PAD_LIMIT = auto()
    OWN_MISSIONS = auto()
    EVERY_MOMENT = auto()
    DRONE_IMMUNITY = auto()
    CUBE_SUPPLIES = auto()
    WAIVES_PENALTIES = auto()
    SWAPS_PENALTIES = auto()

    # Of the figure that has the skill.
    LEVITATES = auto()
    PROWLS = auto()
    COLLECTS_ALL = auto()
    CLOAK_STRENGTH = auto()
    RED_CUBE_STRENGTH = auto()
    BLUE_CUBE_RANGE = auto()


PERKS = len(Perk)


def _perks(first: Perk, last: Perk) -> int:
    return (2 << last) - (1 << first)


BOARD_PERKS = _perks(Perk.SIGNALS, Perk.LONE_CLIMB)
LINK_PERKS = _perks(Perk.RIVAL_LINKS, Perk.REFUGES_LINKED)
ENLIST_LIMITS = _perks(Perk.ENLISTS_ONLY_AT_LEADER, Perk.ENLISTS_ONLY_AT_LEADER_LAIR)
ENLIST_PERKS = _perks(Perk.ENLISTS_ONLY_AT_LEADER, Perk.LEADER_ENLISTS)
COLLECT_PERKS = _perks(Perk.SUBJUGATES, Perk.LEADER_EXCHANGES) | 1 << Perk.COLLECTS_ALL
