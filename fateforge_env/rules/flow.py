"""The course of a game: its questions, its rounds and its scenes."""

from fateforge_env.constants import (
    FIRST_HENCHMAN,
    FIRST_PET,
    HENCHMAN_SET,
    HERO_SET,
    NONE,
    PET_SET,
    WORD,
    Act,
    Gift,
    Horizon,
    Objective,
    Origin,
    Question,
)
from fateforge_env.events import EventKind, Loss
from fateforge_env.rules.damage import block, shake
from fateforge_env.rules.effects import targets, tell
from fateforge_env.rules.enemies import enemy_turns, go_on_with_enemies
from fateforge_env.rules.reset import begin_round, gather_party, lay_out
from fateforge_env.rules.rulings import Rule
from fateforge_env.rules.scoring import lacking, objectives_met, report_points, steps_made
from fateforge_env.rules.turns import act, aim, list_acts, prepare, preparing_options
from fateforge_env.state import Content, State, has, partner, scene_of, seat_of
from game_core.chance import fork, pick
from game_core.contract import Choices, offer_each
from game_core.events import NOBODY, Log, report, used
from game_core.jit import count, inline_rule, lowest, rule


@inline_rule
def party(state: State) -> int:
    """The seats that have a hero or a pet on the map."""
    return (state.on_map | state.on_map >> FIRST_PET) & HERO_SET


@inline_rule
def start_round(state: State, content: Content, log: Log) -> None:
    begin_round(state, content, log)
    state.question, state.actor = Question.PREPARE, lowest(party(state))


@rule
def end_scene(state: State, content: Content, log: Log, loss: int) -> None:
    """A victory leads to a campaign's next scene, and a defeat ends it."""
    state.tally[Origin.OBJECTIVES] += steps_made(state, content)
    used(log, Rule.SCENE_END)
    if state.on_map & PET_SET and not state.on_map & HERO_SET:
        used(log, Rule.PETS_AND_VICTORY)
    if loss == NONE:
        state.tally[Origin.VICTORIES] += 1
        report(log, EventKind.WON, NOBODY, scene_of(state, content).item)
        if state.chapter + 1 < content.chapters and state.horizon == Horizon.GAME:
            state.chapter += 1
            lay_out(state, content, log, content.story[state.chapter])
            start_round(state, content, log)
            return
    else:
        used(log, Rule.TIME)
        report(log, EventKind.LOST, NOBODY, scene_of(state, content).item, 0, loss)
    state.finished, state.won = True, loss == NONE
    report_points(state, content, log)


@inline_rule
def is_decided(state: State, content: Content) -> bool:
    escorts = count(state.on_map & HENCHMAN_SET)
    return not state.on_map & HERO_SET or escorts < lacking(state, content, Objective.ESCORTED)


@rule
def verdict(state: State, content: Content) -> int:
    """Of a scene that is decided: why it is lost, or NONE."""
    if state.on_map & HERO_SET:
        return Loss.ESCORT
    if not state.escaped:
        return Loss.ALL_KO
    return NONE if objectives_met(state, content) else Loss.OBJECTIVES


@inline_rule
def waiting(state: State) -> int:
    """Those of the present turn who have not yet acted."""
    seat = state.order[max(state.turn - 1, 0)]
    return (1 << seat | 1 << partner(seat) if state.turn else HENCHMAN_SET) & state.on_map & ~state.acted


@inline_rule
def after_enemies(state: State, content: Content, log: Log) -> None:
    if state.question != Question.BLOCK and not is_decided(state, content):
        state.round += 1
        if state.horizon == Horizon.ROUND:
            state.finished, state.horizon = True, Horizon.REACHED
        else:
            start_round(state, content, log)


@rule
def meet_attack(state: State, content: Content, log: Log, blocks: bool) -> None:
    state.question = Question.WHO_ACTS
    if blocks:
        block(state, log, state.actor, state.enemy_phase.damage)
    else:
        shake(state, content, log, state.actor)
    go_on_with_enemies(state, content, log)
    after_enemies(state, content, log)


@inline_rule
def next_turn(state: State, content: Content, log: Log) -> int:
    """Returns Loss.TIME if that was the scene's last, and otherwise NONE."""
    state.question = Question.WHO_ACTS
    while not waiting(state) and state.turn < count(state.ordered):
        state.turn += 1
    if waiting(state):
        return NONE
    if state.round + 1 == scene_of(state, content).rounds:
        return Loss.TIME
    enemy_turns(state, content, log)
    after_enemies(state, content, log)
    return NONE


@inline_rule
def take_place(state: State, log: Log, seat: int) -> None:
    place = count(state.ordered)
    state.order[place], state.place[seat] = seat, place
    state.ordered |= 1 << seat
    tell(state, log, EventKind.ORDER, seat, place)


@inline_rule
def answer(state: State, content: Content, log: Log, action: int) -> None:
    question, who, loss, over = state.question, state.actor, NONE, False
    if question == Question.AIM:
        aim(state, content, log, action)
    elif question == Question.WHO_ACTS:
        state.question, state.actor = Question.ACT, action - Act.CHARACTER
        if state.actor >= FIRST_PET:
            used(log, Rule.HENCHMEN if state.actor >= FIRST_HENCHMAN else Rule.PET_TURN)
        tell(state, log, EventKind.TURN, state.actor)
    elif question == Question.ORDER:
        take_place(state, log, action - Act.CHARACTER)
        state.turn, over = 0, not party(state) & ~state.ordered
    elif question == Question.BLOCK:
        meet_attack(state, content, log, action != Act.DONE)
    elif action != Act.DONE:
        if question == Question.PREPARE:
            prepare(state, content, log, who, action)
        if question == Question.ACT or action < Act.CHARACTER:
            act(state, content, log, who, action)
    elif question == Question.ACT:
        state.acted |= 1 << who
        state.characters[who].pool, over = 0, True
    elif party(state) & -2 << who:
        state.actor = lowest(party(state) & -2 << who)
    else:
        state.question = Question.ORDER
    if over:
        loss = next_turn(state, content, log)
    if loss != NONE or (is_decided(state, content) and state.question != Question.BLOCK):
        end_scene(state, content, log, loss if loss != NONE else verdict(state, content))


@inline_rule
def ask(state: State, content: Content) -> None:
    """The first hero on the map chooses for the whole party, and for the henchmen."""
    question, who, seat = state.question, state.actor, NOBODY
    state.options[0], state.options[1] = 1 << Act.DONE, 0
    if question == Question.ORDER:
        state.options[0] = (party(state) & ~state.ordered) << Act.CHARACTER
    elif question == Question.WHO_ACTS:
        state.options[0], seat = waiting(state) << Act.CHARACTER, seat_of(lowest(waiting(state)))
    else:
        seat = seat_of(who)
        if question == Question.PREPARE:
            state.options[0] = preparing_options(state, content, who)
        elif question == Question.AIM:
            effect = state.pending.effects[state.step]
            found = targets(state, content, who, effect)
            state.options[0] = found << Act.CHARACTER if effect.gift < Gift.STRIKE else 0
            state.options[1] = found if effect.gift >= Gift.STRIKE else 0
        elif question == Question.BLOCK:
            state.options[0] |= 1 << Act.CHARACTER + who
        elif has(state.on_map, who):
            list_acts(state, content, who)
    state.to_move = seat if seat != NOBODY else lowest(state.on_map)


@rule
def run(state: State, content: Content, log: Log, action: int) -> None:
    """Take the action, if there is one, and then every one that is forced."""
    while True:
        if action != NONE:
            answer(state, content, log, action)
        if state.finished:
            return
        ask(state, content)
        first, second = state.options[0], state.options[1]
        if count(first) + count(second) > 1:
            return
        action = lowest(first) if first else WORD + lowest(second)


@rule
def reset(state: State, content: Content, log: Log) -> None:
    fork(state.later_dice, state.chance)
    scene = content.story[0] if content.chapters else pick(state.chance, log, content.scene_pool)
    if content.chapters:
        used(log, Rule.PET_CAMPAIGNS)
        report(log, EventKind.CAMPAIGN, NOBODY, content.campaign)
    gather_party(state, content, log)
    lay_out(state, content, log, scene)
    start_round(state, content, log)
    run(state, content, log, NONE)


@rule
def legal(state: State, content: Content, choices: Choices) -> None:
    for word in range(2):
        offer_each(choices, WORD * word, state.options[word])


@rule
def apply(state: State, content: Content, log: Log, action: int) -> None:
    run(state, content, log, action)


@rule
def redeal(state: State, content: Content, seat: int) -> None:
    """All that is hidden is chance still to come."""
    fork(state.dice, state.chance)
    fork(state.later_dice, state.chance)
