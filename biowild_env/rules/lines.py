"""What abilities do to face-down cards. Players always know their own lines, and see which positions move."""

from biowild_env.constants import NO_PLACE, ROUNDS, SEATS, Noted
from biowild_env.events import EventKind
from biowild_env.rules.expressions import ahead
from biowild_env.rules.history import BOTH_SEATS, note_down
from biowild_env.state import Content, State, controller, rival
from game_core.chance import shuffle
from game_core.events import NOTHING, Log, report
from game_core.jit import inline_rule, rule


@rule
def position_of(state: State, place: int) -> int:
    seat, position = controller(state, place), 0
    while state.line[seat, position] != place:
        position += 1
    return position


@rule
def foremost(state: State, content: Content, cards: int) -> int:
    """The first of some face-down cards. Seat 0's line comes before seat 1's."""
    for seat in range(2):
        for position in range(state.round + 1, content.rounds):
            if cards >> state.line[seat, position] & 1:
                return state.line[seat, position]
    return NO_PLACE


@rule
def note_pick(state: State, seat: int, kind: int, place: int) -> None:
    """Both seats remember which card was picked, or which position if it is face down."""
    owner = controller(state, place)
    if state.unrevealed[owner] >> place & 1:
        for viewer in range(SEATS):
            position = 1 + position_of(state, place) + ROUNDS * (owner != viewer)
            note_down(state, 1 << viewer, seat, kind + 1, position)
    else:
        note_down(state, BOTH_SEATS, seat, kind, 1 + place)


@rule
def look(state: State, log: Log, place: int) -> None:
    """The opponent of its owner learns where a card lies, and its Stance."""
    owner, round_ = controller(state, place), position_of(state, place) + 1
    state.seen |= 1 << place
    state.seen_stance |= 1 << place
    if state.remembers:
        note_down(state, 1 << rival(owner), rival(owner), Noted.SAW_IN_A + state.stance[place], 1 + place)
    report(log, EventKind.SHOW, owner, NOTHING, 0, round_)
    report(
        log, EventKind.SEE, rival(owner), state.card[place], state.stance[place], round_, 1 << rival(owner)
    )


@rule
def flip_face_down(state: State, log: Log, place: int) -> None:
    state.stance[place] ^= 1
    report(log, EventKind.FLIP_FACE_DOWN, controller(state, place), NOTHING, 0, position_of(state, place) + 1)


@rule
def slide(state: State, place: int, target: int) -> None:
    """Move a card to a position of its line. Those between close the gap."""
    seat, position = controller(state, place), position_of(state, place)
    way = 1 if target > position else -1
    while position != target:
        state.line[seat, position] = state.line[seat, position + way]
        position += way
    state.line[seat, target] = place


@rule
def move(state: State, log: Log, place: int, target: int) -> None:
    report(log, EventKind.MOVE, controller(state, place), NOTHING, target + 1, position_of(state, place) + 1)
    slide(state, place, target)


@rule
def swap_places(state: State, log: Log, one: int, other: int) -> None:
    seat, here, there = controller(state, one), position_of(state, one), position_of(state, other)
    state.line[seat, here], state.line[seat, there] = other, one
    report(log, EventKind.MOVE, seat, NOTHING, max(here, there) + 1, min(here, there) + 1)
    report(log, EventKind.MOVE, seat, NOTHING, min(here, there) + 1, max(here, there) + 1)


@inline_rule
def forget(state: State, cards: int) -> None:
    state.seen &= ~cards
    state.seen_stance &= ~cards


@inline_rule
def unordered(state: State, content: Content, seat: int, number: int) -> int:
    """Of the next cards of a line that is being put in order, those whose positions are still open."""
    return ahead(state, content, seat, (1 << number) - (1 << state.running.position))


@rule
def put_next(state: State, log: Log, place: int) -> None:
    """The choice of an order is secret from the opponent, unless it is their line."""
    running, owner = state.running, controller(state, place)
    running.position += 1
    slide(state, place, state.round + running.position)
    audience = 1 << owner | 1 << running.seat
    if state.remembers:
        note_down(state, audience, running.seat, Noted.LAID_NEXT, 1 + place)
    report(log, EventKind.REORDER, owner, state.card[place], 0, state.round + running.position + 1, audience)


@rule
def shuffle_line(state: State, content: Content, log: Log, seat: int) -> None:
    """Its owner may look at the new order."""
    forget(state, state.unrevealed[seat])
    shuffle(state.chance, log, state.line[seat], state.round + 1, content.rounds)  # type: ignore[arg-type]
    report(log, EventKind.SHUFFLE, seat)
    for position in range(state.round + 1, content.rounds):
        if state.remembers:
            note_down(state, 1 << seat, seat, Noted.LAID_NEXT, 1 + state.line[seat, position])
        report(
            log, EventKind.REORDER, seat, state.card[state.line[seat, position]], 0, position + 1, 1 << seat
        )
