"""The heuristic's weights, in Supplies unless they scale something.

They were fitted by simultaneous perturbation, in games against itself and against both Automas, with and
without Weather. They weigh kinds of things, never a card by name, and so carry over to other content.
"""

from dei_env.vocabulary import FIRST_DEED, Primitive, Where

# The share of a Mission's rate that one more of its thing is worth.
MISSION_OPEN = 0.26
MISSION_LATER = 0.03
MISSION_CHOSEN = 0.23
MISSION_CLOSING = 0.27  # More, with each phase.

UNIT = 2.9  # At the start. It falls to nothing by the end.
OUTPOST = 1.2
OUTPOST_EARLY = 0.55
TOWARDS_ADVANTAGE = 1.3  # With an Outpost of the colour already.
FIRST_OF_COLOUR = 0.36
SPENDING = 1.04  # What a Technology adds by paying for cards, on an empty pad.
SPENDING_FALL = 0.076  # The share of that lost with each Resource held.
SPENDING_ENERGY = 0.92

DENIAL = 1.1  # The share of an Outpost's worth that a rival's losing it has.
DENIAL_OF_FAUNS = 2.8
NEW_DISTRICT = 0.44  # The chance that a new Majority is in a new District.
ENERGY_IN_REACH = 0.13
WORTH_HOLDING = 1.7
SAFETY = 0.12
PULL_NEARBY = 0.02
PULL_BESIDE = 0.12
PULL_NEXT_DOOR = 0.36
TOLL = 0.47  # The share of a Unit that the Weather is reckoned to take, in a round's first phase.
TOLL_CLOSING = 0.36

LINK = 0.4  # The share of the Region that it opens.
LINK_UNMANNED = 0.4
REFUGE_PULL = 5.6
REFUGE_SAFETY = 2.0
REFUGE_APART = 0.26
KILL = 1.3
AIRLIFT = 3.4

# What effects give as a rule.
USUAL_BOOST = 1.5
USUAL_DRONE = 4.2
USUAL_MOVE = 2.3
USUAL_COLLECT = 0.33
USUAL_OTHER = 0.05
USUAL_COLOURED = 2.0  # A factor.
PLAIN_CARD = 6.8  # A bought card is an upgrade by what it usually gives beyond this.
UPGRADE = 0.94
PRICE_PREMIUM = 0.3  # The share of Resources' spending worth that is counted in a price.

REPEAT_NOW = 0.31
REPEAT_USUAL = 0.25
PATIENCE = 0.95
EARLY_BUY = 0.21  # For each card still to be played this round.
BOOST_RESERVE = 0.32
PREPARATION = 0.55

# The rest of the Candy Boost Pack. These were set by trial, one faction or module at a time.
GOAL_OPEN = 0.2
GOAL_CHOSEN = 0.4
UNMET = 0.3  # The share of a Mission's rate that counts while its condition does not hold.
WALL = 0.9
BIG_BEN = 0.5  # For each rank of the highest penalty held.
PREY = 1.6  # Of Supremacy over a Region with Resources, to a faction that Collects only so.
GROWTH = 1.0  # More for an Outpost, to a faction that grows.
LAIR = 3.0
HIRE = 2.0  # Beyond the Mercenary's Supplies.
SIGNAL = 0.5
PASSING = 0.5  # The share of its worth that a Majority has if it lasts only for this turn.
RIVALS_OUTPOST = 0.5
LASTING = 0.25  # Of a card's lasting ability, for each card still to be played this round.
PLAIN_VALUE = 3.2  # What `card_value` gives a starting card.
PACK_UPGRADE = 0.45
FIGURE = 2.0

# What a deed is worth before any look at the board.
_DEEDS = {
    Primitive.SIGNAL: 3.0,
    Primitive.HACK: 2.4,
    Primitive.CLOAK: 1.8,
    Primitive.CONTROL_COLLECT: 1.0,
    Primitive.OPERATE: 2.5,
    Primitive.PLACE: 1.5,
}
_ANY_DEED = 0.5


def usual(primitive: int, style: int, where: int) -> float:
    """What an action gives as a rule. It is packed into the content with each effect."""
    if primitive >= FIRST_DEED:
        return _DEEDS.get(Primitive(primitive), _ANY_DEED)
    if primitive == Primitive.ACTIVATE:
        return USUAL_DRONE
    worth = USUAL_OTHER
    if primitive in (Primitive.MOVE, Primitive.COLLECT):
        worth = USUAL_MOVE if primitive == Primitive.MOVE else USUAL_COLLECT
    return worth * (USUAL_COLOURED if style or where == Where.AT_LEADER else 1.0)
