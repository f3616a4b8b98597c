"""Which row of the network holds what: first the shared rows, and then a block for each card of the deck."""

from enum import IntEnum

from biowild_env.constants import DOMAINS, MAX_CARDS, ROUNDS, SEATS, STANCES, STATS
from game_core.jit import inline_rule
from game_core.jit.vectors import WIDTH

MAX_HANDS = 3
GAPS = 16  # The classes of an Attack less a Defence.
TEXT_ROWS = -(-MAX_CARDS * STANCES // WIDTH)  # For a table with a cell for each card and Stance.
FIGHTING_ROWS = 5  # One that always counts, and one for each case of who hits.
MOMENTS = 8  # The four windows, for the first player and for the second.
CUES, CUE_VALUES = 7, 16
CUE_ROWS = CUES * MOMENTS * CUE_VALUES // WIDTH


class Net(IntEnum):
    """The networks that read a position between rounds. Each input has a row for each."""

    VALUE = 0
    CLASH = 1
    NEXT_CARD = 2  # This and the next have a lane for each opposing card.
    NEXT_STANCE = 3


NETS = len(Net)


class Laying(IntEnum):
    """The networks that read a line being laid. They have a lane for each card."""

    CARD = 0
    STANCE = 1


LAYINGS = len(Laying)


class Deed(IntEnum):
    """The choices in combat whose worth is read from the cues of the fight."""

    USE = 0
    CONSENT = 1
    NAME_FIGHTER = 2  # + side


DEEDS = Deed.NAME_FIGHTER + SEATS


class Shared(IntEnum):
    # Inputs between rounds.
    ROUND = 0
    HANDS_LEFT = ROUND + NETS * ROUNDS
    DAMAGE = HANDS_LEFT + NETS * MAX_HANDS  # By side, here and below.
    PROMISED = DAMAGE + NETS * SEATS  # Then by Domain and stat.
    LOCKED = PROMISED + NETS * SEATS * DOMAINS * STATS
    # Further inputs of a clash.
    GAP = LOCKED + NETS * SEATS  # Then by who is first, and the class.
    ATTACK = GAP + SEATS * 2 * GAPS
    # Of a line being laid.
    POSITION = ATTACK + SEATS
    # Heads, by round.
    VALUE_HEAD = POSITION + LAYINGS * ROUNDS
    CLASH_HEAD = VALUE_HEAD + 2 * ROUNDS
    # Single weights. By the rounds left: how widely the result may stray from a value, and from a clash's.
    SPREAD = CLASH_HEAD + 2 * ROUNDS
    # By round: how far the opponent's Stance follows what is best against our very card.
    READING = SPREAD + 2
    CUES = READING + 1  # By deed.
    END = CUES + DEEDS * CUE_ROWS


class OfCard(IntEnum):
    # Inputs between rounds. Only its owner knows the first three.
    POSITION = 0
    NEXT = POSITION + NETS * ROUNDS
    LAID_IN_B = NEXT + NETS
    SEEN = LAID_IN_B + NETS  # By side, here and below. Then by whether it comes next.
    IN_HAND = SEEN + NETS * SEATS * 2
    FOUGHT_LAST = IN_HAND + NETS * SEATS
    GONE = FOUGHT_LAST + NETS * SEATS
    TOKENS = GONE + NETS * SEATS
    SPENT = TOKENS + NETS * SEATS
    FACE_UP = SPENT + NETS * SEATS  # Then by Stance, here and below.
    COPIED = FACE_UP + NETS * SEATS * STANCES
    LINGERING_ROUNDS = COPIED + NETS * SEATS * STANCES
    LINGERING_AMOUNT = LINGERING_ROUNDS + NETS * SEATS * STANCES
    FIGHTING = LINGERING_AMOUNT + NETS * SEATS * STANCES  # In a clash.
    TURNED = FIGHTING + SEATS * STANCES * FIGHTING_ROWS  # By Stance alone.
    # Inputs of a line being laid. The first is by side, and then as it is or scaled by the position.
    UNPLACED = TURNED + STANCES
    PREVIOUS = UNPLACED + LAYINGS * SEATS * 2
    # Single weights, by Stance.
    MATCHUP = PREVIOUS + LAYINGS  # Then by opposing card and Stance.
    NAMING = MATCHUP + STANCES * TEXT_ROWS  # Then by the side, card and Stance that its ability names.
    NAMED = NAMING + STANCES * SEATS * TEXT_ROWS  # Then by the question, its side and the round.
    CUES = NAMED + STANCES  # Then by deed.
    END = CUES + STANCES * DEEDS * CUE_ROWS


@inline_rule
def of_card(card: int, row: int) -> int:
    return Shared.END + card * OfCard.END + row
