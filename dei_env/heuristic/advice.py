"""The heuristic: each answer is scored by the best that it can lead to within its own action.

It reads the board, the table and its own seat, never a rival's Candy Boosts, Advantages or Orders face down.
"""

import numpy as np

from dei_env.constants import (
    BLOCK,
    CARDS_A_PHASE,
    MISSIONS_A_ROUND,
    NONE,
    PHASES,
    Colour,
    Group,
    Pick,
    Play,
    Resource,
    Role,
    Task,
)
from dei_env.heuristic import weights
from dei_env.heuristic.deed_gains import best_way, deed_gain, entry_gain
from dei_env.heuristic.effect_gains import best_first, effect_gain, first_gain, skill_gain
from dei_env.heuristic.evaluate import Outlook, size_up, survey
from dei_env.heuristic.gains import (
    HOPELESS,
    link_gain,
    purchase_gain,
    resource_gain,
    site_gain,
    strength_gain,
    usual_gain,
    usual_worth,
)
from dei_env.heuristic.landing_gains import Payload, landing_gain, load_drone
from dei_env.heuristic.move_gains import (
    group_gain,
    move_gain,
    odd_route_gain,
    party_gain,
    plan_moves,
    route_gain,
    source_gain,
)
from dei_env.rules.actions import begin_loot
from dei_env.rules.board.regions import has, regions_of, stock
from dei_env.rules.board.routes import is_odd
from dei_env.rules.effects import skill_named
from dei_env.rules.expansion.displacing import party_of
from dei_env.rules.expansion.walking import Walk, next_way, set_out
from dei_env.rules.markets import buyable
from dei_env.rules.measures import measure
from dei_env.rules.playing import program_of
from dei_env.rules.scoring import is_late, known_order, mission_supplies
from dei_env.rules.stack import blank, top
from dei_env.state import Content, Effect, Frame, State
from dei_env.vocabulary import ENLIST_PERKS, Measure, Primitive, Style
from game_core.contract import Choices
from game_core.jit import Floats, Record, copy, field, lowest, members, rule, scratch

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
    state: State, content: Content, outlook: Outlook, memo: Memo, source: Frame, effect: Effect
) -> float:
    if effect.action >= Play.SPECIAL or effect.primitive == Primitive.ACTIVATE:
        return effect_gain(state, content, outlook, source, effect, memo.enough)
    if not has(memo.known, effect.action):
        memo.known |= 1 << effect.action
        memo.gain[effect.action] = effect_gain(state, content, outlook, source, effect, memo.enough)
    return memo.gain[effect.action]


@rule
def card_gain(state: State, content: Content, outlook: Outlook, memo: Memo, card: int) -> float:
    """What a card would give now. A repeated effect is taken to give less."""
    source, gain, seen = blank(scratch(Frame), outlook.seat), 0.0, 0
    source.program, source.card, source.style = (
        program_of(state, content, outlook.seat, card),
        card,
        Style.CARD,
    )
    program = content.programs[source.program]
    source.left = (1 << program.length) - 1
    for index in range(program.length):
        effect = program.effects[index]
        now = max(recalled_gain(state, content, outlook, memo, source, effect), 0.0)
        if has(seen, effect.primitive % BLOCK):
            now = weights.REPEAT_NOW * now + weights.REPEAT_USUAL * min(
                usual_gain(state, content, outlook, effect), 2 * now
            )
        if effect.per and effect.primitive < Primitive.GAIN_SUPPLIES:
            now *= measure(state, content, outlook.seat, effect.per)
        seen |= 1 << effect.primitive % BLOCK
        gain += now
    return gain


@rule
def ahab_gain(state: State, content: Content, outlook: Outlook, place: int) -> float:
    """Ahab is not the seat's Unit yet, so only the effects that are sure of use beside him count."""
    program, gain = content.programs[content.ahab_cards[state.ahab_row[place]].program], 0.0
    player, here = state.players[outlook.seat], lowest(regions_of(state, content.roles[Role.ALLY]))
    manned = has(player.present, here)
    for index in range(program.length):
        effect = program.effects[index]
        if effect.primitive == Primitive.ENLIST:
            tactic = effect.style & Style.COLOUR == Colour.TACTIC and not player.traits & ENLIST_PERKS
            gain += (outlook.unit + 0.5) * ((tactic and player.reserve > 0) or player.lacking > 0)
            manned |= tactic
        elif effect.primitive == Primitive.COLLECT:
            gain += outlook.resource[Resource.TECHNOLOGY] * (
                stock(state.board, here) > index and state.highest[here] == 0
            )
        elif effect.primitive == Primitive.MOVE:
            gain += 0.2 + 0.6 * manned
        else:
            gain += 0.5
    return gain


@rule
def score_turn(state: State, content: Content, outlook: Outlook, memo: Memo, choice: int) -> float:
    """Most cards get played in a round, so what counts is how much more a card gives now than later."""
    player = state.players[outlook.seat]
    plays_left = CARDS_A_PHASE * (PHASES - state.phase) - state.cards_played - 1
    patience = weights.PATIENCE * plays_left / (CARDS_A_PHASE * PHASES)
    if choice < Play.EFFECT:
        card = player.cards[choice - Play.CARD]
        gain = card_gain(state, content, outlook, memo, card)
        gain += weights.LASTING * plays_left * content.cards[card].abilities.length
        return gain - patience * usual_worth(state, content, outlook, card)
    if choice == Play.LOOT:
        walk = scratch(Walk)
        begin_loot(walk.frame, outlook.seat)
        return best_way(state, content, outlook, walk.frame, walk, np.inf)
    if choice >= Play.AHAB:
        return ahab_gain(state, content, outlook, choice - Play.AHAB) - patience * weights.USUAL_MOVE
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
        gain = recalled_gain(state, content, outlook, memo, frame, content.boost_effects[choice - Play.BOOST])
        return gain - weights.BOOST_RESERVE * (outlook.time_left > 0)
    if frame.task == Task.TURN:
        return score_turn(state, content, outlook, memo, choice)
    if frame.task == Task.DISCARD:
        return -usual_worth(state, content, outlook, state.players[outlook.seat].cards[choice - Play.CARD])
    for index in members(frame.left):
        effect = content.programs[frame.program].effects[index]
        if effect.action == choice:
            gain = recalled_gain(state, content, outlook, memo, frame, effect)
            # Enlist and Build before Moving. Count things last, and give up no effect that is worth taking.
            early = effect.primitive in (Primitive.ENLIST, Primitive.BUILD)
            alternative = has(content.programs[frame.program].effects[lowest(frame.left)].excludes, index)
            last = effect.per != Measure.ONE or (
                effect.excludes & frame.left & ~(-1 << index) != 0 and not alternative
            )
            return min(gain, 0.1) if last else gain + weights.PREPARATION * (early and gain > 0)
    return HOPELESS


@rule
def mission_gain(state: State, content: Content, outlook: Outlook, place: int) -> float:
    """What a Mission pays now, less what its column would pay if it were kept."""
    column, later = place // MISSIONS_A_ROUND, 0.0
    if outlook.rounds_ahead:
        for other in range(MISSIONS_A_ROUND * column, MISSIONS_A_ROUND * (column + 1)):
            late = column <= state.round
            mission, order = content.missions[state.missions[other]], known_order(state, outlook.seat, other)
            growth = (column - state.round if not late else 1) * mission.rate[int(late)]
            later = max(later, mission_supplies(state, content, outlook.seat, other, late, order) + growth)
    order = known_order(state, outlook.seat, place)
    return mission_supplies(state, content, outlook.seat, place, is_late(state, place), order) - later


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
        return mission_gain(state, content, outlook, choice - Pick.MISSION)
    if task == Task.SOLAR_FLARE:
        worth = resource_gain(outlook, choice - Pick.RESOURCE)
        return -worth if has(state.players[outlook.seat].majority, frame.here) else worth
    return entry_gain(state, outlook, choice)


@rule
def score_move(state: State, content: Content, outlook: Outlook, frame: Frame, choices: Choices) -> None:
    style, source, to = frame.style, frame.here, frame.to
    if frame.task == Task.MOVE_FROM:
        plan_moves(state, content, outlook, style, frame.options)
    else:
        size_up(state, outlook, 1 << source | (frame.options if frame.task == Task.MOVE_TO else 1 << to))
    careful, led = is_odd(state, outlook.seat, style), state.players[outlook.seat].leader == source
    for index in range(choices.count):
        choice = choices.action[index] % BLOCK
        if frame.task == Task.MOVE_FROM:
            gain = source_gain(state, content, outlook, style, choice)
        elif frame.task == Task.MOVE_TO and careful:
            gain = odd_route_gain(state, content, outlook, style, source, choice)
        elif frame.task == Task.MOVE_TO:
            gain = route_gain(state, content, outlook, style, source, choice, led)
        elif choice >= Group.FIGURE:
            gain = odd_route_gain(state, content, outlook, style, source, to, frame.party | party_of(choice))
        elif careful:
            gain = party_gain(state, content, outlook, source, to, choice, frame.party)
        else:
            gain = group_gain(state, outlook, source, to, choice)
        choices.score[index] = SHARPNESS * gain


@rule
def score_deed(state: State, content: Content, outlook: Outlook, frame: Frame, choices: Choices) -> None:
    """Each answer scores as the best way that it opens."""
    walk, memo, source = scratch(Walk), scratch(Memo), state.stack[max(state.depth - 2, 0)]
    for choice in members(frame.options):
        memo.gain[choice] = HOPELESS
    copy(walk.frame, frame)
    set_out(state, content, walk)
    while next_way(state, content, walk):
        gain = deed_gain(state, content, outlook, source, walk.frame)
        memo.gain[walk.opening] = max(memo.gain[walk.opening], gain)
    for index in range(choices.count):
        choices.score[index] = SHARPNESS * memo.gain[choices.action[index] % BLOCK]


@rule
def score_skills(state: State, content: Content, outlook: Outlook, frame: Frame, choices: Choices) -> None:
    action = state.stack[state.depth - 2]
    for index in range(choices.count):
        skill = skill_named(state, content, frame, choices.action[index] % BLOCK)
        if skill != NONE:
            gain = skill_gain(state, content, outlook, skill)
        elif action.task == Task.MOVE_FROM:
            gain = move_gain(state, content, outlook, action.style, action.options, np.inf)
        else:
            gain = best_first(
                state, content, outlook, Primitive.ENLIST, action.style, action.scope, action.options, np.inf
            )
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
            gain = first_gain(state, content, outlook, OPENS[frame.task], frame.style, frame.scope, choice)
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
    elif frame.task >= Task.WHOSE and frame.primitive == Primitive.INSTEAD:
        score_skills(state, content, outlook, frame, choices)
    elif frame.task >= Task.WHOSE:
        score_deed(state, content, outlook, frame, choices)
    else:
        score_each(state, content, outlook, frame, choices)
