"""Goofspiel with hidden bids and random prizes, as OpenSpiel's turn-based form has it."""

from enum import IntEnum
from typing import Any

import numpy as np
from pydantic import Field

from game_core.chance import pick
from game_core.contract import BaseContent, BaseState, Choices, Outcome, Rules, offer_each
from game_core.events import NOBODY, NOTHING, Log, report
from game_core.game import Action, Entry, Event, Game, Setup, Source
from game_core.jit import Array, Floats, Ints, absent, clear, field, lowest, members, row, rule
from game_core.observation import BaseObservation, block
from game_core.settings import BaseSettings

SEATS, MOST_CARDS = 2, 13


class EventKind(IntEnum):
    WIN = 0  # The amount is the prize. A tie has no seat.


class State(BaseState):
    """Card c is worth c + 1. A set of cards is the bits of one number."""

    hand: Ints = field(np.int16, SEATS)
    prizes: int = field(np.int16)  # Those still face down.
    prize: int = field(np.int8)
    bid: int = field(np.int8)  # Seat 0's, until seat 1 has chosen.
    turn: int = field(np.int8)  # From 1.
    points: Ints = field(np.int8, SEATS)
    bid_in: Ints = field(np.int8, SEATS, MOST_CARDS)  # The turn in which each card was bid.
    result: Ints = field(np.int8, SEATS, MOST_CARDS)  # 1 if that bid won, and -1 if it lost.
    shown_in: Ints = field(np.int8, MOST_CARDS)  # The turn in which each prize came up.


class Content(BaseContent):
    cards: int = field(np.int8)


class Observation(BaseObservation):
    """All that a seat has seen, by card."""

    prize: Floats = block(MOST_CARDS)
    shown_in: Floats = block(MOST_CARDS, high=MOST_CARDS)
    bid_in: Floats = block(MOST_CARDS, high=MOST_CARDS)
    result: Floats = block(MOST_CARDS, low=-1)


@rule
def show_prize(state: State, log: Log) -> None:
    state.prize = pick(state.chance, log, state.prizes)
    state.prizes ^= 1 << state.prize
    state.turn += 1
    state.shown_in[state.prize] = state.turn


@rule
def spend(state: State, seat: int, card: int, against: int, turn: int) -> None:
    state.hand[seat] ^= 1 << card
    state.bid_in[seat, card], state.result[seat, card] = turn, (card > against) - (card < against)


@rule
def settle(state: State, log: Log, first: int, second: int) -> None:
    """The higher bid takes the prize. After a tie, nobody does."""
    for seat, card, other in ((0, first, second), (1, second, first)):
        spend(state, seat, card, other, state.turn)
        state.points[seat] += (card > other) * (state.prize + 1)
    report(log, EventKind.WIN, NOBODY if first == second else int(second > first), NOTHING, state.prize + 1)


@rule
def reset(state: State, content: Content, log: Log) -> None:
    state.hand[0] = state.hand[1] = state.prizes = (1 << content.cards) - 1
    show_prize(state, log)


@rule
def legal(state: State, content: Content, choices: Choices) -> None:
    offer_each(choices, 0, state.hand[state.to_move])


@rule
def apply(state: State, content: Content, log: Log, action: int) -> None:
    if state.to_move == 0:
        state.bid, state.to_move = action, 1
        return
    settle(state, log, state.bid, action)
    state.bid = state.to_move = 0
    show_prize(state, log)
    if not state.prizes:  # Each seat has one card left, and so no choice.
        settle(state, log, lowest(state.hand[0]), lowest(state.hand[1]))
        state.finished = True


@rule
def observe(state: State, content: Content, seat: int, seen: Observation) -> None:
    for card in range(MOST_CARDS):
        seen.prize[card] = card == state.prize
        seen.shown_in[card] = state.shown_in[card]
        seen.bid_in[card] = state.bid_in[seat, card]
        seen.result[card] = state.result[seat, card]


@rule
def guess_bids(state: State, content: Content, seat: int) -> bool:
    """Give the rival bids that fit the results so far, those with the fewest options first.

    Any bids that fit may come out, though not all equally often.
    """
    rival = 1 - seat
    state.hand[rival] = (1 << content.cards) - 1
    clear(state.bid_in[rival])
    clear(state.result[rival])
    for own in members(state.hand[rival] ^ state.hand[seat]):
        if state.result[seat, own] == 0:
            spend(state, rival, own, own, state.bid_in[seat, own])
    for low in range(content.cards):
        high = content.cards - 1 - low
        for own, result, fitting in ((low, 1, (1 << low) - 1), (high, -1, -2 << high)):
            if state.result[seat, own] == result:
                if not state.hand[rival] & fitting:
                    return False
                card = pick(state.chance, absent(Log), state.hand[rival] & fitting)
                spend(state, rival, card, own, state.bid_in[seat, own])
    return True


@rule
def redeal(state: State, content: Content, seat: int) -> None:
    while not guess_bids(state, content, seat):
        pass
    if seat == state.to_move == 1:
        state.bid = pick(state.chance, absent(Log), state.hand[0])


@rule
def outcome(state: State, content: Content, result: Outcome) -> None:
    for seat in range(SEATS):
        lead = state.points[seat] - state.points[1 - seat]
        result.points[seat], result.share[seat] = state.points[seat], ((lead > 0) + (lead >= 0)) / 2


@rule
def advise(state: State, content: Content, choices: Choices) -> None:
    """The heuristic bids the card nearest to the prize's worth."""
    for index in range(choices.count):
        choices.score[index] = -abs(choices.action[index] - state.prize)


class Settings(BaseSettings):
    cards: int = Field(default=13, ge=2, le=MOST_CARDS, description="The cards in each hand, and the prizes.")


class Goofspiel(Setup):
    seats, items = SEATS, ()
    rules = (
        Entry("Bids", "rule", Source.USER, "Both seats learn who won a prize, but not with which card."),
    )

    def __init__(self, **given: Any) -> None:
        self.game, self.settings = GAME, Settings.read(None, given, []).model_dump()

    def build(self) -> Array:
        records = Content.zeros()
        content = row(records, 0)
        content.seats, content.cards = SEATS, self.settings["cards"]
        return records

    def render(self, state: Any, seat: int | None) -> str:
        lines = [f"The prize is {state.prize + 1}. Points: {state.points[0]} to {state.points[1]}."]
        for shown in range(SEATS) if seat is None else [seat]:
            lines.append(f"Seat {shown} holds {[card + 1 for card in members(state.hand[shown])]}.")
        return "\n".join(lines)

    def narrate(self, event: Event) -> str:
        return f"{'Nobody' if event.seat == NOBODY else f'Seat {event.seat}'} wins the {event.amount}."

    def files(self) -> dict[str, str]:
        return {}


GAME = Game(
    name="goofspiel",
    title="Goofspiel",
    state=State,
    observation=Observation,
    rules=Rules(reset, legal, apply, observe, redeal, outcome, advise),
    actions=[Action(f"Bid {card + 1}") for card in range(MOST_CARDS)],
    events=EventKind,
    setup=Goofspiel,
    settings=Settings,
    variants=[{"cards": 4}],
    inlined=True,
)
