"""Built positions for the Automas and the Weather, on content that owes nothing to the shipped files."""

from dei_env.constants import MARKETS, NONE, SLOTS, Market, Step
from dei_env.events import EventKind
from tests.dei.builder import Table

PLAYER, AUTOMA = 0, 1
COLOURS = ("red", "blue", "green")


def card(technology=0, energy=0, outposts=0, supplies=0):
    return {"technology": technology, "energy": energy, "outposts": outposts, "supplies": supplies}


def _files(markets):
    return {
        "markets": {
            "card": [
                {"name": f"{colour} {number}", "market": colour, "effects": "", **entry}
                for colour, entries in markets.items()
                for number, entry in enumerate(entries)
            ]
            or [{"name": "too dear", "market": "black", "effects": "", **card(20)}]
        },
        "drones": {"drone": [{"name": "Lifter", "effects": "airlift here"}]},
        "advantages": {
            "advantage": [
                {"name": f"{colour} token {number}", "colour": colour, "abilities": []}
                for colour in COLOURS
                for number in range(4)
            ]
        },
        "missions": {
            "mission": [
                {"name": f"idle {n}", "counts": "outpost", "supplies": 0, "late": 0} for n in range(8)
            ]
        },
    }


class Solo(Table):
    """A Table with one more Region, "home", which has the Neutral Refuge and the Drone and touches the first.

    `markets` has each colour's cards: three lie from left to right, and the rest are its deck.
    """

    def __init__(self, folder, regions, *, markets=None, **more):
        regions = regions | {"home": f"refuge drone > {next(iter(regions))}"}
        self.markets = markets or {}
        super().__init__(folder, regions, files=_files(self.markets), **more)
        self.state.recycled = 0
        for market in Market:
            pile = self.content.markets[market]
            for place in range(SLOTS):
                self.state.market[SLOTS * market + place] = (
                    pile.first + place if place < pile.length else NONE
                )
            self.state.market_deck[market] = (1 << pile.length) - 1 >> SLOTS << SLOTS

    # Building the position.

    def units(self, seat, **scrappers):
        for region, number in scrappers.items():
            self.put(seat, region, number)
        return self

    def needs(self, *colours):
        """The Markets, from the bonus 3 down to 0."""
        for place, colour in enumerate(colours):
            self.state.need[Market[colour.upper()]] = MARKETS - 1 - place
        return self

    def lairs_in(self, *regions):
        self.state.lairs = sum(1 << self.region(region) for region in regions)
        return self

    # Playing.

    def act(self, *chance):
        return self.automa_card(AUTOMA, chance)

    def leaders_home(self):
        """A seat whose Leader is off the board would enter with new Scrappers when its turn came."""
        for seat in range(self.setup.seats):
            if self.leader(seat) is None:
                self.put(seat, "home", leader=True)
        return self

    def close_phase(self, phase=3, round=1, chance=()):
        """The last seat has played its cards. Play on to the next choice that is not its Mission."""
        last = int(self.state.priority[self.setup.seats - 1])
        step = Step.NEXT_SEAT if self.state.players[last].automa == NONE else Step.END_ABILITIES
        return self.leaders_home().run_from(step, last, round, phase, chance)

    def score_a_mission(self):
        assert all("Mission" in name for name in self.options()), list(self.options())
        return self.do(next(iter(self.options())))

    # Reading the position.

    def could_not(self):
        return bool(self.happened(EventKind.CANNOT))

    def _name(self, number):
        return self.setup.items[self.content.cards[number].item].name

    def shown(self, colour):
        """A Market from left to right, with None for an empty slot."""
        first = SLOTS * Market[colour.upper()]
        return [
            None if n == NONE else self._name(n) for n in self.state.market[first : first + SLOTS].tolist()
        ]

    def face_down(self):
        slots = [slot for slot in range(MARKETS * SLOTS) if self.state.captured >> slot & 1]
        return {self._name(self.state.market[slot]) for slot in slots}

    def recycle_bin(self, seat):
        return {self._name(n) for n, owner in enumerate(self.state.recycled.tolist()) if owner == seat + 1}

    def outposts(self, colour):
        return self.regions(self.state.board.outposts[Market[colour.upper()]])

    def lairs(self):
        return self.regions(self.state.lairs)
