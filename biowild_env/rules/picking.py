"""Which cards a step of an ability is for, and who is asked to pick them."""

from biowild_env.constants import PLACES, Asking, Noted
from biowild_env.rules.expressions import cards_of, exposed
from biowild_env.rules.lines import (
    foremost,
    note_pick,
    unordered,
)
from biowild_env.rules.triggers import (
    ALL_CARDS,
    earliest,
)
from biowild_env.state import (
    Content,
    State,
    Step,
    holds,
    may_be_sacrificed,
    rival,
)
from biowild_env.vocabulary import Pick, Verb, Whose
from game_core.chance import draw
from game_core.events import Log
from game_core.jit import count, inline_rule, rule


@inline_rule
def step_number(state: State, content: Content) -> int:
    return content.scripts[state.running.script].first + state.running.step


@inline_rule
def next_effect(state: State, content: Content) -> Step:
    return content.steps[step_number(state, content)]


@inline_rule
def eligible(state: State, content: Content, step: Step) -> int:
    """The cards that a verb can be done to. A fighter never changes hands."""
    seat, verb, modifiers = state.running.seat, step.verb, state.modifiers
    if verb == Verb.SACRIFICE:
        return may_be_sacrificed(state, content, seat ^ (step.whose == Whose.OPPOSING)) & exposed(state, seat)
    face_up = (state.face_up[0] | state.face_up[1]) & exposed(state, seat)
    face_down = state.unrevealed[0] | state.unrevealed[1]
    if verb == Verb.DESTROY:
        return face_up & ~modifiers.indestructible
    if verb == Verb.FLIP:
        barred = state.face_up[seat] | state.unrevealed[seat] if holds(state, seat, Verb.NO_FLIP) else 0
        return (face_up & ~modifiers.unflippable | face_down) & ~barred
    if verb == Verb.REVIVE:
        return (state.gone[0] | state.gone[1]) & ~(1 << state.fighter[rival(seat)])
    if verb == Verb.TAKE or verb == Verb.GIVE:
        giver = seat ^ (verb == Verb.TAKE)
        return face_up & state.face_up[giver] & ~(1 << state.fighter[giver])
    if verb == Verb.COPY:
        return ~face_down & ~(1 << state.fighter[seat])
    if verb == Verb.SELECT or verb == Verb.REMOVE_TOKENS:
        return ALL_CARDS
    return face_down if verb >= Verb.LOOK else face_up


@rule
def targets(state: State, content: Content) -> int:
    """The cards that the step at hand may still pick."""
    running, step = state.running, next_effect(state, content)
    if step.verb == Verb.REORDER:
        return unordered(state, content, running.seat ^ step.whose, step.amount)
    cards = cards_of(state, content, step, running.seat, running.place) & eligible(state, content, step)
    return cards & ~running.picked & ~running.passed


@inline_rule
def payers(state: State, content: Content) -> int:
    return targets(state, content)


@inline_rule
def ask(state: State, asking: int) -> None:
    state.running.asking = asking
    state.to_move = state.running.seat


@rule
def pick_cards(state: State, content: Content, log: Log, step: Step) -> None:
    """Add to `running.picked` all that needs no choice, and ask for the next card that does."""
    running = state.running
    most = step.number if step.number else PLACES
    if step.verb == Verb.SACRIFICE:
        payer = running.seat ^ (step.whose == Whose.OPPOSING)
        most = min(most, content.sacrifice_limit - state.sacrifices[payer])
    wanted = most - count(running.picked)
    cards = running.offered = targets(state, content) if wanted > 0 else 0
    if count(cards) <= wanted and step.pick != Pick.UP_TO:
        running.picked |= cards
    elif step.pick == Pick.CHANCE:
        for _ in range(wanted):
            skipped = cards
            for _ in range(draw(state.chance, log, count(cards))):
                skipped ^= 1 << first_of(state, content, skipped)
            running.picked |= 1 << first_of(state, content, skipped)
            cards &= ~running.picked
            if state.remembers:
                note_pick(state, running.seat, Noted.DREW, first_of(state, content, skipped))
    elif cards:
        chooser = running.seat ^ (step.pick == Pick.OPPONENT)
        if cards & state.unrevealed[rival(chooser)]:
            ask(state, Asking.POSITION)
        else:
            ask(state, Asking.PAYMENT if step.verb == Verb.SACRIFICE else Asking.TARGET)
        state.to_move = chooser


@rule
def first_of(state: State, content: Content, cards: int) -> int:
    revealed = cards & ~(state.unrevealed[0] | state.unrevealed[1])
    return earliest(state, revealed) if revealed else foremost(state, content, cards)
