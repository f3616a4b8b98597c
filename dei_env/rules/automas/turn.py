"""An Automa's turn: its cards, order by order, and its mission step."""

from dei_env.constants import CARDS_A_PHASE, NONE, Automa
from dei_env.events import EventKind
from dei_env.rules.automas.chrono import chrono_act, chrono_mission, cross_new_link
from dei_env.rules.automas.fauns import fauns_act, fauns_mission
from dei_env.rules.board.regions import pick
from dei_env.rules.expansion.displacing import SUPPLIES_FOR_LOOT
from dei_env.rules.measures import controls_citadel
from dei_env.rules.resources import score
from dei_env.state import Content, State
from game_core.events import NOTHING, Log, report
from game_core.jit import clear, rule


@rule
def follow_orders(state: State, content: Content, log: Log, seat: int) -> None:
    """Go on with the card at hand, from left to right, until it is done or a rival has to be asked."""
    automa, turn, depth = state.players[seat].automa, state.automa_turn, state.depth
    card = content.automas[automa].cards[turn.card]
    if turn.paved:
        turn.paved, index = False, card.length - turn.orders_left - 1
        if not cross_new_link(state, content, log, seat, turn.source, turn.to):
            report(log, EventKind.CANNOT, seat, NOTHING, card.order[index], card.target[index])
    while turn.orders_left and state.depth == depth:
        index = card.length - turn.orders_left
        order, target = card.order[index], card.target[index]
        turn.orders_left -= 1
        report(log, EventKind.FOLLOWS, seat, NOTHING, order, target + 16 * automa)
        if automa == Automa.FAUNS:
            done = fauns_act(state, content, log, seat, order, target)
        else:
            done = chrono_act(state, content, log, seat, order, target)
        if not done:
            report(log, EventKind.CANNOT, seat, NOTHING, order, target)


@rule
def play_automa_card(state: State, content: Content, log: Log, seat: int) -> None:
    """An empty deck is shuffled anew."""
    player, turn = state.players[seat], state.automa_turn
    deck = content.automas[player.automa]
    player.automa_deck = player.automa_deck or (1 << deck.length) - 1
    turn.card = pick(state, log, player.automa_deck)
    player.automa_deck ^= 1 << turn.card
    turn.orders_left = deck.cards[turn.card].length
    report(log, EventKind.AUTOMA_CARD, seat, deck.cards[turn.card].item)
    follow_orders(state, content, log, seat)


@rule
def play_automa_cards(state: State, content: Content, log: Log, seat: int) -> bool:
    """Begin or resume a phase's cards. False if it has stopped for a rival's answer."""
    turn = state.automa_turn
    if turn.paved:
        follow_orders(state, content, log, seat)
    while not turn.paved and turn.cards_played < CARDS_A_PHASE:
        turn.cards_played += 1
        play_automa_card(state, content, log, seat)
    if turn.paved:
        return False
    clear(turn)
    return True


@rule
def automa_loots(state: State, content: Content, log: Log, seat: int) -> None:
    """An Automa holds the Citadel while no player controls it, and Loots without a Scrapper."""
    for other in range(content.seats):
        if state.players[other].automa == NONE and controls_citadel(state, content, other):
            return
    score(state, log, EventKind.SCORE_LOOT, seat, SUPPLIES_FOR_LOOT)


@rule
def mission_step(state: State, content: Content, log: Log, seat: int) -> None:
    if state.players[seat].automa == Automa.FAUNS:
        fauns_mission(state, content, log, seat)
    elif state.players[seat].automa == Automa.CHRONO:
        chrono_mission(state, log, seat)
