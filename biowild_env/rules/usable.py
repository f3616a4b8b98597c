"""Which abilities a player may choose to use."""

from biowild_env.constants import Trigger
from biowild_env.rules.expressions import passes
from biowild_env.rules.triggers import is_spent
from biowild_env.state import Content, Stance, State, copied_by, holds, may_be_sacrificed, stance_at
from biowild_env.vocabulary import MAX_USES, Moment, Scope, Verb, Whose
from game_core.jit import count, inline_rule, members, noinline_rule, rule

NO_SCRIPT = -1


@inline_rule
def update_usable(state: State, content: Content, seat: int) -> None:
    """Find the face-up cards with a plain Sacrifice ability that this seat could pay for."""
    payers = may_be_sacrificed(state, content, seat)
    able = state.face_up[seat] & ~(state.modifiers.blank * content.rich)
    # A card cannot be its own "other".
    funded = able & (-(count(payers) > 1) | ~payers) & -(payers != 0)
    having, payers = state.having, payers & able
    in_turn = having[Trigger.SACRIFICE_SELF] & payers | having[Trigger.SACRIFICE_OTHER] & funded
    in_answer = having[Trigger.ANSWER_SELF] & payers | having[Trigger.ANSWER_OTHER] & funded
    state.usable[seat, 0] = in_turn
    state.usable[seat, 1] = in_answer | in_turn & -(
        content.rich & holds(state, seat, Verb.SACRIFICE_IN_ANSWER)
    )


@rule
def usable_script(
    state: State, content: Content, stance: Stance, seat: int, place: int, answering: bool
) -> int:
    for number in range(stance.first_script, stance.last_script):
        script = content.scripts[number]
        step = content.steps[script.first]
        sacrifices = step.verb == Verb.SACRIFICE and step.whose != Whose.OPPOSING
        windows = 1 << (Moment.ANSWER if answering else Moment.OWN_TURN)
        windows |= (sacrifices and holds(state, seat, Verb.SACRIFICE_IN_ANSWER)) << Moment.OWN_TURN
        if (
            script.moments & windows
            and (script.scope == Scope.FACE_UP or place == state.fighter[seat])
            and (state.uses[seat] < MAX_USES or step.price)
            and not is_spent(state, content, number, place)
            and passes(state, content, script.guard, seat, place)
        ):
            return number
    return NO_SCRIPT


@rule
def guarded_script(state: State, content: Content, seat: int, place: int, answering: bool) -> int:
    """The ability that a card can use now: its own, or else one that it has copied."""
    script = usable_script(state, content, stance_at(state, content, place), seat, place, answering)
    if script == NO_SCRIPT and state.copying >> place & 1:
        return usable_script(state, content, copied_by(state, content, place), seat, place, answering)
    return script


@noinline_rule
def usable_guarded(state: State, content: Content, seat: int, answering: bool) -> int:
    cards = state.guarded[int(answering)] | state.guarded[0] & -holds(state, seat, Verb.SACRIFICE_IN_ANSWER)
    for place in members(cards & state.face_up[seat]):
        cards ^= (guarded_script(state, content, seat, place, answering) == NO_SCRIPT) << place
    return cards & state.face_up[seat] & ~state.modifiers.blank


@inline_rule
def usable(state: State, content: Content, seat: int, answering: bool) -> int:
    """The abilities that a seat may use now, in its own turn or in answer."""
    cards = state.usable[seat, int(answering)] & -(state.sacrifices[seat] < content.sacrifice_limit)
    if content.rich and (state.guarded[0] | state.guarded[1]) & state.face_up[seat]:
        cards |= usable_guarded(state, content, seat, answering)
    return cards


@inline_rule
def script_to_use(state: State, content: Content, seat: int, place: int, answering: bool) -> int:
    if content.rich:
        return guarded_script(state, content, seat, place, answering)
    return stance_at(state, content, place).script_for[Trigger.SACRIFICE_SELF]
