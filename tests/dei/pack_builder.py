"""Built positions with the shipped Candy Boost Pack, whose things go by their names.

    table = Pack(tmp_path, "Psionics", None, modules="informant")
    table.figure(0, "Vladimir", "yard").hold(0, "Psionics: Trance").play().do("Enlist", "lane")

Each faction is a name from the pack, None for a plain one, or "automa:NAME". Plain factions hold `cards`,
and the rest is as in `BaseGame`. No piece is on the board, and nobody has a starter card or a penalty.
"""

import numpy as np

from dei_env.constants import AHAB_ROW, BOXED, NONE, NOWHERE, SIGNALS, SIGNALS_EACH, Lodged, Outpost, Role
from dei_env.render.questions import Question
from game_core.jit import members
from tests.dei.builder import CITY, ENROL, GRANT, LODGE, RECOUNT, REVOKE, BaseGame


class Pack(BaseGame):
    """`walls` and `big_ben` are Regions' names. Ahab starts at the third wall, and Yeager at the first."""

    def __init__(self, folder, *factions, regions=CITY, walls=(), big_ben="", **options):
        automas = [name[7:] if name and name.startswith("automa:") else None for name in factions]
        names = [name or f"f{seat}" for seat, name in enumerate(factions) if not automas[seat]]
        landmarks = {"walls": list(walls), "big_ben": big_ben}
        super().__init__(
            folder, regions, players=tuple(automas), factions=names, landmarks=landmarks, **options
        )
        state, content = self.state, self.content
        state.figure[list(members(content.roles[Role.MERCENARY]))] = NOWHERE
        for seat in range(len(factions)):
            player = state.players[seat]
            for card in player.penalties[player.penalties != NONE]:
                self._pile(REVOKE, seat, content.penalties[card].abilities)
                state.penalty_deck |= 1 << int(card)
            player.penalties = NONE
            for place in members(player.hand):
                if 0 <= player.cards[place] - content.starters.first < content.starters.length:
                    player.hand ^= 1 << place
                    state.recycled[player.cards[place]] = BOXED

    def _pile(self, job, seat, pile):
        return self._poke(job, seat, pile.first, pile.length)

    def _find(self, records, name, kinds):
        """The first record of a list whose item has this name."""
        items = [n for n, item in enumerate(self.setup.items) if item.name == name and item.kind in kinds]
        assert items, f"no {kinds[0]} named {name!r} is in play"
        return int(np.flatnonzero(records["item"][0] == items[0])[0])

    def card_number(self, name):
        """A faction's card is named as in "Wild: Fury"."""
        return self._find(self.setup.content["cards"], name, ("Market card", "starter card", "faction card"))

    def figure_number(self, name):
        return self._find(self.setup.content["figures"]["powers"], name, ("figure",))

    # Building the position.

    def figure(self, seat, name, region):
        """For a seat of None, it is nobody's."""
        if seat is None:
            self.state.figure[self.figure_number(name)] = self.region(region)
            return self
        return self._poke(ENROL, seat, self.figure_number(name), self.region(region))

    def signal(self, seat, place, *symbols):
        """Tokens from the supply go to a Region, or to a `Lodged`."""
        for value in symbols:
            tokens = self.state.players[seat].signals
            token = next(
                n for n in range(SIGNALS) if tokens[n] == Lodged.SUPPLY and 1 + n // SIGNALS_EACH == value
            )
            self._poke(LODGE, seat, token, self.region(place) if isinstance(place, str) else int(place))
        return self

    def outpost(self, colour, *regions):
        for region in regions:
            self.state.board.outposts[Outpost[colour.upper()]] |= 1 << self.region(region)
        return self

    def lair(self, seat, *regions):
        self.state.players[seat].lairs |= sum(1 << self.region(region) for region in regions)
        return self

    def cubes(self, seat, **cubes):
        for colour, number in cubes.items():
            self.state.players[seat].sacrificed[Outpost[colour.upper()]] = number
        return self._poke(RECOUNT)

    def drone(self, name, region):
        self.state.drone[self._find(self.setup.content["drones"], name, ("Drone",))] = self.region(region)
        return self._poke(RECOUNT)

    def token(self, seat, name, colour="red", revealed=True):
        """An Advantage or a faction's token, in the place of a colour."""
        number, player = (
            self._find(self.setup.content["advantages"], name, ("Advantage",)),
            self.state.players[seat],
        )
        player.advantage[Outpost[colour.upper()]] = number
        if revealed:
            player.revealed |= 1 << Outpost[colour.upper()]
            self._pile(GRANT, seat, self.content.advantages[number].abilities)
        return self

    def led_by(self, seat, name):
        number = self._find(self.setup.content["advantages"], name, ("Leader",))
        self.state.players[seat].chosen_leader = number
        return self._pile(GRANT, seat, self.content.advantages[number].abilities)

    def penalty(self, seat, name, place=0):
        number = self._find(self.setup.content["penalties"], name, ("Retribution card",))
        self.state.players[seat].penalties[place] = number
        self.state.penalty_deck &= ~(1 << number)
        return self._pile(GRANT, seat, self.content.penalties[number].abilities)

    def _lift(self, card):
        """Take a card from any Market, deck or box."""
        state = self.state
        state.market[state.market == card], state.recycled[card] = NONE, 0
        for market in range(state.market_count):
            if (
                0
                <= (index := card - self.content.markets[market].first)
                < self.content.markets[market].length
            ):
                state.market_deck[market] &= ~(1 << index)
        return card

    def hold(self, seat, *names):
        """These cards take the first places of a hand. They do not count as bought."""
        player = self.state.players[seat]
        for place, name in enumerate(names):
            player.cards[place] = self._lift(self.card_number(name))
            player.hand |= 1 << place
        return self

    def show(self, slot, name):
        self.state.market[slot] = self._lift(self.card_number(name))
        return self

    def open_missions(self, seat, *names):
        """A faction's own. Two or more make a question."""
        first = self.content.factions[self.state.players[seat].faction].goals.first
        goals = [self._find(self.setup.content["goals"], name, ("faction mission",)) for name in names]
        self.state.players[seat].goals = sum(1 << goal - first for goal in goals)
        return self

    def lay_mission(self, place, name):
        self.state.missions[place] = self._find(self.setup.content["missions"], name, ("Mission",))
        return self

    def ahab_row(self, *names):
        cards = [self._find(self.setup.content["ahab_cards"], name, ("Ahab card",)) for name in names]
        self.state.ahab_row = [*cards, *[NONE] * AHAB_ROW][:AHAB_ROW]
        return self

    def yeager_deck(self, *names):
        """Leave only the first copy of each of these."""
        cards = [self._find(self.setup.content["yeager_cards"], name, ("Yeager card",)) for name in names]
        self.state.yeager_deck = sum(1 << card for card in cards)
        return self

    # Playing and reading.

    def options(self):
        """Figures, skills, missions and the like go by their own names."""
        names = {} if self.state.finished else Question(self.content, self.setup.items, self.state).answers()
        return {names.get(action, name): action for name, action in super().options().items()}

    def where(self, figure):
        region = self.state.figure[self.figure_number(figure)]
        return None if region == NOWHERE else self.names[region]

    def strength(self, seat, region):
        return int(self.state.players[seat].strength[self.region(region)])

    def signals(self, seat, place):
        """The symbols of each token in a Region or a `Lodged`."""
        place = self.region(place) if isinstance(place, str) else place
        return [1 + n // SIGNALS_EACH for n, at in enumerate(self.state.players[seat].signals) if at == place]

    def boosts(self, seat):
        return int(self.state.players[seat].boosts.sum())

    def story(self):
        """What has happened, for reading when a test fails."""
        return "\n".join(map(self.setup.narrate, self.events))
