"""What abilities do to revealed cards: they leave, return, flip, change hands and take on other abilities."""

from biowild_env.constants import STANCES, TRIGGERS, Trigger
from biowild_env.events import EventKind
from biowild_env.rules.totals import count_boosts
from biowild_env.rules.triggers import tally
from biowild_env.state import Content, Stance, State, controller, rival, stance_at, standing
from biowild_env.vocabulary import Tally
from game_core.events import Log, report
from game_core.jit import inline_rule, members, rule

MAX_TOKENS = 99


@rule
def enlist(state: State, place: int, stance: Stance) -> None:
    """Have the rules look out for the parts of an ability that no table sums up."""
    state.watched |= stance.watches
    state.watched_later |= stance.watches_later
    for moment in members(stance.watches_later):
        state.waiting[moment] |= 1 << place
    state.modifying |= (stance.first_step < stance.folded) << place
    state.modifying_later |= stance.lasts << place
    state.modified |= stance.first_step < stance.folded
    for window in range(2):
        state.guarded[window] |= (stance.guarded >> window & 1) << place


@inline_rule
def bring_in(state: State, content: Content, seat: int, place: int) -> None:
    """A face-up card's present Stance comes into play."""
    stance = stance_at(state, content, place)
    for trigger in range(Trigger.SACRIFICE_SELF, TRIGGERS):
        having = state.having[trigger] & ~(1 << place)
        state.having[trigger] = having | (stance.triggers >> trigger & 1) << place
    count_boosts(state, content, seat, place, 1)
    if content.rich:
        state.boosting |= (stance.triggers & (1 << Trigger.BOOST | 1 << Trigger.NEXT_ROUND) != 0) << place
        if stance.rich:
            enlist(state, place, stance)


@inline_rule
def show(state: State, content: Content, seat: int) -> None:
    state.triggers[seat] = stance_at(state, content, state.fighter[seat]).triggers
    bring_in(state, content, seat, state.fighter[seat])


@rule
def lay_face_up(state: State, content: Content, seat: int, place: int) -> None:
    state.face_up[seat] |= 1 << place
    if place == state.fighter[seat]:
        state.triggers[seat] = stance_at(state, content, place).triggers
    bring_in(state, content, seat, place)


@inline_rule
def lift(state: State, content: Content, owner: int, place: int) -> None:
    state.face_up[owner] &= ~(1 << place)
    state.triggers[owner] *= place != state.fighter[owner]
    count_boosts(state, content, owner, place, -1)


@inline_rule
def remove(state: State, content: Content, log: Log, kind: int, by: int, owner: int, place: int) -> None:
    """Its tokens stay with it, for its own ability to count."""
    lift(state, content, owner, place)
    state.gone[owner] |= 1 << place
    report(log, kind, by, state.card[place])
    if kind == EventKind.SACRIFICE:
        state.sacrifices[owner] += 1
        state.sacrificed |= 1 << place
    elif kind == EventKind.DESTROY:
        state.destroyed |= 1 << place
    if content.rich and kind != EventKind.TURN_DOWN:
        tally(state, owner, Tally.SACRIFICES if kind == EventKind.SACRIFICE else Tally.LOSSES, 1)


@rule
def flip_card(state: State, content: Content, log: Log, place: int) -> None:
    owner = controller(state, place)
    lift(state, content, owner, place)
    state.stance[place] ^= 1
    state.copying &= ~(1 << place)
    lay_face_up(state, content, owner, place)
    report(log, EventKind.FLIP, owner, state.card[place], 0, state.stance[place])


@rule
def flip(state: State, content: Content, log: Log, seat: int) -> None:
    if standing(state, seat):
        flip_card(state, content, log, state.fighter[seat])


@rule
def revive(state: State, content: Content, log: Log, seat: int, place: int) -> None:
    """It returns in its last Stance, with no tokens, and is not revealed again.

    A fighter that has fallen has no Attack or Defence for the rest of the round, even if it returns.
    """
    if place == state.fighter[seat]:
        state.revived |= 1 << seat
        state.modified = True
    state.gone[controller(state, place)] &= ~(1 << place)
    state.destroyed &= ~(1 << place)
    state.sacrificed &= ~(1 << place)
    state.copying &= ~(1 << place)
    state.tokens[place] = 0
    lay_face_up(state, content, seat, place)
    report(log, EventKind.REVIVE, seat, state.card[place])


@rule
def hand_over(state: State, content: Content, log: Log, place: int) -> None:
    owner = controller(state, place)
    lift(state, content, owner, place)
    lay_face_up(state, content, rival(owner), place)
    report(log, EventKind.TAKE, rival(owner), state.card[place])


@rule
def copy_ability(state: State, content: Content, log: Log, seat: int, source: int, briefly: bool) -> None:
    """A seat's fighter gains a card's ability, in place of any that it copied before."""
    place = state.fighter[seat]
    text = (
        state.copied[source] if state.copying >> source & 1 else 2 * state.card[source] + state.stance[source]
    )
    stance = content.deck[text >> 1].stances[text & 1]
    state.copied[place] = text
    state.spent[0, place, STANCES] = state.spent[1, place, STANCES] = 0
    state.copying |= 1 << place
    state.copying_briefly = state.copying_briefly & ~(1 << place) | briefly << place
    state.watched |= stance.moments
    state.watched_later |= stance.moments
    state.modified = True
    for window in range(2):
        state.guarded[window] |= 1 << place
    report(log, EventKind.COPY, seat, text >> 1, 0, text & 1)


@rule
def add_tokens(state: State, log: Log, place: int, change: int) -> int:
    """Returns how many were added or removed."""
    before = state.tokens[place]
    after = state.tokens[place] = max(min(before + change, MAX_TOKENS), 0)
    if after != before:
        report(log, EventKind.TOKENS, controller(state, place), state.card[place], after - before, after)
    return abs(after - before)
