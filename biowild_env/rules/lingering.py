"""Effects that outlast the ability which made them, and the cards that an effect in force reaches."""

from biowild_env.events import EventKind
from biowild_env.rules.expressions import (
    bounded,
    cards_of,
    exposed,
)
from biowild_env.state import (
    Content,
    Lingering,
    State,
    Step,
)
from biowild_env.vocabulary import (
    MAX_LINGERING,
    Layer,
    Verb,
)
from game_core.events import Log, report
from game_core.jit import copy, inline_rule, rule

PRINTED = -1  # As the `last` round of a step in force: it is on a face-up card, and does not linger.


@inline_rule
def reached_by(state: State, content: Content, entry: Lingering, step: Step) -> int:
    """The cards that a step in force applies to. Immunity shields a card, but not its owner."""
    if entry.last != PRINTED and step.fixed:
        cards = entry.cards
    else:
        that = state.running.that
        state.running.that = entry.cards if entry.last != PRINTED else 0
        cards = cards_of(state, content, step, entry.seat, entry.place)
        state.running.that = that
    personal = Verb.SHIELD <= step.verb <= Verb.WIN_DRAWS or (
        Verb.MORE_DAMAGE <= step.verb <= Verb.CAP_DAMAGE and not step.dealt
    )
    return cards if personal or step.layer == Layer.IMMUNITY else cards & exposed(state, entry.seat)


@rule
def drop_lingering(state: State, index: int) -> None:
    state.lingering_count -= 1
    for later in range(index, state.lingering_count):
        copy(state.lingering[later], state.lingering[later + 1])


@rule
def expire(state: State) -> None:
    for index in range(state.lingering_count - 1, -1, -1):
        if state.lingering[index].last < state.round:
            drop_lingering(state, index)


@rule
def linger(state: State, content: Content, log: Log, number: int, cards: int, amount: int) -> None:
    """Put a step of the ability in progress in force. Equal bonuses merge; with no room the oldest ends."""
    step, running = content.steps[number], state.running
    first, last = state.round + step.first, min(state.round + step.last, content.rounds - 1)
    if first > last:
        return
    report(log, EventKind.LINGER, running.seat, state.card[running.place], first + 1, last + 1)
    state.modified = True
    for index in range(state.lingering_count if step.verb == Verb.CHANGE else 0):
        entry = state.lingering[index]
        same = entry.step == number and entry.seat == running.seat and entry.place == running.place
        if same and entry.cards == cards and entry.last == last and max(entry.first, state.round) == first:
            entry.amount = bounded(entry.amount + amount)
            return
    if state.lingering_count == MAX_LINGERING:
        drop_lingering(state, 0)
    entry = state.lingering[state.lingering_count]
    state.lingering_count += 1
    entry.step, entry.seat, entry.place, entry.cards = number, running.seat, running.place, cards
    entry.amount, entry.first, entry.last = amount, first, last
