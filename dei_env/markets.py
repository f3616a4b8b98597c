"""The Markets, and the cards that pass from them to hands and Recycle Bins."""

from dei_env.board import controlled, gain_resource, has, pick
from dei_env.state import Card, Content, Player, State
from dei_env.terms import HAND, MARKETS, NONE, SLOTS, Happened, Market, Perk, Resource
from game_core.events import NOBODY, Log, report
from game_core.jit import inline_rule, lowest, members, rule


@rule
def refill_markets(state: State, content: Content, log: Log) -> None:
    for slot in range(MARKETS * SLOTS):
        market = slot // SLOTS
        if state.market[slot] == NONE and state.market_deck[market]:
            drawn = pick(state, log, state.market_deck[market])
            state.market_deck[market] ^= 1 << drawn
            state.market[slot] = content.markets[market].first + drawn
            report(log, Happened.MARKET_CARD, NOBODY, content.cards[state.market[slot]].item, 0, slot)


@inline_rule
def technology_cost(player: Player, card: Card) -> int:
    return max(card.cost[Resource.TECHNOLOGY] - player.perks[Perk.TECHNOLOGY_DISCOUNT], 0)


@inline_rule
def affordable(state: State, content: Content, seat: int, slot: int) -> bool:
    """Whether a card lies face up in this slot, and the seat has the Resources for it."""
    if state.market[slot] == NONE or has(state.captured, slot):
        return False
    player, card = state.players[seat], content.cards[state.market[slot]]
    technology = player.resources[Resource.TECHNOLOGY] >= technology_cost(player, card)
    return technology & (player.resources[Resource.ENERGY] >= card.cost[Resource.ENERGY])


@rule
def buyable(state: State, content: Content, seat: int) -> int:
    """The slots that a seat can pay for, and for whose card it controls enough Outposts."""
    slots = 0
    for market in range(MARKETS):
        outposts = controlled(state, seat, market) if market != Market.BLACK else 0
        outposts += state.players[seat].perks[Perk.OUTPOST_DISCOUNT]
        for slot in range(market * SLOTS, (market + 1) * SLOTS):
            if affordable(state, content, seat, slot):
                slots |= int(content.cards[state.market[slot]].outposts <= outposts) << slot
    return slots


@inline_rule
def free_places(player: Player) -> int:
    return ((1 << HAND) - 1) & ~(player.hand | player.face_up | player.face_down)


@rule
def pay_for(state: State, content: Content, log: Log, kind: int, seat: int, slot: int) -> None:
    player, card = state.players[seat], content.cards[state.market[slot]]
    gain_resource(state, seat, Resource.TECHNOLOGY, -technology_cost(player, card))
    gain_resource(state, seat, Resource.ENERGY, -card.cost[Resource.ENERGY])
    player.bought += 1
    player.card_supplies += card.supplies
    report(log, kind, seat, card.item, 0, slot)


@rule
def buy(state: State, content: Content, log: Log, seat: int, slot: int) -> None:
    """The buyer may play the card straight away. Its slot stays empty until the Refresh."""
    pay_for(state, content, log, Happened.BUY, seat, slot)
    player = state.players[seat]
    place = lowest(free_places(player))
    player.cards[place] = state.market[slot]
    player.hand |= 1 << place
    # An Automa never plays what it buys, so only players count as a card's holders.
    report(log, Happened.HOLDS, seat, content.cards[state.market[slot]].item)
    state.market[slot] = NONE


@inline_rule
def recycle_slot(state: State, seat: int, slot: int) -> None:
    state.recycled[state.market[slot]] = seat + 1
    state.market[slot] = NONE


@rule
def take_back_cards(state: State, seat: int) -> None:
    """A seat picks up what it played for its effects, and recycles what it gave up for a Buy."""
    player = state.players[seat]
    for place in members(player.face_down):
        state.recycled[player.cards[place]] = seat + 1
    player.hand |= player.face_up
    player.face_up = player.face_down = 0
