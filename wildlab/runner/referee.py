"""Restricted play: a referee that overrules one player's choices."""

import math
from enum import IntEnum
from typing import Any

import numpy as np

from game_core.chance import Stream, below, fraction
from game_core.contract import MAX_ACTIONS, Choices, advise, apply, list_choices
from game_core.events import Log
from game_core.game import Game
from game_core.jit import Array, Ints, Record, absent, copy, field, present, row, rule, scratch
from game_core.metrics import Restriction

_LEAST_CHANCE = 1e-12


class Ruling(IntEnum):
    FORBID = 0
    AT_RANDOM = 1
    BAN = 2
    BY_LOT = 3


class Referee(Record):
    player: int = field(np.int64)
    ruling: int = field(np.int64)
    item: int = field(np.int64)
    bundle: int = field(np.int64)
    tagged: Ints = field(np.int16, MAX_ACTIONS)  # By lot, the number of its group, from 1.


def restricting(game: Game, player: int, restriction: Restriction) -> Array:
    records = Referee.zeros()
    referee = row(records, 0)
    referee.player, referee.bundle = player, restriction.bundle
    referee.ruling = Ruling.AT_RANDOM if restriction.at_random else Ruling.FORBID
    referee.tagged[: len(game.actions)] = [restriction.tag in action.tags for action in game.actions]
    if restriction.lots:
        referee.ruling, referee.tagged = Ruling.BY_LOT, 0
        for number, group in enumerate(restriction.lots, 1):
            referee.tagged[list(group)] = number
    return records


def banning(player: int, item: int) -> Array:
    records = Referee.zeros()
    referee = row(records, 0)
    referee.player, referee.ruling, referee.item = player, Ruling.BAN, item
    return records


@rule
def permitted(state: Any, content: Any, referee: Referee, trial: Log, bundle: int, action: int) -> bool:
    if referee.ruling == Ruling.FORBID:
        return referee.tagged[action] == 0
    if referee.ruling == Ruling.AT_RANDOM:
        return referee.tagged[action] != 0 and action // referee.bundle == bundle
    after = scratch(state)
    copy(after, state)
    trial.holdings = 0
    apply(after, content, trial, action)
    for index in range(trial.holdings):
        if trial.held[index] == referee.item and trial.holder[index] == state.to_move:
            return False
    return True


@rule
def overruled(
    state: Any, content: Any, referee: Referee, trial: Log, stream: Stream, blind: bool, action: int
) -> int:
    """The action, or in place of one not permitted, the heuristic's best that is. If none is, it stands."""
    return corrected(state, content, referee, trial, stream, blind, action, absent(Choices))


@rule
def corrected(
    state: Any,
    content: Any,
    referee: Referee,
    trial: Log,
    stream: Stream,
    blind: bool,
    action: int,
    weighed: Choices,
) -> int:
    """The same. Given an expert's probabilities, it draws by those in place of the heuristic's scores."""
    choices, bundle = scratch(Choices), 0
    if referee.ruling == Ruling.AT_RANDOM or referee.ruling == Ruling.BY_LOT:
        if not referee.tagged[action]:
            return action
        list_choices(state, content, choices)
        picked = choices.action[below(stream, choices.count)]
        while referee.tagged[picked] != referee.tagged[action]:
            picked = choices.action[below(stream, choices.count)]
        if referee.ruling == Ruling.BY_LOT:
            return picked
        bundle = picked // referee.bundle
    if permitted(state, content, referee, trial, bundle, action):
        return action
    list_choices(state, content, choices)
    if not present(weighed):
        advise(state, content, choices)
    best = -np.inf
    for index in range(choices.count):
        if present(weighed):
            score = (weighed.score[index] + _LEAST_CHANCE) / (_LEAST_CHANCE - math.log1p(-fraction(stream)))
        else:
            score = fraction(stream) + (0.0 if blind else choices.score[index])
        if score > best and permitted(state, content, referee, trial, bundle, choices.action[index]):
            best, action = score, choices.action[index]
    return action
