"""Going through the ways in which a deed can be done, and doing it in the way chosen."""

import numpy as np

from dei_env.constants import Module, Pick, Task
from dei_env.rules.board.regions import in_play, seat_after
from dei_env.rules.expansion.cards import card_answers, handle_card
from dei_env.rules.expansion.citadel import handle_citadel
from dei_env.rules.expansion.displacing import displace, displacing_answers
from dei_env.rules.expansion.figures import figure_answers, handle_figure
from dei_env.rules.expansion.missions import handle_mission, mission_answers
from dei_env.rules.expansion.resources import handle_resource, resource_answers
from dei_env.rules.expansion.retribution import denounce, retribution_answers
from dei_env.rules.expansion.signals import send_signal, signal_answers
from dei_env.rules.expansion.sites import site_answers, work_site
from dei_env.rules.legal import style_for
from dei_env.rules.stack import STAGES, blank, question, seek
from dei_env.state import Content, Effect, Frame, State
from dei_env.vocabulary import Primitive
from game_core.events import Log
from game_core.jit import Ints, Record, copy, field, lowest, rule, scratch


class Walk(Record):
    frame: Frame = field(Frame)  # With the answers of the way at hand.
    left: Ints = field(np.int64, STAGES)
    first: int = field(np.int64)  # The question that the walk began at, and its answer in this way.
    opening: int = field(np.int64)


@rule
def answers(state: State, content: Content, frame: Frame) -> int:
    """To the question at hand, given those before it. A later question may still have none."""
    primitive = frame.primitive
    if primitive < Primitive.SIGNAL:
        return displacing_answers(state, content, frame)
    if primitive < Primitive.OPERATE:
        return signal_answers(state, content, frame)
    if primitive < Primitive.CHOOSE:
        return figure_answers(state, content, frame)
    if primitive < Primitive.TAKE:
        return site_answers(state, content, frame)
    if primitive < Primitive.USE_CARD:
        return resource_answers(state, content, frame)
    if primitive < Primitive.GOAL:
        return card_answers(state, content, frame)
    if primitive < Primitive.ALARM:
        return mission_answers(state, content, frame)
    if primitive < Primitive.DENOUNCE:
        return in_play(state, Module.CITADEL)
    return retribution_answers(state, content, frame)


@rule
def carry_out(state: State, content: Content, log: Log, frame: Frame) -> None:
    """The deed's frame is off the stack, whose top is that of any effects that it is among."""
    primitive = frame.primitive
    if primitive < Primitive.SIGNAL:
        displace(state, content, log, frame)
    elif primitive < Primitive.OPERATE:
        send_signal(state, content, log, frame)
    elif primitive < Primitive.CHOOSE:
        handle_figure(state, content, log, frame)
    elif primitive < Primitive.TAKE:
        work_site(state, content, log, frame)
    elif primitive < Primitive.USE_CARD:
        handle_resource(state, content, log, frame)
    elif primitive < Primitive.GOAL:
        handle_card(state, content, log, frame)
    elif primitive < Primitive.ALARM:
        handle_mission(state, content, log, frame)
    elif primitive < Primitive.DENOUNCE:
        handle_citadel(state, content, log, frame)
    else:
        denounce(state, content, log, frame)


@rule
def settle(content: Content, frame: Frame, choice: int) -> bool:
    """Keep an answer, and go on to the next question. True if there is none."""
    if frame.task == Task.WHOSE:
        frame.whose = seat_after(content, frame.seat, choice - Pick.RIVAL)
    elif frame.task == Task.SOURCE:
        frame.here = choice
    elif frame.task == Task.TARGET:
        frame.to = choice
    elif frame.task == Task.UNIT:
        frame.unit = choice
    elif frame.task == Task.OPTION:
        frame.what = choice
    else:
        frame.card = choice
    if not question(frame.primitive, frame.stage + 1):
        return True
    seek(frame, frame.stage + 1)
    return False


@rule
def set_out(state: State, content: Content, walk: Walk) -> None:
    """Begin at the question of the walk's frame."""
    walk.first = walk.frame.stage
    walk.left[walk.first] = answers(state, content, walk.frame)


@rule
def next_way(state: State, content: Content, walk: Walk) -> bool:
    """Find the next set of answers to all the questions that are left. False if there are no more."""
    frame = walk.frame
    while walk.left[frame.stage] or frame.stage > walk.first:
        stage = frame.stage
        if not walk.left[stage]:
            seek(frame, stage - 1)
            continue
        choice = lowest(walk.left[stage])
        walk.left[stage] ^= 1 << choice
        if stage == walk.first:
            walk.opening = choice
        if settle(content, frame, choice):
            return True
        walk.left[frame.stage] = answers(state, content, frame)
    return False


@rule
def deed_options(state: State, content: Content, frame: Frame) -> int:
    if not question(frame.primitive, frame.stage + 1):
        return answers(state, content, frame)
    walk, found = scratch(Walk), 0
    copy(walk.frame, frame)
    set_out(state, content, walk)
    while next_way(state, content, walk):
        found |= 1 << walk.opening
        seek(walk.frame, walk.first)
    return found


@rule
def prepare_deed(frame: Frame, source: Frame, effect: Effect, regions: int) -> None:
    """Make the frame of a deed that is among some effects."""
    blank(frame, source.seat)
    frame.primitive, frame.scope, frame.amount = effect.primitive, regions, effect.amount
    frame.style, frame.quiet, frame.used = style_for(source, effect), source.quiet, source.used
    frame.card = source.card
    frame.figure = (
        effect.amount if Primitive.OPERATE <= effect.primitive <= Primitive.BRING else source.figure
    )
    frame.times = effect.amount * (effect.primitive == Primitive.ALARM)
    seek(frame, 0)


@rule
def deed_possible(state: State, content: Content, source: Frame, effect: Effect, regions: int) -> bool:
    walk = scratch(Walk)
    prepare_deed(walk.frame, source, effect, regions)
    set_out(state, content, walk)
    return next_way(state, content, walk)


@rule
def answer_deed(state: State, content: Content, log: Log, frame: Frame, choice: int) -> None:
    """A deed that is to be done several times stays on the stack, under whatever it gives."""
    if not settle(content, frame, choice):
        return
    done = scratch(Frame)
    copy(done, frame)
    if frame.times > 1:
        frame.times -= 1
        seek(frame, 0)
    else:
        state.depth -= 1
    carry_out(state, content, log, done)
