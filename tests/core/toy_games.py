"""Two tiny games, written against the contract from outside Wildlab's packages.

Dare is competitive. Each seat has a secret die, and two turns in which to wait, to bank points or to call.
A call ends the game at once, so a later seat may never get a choice. Die plus bank wins.

Relay is co-operative. The seats add to one total, and win by stopping on a target that only seat 0 knows.

Both leave `to_move` past the last seat when they end there, which the contract allows.
"""

from enum import IntEnum

import numpy as np

from game_core.chance import draw
from game_core.contract import BaseContent, BaseState, Rules, offer
from game_core.events import HAS_ITEM, NOBODY, NOTHING, USES_ITEM, Log, report
from game_core.game import Action, Entry, Game, Setup, Source
from game_core.jit import Ints, absent, field, row, rule
from game_core.observation import BaseObservation, block

MOST_SEATS = 5
FACES = 4
SOLO_TARGET = 3


class Dare(IntEnum):
    WAIT = 0
    CALL = 1
    BANK_ONE = 2  # On a first turn only.
    BANK_TWO = 3  # On a second turn only.


class Relay(IntEnum):
    ADD_ONE = 0
    ADD_TWO = 1
    STOP = 2  # Once the total could be the target.


class EventKind(IntEnum):
    ROLL = 0 | HAS_ITEM
    MOVE = 1 | USES_ITEM
    TARGET = 2


class Flaw(IntEnum):
    """Ways to break Dare. They are content, so that a broken game compiles nothing more."""

    NONE = 0
    OBSERVATION_LEAKS = 1
    HEURISTIC_LEAKS = 2
    POINTS_LEAK = 3
    RENDERING_LEAKS = 4
    TIES_ALL_WIN = 5
    FORCED_MOVE = 6
    OUT_OF_BOUNDS = 7
    OVER_AT_ONCE = 8


class Content(BaseContent):
    flaw: int = field(np.int8)


class Toy(Setup):
    rules = (Entry("Everything", "rule", Source.STAND_IN),)

    def __init__(self, seats=2, flaw=Flaw.NONE):
        self.seats, self.flaw = seats, flaw
        self.settings = {"seats": seats}

    def build(self):
        records = Content.zeros()
        content = row(records, 0)
        content.seats, content.flaw = self.seats, self.flaw
        return records

    def narrate(self, event):
        return f"{event.kind.name} by seat {event.seat}"

    def files(self):
        return {}


class DareState(BaseState):
    lap: int = field(np.int8)
    die: Ints = field(np.int8, MOST_SEATS)
    bank: Ints = field(np.int8, MOST_SEATS)


class DareObservation(BaseObservation):
    die = block(high=FACES - 1)
    lap = block(high=2)
    bank = block(MOST_SEATS, high=3)


@rule
def dare_reset(state, content, log):
    for seat in range(content.seats):
        state.die[seat] = draw(state.chance, log, FACES)
        report(log, EventKind.ROLL, seat, state.die[seat], 0, 0, 1 << seat)
    state.finished = content.flaw == Flaw.OVER_AT_ONCE


@rule
def dare_legal(state, content, choices):
    offer(choices, Dare.WAIT)
    if content.flaw != Flaw.FORCED_MOVE:
        offer(choices, Dare.CALL)
        offer(choices, Dare.BANK_ONE + state.lap)


@rule
def dare_apply(state, content, log, action: int):
    report(log, EventKind.MOVE, state.to_move, FACES, 0, action)
    state.bank[state.to_move] += max(action - Dare.CALL, 0)
    state.to_move += 1
    if action == Dare.CALL or (state.to_move == content.seats and state.lap == 1):
        state.finished = True
    elif state.to_move == content.seats:
        state.to_move = 0
        state.lap = 1


@rule
def dare_observe(state, content, seat: int, seen):
    seen.die = state.die[0 if content.flaw == Flaw.OBSERVATION_LEAKS else seat]
    seen.lap = -1 if content.flaw == Flaw.OUT_OF_BOUNDS else state.lap
    for other in range(content.seats):
        seen.bank[other] = state.bank[other]


@rule
def dare_redeal(state, content, seat: int):
    for other in range(content.seats):
        if other != seat:
            state.die[other] = draw(state.chance, absent(Log), FACES)


@rule
def dare_outcome(state, content, result):
    """Alone, a seat has a target to reach."""
    shown = state.finished or content.flaw == Flaw.POINTS_LEAK
    best = SOLO_TARGET if content.seats == 1 else 0
    for seat in range(content.seats):
        result.points[seat] = state.bank[seat] + shown * state.die[seat]
        best = max(best, result.points[seat])
    winners = 0
    for seat in range(content.seats):
        winners += result.points[seat] == best
    if winners == 0 or content.flaw == Flaw.TIES_ALL_WIN:
        winners = 1
    for seat in range(content.seats):
        result.share[seat] = (result.points[seat] == best) / winners


@rule
def dare_advise(state, content, choices):
    """Bank, and never call."""
    peek = state.die[0] if content.flaw == Flaw.HEURISTIC_LEAKS else 0
    for index in range(choices.count):
        choices.score[index] = 2 * (choices.action[index] >= Dare.BANK_ONE) + peek


class DareSetup(Toy):
    items = (
        *(Entry(f"Face {face}", "die", Source.STAND_IN) for face in range(FACES)),
        Entry("Turn", "move", Source.STAND_IN),
    )

    @property
    def game(self):
        return DARE

    def render(self, state, seat):
        everything = seat is None or self.flaw == Flaw.RENDERING_LEAKS
        return f"dice {state.die if everything else state.die[seat]}, banks {state.bank}"


DARE = Game(
    name="dare",
    title="Dare",
    state=DareState,
    observation=DareObservation,
    rules=Rules(dare_reset, dare_legal, dare_apply, dare_observe, dare_redeal, dare_outcome, dare_advise),
    actions=[Action(move.name) for move in Dare],
    events=EventKind,
    setup=DareSetup,
    variants=({"seats": 1}, {"seats": 3}, {"seats": 5}),
)

LOWEST_TARGET = 4
LIMIT = LOWEST_TARGET + FACES


class RelayState(BaseState):
    target: int = field(np.int8)
    total: int = field(np.int8)


class RelayObservation(BaseObservation):
    target = block(high=LIMIT)
    total = block(high=LIMIT + 1)


@rule
def relay_reset(state, content, log):
    state.target = LOWEST_TARGET + draw(state.chance, log, FACES)
    report(log, EventKind.TARGET, NOBODY, NOTHING, state.target, 0, 1)


@rule
def relay_legal(state, content, choices):
    offer(choices, Relay.ADD_ONE)
    offer(choices, Relay.ADD_TWO)
    if state.total >= LOWEST_TARGET:
        offer(choices, Relay.STOP)


@rule
def relay_apply(state, content, log, action: int):
    if action != Relay.STOP:
        state.total += action + 1
    state.to_move += 1
    state.finished = action == Relay.STOP or state.total >= LIMIT
    if not state.finished:
        state.to_move %= content.seats


@rule
def relay_observe(state, content, seat: int, seen):
    seen.total = state.total
    seen.target = state.target if seat == 0 else 0


@rule
def relay_redeal(state, content, seat: int):
    if seat != 0:
        state.target = LOWEST_TARGET + draw(state.chance, absent(Log), FACES)


@rule
def relay_outcome(state, content, result):
    for seat in range(content.seats):
        result.points[seat] = state.total
        result.share[seat] = state.total == state.target


@rule
def relay_advise(state, content, choices):
    """Seat 0 stops on the target. Otherwise, creep up."""
    best = Relay.STOP if state.to_move == 0 and state.total == state.target else Relay.ADD_ONE
    for index in range(choices.count):
        choices.score[index] = 2 * (choices.action[index] == best)


class RelaySetup(Toy):
    items = ()

    @property
    def game(self):
        return RELAY

    def render(self, state, seat):
        return f"total {state.total}, target {'?' if seat else state.target}"


RELAY = Game(
    name="relay",
    title="Relay",
    state=RelayState,
    observation=RelayObservation,
    rules=Rules(
        relay_reset, relay_legal, relay_apply, relay_observe, relay_redeal, relay_outcome, relay_advise
    ),
    actions=[Action(move.name) for move in Relay],
    events=EventKind,
    setup=RelaySetup,
    cooperative=True,
    variants=({"seats": 1}, {"seats": 3}),
)
