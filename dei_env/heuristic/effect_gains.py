"""What the heuristic expects from any one effect: the best that it can lead to."""

import numpy as np

from dei_env.constants import Construction, Group, Pick
from dei_env.heuristic.deed_gains import best_way
from dei_env.heuristic.evaluate import Outlook, size_up
from dei_env.heuristic.gains import (
    HOPELESS,
    collect_gain,
    construction_gain,
    counted_gain,
    enlist_gain,
    purchase_gain,
    strength_gain,
    victim_gain,
)
from dei_env.heuristic.landing_gains import drone_gain
from dei_env.heuristic.move_gains import move_gain
from dei_env.rules.board.regions import seat_after
from dei_env.rules.board.routes import movable
from dei_env.rules.effects import replaceable, skill_frame, usable_skills
from dei_env.rules.expansion.walking import Walk, prepare_deed
from dei_env.rules.legal import first_options, regions_for, style_for
from dei_env.state import Content, Effect, Frame, State
from dei_env.vocabulary import FIRST_DEED, Primitive
from game_core.jit import inline_rule, lowest, members, rule, scratch


@inline_rule
def first_gain(
    state: State, content: Content, outlook: Outlook, primitive: int, style: int, scope: int, choice: int
) -> float:
    """The best that can follow from one answer to the first question of any effect but a Move."""
    if primitive == Primitive.ENLIST:
        return enlist_gain(state, outlook, choice)
    if primitive == Primitive.COLLECT:
        return collect_gain(state, outlook, style, choice)
    if primitive == Primitive.BUILD:
        return construction_gain(state, content, outlook, choice - Pick.CONSTRUCTION, scope)
    if primitive == Primitive.BUY:
        return purchase_gain(state, content, outlook, choice - Pick.SLOT)
    if primitive == Primitive.ACTIVATE:
        return drone_gain(state, content, outlook, choice - Group.DRONE)
    if primitive == Primitive.AIRLIFT:
        return strength_gain(state, outlook, choice, 1) + strength_gain(state, outlook, lowest(scope), -1)
    return victim_gain(state, outlook, seat_after(content, outlook.seat, choice - Pick.RIVAL), scope)


@inline_rule
def best_first(
    state: State,
    content: Content,
    outlook: Outlook,
    primitive: int,
    style: int,
    scope: int,
    choices: int,
    enough: float,
) -> float:
    best = HOPELESS
    for choice in members(choices):
        best = max(best, first_gain(state, content, outlook, primitive, style, scope, choice))
        if best > enough:
            break
    return best


@rule
def own_gain(
    state: State, content: Content, outlook: Outlook, source: Frame, effect: Effect, enough: float
) -> float:
    """The most that an effect would give now, or the first gain over `enough`. HOPELESS if there is none.

    A Construction with no site is HOPELESS anyway, so a Build's answers are not sifted first.
    """
    primitive, style = effect.primitive, style_for(source, effect)
    if primitive >= Primitive.GAIN_SUPPLIES:
        return counted_gain(state, content, outlook, effect, source.here)
    scope = regions_for(state, content, source, effect)
    if primitive == Primitive.MOVE:
        sources = movable(state, content, outlook.seat, scope)
        return move_gain(state, content, outlook, style, sources, enough)
    if primitive == Primitive.COLLECT:
        return best_first(state, content, outlook, Primitive.COLLECT, style, scope, scope, enough)
    if primitive == Primitive.ENLIST:
        size_up(state, outlook, scope if enough == np.inf else 0)
        return best_first(state, content, outlook, Primitive.ENLIST, style, scope, scope, enough)
    if primitive >= FIRST_DEED:
        walk = scratch(Walk)
        prepare_deed(walk.frame, source, effect, scope)
        return best_way(state, content, outlook, source, walk, enough)
    if primitive == Primitive.BUILD:
        choices = (1 << Construction.BRIDGE + 1) - 1 << Pick.CONSTRUCTION
    else:
        choices = first_options(state, content, source, effect, scope)
    return best_first(state, content, outlook, primitive, style, scope, choices, enough)


@rule
def skill_gain(state: State, content: Content, outlook: Outlook, index: int) -> float:
    frame, best = skill_frame(state, content, scratch(Frame), outlook.seat, index), HOPELESS
    for position in members(frame.left):
        effect = content.programs[frame.program].effects[position]
        if not effect.needs:
            best = max(best, own_gain(state, content, outlook, frame, effect, np.inf))
    return best


@inline_rule
def effect_gain(
    state: State, content: Content, outlook: Outlook, source: Frame, effect: Effect, enough: float
) -> float:
    """Of the effect itself, or of a skill taken instead."""
    best = own_gain(state, content, outlook, source, effect, enough)
    if replaceable(state, source, effect):
        for index in members(
            usable_skills(state, content, outlook.seat, effect.primitive) * (best <= enough)
        ):
            best = max(best, skill_gain(state, content, outlook, index))
    return best
