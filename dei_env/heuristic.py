"""The heuristic: each answer is scored by the best that it can lead to within its own action.

It reads the board, the table and its own seat, never a rival's Candy Boosts or face-down Advantages.
"""

import numpy as np

from dei_env import weights
from dei_env.board import around, has, stocked
from dei_env.effects import top
from dei_env.gains import (
    HOPELESS,
    Payload,
    effect_gain,
    first_gain,
    group_gain,
    landing_gain,
    link_gain,
    load_drone,
    plan_moves,
    purchase_gain,
    resource_gain,
    route_gain,
    site_gain,
    source_gain,
    strength_gain,
    usual_gain,
    usual_worth,
)
from dei_env.markets import buyable
from dei_env.outlook import Outlook, size_up, survey
from dei_env.scoring import is_late, mission_supplies
from dei_env.state import Content, Effect, Frame, State
from dei_env.terms import (
    BLOCK,
    CARDS_A_PHASE,
    MISSIONS_A_ROUND,
    NOWHERE,
    PHASES,
    Pick,
    Play,
    Primitive,
    Task,
)
from game_core.contract import Choices
from game_core.jit import Floats, Record, count, field, members, rule, scratch

SHARPNESS = 30.0  # Score for one Supply.
NOT_FIRST = -1
# By task: the primitive whose first question it is, but for a Move.
OPENS = tuple(
    int(
        {
            Task.ENLIST: Primitive.ENLIST,
            Task.COLLECT_IN: Primitive.COLLECT,
            Task.BUILD_WHAT: Primitive.BUILD,
            Task.BUY: Primitive.BUY,
            Task.KILL_WHOM: Primitive.KILL,
            Task.DRONE_WHICH: Primitive.ACTIVATE,
            Task.AIRLIFT_TO: Primitive.AIRLIFT,
        }.get(task, NOT_FIRST)
    )
    for task in Task
)


class Memo(Record):
    """The gains of the plain and coloured actions, which many cards share."""

    enough: float = field(np.float64)
    known: int = field(np.int64)
    gain: Floats = field(np.float64, BLOCK)


@rule
def recalled_gain(
    state: State, content: Content, outlook: Outlook, memo: Memo, effect: Effect, here: int
) -> float:
    if effect.action >= Play.SPECIAL or effect.primitive == Primitive.ACTIVATE:
        return effect_gain(state, content, outlook, effect, here, memo.enough)
    if not has(memo.known, effect.action):
        memo.known |= 1 << effect.action
        memo.gain[effect.action] = effect_gain(state, content, outlook, effect, here, memo.enough)
    return memo.gain[effect.action]


@rule
def card_gain(state: State, content: Content, outlook: Outlook, memo: Memo, card: int) -> float:
    """What a card would give now. A repeated effect is taken to give less."""
    program, gain, seen = content.programs[content.cards[card].program], 0.0, 0
    for index in range(program.length):
        effect = program.effects[index]
        now = max(recalled_gain(state, content, outlook, memo, effect, NOWHERE), 0.0)
        if has(seen, effect.primitive):
            now = weights.REPEAT_NOW * now + weights.REPEAT_USUAL * min(
                usual_gain(state, content, outlook, effect), 2 * now
            )
        seen |= 1 << effect.primitive
        gain += now
    return gain


@rule
def score_turn(state: State, content: Content, outlook: Outlook, memo: Memo, choice: int) -> float:
    """Most cards get played in a round, so what counts is how much more a card gives now than later."""
    player = state.players[outlook.seat]
    plays_left = CARDS_A_PHASE * (PHASES - state.phase) - state.cards_played - 1
    patience = weights.PATIENCE * plays_left / (CARDS_A_PHASE * PHASES)
    if choice < Play.EFFECT:
        card = player.cards[choice - Play.CARD]
        return card_gain(state, content, outlook, memo, card) - patience * usual_worth(
            state, content, outlook, card
        )
    best = HOPELESS
    for slot in members(buyable(state, content, outlook.seat)):
        best = max(best, purchase_gain(state, content, outlook, slot))
    return best + weights.EARLY_BUY * plays_left


@rule
def score_play(
    state: State, content: Content, outlook: Outlook, memo: Memo, frame: Frame, choice: int
) -> float:
    if choice == Play.DONE:
        return 0.0
    if choice == Play.AGAIN:
        best = HOPELESS
        for region in members(state.board.ground & ~frame.scope):
            best = max(best, first_gain(state, content, outlook, Primitive.AIRLIFT, 0, frame.scope, region))
        return best
    if Play.BOOST <= choice < Play.FACE_DOWN:
        # A Candy Boost waits for the end of the turn, and for a good use.
        if frame.task != Task.TURN or state.cards_played < CARDS_A_PHASE:
            return HOPELESS
        gain = recalled_gain(
            state, content, outlook, memo, content.boost_effects[choice - Play.BOOST], NOWHERE
        )
        return gain - weights.BOOST_RESERVE * (outlook.time_left > 0)
    if frame.task == Task.TURN:
        return score_turn(state, content, outlook, memo, choice)
    if frame.task == Task.DISCARD:
        return -usual_worth(state, content, outlook, state.players[outlook.seat].cards[choice - Play.CARD])
    for index in members(frame.left):
        effect = content.programs[frame.program].effects[index]
        if effect.action == choice:
            gain = recalled_gain(state, content, outlook, memo, effect, frame.here)
            # Enlist and Build before Moving, and count things last.
            early = effect.primitive in (Primitive.ENLIST, Primitive.BUILD)
            return min(gain, 0.1) if effect.per else gain + weights.PREPARATION * (early and gain > 0)
    return HOPELESS


@rule
def score_mission(state: State, content: Content, outlook: Outlook, place: int) -> float:
    """What a Mission pays now, less what its column would pay if it were kept."""
    column, later = place // MISSIONS_A_ROUND, 0.0
    if outlook.rounds_ahead:
        for other in range(MISSIONS_A_ROUND * column, MISSIONS_A_ROUND * (column + 1)):
            late = column <= state.round
            mission = content.missions[state.missions[other]]
            growth = (column - state.round if not late else 1) * mission.supplies[int(late)] / mission.every
            later = max(later, mission_supplies(state, content, outlook.seat, other, late) + growth)
    return mission_supplies(state, content, outlook.seat, place, is_late(state, place)) - later


@rule
def score_entry(state: State, outlook: Outlook, region: int) -> float:
    """Enter near Outposts and Resources, and away from rivals."""
    near = around(state.board, 1 << region)
    wider = around(state.board, near & state.board.ground) | near
    worth = 1.0 * count(near & outlook.targets) + 0.5 * count(wider & outlook.targets)
    return worth + 0.1 * count(near & stocked(state.board)) - 3.0 * has(outlook.rivals, region)


@rule
def score_follow_up(state: State, content: Content, outlook: Outlook, frame: Frame, choice: int) -> float:
    task = frame.task
    if task == Task.COLLECT_WHAT:
        return resource_gain(outlook, choice - Pick.RESOURCE)
    if task == Task.BUILD_IN:
        return site_gain(state, content, outlook, frame.what, choice)
    if task == Task.BUILD_TO:
        return link_gain(state, content, outlook, frame.here, choice)
    if task == Task.LOSE_IN:
        return strength_gain(state, outlook, choice, -1)
    if task == Task.MISSION:
        return score_mission(state, content, outlook, choice - Pick.MISSION)
    if task == Task.SOLAR_FLARE:
        worth = resource_gain(outlook, choice - Pick.RESOURCE)
        return -worth if has(state.players[outlook.seat].majority, frame.here) else worth
    return score_entry(state, outlook, choice)


@rule
def score_move(state: State, content: Content, outlook: Outlook, frame: Frame, choices: Choices) -> None:
    colour, source = frame.colour, frame.here
    if frame.task == Task.MOVE_FROM:
        plan_moves(state, content, outlook, colour, frame.options)
        for index in range(choices.count):
            choices.score[index] = SHARPNESS * source_gain(
                state, content, outlook, colour, choices.action[index]
            )
    elif frame.task == Task.MOVE_TO:
        size_up(state, outlook, frame.options | 1 << source)
        led = state.players[outlook.seat].leader == source
        for index in range(choices.count):
            gain = route_gain(state, content, outlook, colour, source, choices.action[index], led)
            choices.score[index] = SHARPNESS * gain
    else:
        size_up(state, outlook, 1 << frame.to | 1 << source)
        for index in range(choices.count):
            gain = group_gain(state, outlook, source, frame.to, choices.action[index] % BLOCK)
            choices.score[index] = SHARPNESS * gain


@rule
def score_landings(state: State, content: Content, outlook: Outlook, frame: Frame, choices: Choices) -> None:
    payload = scratch(Payload)
    load_drone(state, content, outlook, frame.what, payload)
    size_up(state, outlook, frame.options if payload.enlisted else 0)
    for index in range(choices.count):
        choices.score[index] = SHARPNESS * landing_gain(
            state, content, outlook, payload, choices.action[index]
        )


@rule
def score_each(state: State, content: Content, outlook: Outlook, frame: Frame, choices: Choices) -> None:
    memo = scratch(Memo)
    memo.known = 0
    # Between one effect and leaving it, any clear gain settles the matter.
    memo.enough = 2 / SHARPNESS if frame.task == Task.EFFECTS and choices.count == 2 else np.inf
    size_up(state, outlook, frame.options if frame.task == Task.ENLIST else 0)
    for index in range(choices.count):
        choice = choices.action[index] % BLOCK
        if OPENS[frame.task] != NOT_FIRST:
            gain = first_gain(state, content, outlook, OPENS[frame.task], frame.colour, frame.scope, choice)
        elif Task.TURN <= frame.task < Task.BUY:
            gain = score_play(state, content, outlook, memo, frame, choice)
        else:
            gain = score_follow_up(state, content, outlook, frame, choice)
        choices.score[index] = SHARPNESS * gain


@rule
def advise(state: State, content: Content, choices: Choices) -> None:
    outlook, frame = scratch(Outlook), top(state)
    survey(state, content, outlook)
    if frame.task in (Task.MOVE_FROM, Task.MOVE_TO, Task.MOVE_GROUP):
        score_move(state, content, outlook, frame, choices)
    elif frame.task == Task.DRONE_TO:
        score_landings(state, content, outlook, frame, choices)
    else:
        score_each(state, content, outlook, frame, choices)
