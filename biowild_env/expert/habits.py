"""A glance at a choice in combat: tables that rate each action without trying it.

They learn from the search, which in turn tries only what they rate highly.
"""

import numpy as np

from biowild_env.constants import ROUNDS, SEATS, STANCES, Asking, Move, Stat
from biowild_env.expert.layout import (
    CUE_ROWS,
    CUE_VALUES,
    CUES,
    DEEDS,
    MOMENTS,
    TEXT_ROWS,
    Deed,
    OfCard,
    Shared,
    of_card,
)
from biowild_env.expert.stances import gap_class
from biowild_env.state import Content, State, controller, rival
from game_core.contract import Choices
from game_core.jit import Ints, Record, count, field, inline_rule, rule, scratch
from game_core.jit.vectors import WIDTH
from game_core.network import Gradient, Network, blame_weight, weight

WINDOW_OF = (0, 0, 0, 0, 0, 0, 1, 2, 2, 3, 3)  # By phase.


class Cells(Record):
    count: int = field(np.int64)
    of: Ints = field(np.int64, CUES + 4)


class Cues(Record):
    """The fight, as offsets into a table. 1 is added to the first if the card concerned is the fighter."""

    of: Ints = field(np.int64, CUES)


@inline_rule
def read_cues(state: State, content: Content, network: Network, cues: Cues) -> None:
    seat, other = state.to_move, rival(state.to_move)
    left = min(content.rounds - 1 - state.round, 7)
    cues.of[0] = 2 * (seat == state.attacker) + 4 * (state.usable[other, 1] != 0) + 8 * (left == 0)
    for side in range(SEATS):
        attack = state.total[seat ^ side, Stat.ATTACK]
        cues.of[1 + side] = gap_class(attack - state.total[other ^ side, Stat.DEFENCE])
        cues.of[3 + side] = min(int(5 * attack / network.unit), CUE_VALUES - 1)
    hits = cues.of[1] >= CUE_VALUES // 2 if seat == state.attacker else cues.of[2] >= CUE_VALUES // 2
    cues.of[5] = 2 * left + hits
    cues.of[6] = min(count(state.face_up[seat]), 7) + 8 * (state.usable[other, 0] != 0)
    moment = 2 * WINDOW_OF[state.phase] + (seat == state.first)
    for cue in range(CUES):
        cues.of[cue] += (cue * MOMENTS + moment) * CUE_VALUES


@inline_rule
def add_cell(cells: Cells, row: int, offset: int) -> None:
    cells.of[cells.count] = row * WIDTH + offset
    cells.count += 1


@inline_rule
def find_cells(state: State, content: Content, cues: Cues, action: int, cells: Cells) -> None:
    """The weights whose sum is an action's logit. Passing has none."""
    cells.count, seat, asking = 0, state.to_move, state.running.asking
    if action == Move.PASS:
        return
    place = state.running.place if asking else action - Move.USE
    stance = state.running.stance if asking else state.stance[place]
    deed: int = Deed.CONSENT if asking else Deed.USE
    if asking and asking != Asking.CONSENT and asking != Asking.POSITION:
        named = (
            action >> 1
            if asking == Asking.ORDER
            else action - (Move.PAY if action < Move.DESTROY else Move.DESTROY)
        )
        side = controller(state, named) ^ seat
        hidden = state.unrevealed[rival(seat)] >> named & 1
        its = 0 if hidden else state.stance[named]
        naming = OfCard.NAMING + TEXT_ROWS * (SEATS * stance + side)
        add_cell(cells, of_card(state.card[place], naming), STANCES * state.card[named] + its)
        question = (asking != Asking.PAYMENT) + (asking == Asking.ORDER)
        index = (question * SEATS + side) * ROUNDS + state.round
        add_cell(cells, of_card(state.card[named], OfCard.NAMED + its), index)
        if named != state.fighter[seat ^ side]:
            return
        deed = Deed.NAME_FIGHTER + side
    own = of_card(state.card[place], OfCard.CUES + CUE_ROWS * (DEEDS * stance + deed))
    fighting = place == state.fighter[seat]
    for cue in range(CUES):
        add_cell(cells, own, cues.of[cue] + (fighting and cue == 0))
    add_cell(cells, Shared.CUES + CUE_ROWS * deed, cues.of[0] + fighting)
    add_cell(cells, Shared.CUES + CUE_ROWS * deed, cues.of[5])


@rule
def glance(state: State, content: Content, network: Network, choices: Choices) -> int:
    """Score each choice with its logit. Returns the index of the highest."""
    cues, cells, best = scratch(Cues), scratch(Cells), 0
    read_cues(state, content, network, cues)
    for index in range(choices.count):
        find_cells(state, content, cues, choices.action[index], cells)
        logit = 0.0
        for cell in range(cells.count):
            logit += weight(network, cells.of[cell])
        choices.score[index] = logit
        if choices.score[index] > choices.score[best]:
            best = index
    return best


@rule
def blame_habit(
    state: State, content: Content, network: Network, gradient: Gradient, action: int, error: float
) -> None:
    cues, cells = scratch(Cues), scratch(Cells)
    read_cues(state, content, network, cues)
    find_cells(state, content, cues, action, cells)
    for cell in range(cells.count):
        blame_weight(gradient, cells.of[cell], error)
