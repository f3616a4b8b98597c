"""Search for the choice of a Stance: each likely clash is played out by the rules."""

from typing import Any

import numpy as np

from biowild_env.constants import STANCES, Move
from biowild_env.expert.stances import Outlook, weigh_clashes
from biowild_env.expert.tactics import Effort, Search, copy_state, explore, open_search
from biowild_env.rules.lines import position_of
from biowild_env.state import Content, State, rival
from game_core.chance import REDEAL_LANE, start
from game_core.contract import redeal
from game_core.jit import rule, scratch
from game_core.network import Network

UNLIKELY = 0.01
TRUST = 0.7  # In a clash as played. Its estimate keeps the rest, since that averages over chance.


@rule
def play_clashes(
    state: State, content: Content, network: Network, seat: int, seed: Any, effort: Effort, outlook: Outlook
) -> None:
    world, trial, search, other = scratch(State), scratch(State), scratch(Search), rival(seat)
    mine = state.line[seat, state.round]
    for index in range(outlook.rivals):
        place = outlook.place[index]
        copy_state(world, state, content)
        start(world.chance, seed, index, REDEAL_LANE)
        redeal(world, content, seat)
        world.line[other, position_of(world, place)] = world.line[other, state.round]
        world.line[other, state.round], world.to_move = place, 1
        open_search(world, content, network, seat, 1 << mine | 1 << place, search)
        search.steps = effort.steps
        for its in range(STANCES):
            chance = outlook.chance[index] * (outlook.in_b[index] if its else 1 - outlook.in_b[index])
            for stance in range(STANCES if chance > UNLIKELY or state.round + 1 == content.rounds else 0):
                copy_state(trial, world, content)
                trial.stance[mine], trial.stance[place] = stance, its
                if content.rich:
                    trial.turned |= (stance != state.stance[mine]) << seat
                clash = outlook.clashes[index, its, stance]
                played = explore(trial, content, network, search, effort, Move.KEEP_STANCE, -np.inf)
                clash.value += TRUST * (played - clash.value)
    weigh_clashes(state, content, network, outlook)
