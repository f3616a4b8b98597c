"""Setting up the pack's modules."""

from dei_env.constants import (
    AHAB_ROW,
    BOXED,
    MAX_FIGURES,
    NONE,
    NOWHERE,
    WALLS,
    Construction,
    Market,
    Module,
    Outpost,
    Role,
)
from dei_env.events import EventKind
from dei_env.rules.board.links import anyones
from dei_env.rules.board.regions import all_outposts, all_regions, has, in_play, pick, regions_of
from dei_env.rules.markets import free_places, take_card
from dei_env.state import Content, State
from game_core.events import NOBODY, NOTHING, Log, report
from game_core.jit import count, lowest, members, rule

MARKET_DECK = 8  # With the added cards, how many a coloured Market has besides its Drone cards.
OUTPOST_MODULES = (int(Module.INFORMANT), int(Module.EQUIPMENT))  # For yellow and purple.


@rule
def draw_modules(state: State, content: Content, log: Log) -> None:
    state.modules = content.modules
    for index in range(len(content.either)):
        if content.either[index]:
            module = pick(state, log, content.either[index])
            state.modules |= 1 << module
            report(log, EventKind.MODULE, NOBODY, NOTHING, 0, module)


@rule
def sift_market(state: State, content: Content, log: Log, market: int) -> None:
    """Cards of modules that are not in play go back in the box, and so do all but eight of a mixed deck."""
    pile, kept, mixed = content.markets[market], 0, 0
    for index in range(pile.length):
        card = content.cards[pile.first + index]
        if not card.module & ~state.modules:
            kept |= 1 << index
            mixed |= int(card.drone == NONE) << index
    if market < Market.BLACK and in_play(state, Module.BOOST_MARKET):
        while count(mixed) > MARKET_DECK:
            spare = 1 << pick(state, log, mixed)
            kept, mixed = kept ^ spare, mixed ^ spare
    for index in members(state.market_deck[market] ^ kept):
        state.recycled[pile.first + index] = BOXED
    state.market_deck[market] = kept


@rule
def lay_outposts(state: State, content: Content, log: Log, colour: int) -> None:
    """One more than there are seats, in Regions without an Outpost or a Refuge while there are any."""
    board = state.board
    for _ in range(content.seats + 1):
        sites = all_regions(board) & ~board.outposts[colour]
        sites = sites & ~(all_outposts(board) | anyones(board, Construction.REFUGE)) or sites
        if sites:
            region = pick(state, log, sites)
            board.outposts[colour] |= 1 << region
            report(log, EventKind.OUTPOST_LAID, NOBODY, NOTHING, colour, region)


@rule
def set_up_modules(state: State, content: Content, log: Log) -> None:
    """Mercenaries wait on the Ground, apart if they can. Ahab starts across the Citadel from Yeager."""
    for index in range(len(OUTPOST_MODULES)):
        if in_play(state, OUTPOST_MODULES[index]):
            lay_outposts(state, content, log, Outpost.YELLOW + index)
    for figure in range(MAX_FIGURES):
        state.figure[figure] = NOWHERE
    for place in range(AHAB_ROW):
        state.ahab_row[place] = NONE
    waiting = content.roles[Role.MERCENARY] * in_play(state, Module.MERCENARIES)
    for figure in members(waiting | content.roles[Role.ALLY] * in_play(state, Module.CITADEL)):
        taken = anyones(state.board, Construction.REFUGE) | regions_of(state, waiting)
        if has(waiting, figure):
            state.figure[figure] = pick(state, log, state.board.ground & ~taken or state.board.ground)
        else:
            state.figure[figure] = content.walls[WALLS // 2]
        report(
            log, EventKind.FIGURE_SET_UP, NOBODY, content.figures[figure].powers.item, 0, state.figure[figure]
        )


@rule
def deal_starters(state: State, content: Content, log: Log) -> None:
    """With the Informant Market, each player adds one of its starter cards to their hand."""
    pile = content.starters
    left = (1 << pile.length) - 1
    for seat in range(content.seats):
        player = state.players[seat]
        if left and player.automa == NONE:
            drawn = pick(state, log, left)
            left ^= 1 << drawn
            take_card(state, content, log, seat, pile.first + drawn, lowest(free_places(player)))
    for index in members(left):
        state.recycled[pile.first + index] = BOXED
