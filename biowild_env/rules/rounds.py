"""What abilities beyond the shorthand need at the edges of a round and of a hand."""

from biowild_env.constants import SEATS
from biowild_env.events import EventKind
from biowild_env.rules.lingering import expire
from biowild_env.rules.triggers import tally
from biowild_env.state import Content, State
from biowild_env.vocabulary import Period, Tally
from game_core.events import Log, report
from game_core.jit import (
    clear,
    copy,
    inline_rule,
    rule,
)


@inline_rule
def begin_round(state: State, content: Content, log: Log) -> None:
    """Once the fighters show. A forced change of Stance is told, but is no choice to be counted."""
    for seat in range(SEATS):
        fighter = state.fighter[seat]
        state.revealed_in[fighter] = state.round
        if state.turned >> seat & content.asks_turns:
            tally(state, seat, Tally.TURNS, 1 - (state.locked >> seat & 1))
            report(log, EventKind.TURNED, seat, state.card[fighter])


@rule
def clear_table(state: State, content: Content) -> None:
    """All that abilities leave behind, but for the damage."""
    state.locked = state.copying = state.seen = state.seen_stance = state.destroyed = state.sacrificed = 0
    clear(state.gone)
    clear(state.domain_changes)
    if content.rich:
        state.modified = False
        state.lingering_count = state.watched = state.watched_later = 0
        state.modifying = state.modifying_later = state.boosting = state.turned = state.revived = 0
        clear(state.changes)
        clear(state.waiting)
        clear(state.guarded)
        clear(state.tokens)
        clear(state.spent)
        clear(state.tallies)
        clear(state.modifiers)


@inline_rule
def turn_over(state: State) -> None:
    """What lasted for the round ends."""
    copy(state.tallies[Period.LAST_ROUND], state.tallies[Period.THIS_ROUND])
    clear(state.tallies[Period.THIS_ROUND])
    clear(state.spent[0])
    state.watched, state.modifying = state.watched_later, state.modifying_later
    state.copying &= ~state.copying_briefly
    state.modified |= state.modifying | state.copying != 0
    state.locked = state.turned = state.revived = 0
    copy(state.changes[0], state.changes[1])
    clear(state.changes[1])
    expire(state)
