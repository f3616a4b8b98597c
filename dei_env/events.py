"""The events that the rules report."""

from enum import IntEnum

from game_core.events import HAS_ITEM, USES_ITEM


class EventKind(IntEnum):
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

    # The rest of the Candy Boost Pack.
    MODULE = 52  # detail: the Module that this game drew.
    OUTPOST_LAID = 53  # amount: the colour.
    SKILL = 54 | USES_ITEM  # A skill was taken, or made a difference.
    LEADER = 55 | HAS_ITEM | USES_ITEM
    PLACE = 56
    FIGURE_SET_UP = 57
    FIGURE = 58 | HAS_ITEM | USES_ITEM  # It joins a seat.
    MOVE_FIGURE = 59
    SIGNAL = 60  # amount: its symbols, here and in the next two.
    SIGNAL_LIFTED = 61
    SIGNAL_ON = 62  # item: the card or the figure that it lies on.
    PAY_RESOURCE = 63  # detail: the Resource.
    SPOIL = 64  # amount: the Resource that leaves the board.
    DEMOLISH = 65  # The seat is the owner. amount: the Construction.
    LAIR_LOST = 66
    MOMENT = 67
    CARD_GONE = 68  # amount: 1 if it is recycled, 0 if boxed.
    BORROW = 69 | USES_ITEM  # A card gives its effects without being played.
    GOAL_SHOWN = 70
    GOAL = 71 | HAS_ITEM | USES_ITEM
    ORDER = 72  # detail: the Mission's place, here and next.
    ORDER_SHOWN = 73  # amount: its sign, here and next.
    ORDER_DRAWN = 74  # In secret.
    AHAB_SHOWN = 75  # detail: its place.
    AHAB_CARD = 76 | HAS_ITEM | USES_ITEM
    YEAGER_CARD = 77 | USES_ITEM
    YEAGER = 78
    PENALTY = 79 | HAS_ITEM
    DENOUNCE = 80 | USES_ITEM  # amount: the card's rank.
    SCORE_GOAL = 81
    SCORE_LOOT = 82
    SCORE_TOLL = 83
    SCORE_PENALTY = 84
    SCORE_MERCENARY = 85
    SCORE_GROWTH = 86
    SCORE_RETRIBUTION = 87
    DRONE_PLACED = 88
    FOLLOWS = 89  # An Automa begins an order. amount: the order. detail: the target + 16 × the Automa.
    SCORE_HANDICAP = 90
