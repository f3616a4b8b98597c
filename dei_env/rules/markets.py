"""The Markets, and the cards that pass from them to hands and Recycle Bins."""

from dei_env.constants import (
    HAND,
    MARKETS,
    MAX_MARKETS,
    NONE,
    REGIONS,
    SIGNALS,
    SLOTS,
    Lodged,
    Market,
    Resource,
)
from dei_env.events import EventKind
from dei_env.rules.abilities import revoke
from dei_env.rules.board.regions import controlled, credit, gain_resource, has, pick
from dei_env.rules.resources import receive
from dei_env.state import Card, Content, Player, State
from dei_env.vocabulary import Perk
from game_core.events import NOBODY, Log, report
from game_core.jit import inline_rule, lowest, members, rule

SLOTS_OF_BLACK = (1 << SLOTS) - 1 << Market.BLACK * SLOTS


@inline_rule
def colour_of(market: int) -> int:
    """The `Outpost` of a Market that is not the black one."""
    return market - (market > Market.BLACK)


@rule
def refill_markets(state: State, content: Content, log: Log) -> None:
    for slot in range(state.market_count * SLOTS):
        market = slot // SLOTS
        if state.market[slot] == NONE and state.market_deck[market]:
            drawn = pick(state, log, state.market_deck[market])
            state.market_deck[market] ^= 1 << drawn
            state.market[slot] = content.markets[market].first + drawn
            report(log, EventKind.MARKET_CARD, NOBODY, content.cards[state.market[slot]].item, 0, slot)


@inline_rule
def technology_cost(player: Player, card: Card) -> int:
    return max(card.cost[Resource.TECHNOLOGY] - player.perks[Perk.TECHNOLOGY_DISCOUNT], 0)


@inline_rule
def on_show(state: State, slot: int) -> bool:
    return (state.market[slot] != NONE) & (not has(state.captured, slot))


@inline_rule
def affordable(state: State, content: Content, seat: int, slot: int) -> bool:
    """Whether a card lies face up in this slot, and the seat has the Resources for it."""
    player, card = state.players[seat], content.cards[max(state.market[slot], 0)]
    technology = player.resources[Resource.TECHNOLOGY] >= technology_cost(player, card)
    return (
        on_show(state, slot) & technology & (player.resources[Resource.ENERGY] >= card.cost[Resource.ENERGY])
    )


@inline_rule
def buyable_in(state: State, content: Content, seat: int, market: int, spared: int) -> int:
    """`spared` is how many of the Outposts that a card asks for need not be controlled."""
    slots = 0
    outposts = spared + (controlled(state, seat, colour_of(market)) if market != Market.BLACK else 0)
    for slot in range(market * SLOTS, (market + 1) * SLOTS):
        controls_enough = content.cards[max(state.market[slot], 0)].outposts <= outposts
        slots |= int(affordable(state, content, seat, slot) & controls_enough) << slot
    return slots


@rule
def buyable(state: State, content: Content, seat: int) -> int:
    """The slots that a seat can pay for, and for whose card it controls enough Outposts."""
    slots, traits = 0, state.players[seat].traits
    spared = state.players[seat].perks[Perk.OUTPOST_DISCOUNT] + REGIONS * has(traits, Perk.CAPTURES)
    for market in range(MARKETS):
        slots |= buyable_in(
            state, content, seat, market, spared + REGIONS * has(traits, Perk.NO_OUTPOST_NEEDS)
        )
    if state.market_count > MARKETS:
        for market in range(MARKETS, MAX_MARKETS):
            slots |= buyable_in(state, content, seat, market, spared)
    return slots & ~(SLOTS_OF_BLACK * has(traits, Perk.NO_BLACK_MARKET))


@inline_rule
def free_places(player: Player) -> int:
    return ((1 << HAND) - 1) & ~(player.hand | player.face_up | player.face_down)


@inline_rule
def has_room(player: Player) -> bool:
    return free_places(player) != 0 or has(player.traits, Perk.CAPTURES)


@inline_rule
def printed_supplies(player: Player, card: Card) -> int:
    return card.supplies * (card.drone != NONE or not has(player.traits, Perk.ONLY_DRONE_CARDS_SCORE))


@rule
def pay_for(state: State, content: Content, log: Log, kind: int, seat: int, slot: int) -> None:
    """An Energy Cell on the card goes to the buyer, and a Signal token on it to the Market's board."""
    player, card = state.players[seat], content.cards[state.market[slot]]
    gain_resource(state, seat, Resource.TECHNOLOGY, -technology_cost(player, card))
    gain_resource(state, seat, Resource.ENERGY, -card.cost[Resource.ENERGY])
    player.bought += 1
    player.card_supplies += printed_supplies(player, card)
    report(log, kind, seat, card.item, 0, slot)
    credit(state, log, seat, Perk.ONLY_DRONE_CARDS_SCORE)
    if has(state.sponsored, slot):
        state.sponsored ^= 1 << slot
        receive(state, log, seat, Resource.ENERGY, 1)
    if card.drone != NONE:
        player.drone_cards += 1
        for other in range(content.seats):
            signals = state.players[other].signals
            for signal in range(SIGNALS):
                if signals[signal] == Lodged.CARD + state.market[slot]:
                    signals[signal] = Lodged.MARKET_BOARD


@rule
def take_card(state: State, content: Content, log: Log, seat: int, card: int, place: int) -> None:
    player = state.players[seat]
    player.cards[place] = card
    player.hand |= 1 << place
    report(log, EventKind.HOLDS, seat, content.cards[card].item)


@rule
def capture(state: State, content: Content, log: Log, seat: int, slot: int) -> None:
    """The card is paid for, and lies face down in its slot."""
    pay_for(state, content, log, EventKind.CAPTURE, seat, slot)
    state.captured |= 1 << slot
    state.players[seat].captured |= 1 << slot


@rule
def buy(state: State, content: Content, log: Log, seat: int, slot: int) -> None:
    """The buyer may play the card straight away. Its slot stays empty until the Refresh."""
    player = state.players[seat]
    if has(player.traits, Perk.CAPTURES):
        capture(state, content, log, seat, slot)
        credit(state, log, seat, Perk.CAPTURES)
        return
    pay_for(state, content, log, EventKind.BUY, seat, slot)
    # An Automa never plays what it buys, so only players count as a card's holders.
    take_card(state, content, log, seat, state.market[slot], lowest(free_places(player)))
    state.market[slot] = NONE


@inline_rule
def recycle_slot(state: State, seat: int, slot: int) -> None:
    state.recycled[state.market[slot]] = seat + 1
    state.market[slot] = NONE


@rule
def recycle_captures(state: State, seat: int) -> None:
    for slot in members(state.players[seat].captured):
        recycle_slot(state, seat, slot)
    state.captured &= ~state.players[seat].captured
    state.players[seat].captured = 0


@rule
def take_back_cards(state: State, content: Content, seat: int) -> None:
    """A seat picks up what it played for its effects, and recycles what it gave up for a Buy.

    One that Captures picks up both, and recycles the Market cards that it turned face down.
    """
    player = state.players[seat]
    for place in members(player.face_up):
        if content.cards[player.cards[place]].abilities.length:
            revoke(state, content, seat, content.cards[player.cards[place]].abilities)
    if has(player.traits, Perk.CAPTURES):
        player.hand |= player.face_down
    else:
        for place in members(player.face_down):
            state.recycled[player.cards[place]] = seat + 1
    recycle_captures(state, seat)
    player.hand |= player.face_up
    player.face_up = player.face_down = 0
