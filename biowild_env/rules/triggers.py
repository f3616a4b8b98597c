"""What abilities wait for: noting what happens, and finding who answers it, in order."""

from biowild_env.constants import NO_PLACE, ROUNDS, SEATS, STANCES
from biowild_env.events import EventKind
from biowild_env.rules.expressions import evaluate, seats_of
from biowild_env.state import (
    NO_EVENT,
    Content,
    Happening,
    Script,
    State,
    card_at,
    controller,
    copied_by,
    stance_at,
)
from biowild_env.vocabulary import (
    DEFENDING,
    LEAVING,
    MAX_AMOUNT,
    MAX_CHAIN,
    MAX_FIRINGS,
    OF_CARDS,
    OF_PLAYERS,
    Code,
    Limit,
    Moment,
    Period,
    Scope,
)
from game_core.events import Log, report
from game_core.jit import inline_rule, lowest, members, noinline_rule, rule

ALL_CARDS = -1


@inline_rule
def tally(state: State, seat: int, kind: int, amount: int) -> None:
    now, so_far = state.tallies[Period.THIS_ROUND, seat, kind], state.tallies[Period.SO_FAR, seat, kind]
    state.tallies[Period.THIS_ROUND, seat, kind] = min(now + amount, MAX_AMOUNT)
    state.tallies[Period.SO_FAR, seat, kind] = min(so_far + amount, MAX_AMOUNT)


@rule
def earliest(state: State, cards: int) -> int:
    """The first player's cards come before the second's, and each one's in the order revealed."""
    if cards & cards - 1 == 0:
        return lowest(cards)
    best, best_rank = NO_PLACE, 2 * ROUNDS
    for place in members(cards):
        rank = state.revealed_in[place] + ROUNDS * (controller(state, place) != state.first)
        if rank < best_rank:
            best, best_rank = place, rank
    return best


@noinline_rule
def queue(
    state: State, content: Content, moments: int, seat: int, cards: int, amount: int, among: int
) -> bool:
    """Returns whether it joined the chain, which it does only if some card may be waiting for it."""
    chain, running, watchers = state.chain, state.running, state.copying
    for moment in members(moments & state.watched_later):
        watchers |= state.waiting[moment]
    for owner in range(SEATS):
        fighter = state.fighter[owner]
        watchers |= (stance_at(state, content, fighter).moments & moments != 0) << fighter
    watchers &= (state.face_up[0] | state.face_up[1]) & among & ~state.modifiers.blank
    if not watchers or chain.length == MAX_CHAIN:
        return False
    event = chain.events[chain.length]
    chain.length += 1
    event.moments, event.seat, event.cards, event.amount = moments, seat, cards, min(amount, MAX_AMOUNT)
    event.watchers, event.place, event.script, event.parent = (
        watchers,
        running.place,
        running.script,
        running.event,
    )
    return True


@inline_rule
def note(state: State, content: Content, moments: int, seat: int, cards: int, amount: int) -> None:
    """The ability in progress has made this happen. Cards that are to leave must still be face up."""
    if content.rich and state.watched & moments:
        if moments == 1 << Moment.FLIPPED:  # Only a player's changes to their own cards are announced.
            cards &= state.face_up[seat]
            if not cards:
                return
        queue(state, content, moments, seat, cards, amount, ALL_CARDS)


@inline_rule
def open_chain(
    state: State, content: Content, moments: int, seat: int, cards: int, amount: int, among: int
) -> None:
    """The course of the game has made this happen."""
    if queue(state, content, moments, seat, cards, amount, among):
        event = state.chain.events[state.chain.length - 1]
        event.place, event.parent = NO_PLACE, NO_EVENT


@inline_rule
def start_ability(state: State, log: Log, kind: int, seat: int, place: int, script: int) -> None:
    running = state.running
    running.seat = seat
    running.place = place
    running.stance = state.stance[place]
    running.trigger = kind
    running.script = script
    running.event = NO_EVENT
    running.step = running.that_much = running.that_many = 0
    running.that, running.done = 1 << place, False
    report(log, kind, seat, state.card[place], 0, running.stance)


@rule
def side_of(state: State, content: Content, number: int, place: int) -> int:
    """The Stance of a card that has this script, or `STANCES` if the card has copied it."""
    for side in range(STANCES):
        stance = card_at(state, content, place).stances[side]
        if stance.first_script <= number < stance.last_script:
            return side
    return STANCES


@inline_rule
def is_spent(state: State, content: Content, number: int, place: int) -> bool:
    script = content.scripts[number]
    return (
        script.limit != Limit.NONE
        and state.spent[script.limit - 1, place, side_of(state, content, number, place)] & script.bit != 0
    )


@rule
def spend(state: State, content: Content, number: int, place: int) -> None:
    """A change of Stance and back does not renew an ability."""
    script = content.scripts[number]
    state.spent[script.limit - 1, place, side_of(state, content, number, place)] |= script.bit


@rule
def descends_from(state: State, place: int, script: int) -> bool:
    """Whether this ability brought about the event at hand, directly or through others."""
    index = state.chain.head
    while index != NO_EVENT:
        event = state.chain.events[index]
        if event.place == place and event.script == script:
            return True
        index = event.parent
    return False


@inline_rule
def subjects_of(state: State, content: Content, event: Happening, script: Script, place: int) -> int:
    """An ability fires once for each of these cards. One that has left answers only its own leaving."""
    seat, moments = controller(state, place), script.moments & event.moments
    fights = place == state.fighter[seat]
    if not moments or (script.scope == Scope.FIGHTER and not fights):
        return 0
    if moments & OF_CARDS:
        cards = event.cards if moments & ~DEFENDING else 0
        cards |= 1 << state.fighter[event.seat] if moments & DEFENDING else 0
        itself = (
            content.terms[script.subject].code == Code.ITSELF and not content.terms[script.subject + 1].code
        )
        return cards & (1 << place if itself else evaluate(state, content, script.subject, seat, place))
    if moments & OF_PLAYERS:
        return (seats_of(seat, script.whose) >> event.seat & 1) << state.fighter[event.seat]
    # A round has started by the time that its fighters are revealed.
    return 0 if fights and moments >> Moment.ROUND_START & 1 else 1 << place


@inline_rule
def fires(state: State, content: Content, event: Happening, subject: int) -> bool:
    chain = state.chain
    if (state.face_up[0] | state.face_up[1]) >> chain.place & 1:
        able = not state.modifiers.blank >> chain.place & 1
    else:
        able = subject == chain.place and event.moments & LEAVING != 0
    return (
        able
        and chain.firings < MAX_FIRINGS
        and not is_spent(state, content, chain.script, chain.place)
        and not descends_from(state, chain.place, chain.script)
    )


@rule
def next_ability(state: State, content: Content, log: Log) -> bool:
    """Start the next ability that answers the chain. False once there is none, and the chain is over."""
    chain, running = state.chain, state.running
    while chain.head < chain.length:
        event = chain.events[chain.head]
        if chain.subjects:
            subject = earliest(state, chain.subjects)
            chain.subjects ^= 1 << subject
            if fires(state, content, event, subject):
                seat = controller(state, chain.place)
                start_ability(state, log, EventKind.ABILITY, seat, chain.place, chain.script)
                running.event, running.that, running.that_much = chain.head, 1 << subject, event.amount
                chain.firings += 1
                return True
        elif chain.script + 1 < chain.last_script:
            chain.script += 1
            chain.subjects = subjects_of(state, content, event, content.scripts[chain.script], chain.place)
        elif chain.copy_next and state.copying >> chain.place & 1:
            stance = copied_by(state, content, chain.place)
            chain.script, chain.last_script = stance.first_script - 1, stance.last_script
            chain.copy_next = False
        else:
            chain.copy_next = False
            if event.watchers:
                chain.place = earliest(state, event.watchers)
                event.watchers ^= 1 << chain.place
                stance = stance_at(state, content, chain.place)
                chain.script, chain.last_script = stance.first_script - 1, stance.last_script
                chain.copy_next = True
            else:
                chain.head += 1
    chain.length = chain.head = chain.firings = 0
    return False
