"""Choices in combat: alpha-beta search to the end of the round, by the game's own rules.

It is a limited discrepancy search. A line of play may depart from the habits' first choices only as far
as its `slack` allows, in logits.
"""

from typing import Any

import numpy as np

from biowild_env.constants import PLACES, Phase
from biowild_env.expert.habits import glance
from biowild_env.expert.layout import Net
from biowild_env.expert.value import (
    describe_hands,
    describe_line,
    describe_promises,
    describe_table,
    future,
    lead_of,
)
from biowild_env.state import Content, State, copy_plain, copy_position
from game_core.chance import REDEAL_LANE, start
from game_core.contract import Choices, Outcome, apply, list_choices, outcome, redeal
from game_core.events import Log
from game_core.jit import Floats, Ints, Record, Table, absent, count, field, inline_rule, rule, scratch
from game_core.jit.vectors import WIDTH, load, store
from game_core.network import Inputs, Network, layer

MAX_ANSWERS = PLACES + 2
MAX_DEPTH = 16
A_DEPARTURE = 0.5  # The slack that each costs, beside its gap in logits.
A_WIN = 0.1  # In units: what it adds to the final lead.
PATIENCE = 0.004  # What an action must gain over the first of the list, which is passing if that is legal.


class Effort(Record):
    at_root: float = field(
        np.float64
    )  # The slack among the actions to choose from, and in what follows each.
    below: float = field(np.float64)
    worlds: int = field(np.int64)  # The guesses that are averaged, if chance or a hidden card has a say.
    steps: int = field(np.int64)  # Shared among the actions tried.
    window: float = field(np.float64)  # An action this far behind the best needs no exact value.
    spent: int = field(np.int64)  # The steps taken so far.


class Frame(Record):
    """A position in which several actions are tried."""

    state: State = field(State)
    count: int = field(np.int64)
    tried: int = field(np.int64)
    action: Ints = field(np.int64, MAX_ANSWERS)
    slack: Floats = field(np.float64, MAX_ANSWERS)
    best: float = field(np.float64)
    alpha: float = field(np.float64)
    beta: float = field(np.float64)


class Search(Record):
    seat: int = field(np.int64)
    hand: int = field(np.int64)
    round: int = field(np.int64)
    steps: int = field(np.int64)  # For each action tried. After that many, the habits finish its round.
    guessed: bool = field(np.bool_)
    chance: Any = field(np.uint64)
    seen: int = field(np.int64)
    hands: Floats = field(np.float32, WIDTH)  # The face-down cards' part of the value's layer.
    frames: Table[Frame] = field(Frame, MAX_DEPTH)


class Verdict(Record):
    """By the index of the choice."""

    value: Floats = field(np.float64, MAX_ANSWERS)
    tried: int = field(np.int64)  # As bits.


@inline_rule
def set_effort(effort: Effort, at_root: float, below: float, steps: int, worlds: int) -> None:
    effort.at_root, effort.below, effort.steps, effort.worlds = at_root, below, steps, worlds
    effort.window, effort.spent = 2 * PATIENCE, 0


@inline_rule
def copy_state(target: State, source: State, content: Content) -> None:
    if content.rich:
        copy_position(target, source)
    else:
        copy_plain(target, source)


@inline_rule
def open_search(
    world: State, content: Content, network: Network, seat: int, coming: int, search: Search
) -> None:
    """`coming` has this round's fighters, if they are still face down."""
    search.seat, search.hand, search.round = seat, world.hand, world.round
    search.chance, search.seen, search.guessed = world.chance.position, world.seen, False
    if world.round + 1 < content.rounds:
        inputs = scratch(Inputs)
        inputs.count = 0
        describe_line(world, content, seat, world.round + 1, inputs)
        describe_hands(world, content, seat, world.round + 1, coming, inputs)
        store(search.hands, layer(network, inputs, Net.VALUE))


@rule
def evaluate(trial: State, content: Content, network: Network, search: Search) -> float:
    """Once the round is over. If neither seat may choose a Stance, the rules have gone on into the next."""
    lead, coming = lead_of(trial, network, search.seat), trial.round + (trial.phase > Phase.REVEAL)
    if trial.finished:
        result = scratch(Outcome)
        outcome(trial, content, result)
        return lead + A_WIN * (2 * result.share[search.seat] - 1)
    if trial.hand != search.hand or coming == content.rounds:
        return lead
    search.guessed |= trial.chance.position != search.chance or trial.seen != search.seen
    inputs = scratch(Inputs)
    inputs.count = 0
    describe_table(trial, content, network, search.seat, inputs)
    describe_promises(trial.next_round, network, search.seat, inputs)
    if content.rich and (content.moves_cards or content.asks_turns or coming != search.round + 1):
        describe_line(trial, content, search.seat, coming, inputs)
        describe_hands(trial, content, search.seat, coming, 0, inputs)
        return lead + future(network, coming, layer(network, inputs, Net.VALUE))
    return lead + future(network, coming, load(search.hands) + layer(network, inputs, Net.VALUE))


@inline_rule
def list_departures(choices: Choices, best: int, slack: float, frame: Frame) -> None:
    """The first choice, and then the others that the slack allows, the likeliest first."""
    frame.action[0], frame.slack[0], frame.count = choices.action[best], slack, 1
    for index in range(choices.count):
        left = slack - A_DEPARTURE - (choices.score[best] - choices.score[index])
        if left >= 0 and index != best:
            place = frame.count
            while frame.slack[place - 1] < left:
                frame.action[place], frame.slack[place] = frame.action[place - 1], frame.slack[place - 1]
                place -= 1
            frame.action[place], frame.slack[place] = choices.action[index], left
            frame.count += 1


@rule
def explore(
    trial: State,
    content: Content,
    network: Network,
    search: Search,
    effort: Effort,
    action: int,
    alpha: float,
) -> float:
    """An action's value, or a bound on it that is below `alpha`. It uses the trial up."""
    choices, depth, beta, slack, steps = scratch(Choices), 0, np.inf, effort.below, search.steps
    while True:
        apply(trial, content, absent(Log), action)
        steps, effort.spent = steps - 1, effort.spent + 1
        if not trial.finished and trial.round == search.round and trial.hand == search.hand:
            list_choices(trial, content, choices)
            best = glance(trial, content, network, choices)
            action = choices.action[best]
            if slack >= A_DEPARTURE and steps > 0 and depth < MAX_DEPTH:
                frame = search.frames[depth]
                list_departures(choices, best, slack, frame)
                if frame.count > 1:
                    copy_state(frame.state, trial, content)
                    frame.tried, frame.alpha, frame.beta = 1, alpha, beta
                    frame.best = -np.inf if trial.to_move == search.seat else np.inf
                    depth += 1
            continue
        value = evaluate(trial, content, network, search)
        while depth:
            frame = search.frames[depth - 1]
            if frame.state.to_move == search.seat:
                frame.best, frame.alpha = max(frame.best, value), max(frame.alpha, value)
            else:
                frame.best, frame.beta = min(frame.best, value), min(frame.beta, value)
            if frame.tried < frame.count and frame.alpha < frame.beta and steps > 0:
                break
            value, depth = frame.best, depth - 1
        if not depth:
            return value
        frame = search.frames[depth - 1]
        copy_state(trial, frame.state, content)
        action, slack, alpha, beta = (
            frame.action[frame.tried],
            frame.slack[frame.tried],
            frame.alpha,
            frame.beta,
        )
        frame.tried += 1


@rule
def choose_in_combat(
    state: State,
    content: Content,
    network: Network,
    seed: Any,
    effort: Effort,
    choices: Choices,
    verdict: Verdict,
) -> int:
    """The index of the best choice. Their scores are left as the habits' logits."""
    best = glance(state, content, network, choices)
    verdict.tried = 0
    for index in range(choices.count):
        verdict.tried |= (choices.score[best] - choices.score[index] <= effort.at_root) << index
        verdict.value[index] = 0.0
    if verdict.tried == 1 << best:
        return best
    search, world, trial, worlds = scratch(Search), scratch(State), scratch(State), 0
    while worlds == 0 or (search.guessed and worlds < effort.worlds):
        copy_state(world, state, content)
        if content.rich:  # Only there does a round involve chance or hidden cards.
            start(world.chance, seed, worlds, REDEAL_LANE)
            redeal(world, content, state.to_move)
        open_search(world, content, network, state.to_move, 0, search)
        top, search.steps = -np.inf, effort.steps // (count(verdict.tried) * (1 + worlds))
        for turn in range(choices.count):
            index = best if turn == 0 else turn - (turn <= best)
            if verdict.tried >> index & 1:
                copy_state(trial, world, content)
                alpha = -np.inf if worlds or search.guessed else top - effort.window
                value = explore(trial, content, network, search, effort, choices.action[index], alpha)
                verdict.value[index] += value
                top = max(top, value)
        search.guessed = content.rich and (search.guessed or worlds > 0)
        worlds += 1
    for index in range(choices.count):
        verdict.value[index] = verdict.value[index] / worlds - PATIENCE * (index > 0)
    for index in range(choices.count):
        if verdict.tried >> index & 1 and verdict.value[index] > verdict.value[best]:
            best = index
    return best
