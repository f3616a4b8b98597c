"""BioWild's two records. A set of cards is one bit for each place."""

from typing import Any

import numpy as np

from biowild_env.constants import (
    DOMAINS,
    EFFECT_ROWS,
    EFFECT_VALUES,
    MAX_CARDS,
    MAX_EFFECTS,
    MAX_NOTES,
    PLACES,
    ROUNDS,
    SEATS,
    STANCE_VALUES,
    STANCES,
    STATS,
    TRIGGERS,
)
from biowild_env.vocabulary import (
    HARMS,
    MAX_CHAIN,
    MAX_LINGERING,
    MAX_SCRIPTS,
    MAX_STEPS,
    MAX_TERMS,
    MOMENTS,
    PERIODS,
    TALLIES,
)
from game_core.chance import Stream
from game_core.contract import BaseContent, BaseState
from game_core.jit import Floats, Ints, Record, Table, copy_leading, field, inline_rule

CARD_FEATURES = STANCES * STATS + DOMAINS + 1
TEXTS = MAX_CARDS * STANCES
NO_EVENT = -1


class Term(Record):
    code: int = field(np.int8)
    a: int = field(np.int8)
    b: int = field(np.int16)


class Step(Record):
    """One instruction. `guard`, `size` and `cards` are where expressions start among the terms; 0 is none."""

    guard: int = field(np.int16)
    size: int = field(np.int16)
    cards: int = field(np.int16)
    amount: int = field(np.int16)  # If it has no `size`.
    verb: int = field(np.int8)
    whose: int = field(np.int8)  # The player or fighter, if it has no `cards`.
    stat: int = field(np.int8)  # For damage, the `Harm`s as bits.
    detail: int = field(np.int8)  # A second stat, Domains as bits, a least amount, or 1 to round up.
    # An OFFER has 1 there if it is of one option among several.
    number: int = field(np.int8)  # How many of the cards are picked. 0 takes them all.
    pick: int = field(np.int8)
    first: int = field(np.int8)  # The rounds that it lasts for, counted from this one.
    last: int = field(np.int8)
    layer: int = field(np.int8)
    scope: int = field(np.int8)
    touches: int = field(np.int8)  # The `Aspect` that it changes.
    reads: int = field(np.int8)  # Those that it reads for as long as it lasts.
    fixed: bool = field(np.bool_)  # It stays with the cards that it found, and takes in no later ones.
    recalls: bool = field(np.bool_)  # Its cards are described by those that its ability had just touched.
    price: bool = field(np.bool_)  # It is a Sacrifice without which its ability cannot be used.
    dealt: bool = field(np.bool_)  # It changes the damage that its subject deals, and not what it takes.
    racing: bool = field(np.bool_)  # It may change who is first.
    simple: bool = field(np.bool_)  # It lasts, and comes to the same in any order among other simple steps.


class Script(Record):
    """An ability that fires or is used."""

    moments: int = field(np.int32)
    subject: int = field(np.int16)  # The cards that it watches.
    guard: int = field(np.int16)  # Whether it can be used.
    first: int = field(np.int16)
    length: int = field(np.int8)
    whose: int = field(np.int8)  # The player that it watches.
    scope: int = field(np.int8)
    limit: int = field(np.int8)
    bit: int = field(np.int8)  # Its own among the card's, in `State.spent`.


class Effect(Record):
    """An effect in shorthand. The heuristic studies these, and a bonus per card is counted from them."""

    trigger: int = field(np.int8)
    primitive: int = field(np.int8)
    side: int = field(np.int8)
    stat: int = field(np.int8)
    amount: int = field(np.int8)
    condition: int = field(np.int8)
    domain: int = field(np.int8)  # The condition's Domain; for a boost, the Domain that it helps or harms.


class Boosts(Record):
    """By side (or by seat), Domain and stat: what is added to a fighter's total."""

    size: Ints = field(np.int32, SEATS, DOMAINS, STATS)


class Stance(Record):
    base: Ints = field(np.int8, STATS)
    length: int = field(np.int8)
    effects: Table[Effect] = field(Effect, MAX_EFFECTS)
    # Its effects, summed up.
    triggers: int = field(np.int16)  # One bit for each.
    counts_cards: bool = field(np.bool_)  # It has a bonus per face-up card.
    # By opposing Domain, and if second: the part of its totals that no other card has a say in.
    alone: Ints = field(np.int16, DOMAINS, SEATS, STATS)
    lasting: Boosts = field(Boosts)
    next_round: Boosts = field(Boosts)
    script_for: Ints = field(np.int16, TRIGGERS)  # For each of `triggers`, and for any ability that is used.
    # Its scripts, and its lasting steps. Those from `folded` on are summed up in the fields above as well.
    first_script: int = field(np.int16)
    last_script: int = field(np.int16)
    first_step: int = field(np.int16)
    folded: int = field(np.int16)
    last_step: int = field(np.int16)
    # What the fields above leave out.
    rich: bool = field(np.bool_)
    lasts: bool = field(np.bool_)  # It has unfolded steps that work after its own round.
    guarded: int = field(np.int8)  # As bits, the windows of an ability whose use takes more checking.
    watches: int = field(np.int32)  # The moments that it waits for.
    watches_later: int = field(np.int32)  # The same, after its own round.
    moments: int = field(np.int32)  # Those of all its scripts.


class Card(Record):
    domain: int = field(np.int8)
    row: int = field(np.int8)  # Further copies of a card come at the end of the deck, and play as the first.
    stances: Table[Stance] = field(Stance, STANCES)
    features: Floats = field(np.float32, CARD_FEATURES)  # The card as an observation shows it.


class Showing(Record):
    """How a card fights against one Domain, as the first or as the second player."""

    stats: Floats = field(np.float32, STATS)
    hindrance: Floats = field(np.float32, STATS)  # What it takes off the opposing fighter's stats.
    reveal: float = field(np.float32)  # What its abilities are worth when they fire, stats aside.
    hit: float = field(np.float32)
    block: float = field(np.float32)
    stun: float = field(np.float32)  # What its hit takes off the counter-attack.
    rage: float = field(np.float32)  # What its block adds to its counter-attack.


class Appraisal(Record):
    """What the heuristic makes of a card in one Stance, in points of damage. See `card_values.py`."""

    domain: int = field(np.int8)
    triggers: int = field(np.int16)  # One bit for each trigger that the Stance has.
    purposes: int = field(np.int8)  # What its Sacrifice ability is good for, as bits of `Purpose`.
    tie_break: float = field(np.float32)
    showings: Table[Showing] = field(Showing, DOMAINS, SEATS)
    margin: float = field(np.float32)  # Its mean lead in its own round.
    popularity: float = field(np.float32)  # How often a good player has the card in this Stance.
    # By side and card: what it is worth that this one is face up when that one fights.
    lasting: Floats = field(np.float32, SEATS, MAX_CARDS)
    next_round: Floats = field(np.float32, SEATS, MAX_CARDS)
    option: Floats = field(np.float32, ROUNDS + 1)  # Its Sacrifice ability, by the chances left to use it.
    # What its sketch leaves out, if its ability goes beyond the shorthand. See `content/sketch.py`.
    income: float = field(np.float32)  # In each later round that it is face up.
    legacy: float = field(np.float32)  # When it leaves, or the game ends.
    token_worth: float = field(np.float32)
    once: bool = field(np.bool_)  # Its `option` is for one use a game, which leaves it face up.
    timing: Floats = field(np.float32, ROUNDS)  # By round: how much more than usual it is worth then.
    foreseeable: int = field(np.int32)  # Its steps, as bits, that give a bonus known before the reveal.
    assumed: Floats = field(np.float32, STATS)  # What its `showings` have for those.


class Description(Record):
    """A card as the layout v1 shows it, in whole numbers. See `content/describe.py`."""

    stances: Ints = field(np.int8, STANCES, STANCE_VALUES)
    effects: Ints = field(np.int8, STANCES, EFFECT_ROWS, EFFECT_VALUES)


class Content(BaseContent):
    cards: int = field(np.int8)
    rounds: int = field(np.int8)
    hands: int = field(np.int8)
    kinship: bool = field(np.bool_)
    domain_bonus: Ints = field(np.int32, STATS)
    sacrifice_limit: int = field(np.int8)
    sacrifice_fighter: bool = field(np.bool_)
    rich: bool = field(np.bool_, constant=True)  # Some ability goes beyond the shorthand.
    asks_turns: bool = field(np.bool_)  # Some ability asks whether a Stance was changed.
    moves_cards: bool = field(np.bool_)  # Some ability looks at face-down cards, or moves them.
    descriptions: Table[Description] = field(Description, MAX_CARDS)
    deck: Table[Card] = field(Card, MAX_CARDS)
    features: Table[Floats] = field(np.float32, PLACES, CARD_FEATURES)  # Of the first 18, to copy at once.
    point_worth: Floats = field(np.float32, STATS)  # A point of each stat, to an average fighter.
    card_worth: float = field(np.float32)  # An average face-up card, over the rest of a hand.
    # By card, side and giver: the givers' `lasting`, over their likely Stances.
    receives: Table[Floats] = field(np.float32, MAX_CARDS, SEATS, MAX_CARDS)
    appraisals: Table[Appraisal] = field(Appraisal, MAX_CARDS, STANCES)
    # What a step is worth to its owner in each round that it lingers: in itself, and by the unit of amount.
    step_worths: Floats = field(np.float32, TEXTS * MAX_STEPS, 2)
    scripts: Table[Script] = field(Script, TEXTS * MAX_SCRIPTS)
    steps: Table[Step] = field(Step, TEXTS * MAX_STEPS)
    terms: Table[Term] = field(Term, TEXTS * MAX_TERMS + 1)


class Running(Record):
    """The ability in progress. Those that it sets off wait in the `Chain`, so one frame is enough."""

    asking: int = field(np.int8)
    seat: int = field(np.int8)
    place: int = field(np.int8)
    stance: int = field(np.int8)
    trigger: int = field(np.int8)  # The kind of event that announced it.
    step: int = field(np.int8)
    script: int = field(np.int16)
    event: int = field(np.int8)  # In the chain: what it answers.
    done: bool = field(np.bool_)  # Whether the last step did all that it was to do.
    that_much: int = field(np.int16)  # The last damage or healing.
    that_many: int = field(np.int16)  # How many cards or tokens the last step touched.
    that: int = field(np.int32)  # The cards that it last touched, or that set it off.
    # In the step at hand.
    offered: int = field(np.int32)
    picked: int = field(np.int32)
    passed: int = field(np.int32)
    position: int = field(np.int8)


class Happening(Record):
    moments: int = field(np.int32)
    cards: int = field(np.int32)
    watchers: int = field(np.int32)  # The cards that have still to answer it.
    amount: int = field(np.int16)
    seat: int = field(np.int8)  # The player that it happens to. In an attack, the defender.
    # The ability that caused it, and what that one answered.
    place: int = field(np.int8)
    script: int = field(np.int16)
    parent: int = field(np.int8)


class Chain(Record):
    """What has happened since play last stood still, and how far abilities have got in answering it."""

    length: int = field(np.int8)
    head: int = field(np.int8)
    firings: int = field(np.int8)
    place: int = field(np.int8)
    copy_next: bool = field(np.bool_)  # The card's copied ability is still to be looked at.
    script: int = field(np.int16)
    last_script: int = field(np.int16)
    subjects: int = field(np.int32)
    events: Table[Happening] = field(Happening, MAX_CHAIN)


class Lingering(Record):
    """A step that outlasts its ability."""

    cards: int = field(np.int32)  # Those that the step is fixed to, or that it recalls.
    step: int = field(np.int16)
    amount: int = field(np.int16)
    seat: int = field(np.int8)
    place: int = field(np.int8)
    first: int = field(np.int8)
    last: int = field(np.int8)


class Harming(Record):
    """What is done to one kind of damage."""

    more: int = field(np.int16)
    less: int = field(np.int16)
    least: int = field(np.int8)  # What `less` leaves.
    halvings: int = field(np.int8)
    rounds_up: bool = field(np.bool_)
    capped: bool = field(np.bool_)
    cap: int = field(np.int16)
    extra_times: int = field(np.int16)  # One less than the factor.


class Modifiers(Record):
    """What the lasting effects come to at present. All zeros if there are none."""

    rules: Ints = field(np.int64, SEATS)  # A bit for each `Verb` that holds for a player or their fighter.
    reads: int = field(np.int8)  # As bits of `Aspect`.
    bonus: Ints = field(np.int32, SEATS, STATS)  # Beyond the tables. It holds unless they read the stats.
    extra_attacks: Ints = field(np.int8, SEATS)
    harming: Table[Harming] = field(Harming, SEATS, HARMS)  # By the player who takes it.
    no_gains: Ints = field(np.int8, SEATS)  # Stats, as bits.
    no_losses: Ints = field(np.int8, SEATS)
    # Sets of cards.
    indestructible: int = field(np.int32)
    unsacrificeable: int = field(np.int32)
    unflippable: int = field(np.int32)
    immune: int = field(np.int32)
    blank: int = field(np.int32)


class Note(Record):
    round: int = field(np.int8)
    moment: int = field(np.int8)  # The phase, counted on through the second player's turn.
    opposing: bool = field(np.bool_)  # The other seat did it.
    kind: int = field(np.int8)
    card: int = field(np.int8)  # 1 + its place. Face down: its round, + ROUNDS in the opposing line.


class Memory(Record):
    """What one seat has seen of the choices and the chance in combat."""

    digest: Any = field(np.uint64)  # Of what it has no more room for, and of earlier hands.
    length: int = field(np.int8)
    notes: Table[Note] = field(Note, MAX_NOTES)


class History(Record):
    """This hand so far. A card in a Stance is 1 + 2 × its place + the Stance, and a set of rounds is bits."""

    laid: Ints = field(np.int8, SEATS, ROUNDS)
    revealed: Ints = field(np.int8, SEATS, ROUNDS)
    turned: Ints = field(np.int16, SEATS)
    firsts: int = field(np.int16)  # The rounds in which seat 1 won the initiative.
    memories: Table[Memory] = field(Memory, SEATS)


class PlainState(BaseState):
    """All that the rules use in a deck of shorthand. It leads the state, to be copied or stored alone.

    So the bytes after it may be another game's, and only code under `content.rich` may touch them.
    """

    next_deal: Stream = field(Stream)  # Apart from `chance`, so that no coin toss shifts a later deal.
    phase: int = field(np.int8)
    hand: int = field(np.int8)
    round: int = field(np.int8)
    first: int = field(np.int8)
    attacker: int = field(np.int8)
    running: Running = field(Running)
    # By place.
    card: Ints = field(np.int8, PLACES)
    stance: Ints = field(np.int8, PLACES)
    # By seat.
    line: Ints = field(np.int8, SEATS, ROUNDS)
    placed: Ints = field(np.int8, SEATS)
    fighter: Ints = field(np.int8, SEATS)
    triggers: Ints = field(np.int16, SEATS)  # The fighter's, while it stands.
    domain: Ints = field(np.int8, SEATS)  # The fighter's.
    sacrifices: Ints = field(np.int8, SEATS)  # In this turn.
    unplaced: Ints = field(np.int32, SEATS)
    unrevealed: Ints = field(np.int32, SEATS)
    face_up: Ints = field(np.int32, SEATS)
    damage_dealt: Ints = field(np.int32, SEATS)
    total: Ints = field(np.int32, SEATS, STATS)
    # The boosts of the face-up cards and the changes that abilities have made, by how long they hold.
    lasting: Boosts = field(Boosts)
    this_round: Boosts = field(Boosts)
    next_round: Boosts = field(Boosts)
    # Sets of cards: by Domain, and the revealed ones by the Sacrifice trigger of their present Stance.
    of_domain: Ints = field(np.int32, DOMAINS)
    having: Ints = field(np.int32, TRIGGERS)
    # By seat, in its turn and in answer: abilities that it can pay for.
    usable: Ints = field(np.int32, SEATS, 2)
    stage: int = field(np.int8)  # The moments of this turn that have been announced, as bits of `Stage`.
    strikes: int = field(np.int8)  # In this turn.
    uses: Ints = field(np.int8, SEATS)  # In this turn, of abilities whose price is no Sacrifice.
    locked: int = field(np.int8)  # The seats, as bits, that have no say in their next card's Stance.
    # Sets of cards.
    destroyed: int = field(np.int32)
    sacrificed: int = field(np.int32)
    gone: Ints = field(np.int32, SEATS)
    copying: int = field(np.int32)
    seen: int = field(np.int32)  # Face-down cards whose position the opponent knows.
    seen_stance: int = field(np.int32)
    domain_changes: Ints = field(np.int32, DOMAINS)  # Where a card's Domains differ from the printed one.


class State(PlainState):
    """The further fields serve abilities that go beyond the shorthand."""

    modified: bool = field(np.bool_)  # There may be lasting effects that no table sums up.
    racing: bool = field(np.bool_)  # Initiative is to be settled again.
    revived: int = field(np.int8)  # The seats whose fighter has fallen and returned in this round.
    turned: int = field(np.int8)  # The seats that have changed it. Secret until the reveal.
    lingering_count: int = field(np.int8)
    watched: int = field(np.int32)  # The moments that some card may be waiting for.
    watched_later: int = field(np.int32)
    # Sets of cards.
    waiting: Ints = field(np.int32, MOMENTS)  # Those that may wait for it after their own round.
    boosting: int = field(np.int32)  # With folded steps that work after their own round.
    modifying: int = field(np.int32)  # With unfolded lasting steps.
    modifying_later: int = field(np.int32)
    guarded: Ints = field(np.int32, 2)  # By window, as `usable`.
    copying_briefly: int = field(np.int32)  # Until the round ends.
    # By place.
    revealed_in: Ints = field(np.int8, PLACES)
    copied: Ints = field(np.int8, PLACES)  # 2 × card + Stance.
    tokens: Ints = field(np.int8, PLACES)
    # In this round and in this hand; by place; for each Stance and for a copied text: a bit for each script.
    spent: Ints = field(np.int8, 2, PLACES, STANCES + 1)
    # The changes in `this_round` and `next_round`: by round, seat, maker's side, whether a loss, and stat.
    changes: Ints = field(np.int16, 2, SEATS, SEATS, 2, STATS)
    tallies: Ints = field(np.int16, PERIODS, SEATS, TALLIES)
    modifiers: Modifiers = field(Modifiers)
    lingering: Table[Lingering] = field(Lingering, MAX_LINGERING)
    chain: Chain = field(Chain)
    history: History = field(History)  # Only code under `remembers` may touch it. No rule depends on it.


PLAIN_BYTES = PlainState.dtype.itemsize
POSITION_BYTES = State.dtype.itemsize - History.dtype.itemsize


@inline_rule
def copy_plain(target: State, source: State) -> None:
    copy_leading(target, source, PLAIN_BYTES)
    target.remembers = False


@inline_rule
def copy_position(target: State, source: State) -> None:
    """All but the history: for trying moves."""
    copy_leading(target, source, POSITION_BYTES)
    target.remembers = False


@inline_rule
def rival(seat: int) -> int:
    return seat ^ 1


@inline_rule
def card_at(state: State, content: Content, place: int) -> Card:
    return content.deck[state.card[place]]


@inline_rule
def stance_at(state: State, content: Content, place: int) -> Stance:
    return card_at(state, content, place).stances[state.stance[place]]


@inline_rule
def standing(state: State, seat: int) -> bool:
    """Whether a seat's fighter has been neither Sacrificed nor Destroyed."""
    return state.face_up[seat] >> state.fighter[seat] & 1 != 0


@inline_rule
def copied_by(state: State, content: Content, place: int) -> Stance:
    return content.deck[state.copied[place] >> 1].stances[state.copied[place] & 1]


@inline_rule
def controller(state: State, place: int) -> int:
    """The seat that has a card, or that had it last."""
    return (state.face_up[1] | state.gone[1] | state.unrevealed[1]) >> place & 1


@inline_rule
def holds(state: State, seat: int, verb: int) -> bool:
    """Whether a lasting effect is in force for a player, or for their fighter."""
    return state.modifiers.rules[seat] >> verb & 1 != 0


@inline_rule
def in_domain(state: State, domain: int) -> int:
    return state.of_domain[domain] ^ state.domain_changes[domain]


@inline_rule
def may_be_sacrificed(state: State, content: Content, seat: int) -> int:
    spared = state.modifiers.unsacrificeable * content.rich
    spared |= 0 if content.sacrifice_fighter else 1 << state.fighter[seat]
    return state.face_up[seat] & ~spared
