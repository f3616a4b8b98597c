"""The kernels behind the batch and every environment: advance many games by one choice each."""

from enum import IntEnum
from typing import Annotated, Any, TypeAlias

import numpy as np

from game_core.batch.portions import PORTION, next_portion, take_ticket
from game_core.batch.slots import Slot, wait_for_python
from game_core.chance import AGENT_LANE, REDEAL_LANE, SEATING_LANE, Stream, below, fraction, next_bits, start
from game_core.contract import (
    Choices,
    ObservationLayout,
    Outcome,
    States,
    Variants,
    advise,
    begin,
    content_of,
    list_choices,
    margin,
    outcome,
    redeal,
)
from game_core.events import MAX_SEATS, NOBODY, Log
from game_core.jit import (
    SEATS,
    SOME,
    Array,
    Floats,
    Ints,
    Record,
    copy_leading,
    field,
    inline_rule,
    kernel,
    noinline_rule,
    optional_row,
    overlay,
    present,
    reads,
    row,
    rule,
    scratch,
    writes,
)
from game_core.jit.hardware import prefetch
from game_core.jit.memory import copy_past_cache
from game_core.layouts import show, to_layout, to_rules
from game_core.players import Players, Seats, play_compiled, take_seats

MAX_DEALS = 1000
MAX_OPPONENTS = 64
_AHEAD = 2  # The slots between the one in play and the one being fetched.
_STREAM_BYTES = Stream.dtype.itemsize
_FETCHED_ROW = 512  # Bytes. The processor foresees the need for shorter ones.
# Rows so long, in a batch so large, are made in the cache and then written past it.
_LONG_ROW, _LARGE_BATCH = 2**13, 2**24  # Bytes.
_NO_VIEWERS, _NO_REWARDS, _NO_ENDINGS = np.zeros(0, np.int64), np.zeros(0), np.zeros((0, 0), np.bool_)


class Order(IntEnum):
    """What a slot is to do when it gets no action."""

    RESET = -1
    SKIP = -2


class Flag(IntEnum):
    """What `advance` has to tell Python, as the bits of its result."""

    FINISHED = 1
    ILLEGAL = 2
    OPPONENT_TO_MOVE = 4
    NO_CHOICE = 8


class Seating(Record):
    """Who plays, and how they are rewarded. The learner is player 0."""

    player: Ints = field(np.int8, MAX_SEATS)
    rotation: int = field(np.int8)  # NOBODY: drawn for each game.
    every_seat: bool = field(np.bool_)  # The caller holds all seats, and sees as the seat to move.
    cooperative: bool = field(np.bool_)
    dense: bool = field(np.bool_)
    restart: bool = field(np.bool_)  # An action sent to a finished game starts the next one.
    patient: bool = field(np.bool_)  # A game without a choice is not passed over.
    stepped_bytes: int = field(np.int64)  # If not 0, only so much of a state is its own.
    remembers: bool = field(np.bool_)
    # If `variants` is not 0, each game draws one of so many contents, from `first_variant` on.
    variants: int = field(np.int64)
    first_variant: int = field(np.int64)
    # If `opponents` is not 0, each game draws one of so many for all the players but the learner.
    opponents: int = field(np.int64)
    opponent: Ints = field(np.int8, MAX_OPPONENTS)  # A `Player` for each.
    shares: Floats = field(np.float64, MAX_OPPONENTS)  # Their probabilities, each with those before it.


class Queue(Record):
    """The slots of a portion that have something to do."""

    count: int = field(np.int64)
    starts: int = field(np.int64)  # So many of them start a game.
    slot: Ints = field(np.uint32, PORTION + 1)


@inline_rule
def drawn_variant(slot: Slot, seating: Seating) -> int:
    """For the slot's next game."""
    stream = scratch(Stream)
    start(stream, slot.seed, slot.game + 1, SEATING_LANE)
    next_bits(stream)  # The seat's.
    return seating.first_variant + below(stream, seating.variants)


@inline_rule
def drawn_opponent(slot: Slot, seating: Seating) -> int:
    stream, opponent = scratch(Stream), 0
    start(stream, slot.seed, slot.game, SEATING_LANE)
    next_bits(stream)  # The seat's, and the variant's.
    next_bits(stream)
    point = fraction(stream)
    while opponent + 1 < seating.opponents and point >= seating.shares[opponent]:
        opponent += 1
    return opponent


@rule
def start_game(state: Any, content: Any, log: Log, slot: Slot, seats: Seats, seating: Seating) -> None:
    slot.game += 1
    slot.offender = NOBODY
    slot.fresh = True
    slot.asked = slot.moves = 0
    rotation = seating.rotation
    if rotation == NOBODY:
        stream = scratch(Stream)
        start(stream, slot.seed, slot.game, SEATING_LANE)
        rotation = below(stream, content.seats)
    for seat in range(content.seats):
        start(seats.streams[seat], slot.seed, slot.game, AGENT_LANE + seat)
    for seat in range(content.seats * seating.dense):
        seats.paid[seat] = 0
    dealt = scratch(state) if seating.stepped_bytes else state  # `begin` clears a whole record.
    if present(log):
        log.draws = 0  # Each game follows the script from its start.
    begin(dealt, content, log, slot.seed, slot.game, rotation)
    dealt.remembers = seating.remembers
    copy_leading(state, dealt, seating.stepped_bytes)


@rule
def play_on(
    state: Any, content: Any, log: Log, slot: Slot, seats: Seats, seating: Seating, action: int
) -> None:
    """Take the action, if there is one, then let compiled opponents play until Python is needed."""
    players = scratch(Players)
    take_seats(state, content, seating.player, players)
    if seating.opponents:
        slot.opponent = drawn_opponent(slot, seating)
        for seat in range(content.seats):
            if seat != state.rotation:
                players.in_seat[seat] = seating.opponent[slot.opponent]
    play_compiled(state, content, log, seats, players, action)


@rule
def carry_out(
    state: Any, content: Any, log: Log, slot: Slot, seats: Seats, seating: Seating, order: int
) -> int:
    """A game that ends before the caller has had a choice is passed over."""
    for _ in range(MAX_DEALS):
        if order == Order.RESET:
            start_game(state, content, log, slot, seats, seating)
        play_on(state, content, log, slot, seats, seating, order)
        if not (slot.fresh and state.finished) or seating.patient:
            return 0
        order = Order.RESET
    return Flag.NO_CHOICE


@rule
def hand_over(state: Any, slot: Slot, seats: Seats, seating: Seating, seat_count: int) -> None:
    """Settle who in Python is to see the position."""
    slot.over = state.finished
    if slot.over and not 0 <= state.to_move < seat_count:
        state.to_move = slot.viewer  # A finished game need name no seat, but somebody has to see it.
    slot.waiting = False
    slot.viewer = state.to_move if seating.every_seat else state.rotation
    if not (slot.over or slot.viewer == state.to_move):
        wait_for_python(slot, seats, state.to_move)


@rule
def forfeit(result: Outcome, seats: int, offender: int, cooperative: bool) -> None:
    for seat in range(seats):
        result.share[seat] = 0.0 if cooperative or seat == offender else 1 / (seats - 1)


@rule
def reward(result: Outcome, slot: Slot, seats: Seats, seating: Seating, seat_count: int, seat: int) -> float:
    if seating.dense:
        return gain_in_lead(result, slot, seats, seating, seat_count, seat)
    return 2 * result.share[seat] - 1


@noinline_rule
def gain_in_lead(
    result: Outcome, slot: Slot, seats: Seats, seating: Seating, seat_count: int, seat: int
) -> float:
    lead = margin(result, seat_count, seat, seating.cooperative)
    if slot.offender != NOBODY:
        lead = max(lead, 1) if result.share[seat] > 0 else min(lead, -1)
    gain = lead - seats.paid[seat]
    seats.paid[seat] = lead
    return gain


@inline_rule
def queue_up(queue: Queue, slots: Array, orders: Array, restart: bool, first: int, end: int) -> None:
    """Games that start come first, so that the processor foresees which do."""
    count = 0
    for wanted in (True, False):
        queue.starts = count
        for i in range(first, end):
            starting = (orders[i] == Order.RESET) | (row(slots, i).over & restart)
            queue.slot[count] = i
            count += (starting == wanted) & (orders[i] != Order.SKIP)
    queue.count = count


@inline_rule
def mark_choices(seen: Any, state: Any, content: Any, choices: Choices, mask: Array, shown: Array) -> None:
    for action in range(len(mask)):
        mask[action] = 0
    for action in range(len(shown)):
        shown[action] = 0
    if not state.finished:
        list_choices(state, content, choices)
        for index in range(choices.count):
            action = to_layout(seen, state, content, choices.action[index]) & 0xFFFF  # So not negative.
            mask[action] = shown[action] = 1


Observations: TypeAlias = Annotated[Array, writes(np.float32, "games", "observed")]
Masks: TypeAlias = Annotated[Array, writes(np.int8, "games", "actions")]
Points: TypeAlias = Annotated[Array, writes(np.int64, "games", SEATS)]
ByGame: TypeAlias = Annotated[Array, reads(np.int64, "games")]


@kernel("its environments")
def advance(
    states: Annotated[Array, writes("state", "games", strided=True)],
    contents: Variants,
    logs: Annotated[Array, writes(Log, 1, optional=True)],
    slots: Annotated[Array, writes(Slot, "games")],
    books: Annotated[Array, writes(Seats, "games")],
    seatings: Annotated[Array, reads(Seating, 1)],
    layout: ObservationLayout,
    orders: ByGame,
    masks: Masks,
    observations: Observations,
    rewards: Annotated[Array, writes(np.float64, "games", SEATS)],
    points: Points,
    shown_masks: Masks,
    taken: Annotated[Array, writes(np.int64, SOME)],
    viewers: Annotated[Array, writes(np.int64, "games", optional=True)] = _NO_VIEWERS,
    own_rewards: Annotated[Array, writes(np.float64, "games", optional=True)] = _NO_REWARDS,
    endings: Annotated[Array, writes(np.bool_, 2, "games", optional=True)] = _NO_ENDINGS,
) -> int:
    """Carry out each slot's order. `masks` comes in as the last call left it, and says what is legal.

    Threads share the work by calling this at once with the same `taken`: see `portions.py`.
    The last three are all empty, or get each game's viewer, that seat's reward, and whether the game is over
    and whether by a masked action.
    Unless each game draws one, the slots take the `contents` in turn, whose number is then a power of two.
    The states may be packed: see `store.py`.
    """
    seating, log = row(seatings, 0), optional_row(logs, 0)
    choices, result, queue = scratch(Choices), scratch(Outcome), scratch(Queue)
    stepped_bytes = seating.stepped_bytes or states.itemsize
    size, draft = observations.strides[0], scratch(row(layout, 0))
    drafting = size >= _LONG_ROW and size * len(states) >= _LARGE_BATCH
    third, fetching = 0 if drafting else size // 3, size + stepped_bytes >= _FETCHED_ROW
    streams = row(contents, 0).seats * _STREAM_BYTES
    flags, home = 0, take_ticket(taken)
    while True:
        first, end = next_portion(taken, home, len(states))
        if first == end:
            return flags
        queue_up(queue, slots, orders, seating.restart, first, end)
        for place in range(queue.count):
            i, coming = queue.slot[place], queue.slot[min(place + _AHEAD, queue.count - 1)]
            state, slot, seats, order = row(states, i), row(slots, i), row(books, i), orders[i]
            # A large batch outgrows the cache. A coming row is asked for in parts, to arrive while rules run.
            prefetch(books, coming, 0, streams)
            if fetching:
                prefetch(states, coming, 0, stepped_bytes)
                prefetch(states, coming, stepped_bytes - 1, stepped_bytes)  # A row may start within a line.
                prefetch(observations, coming, 0, third)
            starting, variant = place < queue.starts, i & (len(contents) - 1)
            if seating.variants:
                variant = drawn_variant(slot, seating) if starting else int(state.variant)
            content, settled = row(contents, variant), slot.over and not starting
            seen = draft if drafting else overlay(row(layout, 0), observations, i)
            if starting or (not settled and masks[i, order]):
                action = Order.RESET if starting else to_rules(seen, state, content, order)
                flags |= carry_out(state, content, log, slot, seats, seating, action)
                state.variant = variant if seating.variants else 0 if starting else state.variant
            elif not settled:
                slot.offender = state.to_move
                state.finished = True
                flags |= Flag.ILLEGAL
            hand_over(state, slot, seats, seating, content.seats)
            flags |= slot.over * Flag.FINISHED | slot.waiting * Flag.OPPONENT_TO_MOVE

            if fetching:
                prefetch(observations, coming, third, 2 * third)
            show(seen, state, content, slot.viewer)
            if drafting:
                copy_past_cache(overlay(row(layout, 0), observations, i), draft)
            if fetching:
                prefetch(observations, coming, 2 * third, 3 * third)
                prefetch(masks, coming, 0, masks.shape[1])
                prefetch(shown_masks, coming, 0, masks.shape[1])
            mark_choices(seen, state, content, choices, masks[i], shown_masks[i])

            outcome(state, content, result)
            if slot.offender != NOBODY:
                forfeit(result, content.seats, slot.offender, seating.cooperative)
            paying = (slot.over or seating.dense) and not (settled or slot.waiting or slot.fresh > slot.over)
            for seat in range(content.seats):
                points[i, seat] = result.points[seat]
                rewards[i, seat] = (
                    reward(result, slot, seats, seating, content.seats, seat) if paying else 0.0
                )
            slot.fresh &= slot.waiting
            if len(viewers) and len(own_rewards) and len(endings):
                viewers[i], own_rewards[i] = slot.viewer, rewards[i, slot.viewer & MAX_SEATS - 1]
                endings[0, i], endings[1, i] = slot.over, slot.offender != NOBODY


@kernel("looking at positions")
def look(
    states: States, contents: Variants, layout: ObservationLayout, seats: ByGame, observations: Observations
) -> None:
    for i in range(len(states)):
        state = row(states, i)
        show(overlay(row(layout, 0), observations, i), state, content_of(contents, state), seats[i])


@kernel("the heuristic's advice")
def score(
    states: States, contents: Variants, scores: Annotated[Array, writes(np.float32, "games", "actions")]
) -> None:
    choices = scratch(Choices)
    for i in range(len(states)):
        state = row(states, i)
        if not state.finished:
            list_choices(state, content_of(contents, state), choices)
            advise(state, content_of(contents, state), choices)
            for index in range(choices.count):
                scores[i, choices.action[index]] = choices.score[index]


@kernel("redealing")
def redraw(
    states: States,
    contents: Variants,
    seats: ByGame,
    seeds: Annotated[Array, reads(np.uint64, "games")],
    deals: ByGame,
    points: Points,
) -> None:
    result = scratch(Outcome)
    for i in range(len(states)):
        state = row(states, i)
        content = content_of(contents, state)
        if not state.finished:
            start(state.chance, seeds[i], deals[i], REDEAL_LANE)
            redeal(state, content, seats[i])
            outcome(state, content, result)
            for seat in range(content.seats):
                points[i, seat] = result.points[seat]


@kernel("listing legal actions")
def mark_legal(states: States, contents: Variants, masks: Masks) -> None:
    choices = scratch(Choices)
    for i in range(len(states)):
        state = row(states, i)
        if not state.finished:
            list_choices(state, content_of(contents, state), choices)
            for index in range(choices.count):
                masks[i, choices.action[index]] = 1


@kernel("numbering its actions")
def renumber(
    states: States,
    contents: Variants,
    layout: ObservationLayout,
    numbers: Annotated[Array, writes(np.int16, "games", "actions of the rules")],
) -> None:
    """Write the layout's number for each legal action of the rules."""
    choices = scratch(Choices)
    for i in range(len(states)):
        state = row(states, i)
        if not state.finished:
            content = content_of(contents, state)
            list_choices(state, content, choices)
            for index in range(choices.count):
                action = choices.action[index]
                numbers[i, action] = to_layout(row(layout, 0), state, content, action)
