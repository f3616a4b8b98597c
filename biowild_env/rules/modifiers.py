"""Lasting effects that no table can sum up. They are worked out afresh after each change."""

from biowild_env.constants import SEATS
from biowild_env.rules.expressions import (
    amount_of,
    fighting,
    passes,
)
from biowild_env.rules.lasting import modify_cards, modify_rules
from biowild_env.rules.layers import recount_in_layers, scopes_of
from biowild_env.rules.lingering import PRINTED, reached_by
from biowild_env.rules.totals import update_revealed, update_totals
from biowild_env.rules.usable import update_usable
from biowild_env.state import (
    Content,
    Lingering,
    State,
    Step,
    controller,
    stance_at,
)
from biowild_env.vocabulary import (
    Aspect,
    Verb,
)
from game_core.jit import (
    clear,
    inline_rule,
    members,
    rule,
    scratch,
)


@inline_rule
def apply_simple(state: State, content: Content, entry: Lingering, step: Step, amount: int) -> None:
    cards = reached_by(state, content, entry, step)
    seats = fighting(state, cards)
    if step.verb == Verb.CHANGE:
        for seat in range(SEATS):
            state.modifiers.bonus[seat, step.stat] += amount * (seats >> seat & 1)
    elif step.verb >= Verb.NO_DESTROY:
        modify_cards(state, step, cards)
    else:
        for seat in members(seats):
            modify_rules(state, entry, step, seat, amount)


@inline_rule
def recount_simply(state: State, content: Content) -> bool:
    """In one pass, with no order and no layers. It gives up at the first step in force that needs them."""
    face_up, entry = state.face_up[0] | state.face_up[1], scratch(Lingering)
    if state.copying & face_up | state.revived:
        return False
    clear(state.modifiers)
    clear(state.domain_changes)
    modified, reads = state.lingering_count > 0, 0
    for place in members(state.modifying & face_up):
        seat, stance = controller(state, place), stance_at(state, content, place)
        entry.seat, entry.place, entry.last = seat, place, PRINTED
        scopes = scopes_of(state, seat, place)
        for number in range(stance.first_step, stance.folded):
            step = content.steps[number]
            if scopes >> step.scope & 1:
                if not step.simple:
                    return False
                modified, reads = True, reads | step.reads
                if passes(state, content, step.guard, seat, place):
                    apply_simple(state, content, entry, step, amount_of(state, content, step, seat, place))
    for index in range(state.lingering_count):
        lingering = state.lingering[index]
        step = content.steps[lingering.step]
        if lingering.first <= state.round:
            if not step.simple:
                return False
            reads |= step.reads
            apply_simple(state, content, lingering, step, lingering.amount)
    state.modified, state.modifiers.reads = modified, reads
    update_revealed(state, content)
    return True


@rule
def recount(state: State, content: Content) -> None:
    if not recount_simply(state, content):
        recount_in_layers(state, content)
    for seat in range(SEATS):
        able = (state.face_up[seat] & ~state.modifiers.blank) >> state.fighter[seat] & 1
        state.triggers[seat] = stance_at(state, content, state.fighter[seat]).triggers * able
        update_usable(state, content, seat)


@inline_rule
def refresh(state: State, content: Content, touched: int) -> None:
    """Bring the totals and the modifiers up to date, once these aspects have changed."""
    if content.rich and state.modified and touched & (state.modifiers.reads | Aspect.BOARD):
        recount(state, content)
    elif touched & (Aspect.BOARD | Aspect.STATS):
        update_totals(state, content)
