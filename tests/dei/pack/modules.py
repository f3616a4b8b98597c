"""What the tests of the pack's modules share."""

import copy
from collections import Counter

from dei_env.constants import NONE, SLOTS, Colour, Step, Task
from dei_env.vocabulary import Primitive, Style
from game_core import load_game
from game_core.jit import members, row
from game_core.match import Match
from tests.dei.builder import ware

PLAYER, RIVAL, THIRD = 0, 1, 2
FIRST, SECOND, LAST = (f"effect {position} of the card" for position in range(3))
FACE_DOWN = "play a card face down"

# Ground: home - yard - lane - depot. Three Roofs stand over the yard, and one over the depot.
TOWN = {
    "home": "refuge > yard",
    "yard": "4t 2e > lane tower mast dome",
    "lane": "3t > depot",
    "depot": "drone 3t > spire",
    "tower": "roof 3e > mast",
    "mast": "roof 1e",
    "dome": "roof",
    "spire": "roof 1e",
}
DRONE_CARDS = [ware(f"drone {n}", "green", "activate Simon", outposts=0) for n in range(3)]
TRINKETS = [ware(f"trinket {n}", ("red", "blue")[n // 3], outposts=0) for n in range(6)]


def units(table, seat, **scrappers):
    for region, number in scrappers.items():
        table.put(seat, region, number)
    return table


def buy(table, *names, paying=None):
    """The player buys each in a turn of its own, as a rule for the last of its first eight cards."""
    for name in names:
        slot, hand = table.market()[name], table.state.players[PLAYER].hand
        table.start_turn(PLAYER).do(FACE_DOWN, paying or f"card {max(members(hand & 255))}")
        if table.question() is Task.BUY:
            table.do(slot)
    return table


def buy_some(table, wares, number):
    return buy(table, *(entry["name"] for entry in wares[:number]))


def lay_down(table, *places):
    """The player plays each of these cards face up, and takes none of its effects."""
    for place in places:
        table.start_turn(PLAYER).do(f"card {place}")
        if table.question() is Task.EFFECTS:
            table.do("done")
    return table


def close_phase(table, phase=3, round=1):
    """The last seat's turn is over. Leaders that are off the board go home first, so that nobody enters."""
    for seat in range(table.setup.seats):
        if table.leader(seat) is None:
            table.put(seat, "home", leader=True)
    return table.run_from(Step.NEXT_SEAT, int(table.state.priority[table.setup.seats - 1]), round, phase)


def twin(table):
    other = copy.copy(table)
    other.match, other.events = table.match.copy(), list(table.events)
    other.state = other.match.state
    return other


def see_through(table, depth):
    """Give the first answer to every question until the stack is no deeper than this."""
    while table.state.depth > depth:
        options = table.options()
        table.do("done" if "done" in options else next(iter(options)))
    return table


def gives(table):
    """How often each of the effects at hand can be taken, as in {"Tactic Move": 2, "Supplies": 3}."""
    if table.question() is not Task.EFFECTS:
        return {}
    depth, found = table.state.depth, Counter()
    program = table.content.programs[table.state.stack[depth - 1].program]
    effects = {int(effect.action): effect for effect in program.effects[: program.length]}
    for name, action in table.options().items():
        if (effect := effects.get(action % 64)) is None:
            continue
        other, times = twin(table), 0
        while other.state.depth == depth and other.question() is Task.EFFECTS and name in other.options():
            see_through(other.do(name), depth)
            times += 1
        if effect.primitive == Primitive.GAIN_SUPPLIES:
            found["Supplies"] += other.supplies(PLAYER) - table.supplies(PLAYER)
        else:
            words = f"{Colour(effect.style & Style.COLOUR).name} {Primitive(effect.primitive).name}"
            found[words.replace("_", " ").title().removeprefix("Plain ")] += times
    return dict(found)


def tally(actions):
    """What `gives` says of a list such as "Enlist, Move, Move" or "3 Supplies"."""
    number, _, what = actions.partition(" ")
    return {what: int(number)} if number.isdigit() else dict(Counter(filter(None, actions.split(", "))))


def ends(ways):
    """The Regions that some Moves lead to."""
    return {way.split()[0].partition(">")[2] for way in ways}


class Shipped:
    """A game of the shipped content alone, as it is set up."""

    def __init__(self, seed=0, **settings):
        self.setup = load_game("dei").setup(**settings)
        self.content = row(self.setup.content, 0)
        self.match = Match(self.setup, seed)
        self.state = self.match.state

    def name(self, record):
        return self.setup.items[record.item].name

    def shown(self, market):
        cards = self.state.market[SLOTS * market : SLOTS * (market + 1)]
        return [self.name(self.content.cards[card]) for card in cards if card != NONE]

    def stock(self, market):
        """A Market's cards, on show and in its deck."""
        first = self.content.markets[market].first
        deck = [self.content.cards[first + index] for index in members(self.state.market_deck[market])]
        return sorted(self.shown(market) + [self.name(card) for card in deck])

    def hand(self, seat):
        player = self.state.players[seat]
        return [self.name(self.content.cards[player.cards[place]]) for place in members(player.hand)]
