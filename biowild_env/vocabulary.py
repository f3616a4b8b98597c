"""The instructions that abilities are made of, and how many of them fit."""

from enum import IntEnum

# For one Stance.
MAX_SCRIPTS = 6
MAX_STEPS = 24
MAX_TERMS = 128
# For a game in progress.
MAX_LINGERING = 24  # Effects in force that outlast the ability which made them.
MAX_CHAIN = 24  # Things that happen, and that abilities wait for, in one chain of abilities.
MAX_FIRINGS = 99  # Abilities in one chain.
MAX_USES = 9  # A player's attacks in one turn, and uses of abilities that need no Sacrifice.
MAX_AMOUNT = 9999
MAX_DAMAGE = 10**9
LAST_CARD = -1  # As the distances of `Code.AHEAD`.


class Whose(IntEnum):
    """As an ability's owner sees it. The first two are `Side`."""

    OWN = 0
    OPPOSING = 1
    BOTH = 2
    ITSELF = 3  # For a step: the card that has the ability.


class Moment(IntEnum):
    """What an ability waits for."""

    # Things that happen to cards.
    REVEAL = 0
    ATTACK = 1  # Just before the comparison.
    HIT = 2
    MISS = 3
    AFTER_ATTACK = 4
    DESTROYED = 5
    SACRIFICED = 6
    TURNED_DOWN = 7
    FLIPPED = 8  # By its own player.
    # The same comparisons, for the defender.
    ATTACKED = 9
    STRUCK = 10
    BLOCK = 11
    # Things that happen to players.
    DAMAGED = 12
    HEALED = 13
    TURN_START = 14
    TURN_END = 15
    # Points of the game.
    ROUND_START = 16
    ROUND_END = 17
    GAME_END = 18
    # Windows in which its owner may choose to use it.
    OWN_TURN = 19
    ANSWER = 20


MOMENTS = len(Moment)
LEAVING = 1 << Moment.DESTROYED | 1 << Moment.SACRIFICED | 1 << Moment.TURNED_DOWN
DEFENDING = 1 << Moment.ATTACKED | 1 << Moment.STRUCK | 1 << Moment.BLOCK
OF_CARDS = (1 << Moment.DAMAGED) - 1
OF_PLAYERS = (1 << Moment.ROUND_START) - (1 << Moment.DAMAGED)


class Scope(IntEnum):
    """When a card's ability works."""

    FIGHTER = 0
    FACE_UP = 1
    NEXT_ROUND = 2  # Face up, in the round after its own.


class Limit(IntEnum):
    NONE = 0
    ROUND = 1
    GAME = 2


class Verb(IntEnum):
    """What a step does. Those before DAMAGE last for a time, and the rest are over at once."""

    # To a fighter's stats.
    CHANGE = 0
    SET_BASE = 1
    SET = 2
    MULTIPLY = 3
    HALVE = 4
    AT_MOST = 5
    AT_LEAST = 6
    SWAP = 7  # Two of its own stats.
    EXCHANGE = 8  # One stat with the other fighter.
    NO_GAINS = 9
    NO_LOSSES = 10
    # To its bonuses.
    NO_BOOSTS = 11
    NO_DOMAIN_BONUS = 12
    DOMAIN_BONUS = 13
    MULTIPLY_DOMAIN_BONUS = 14
    # To initiative.
    FIRST = 15
    LAST = 16
    WIN_TIES = 17
    SLOWER_FIRST = 18
    # To its attacks.
    NO_ATTACK = 19
    ATTACKS = 20
    ATTACK_AGAIN = 21
    ALWAYS_HIT = 22
    NEVER_HIT = 23
    HIT_ON_TIE = 24
    UNPREVENTABLE = 25
    # To damage.
    MORE_DAMAGE = 26
    LESS_DAMAGE = 27
    MULTIPLY_DAMAGE = 28
    HALVE_DAMAGE = 29
    CAP_DAMAGE = 30
    SHIELD = 31  # Prevents so much damage, and is then used up.
    WARD = 32  # Prevents damage once.
    # To players.
    NO_HEALING = 33
    NO_TURNING = 34  # The next card, between rounds.
    MUST_TURN = 35
    SACRIFICE_IN_ANSWER = 36
    WIN_DRAWS = 37
    # To face-up cards.
    NO_DESTROY = 38
    NO_SACRIFICE = 39
    NO_FLIP = 40
    IMMUNE = 41
    BLANK = 42
    ADD_DOMAINS = 43
    SET_DOMAINS = 44

    # To players.
    DAMAGE = 45
    HEAL = 46
    REORDER = 47
    SHUFFLE = 48
    # To the course of the ability.
    JUMP = 49
    OFFER = 50  # Jumps if it is declined.
    SPEND = 51  # The one use that a limit allows.
    TOSS = 52
    # To cards.
    SACRIFICE = 53
    DESTROY = 54
    TURN_DOWN = 55
    FLIP = 56
    REVIVE = 57
    TAKE = 58
    GIVE = 59
    COPY = 60  # Their ability, to the own fighter.
    ADD_TOKENS = 61
    REMOVE_TOKENS = 62
    SELECT = 63
    LOOK = 64
    SWAP_PLACES = 65
    POSTPONE = 66
    ADVANCE = 67


class Layer(IntEnum):
    """The order in which lasting effects are worked out. Each sees the outcome of those before it."""

    IMMUNITY = 0
    BLANKING = 1
    NATURE = 2  # Domains, and which bonuses count.
    BONUS = 3
    TOTAL = 4  # Setting, multiplying and swapping.
    # The same two for effects that read a total, which they find as the layers above leave it.
    DEPENDENT_BONUS = 5
    DEPENDENT_TOTAL = 6
    RULE = 7


LAYERS = len(Layer)


class Aspect(IntEnum):
    """As bits, what a step changes or reads. Lasting effects are worked out anew only if they read it."""

    BOARD = 1  # The cards in play and the effects in force. All lasting effects depend on it.
    STATS = 2  # Totals.
    SCORE = 4  # Damage, and all else that attacks and healing add to.
    DETAILS = 8  # Tokens, and face-down cards.
    INITIATIVE = 16  # Who is first, and the Speeds that decided it.


class Pick(IntEnum):
    """Who says which of several cards a step is for."""

    OWNER = 0
    OPPONENT = 1
    CHANCE = 2
    UP_TO = 3  # The owner, who may stop early.


class Harm(IntEnum):
    """Where damage comes from, as the player who takes it sees it."""

    ATTACK = 0
    OPPOSING_ABILITY = 1
    OWN_ABILITY = 2


HARMS = len(Harm)


class Tally(IntEnum):
    """What is counted for each player, for abilities that look back."""

    DAMAGE = 0  # Dealt.
    HEALING = 1
    HITS = 2
    BLOCKS = 3
    SACRIFICES = 4
    LOSSES = 5  # Own cards Destroyed.
    TURNS = 6  # Choices to turn the next card, between rounds.
    FIRSTS = 7


class Period(IntEnum):
    THIS_ROUND = 0
    LAST_ROUND = 1
    SO_FAR = 2


TALLIES = len(Tally)
PERIODS = len(Period)


class Code(IntEnum):
    """The terms of an expression, in postfix order. A value is a number or a set of cards."""

    END = 0
    # These add a value. `a` is a `Whose` where they need one.
    NUMBER = 1
    ITSELF = 2
    THAT = 3
    FIGHTER = 4  # Fallen or not.
    FACE_UP = 5
    PREVIOUS = 6
    AHEAD = 7  # The face-down cards whose distances are the bits of `b`.
    GONE = 8
    DESTROYED = 9
    SACRIFICED = 10
    PLAYED = 11
    BESIDE = 12  # Revealed cards. The bits of `b`: before it, after it.
    PAYABLE = 13  # What could be Sacrificed, if `b` more Sacrifices are allowed.
    ROUND = 14
    ROUNDS_LEFT = 15
    AGE = 16  # Rounds since this card's own.
    TALLY = 17
    FIRST = 18
    THAT_MUCH = 19
    THAT_MANY = 20
    DONE = 21
    HAS_ATTACKED = 22
    # These change the last value.
    OF_DOMAIN = 23
    IN_STANCE = 24
    WITH_ABILITY = 25
    WITH_TOKENS = 26
    KIN = 27  # All cards that share a Domain with it.
    SAME_STANCE = 28
    BETTER = 29  # All cards whose Domain has the advantage over it.
    HIGHEST = 30  # `a` is the stat and `b` a `Reading`, here and in the next two.
    LOWEST = 31
    STAT = 32
    OLDEST = 33
    NEWEST = 34
    COUNT = 35
    DOMAINS = 36
    TOKENS = 37
    NOT = 38
    # These join the last two.
    STAT_AT_LEAST = 39
    AND = 40
    OR = 41
    WITHOUT = 42
    PLUS = 43
    MINUS = 44
    TIMES = 45
    DIVIDE = 46
    MIN = 47
    MAX = 48
    AT_LEAST = 49
    EQUAL = 50


class Reading(IntEnum):
    """Which value of a stat is meant."""

    CURRENT = 0  # A standing fighter's total; otherwise as printed.
    BASE = 1
    TOTAL = 2  # A fighter's total, even if it has fallen.
    OTHER_STANCE = 3
