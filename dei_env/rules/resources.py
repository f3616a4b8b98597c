"""The effects that ask nothing: gaining Supplies, Resources and Candy Boosts."""

from dei_env.constants import BOOSTS, MAX_SUPPLIES, NONE
from dei_env.events import EventKind
from dei_env.rules.board.regions import gain_resource, pad_room
from dei_env.rules.measures import measure
from dei_env.state import Content, Effect, Frame, State
from dei_env.vocabulary import Measure, Primitive, Style
from game_core.chance import draw
from game_core.events import NOTHING, Log, report
from game_core.jit import Ints, inline_rule, rule


@inline_rule
def score(
    state: State, log: Log, kind: int, seat: int, supplies: int, item: int = NOTHING, detail: int = 0
) -> None:
    state.players[seat].supplies = min(state.players[seat].supplies + supplies, MAX_SUPPLIES)
    report(log, kind, seat, item, supplies, detail)


@inline_rule
def effect_kind(frame: Frame) -> int:
    """The event for the Supplies that some effects give."""
    return EventKind.SCORE_GOAL if frame.style & Style.GOAL else EventKind.SCORE_EFFECT


@inline_rule
def total_of(numbers: Ints) -> int:
    total = 0
    for index in range(len(numbers)):
        total += numbers[index]
    return total


@rule
def draw_boost(state: State, log: Log) -> int:
    """Take a Candy Boost blind from the bag. NONE if it is empty."""
    left = total_of(state.bag)
    drawn = draw(state.chance, log, left) if left else 0
    for face in range(BOOSTS):
        drawn -= state.bag[face]
        if drawn < 0:
            state.bag[face] -= 1
            return face
    return NONE


@rule
def keep_boost(state: State, log: Log, seat: int, face: int) -> None:
    state.players[seat].boosts[face] += 1
    report(log, EventKind.GAIN_BOOST, seat, NOTHING, 1)
    report(log, EventKind.BOOST_FACE, seat, NOTHING, 1, face, 1 << seat)


@rule
def gain_boosts(state: State, log: Log, seat: int, amount: int, held_back: bool = False) -> None:
    """An Automa could never spend one, and takes none."""
    for _ in range(amount if state.players[seat].automa == NONE else 0):
        face = draw_boost(state, log)
        if face == NONE:
            break
        keep_boost(state, log, seat, face)
        state.players[seat].held_boosts[face] += held_back


@rule
def receive(state: State, log: Log, seat: int, resource: int, amount: int) -> None:
    """From the common supply, as far as the pad has room."""
    amount = min(amount, pad_room(state.players[seat]))
    gain_resource(state, seat, resource, amount)
    report(log, EventKind.GAIN_RESOURCE, seat, NOTHING, amount, resource)


@rule
def pay(state: State, log: Log, seat: int, resource: int) -> None:
    gain_resource(state, seat, resource, -1)
    report(log, EventKind.PAY_RESOURCE, seat, NOTHING, 1, resource)


@inline_rule
def amount_of(state: State, content: Content, seat: int, effect: Effect, here: int) -> int:
    if effect.per == Measure.ONE:
        return effect.amount
    counted = measure(state, content, seat, effect.per, here) // effect.every
    if effect.steps and counted:
        return effect.steps >> 8 * (min(counted, effect.amount) - 1) & 255
    return effect.amount * counted


@rule
def gain(state: State, content: Content, log: Log, source: Frame, effect: Effect) -> None:
    seat, primitive = source.seat, effect.primitive
    amount = amount_of(state, content, seat, effect, source.here)
    if primitive == Primitive.GAIN_SUPPLIES:
        score(state, log, effect_kind(source), seat, amount)
    elif primitive == Primitive.LOSE_SUPPLIES:
        score(state, log, EventKind.SCORE_PENALTY, seat, -min(amount, state.players[seat].supplies))
    elif primitive >= Primitive.GAIN_BOOST:
        gain_boosts(
            state, log, seat, amount, primitive == Primitive.GAIN_HELD_BOOST and content.boosts_are_held
        )
    else:
        receive(state, log, seat, primitive - Primitive.GAIN_TECHNOLOGY, amount)
