"""Leduc poker (Southey and others, 2005), with the actions and the observation that OpenSpiel gives it."""

from enum import IntEnum
from typing import Any

import numpy as np

from game_core.chance import pick
from game_core.contract import BaseContent, BaseState, Choices, Outcome, Rules, offer_each
from game_core.events import NOBODY, NOTHING, Log, report
from game_core.game import Action, Entry, Event, Game, Setup, Source
from game_core.jit import Array, Floats, Ints, absent, field, row, rule
from game_core.observation import BaseObservation, block
from game_core.registry import register_env
from game_core.settings import BaseSettings

SEATS, CARDS, ROUNDS, MOST_RAISES, MOST_MOVES, MOST_CHIPS = 2, 6, 2, 2, 4, 13
DECK = (1 << CARDS) - 1
NAMES = "J♠", "J♥", "Q♠", "Q♥", "K♠", "K♥"


class Move(IntEnum):
    FOLD = 0
    CALL = 1  # With nothing to pay, a check.
    RAISE = 2


class EventKind(IntEnum):
    MOVE = 0  # The detail is the move.
    SHOW = 1  # The detail is the public card.


class State(BaseState):
    """Card c has the rank c // 2."""

    card: Ints = field(np.int8, SEATS)
    public: int = field(np.int8)
    round: int = field(np.int8)
    raises: int = field(np.int8)
    folded: int = field(np.int8)
    chips: Ints = field(np.int8, SEATS)  # In the pot.
    moves: int = field(np.int8)  # Of this round.
    betting: Ints = field(np.int8, ROUNDS, MOST_MOVES, 2)  # For each move: was it a call, and was it a raise?


class Content(BaseContent):
    pass


class Observation(BaseObservation):
    seat: Floats = block(SEATS)
    card: Floats = block(CARDS)
    public: Floats = block(CARDS)
    betting: Floats = block(ROUNDS, MOST_MOVES, 2)


@rule
def reset(state: State, content: Content, log: Log) -> None:
    state.card[0] = pick(state.chance, log, DECK)
    state.card[1] = pick(state.chance, log, DECK ^ 1 << state.card[0])
    state.chips[0] = state.chips[1] = 1
    state.folded = NOBODY


@rule
def legal(state: State, content: Content, choices: Choices) -> None:
    may_fold, may_raise = state.raises > 0, state.raises < MOST_RAISES
    offer_each(choices, 0, may_fold << Move.FOLD | 1 << Move.CALL | may_raise << Move.RAISE)


@rule
def apply(state: State, content: Content, log: Log, action: int) -> None:
    """A raise is 2 in the first round and 4 in the second. A call ends the round, unless it opens it."""
    seat, raised = state.to_move, action == Move.RAISE
    report(log, EventKind.MOVE, seat, NOTHING, 0, action)
    if action == Move.FOLD:
        state.folded, state.finished = seat, True
        return
    state.betting[state.round, state.moves, action - Move.CALL] = 1
    state.chips[seat] = state.chips[1 - seat] + raised * (2 + 2 * state.round)
    state.raises += raised
    state.moves += 1
    state.to_move = 1 - seat
    if raised or state.moves == 1:
        return
    if state.round == 1:
        state.finished = True
        return
    state.round, state.raises, state.moves, state.to_move = 1, 0, 0, 0
    state.public = pick(state.chance, log, DECK ^ 1 << state.card[0] ^ 1 << state.card[1])
    report(log, EventKind.SHOW, NOBODY, NOTHING, 0, state.public)


@rule
def observe(state: State, content: Content, seat: int, seen: Observation) -> None:
    seen.seat[seat] = seen.card[state.card[seat]] = 1
    seen.public[state.public] = state.round
    for round in range(ROUNDS):
        for move in range(MOST_MOVES):
            for kind in range(2):
                seen.betting[round, move, kind] = state.betting[round, move, kind]


@rule
def redeal(state: State, content: Content, seat: int) -> None:
    unseen = DECK ^ 1 << state.card[seat] ^ state.round << state.public
    state.card[1 - seat] = pick(state.chance, absent(Log), unseen)


@rule
def strength(state: State, seat: int) -> int:
    """A pair beats any single card."""
    rank = state.card[seat] >> 1
    return rank + CARDS * (state.round and rank == state.public >> 1)


@rule
def outcome(state: State, content: Content, result: Outcome) -> None:
    """Poker is played for chips, so a share grows with them. A reward is the chips won, divided by 13."""
    won = 0
    if state.finished:
        lead = strength(state, 0) - strength(state, 1) if state.folded == NOBODY else 2 * state.folded - 1
        won = ((lead > 0) - (lead < 0)) * min(state.chips[0], state.chips[1])
    result.points[0], result.points[1] = won, -won
    result.share[0] = 0.5 + won * (0.5 / MOST_CHIPS)
    result.share[1] = 1 - result.share[0]


@rule
def advise(state: State, content: Content, choices: Choices) -> None:
    """The heuristic leans towards folding a Jack, calling with a Queen, and raising with anything better."""
    for index in range(choices.count):
        choices.score[index] = -0.8 * abs(choices.action[index] - min(strength(state, state.to_move), 2))


class Leduc(Setup):
    seats, items = SEATS, ()
    rules = (Entry("Betting", "rule", Source.USER, "Each of two rounds allows two raises."),)

    def __init__(self, **given: Any) -> None:
        self.game, self.settings = GAME, BaseSettings.read(None, given, []).model_dump()

    def build(self) -> Array:
        records = Content.zeros()
        row(records, 0).seats = SEATS
        return records

    def render(self, state: Any, seat: int | None) -> str:
        cards = [NAMES[card] if seat in (own, None) else "??" for own, card in enumerate(state.card)]
        lines = [f"Seat {own} has {cards[own]}, and {state.chips[own]} in the pot." for own in range(SEATS)]
        return "\n".join([*lines, f"The public card is {NAMES[state.public] if state.round else '??'}."])

    def narrate(self, event: Event) -> str:
        if event.kind is EventKind.SHOW:
            return f"The public card is {NAMES[event.detail]}."
        return f"Seat {event.seat} {Move(event.detail).name.lower()}s."

    def files(self) -> dict[str, str]:
        return {}


GAME = Game(
    name="leduc",
    title="Leduc poker",
    state=State,
    observation=Observation,
    rules=Rules(reset, legal, apply, observe, redeal, outcome, advise),
    actions=[Action(move.name.title()) for move in Move],
    events=EventKind,
    setup=Leduc,
    inlined=True,
)
register_env("Leduc-v0", "leduc")
