"""Which row of the network stands for what.

No row is about a card, a faction or a Region by name, so the same weights read any content on any map.
"""

from enum import IntEnum, auto

from dei_env.constants import BOOSTS, PHASES, ROUNDS, SCRAPPERS, SEATS, WALLS, WEATHERS, Module, Order, Role
from dei_env.vocabulary import MEASURES, PERKS, Trigger
from game_core.expert.deep_set import starts

TIMES = ROUNDS * PHASES
SIDES = 4  # The seat itself, and then its main rival as a player, the Fauns or the Cult.
HOLDERS = 3  # Nobody, the seat, or a rival.
STRENGTHS = 7
LEADS = 9
EFFECT_KINDS = 3 * 4 + 8  # The first three primitives by colour, the next five, deeds, and two kinds of gain.
CARD_SIZES = 5
TRIGGERS = len(Trigger)
ABILITY_KINDS = 8
PAD_SIZES = 12


# Of one side. These start at SIDE + SIDE_ROWS × the side.
(
    TECHNOLOGY,
    ENERGY,
    SCRAPPERS_OUT,
    BOOSTS_HELD,
    BUILT,
    PERK,
    ABILITY,
    EFFECT_IN_HAND,
    EFFECT_IN_DECK,
    SIZE_IN_HAND,
    SIZE_IN_DECK,
    COLUMNS_USED,
    MISSION_NOW,
    MISSION_LATER,
    WANTED_NOW,
    WANTED_LATER,
    OUTPOSTS,
    PAIRS,
    ON_SALE,
    FIGURES,
    SIGNALS_LEFT,
    PENALTY,
    CITADEL,
    AUTOMA_ORDER,
    AUTOMA_STAKE,
    SIDE_ROWS,
) = starts(
    PAD_SIZES,
    PAD_SIZES,
    SCRAPPERS + 1,
    BOOSTS + 1,
    3,
    PERKS,
    TRIGGERS * ABILITY_KINDS,
    EFFECT_KINDS,
    EFFECT_KINDS,
    CARD_SIZES,
    CARD_SIZES,
    1 << ROUNDS,
    2 * PHASES,
    1,
    MEASURES,
    MEASURES,
    ROUNDS,
    2 * PHASES,
    2,
    len(Role),
    2,
    1,
    WALLS + 2,
    len(Order) * 3,
    2 * PHASES,
)

# Of the whole table. Each has a second row, TABLE_ROWS on, for the layer that every Region shares.
TIME, WAITING, RIVALS, RIVAL, MODULE, WEATHER, FORECAST, SETTING, LEAD, SIDE, TABLE_ROWS = starts(
    TIMES,
    2 * PHASES,
    SEATS,
    SIDES * ROUNDS,
    len(Module),
    WEATHERS * PHASES,
    WEATHERS,
    2,
    2,
    SIDES * SIDE_ROWS,
)


class Mark(IntEnum):
    """What a Region may have, each with a row for every holder."""

    OWN_LEADER = 0
    RIVAL_LEADER = auto()
    OWN_REFUGE = auto()
    NEUTRAL_REFUGE = auto()
    RIVAL_REFUGE = auto()
    DRONE = auto()
    OWN_LAIR = auto()
    RIVAL_LAIR = auto()
    DEADLY = auto()
    DEADLY_TO_RIVAL = auto()
    WALL = auto()
    YEAGER = auto()
    YEAGER_NEXT = auto()
    AHAB = auto()
    BIG_BEN = auto()
    MERCENARY = auto()
    OWN_FIGURE = auto()
    SIGNAL = auto()
    NO_UNIT = auto()
    BUILT_UP = auto()
    ALTAR = auto()
    TWO_AWAY = auto()
    BESIDE_TARGET = auto()
    BESIDE_STOCK = auto()


# Of one Region.
(
    FORCES,
    STOCK,
    OWN_REACH,
    RIVAL_REACH,
    BESIDE,
    OUTPOST,
    RIVALS_OUTPOST,
    OUTPOST_WANTED,
    MARK,
    HEAD,
) = starts(
    STRENGTHS * STRENGTHS,
    HOLDERS * 16,
    2 * LEADS,
    (SIDES - 1) * LEADS,
    2 * LEADS,
    HOLDERS * 8,
    (SIDES - 1) * HOLDERS * 8,
    2 * HOLDERS,
    HOLDERS * len(Mark),
    first=2 * TABLE_ROWS,
)
