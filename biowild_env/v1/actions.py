"""The actions of v1. The rules' own keep their numbers, and each answer to an ability gets one of its own."""

from enum import IntEnum
from typing import Any

from biowild_env.constants import PLACES, ROUNDS, STANCES, Asking, Move
from biowild_env.render import questions
from biowild_env.rules.lines import foremost, position_of
from biowild_env.rules.picking import next_effect
from biowild_env.state import Content, State
from game_core.jit import inline_rule, noinline_rule
from game_core.layouts import Action


class Answer(IntEnum):
    """Where each further kind of action starts."""

    ACCEPT = Move.END
    DECLINE = ACCEPT + 1
    TAKE_OPTION = DECLINE + 1
    NEXT_OPTION = TAKE_OPTION + 1
    STOP = NEXT_OPTION + 1
    SKIP_POSITION = STOP + 1
    PICK_POSITION = SKIP_POSITION + 1  # + the round, from 0
    LAY_NEXT = PICK_POSITION + ROUNDS  # + place
    END = LAY_NEXT + PLACES


ACTIONS = (
    *questions.ACTIONS[: Move.USE],
    *(Action(f"use the ability of card {p}", ("use",)) for p in range(PLACES)),
    *(Action(f"Sacrifice card {p}", ("pay",)) for p in range(PLACES)),
    *(Action(f"target card {p}", ("target",)) for p in range(PLACES)),
    Action("accept", ("may",)),
    Action("decline", ("may",)),
    Action("take this option", ("option",)),
    Action("go on to the next option", ("option",)),
    Action("pick no more cards", ("target",)),
    Action("leave this face-down card", ("position",)),
    *(Action(f"pick the face-down card for round {r + 1}", ("position",)) for r in range(ROUNDS)),
    *(Action(f"lay card {p} next", ("reorder",)) for p in range(PLACES)),
)


@noinline_rule
def as_answer(state: State, content: Content, action: int) -> int:
    asking, no = state.running.asking, action == Move.PASS
    if asking == Asking.CONSENT:
        return (Answer.TAKE_OPTION if next_effect(state, content).detail else Answer.ACCEPT) + no
    if asking == Asking.ORDER:
        return Answer.LAY_NEXT + action // STANCES
    if no:
        return Answer.SKIP_POSITION if asking == Asking.POSITION else Answer.STOP
    if asking == Asking.POSITION:
        return Answer.PICK_POSITION + position_of(state, foremost(state, content, state.running.offered))
    return action


@inline_rule
def to_layout(seen: Any, state: State, content: Content, action: int) -> int:
    return as_answer(state, content, action) if state.running.asking else action


@inline_rule
def to_rules(seen: Any, state: State, content: Content, action: int) -> int:
    if action < Answer.ACCEPT:
        return action
    if action >= Answer.LAY_NEXT:
        place = action - Answer.LAY_NEXT
        return Move.PLACE + STANCES * place + state.stance[place]
    yes = action == Answer.ACCEPT or action == Answer.TAKE_OPTION or action >= Answer.PICK_POSITION
    return Move.DESTROY + state.running.place if yes else Move.PASS
