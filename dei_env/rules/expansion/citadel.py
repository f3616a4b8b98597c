"""Citadel mode: Yeager's round of the walls, and Ahab's cards."""

from dei_env.constants import AHAB_ROW, NONE, NOWHERE, ROUNDS, WALLS, Play, Role
from dei_env.events import EventKind
from dei_env.rules.board.regions import figures_in, has, move_party, pick, wind_allows
from dei_env.rules.board.routes import whole_group
from dei_env.rules.expansion.figures import enrol
from dei_env.rules.measures import holds
from dei_env.rules.reactions import after_shift
from dei_env.rules.stack import point, push_program, top
from dei_env.state import Content, Frame, State
from dei_env.vocabulary import Primitive, Style
from game_core.events import NOBODY, NOTHING, Log, report
from game_core.jit import clear, lowest, rule


@rule
def show_ahab_cards(state: State, content: Content, log: Log) -> None:
    """Each round has a new row, from the cards for its half of the game."""
    clear(state.ahab_symbols)
    deck = content.ahab_decks[2 * state.round // ROUNDS]
    for place in range(AHAB_ROW):
        state.ahab_row[place] = pick(state, log, deck) if deck else NONE
        if deck:
            deck ^= 1 << state.ahab_row[place]
            report(
                log, EventKind.AHAB_SHOWN, NOBODY, content.ahab_cards[state.ahab_row[place]].item, 0, place
            )


@rule
def ahab_options(state: State, content: Content, seat: int) -> int:
    found = 0
    for place in range(AHAB_ROW):
        if state.ahab_row[place] != NONE:
            found |= (
                int(holds(state, content, seat, content.ahab_cards[state.ahab_row[place]].condition)) << place
            )
    return found << Play.AHAB


@rule
def play_ahab_card(state: State, content: Content, log: Log, seat: int, place: int) -> None:
    """It takes the place of a card from the hand. Ahab is the seat's Unit while its effects last."""
    card, ally = content.ahab_cards[state.ahab_row[place]], lowest(content.roles[Role.ALLY])
    state.ahab_row[place] = NONE
    state.cards_played += 1
    state.ahab_symbols[seat] += content.programs[card.program].symbols
    report(log, EventKind.AHAB_CARD, seat, card.item)
    enrol(state, content, log, seat, ally, state.figure[ally])
    effects = push_program(state, content, seat, card.program, NOWHERE, False)
    effects.figure, effects.style = ally, Style.CARD | Style.LOAN


@rule
def handle_citadel(state: State, content: Content, log: Log, frame: Frame) -> None:
    here, onward = content.walls[state.yeager], content.walls[(state.yeager + 1) % WALLS]
    if frame.primitive == Primitive.ALARM:
        state.yeager_deck = state.yeager_deck or content.yeager_deck
        drawn = pick(state, log, state.yeager_deck)
        state.yeager_deck ^= 1 << drawn
        report(log, EventKind.YEAGER_CARD, NOBODY, content.yeager_cards[drawn].item)
        push_program(state, content, frame.seat, content.yeager_cards[drawn].program, here, True)
    elif frame.primitive == Primitive.ADVANCE:
        state.yeager = (state.yeager + 1) % WALLS
        report(log, EventKind.YEAGER, NOBODY, NOTHING, 0, onward)
        point(top(state), onward)
    else:
        for turn in range(content.seats - 1, -1, -1):  # What is pushed last is answered first.
            seat = state.priority[turn]
            player = state.players[seat]
            group, leaders = (
                whole_group(player, here),
                figures_in(state, player.figures & content.roles[Role.LEADER], here),
            )
            if has(wind_allows(state, content, seat, here), onward):
                move_party(state, content, log, seat, here, onward, group, leaders)
                after_shift(state, content, log, seat, onward, group, leaders)
