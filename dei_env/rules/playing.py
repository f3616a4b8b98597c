"""A card's effects, whether it is played or only borrowed."""

from dei_env.constants import BOXED, NONE, NOWHERE
from dei_env.events import EventKind
from dei_env.rules.abilities import revoke
from dei_env.rules.board.regions import has
from dei_env.rules.measures import holds
from dei_env.rules.stack import push_program
from dei_env.state import Content, Offer, Player, State
from dei_env.vocabulary import Perk, Style
from game_core.events import Log, report
from game_core.jit import inline_rule, members, rule


@inline_rule
def moment_of(state: State, content: Content, seat: int, card: int) -> Offer:
    """A faction may have a Moment of its own on a card."""
    return content.moments[content.cards[card].moment, max(state.players[seat].faction, 0)]


@rule
def moment_has_come(state: State, content: Content, seat: int, card: int) -> bool:
    if has(state.players[seat].traits, Perk.EVERY_MOMENT):
        return True
    return holds(state, content, seat, moment_of(state, content, seat, card).condition)


@inline_rule
def program_of(state: State, content: Content, seat: int, card: int) -> int:
    """A Moment whose condition is met takes the place of the plain effects."""
    if content.cards[card].moment != NONE and moment_has_come(state, content, seat, card):
        return moment_of(state, content, seat, card).program
    return content.cards[card].program


@rule
def push_card(
    state: State, content: Content, log: Log, seat: int, card: int, program: int, quiet: bool
) -> None:
    if program != content.cards[card].program:
        report(log, EventKind.MOMENT, seat, content.cards[card].item)
    frame = push_program(state, content, seat, program, NOWHERE, quiet)
    frame.card, frame.style = card, Style.CARD


@rule
def place_of(player: Player, card: int) -> int:
    """Where among its cards a seat has this one. NONE if it has not."""
    for place in members(player.hand | player.face_up | player.face_down):
        if player.cards[place] == card:
            return place
    return NONE


@rule
def give_up(state: State, content: Content, log: Log, seat: int, place: int, recycled: bool) -> None:
    """A card leaves for the Recycle Bin, or else for the box."""
    player = state.players[seat]
    card = player.cards[place]
    if has(player.face_up, place):
        revoke(state, content, seat, content.cards[card].abilities)
    player.hand &= ~(1 << place)
    player.face_up &= ~(1 << place)
    player.face_down &= ~(1 << place)
    state.recycled[card] = seat + 1 if recycled else BOXED
    player.drone_cards -= not recycled and content.cards[card].drone != NONE
    report(log, EventKind.CARD_GONE, seat, content.cards[card].item, recycled)
