"""Built positions of D.E.I., on a small map and with cards of the test's own.

    table = Table(tmp_path, {"a": "refuge drone > b", "b": "2t red > c", "c": "roof 1e"}, cards=["move"])
    table.put(0, "a", 2).start_turn(0).do("card 0", "Move", "2 Scrappers")

A Region is described by words (roof, refuge, drone, altar, red, blue, green, 2t, 1e), and after ">" by
the Regions that it touches. The board starts bare of Units, and the seats have no abilities.
"""

import numpy as np
import tomli_w

from dei_env.constants import NONE, NOWHERE, REGIONS, SCRAPPERS, Construction, Step, Task, Weather
from dei_env.events import EventKind
from dei_env.rules import abilities, flow
from dei_env.rules.automas.turn import play_automa_card
from dei_env.rules.board import links
from dei_env.rules.board.regions import recount
from dei_env.rules.expansion import figures, signals
from dei_env.state import Pile
from game_core import Batch, load_game
from game_core.game import Event
from game_core.jit import kernel, plain_python, row, scratch
from game_core.match import Match

RECOUNT, CONSTRUCT, RUN, AUTOMA_CARD, GRANT, REVOKE, ENROL, LODGE = range(8)


@kernel("built positions")
def poke(states, contents, logs, job, seat, kind, region, to):
    state, content, log = row(states, 0), row(contents, 0), row(logs, 0)
    if job == CONSTRUCT:
        links.construct(state.board, seat, kind, region, to)
    elif job == RUN:
        flow.run(state, content, log, NONE)
    elif job == AUTOMA_CARD:
        play_automa_card(state, content, log, seat)
    elif job == ENROL:
        figures.enrol(state, content, log, seat, kind, region)
    elif job == LODGE:
        signals.lodge(state, content, log, seat, kind, region)
    elif job in (GRANT, REVOKE):
        pile = scratch(Pile)
        pile.first, pile.length = kind, region
        if job == GRANT:
            abilities.grant(state, content, seat, pile)
        else:
            abilities.revoke(state, content, seat, pile)
    else:
        for place in range(REGIONS):
            for other in range(content.seats):
                recount(state, content, other, place)


def region_entry(name, description):
    words, _, adjacent = description.partition(">")
    entry = {"name": name, "district": name, "adjacent": adjacent.split(), "outposts": []}
    for word in words.split():
        if word[0].isdigit():
            entry[{"t": "technology", "e": "energy"}[word[-1]]] = int(word[:-1])
        elif word in ("red", "blue", "green"):
            entry["outposts"].append(word)
        elif word.startswith("district="):
            entry["district"] = word.partition("=")[2]
        else:
            entry[word] = True
    return entry


class Table:
    """`players` has None for a player and a name for an Automa. Every faction gets `cards`, then blank ones.

    `abilities` is by seat. `orders` is the one card of each Automa's deck. `files` replaces whole content
    files, as in markets={"card": [...]}. Seat s is player s, and Priority is in seat order.
    """

    def __init__(
        self,
        folder,
        regions,
        *,
        players=(None, None),
        cards=(),
        abilities=None,
        orders="",
        elevators=(),
        bridges=(),
        files=None,
        seed=0,
        factions=None,
        landmarks=None,
        **settings,
    ):
        self.names = list(regions)
        entries = [region_entry(name, description) for name, description in regions.items()]
        hand = [{"name": f"card {n}", "effects": text} for n, text in enumerate([*cards, *[""] * 8][:8])]
        joined = {
            "elevators": [list(pair) for pair in elevators],
            "bridges": [list(pair) for pair in bridges],
        }
        tables = {
            "maps": {"map": [{"name": "test", "regions": entries, **joined, **(landmarks or {})}]},
            "factions": {
                "faction": [
                    {"name": f"f{seat}", "abilities": (abilities or {}).get(seat, []), "cards": hand}
                    for seat in range(len(players))
                ]
            },
            "automas": {
                "deck": [
                    {"name": name, "automa": name, "difficulty": "normal", "cards": [orders]}
                    for name in filter(None, players)
                ]
            },
        } | (files or {})
        for name, table in tables.items():
            (folder / f"{name}.toml").write_text(tomli_w.dumps(table), "utf-8")
        factions = factions or [f"f{seat}" for seat, automa in enumerate(players) if not automa]
        setup = load_game("dei").setup(
            content=folder, map="test", factions=factions, seats=len(players), **settings
        )
        self.setup = setup.seated(players)
        self.content = row(self.setup.content, 0)
        self.match = Match(self.setup, seed)
        self.state = self.match.state
        self.events = []
        self._wipe()

    def _wipe(self):
        """Undo whatever an Automa did before the first choice."""
        states, state = self.match._driver.states, self.state
        states["board"][0] = self.setup.content["map"][0]
        state.in_play = state.board.resources.sum(axis=0)
        state.depth = state.turn = state.captured = state.lairs = 0
        state.priority = range(4)
        for seat in range(self.setup.seats):
            player = state.players[seat]
            player.leader, player.reserve = NOWHERE, SCRAPPERS - player.lacking
            player.scrappers = player.resources = player.built = 0
            player.supplies = player.card_supplies = player.bought = player.captured = 0
        self._poke(RECOUNT)

    def _poke(self, job, seat=0, kind=0, region=0, to=0, chance=()):
        driver = self.match._driver
        self.match._load(chance)
        with plain_python():  # It calls rules past the contract, so it would compile the game again.
            self.setup.game.bind(poke)(
                driver.states, driver.content, driver.logs, job, seat, int(kind), region, to
            )
        log = row(driver.logs, 0)
        self.draws = log.outcomes[: log.draws].tolist()
        records = driver.logs["events"][0, : log.length].tolist()
        self.events += [Event(self.setup.game.events(kind), *rest) for kind, *rest in records]
        return self

    def region(self, name):
        return self.names.index(name)

    # Building the position.

    def put(self, seat, region, scrappers=0, leader=False):
        player = self.state.players[seat]
        player.scrappers[self.region(region)] += scrappers
        player.reserve -= scrappers
        if leader:
            player.leader = self.region(region)
        return self._poke(RECOUNT)

    def build(self, seat, kind, region, to=None):
        construction = Construction[kind.upper()]
        self.state.players[seat].built[construction] += 1
        self._poke(CONSTRUCT, seat, construction, self.region(region), self.region(to or region))
        return self._poke(RECOUNT)

    def give(self, seat, technology=0, energy=0):
        self.state.players[seat].resources += np.array([technology, energy], np.int8)
        self.state.in_play += np.array([technology, energy], np.int16)
        return self

    def weather(self, name):
        self.state.weather = Weather[name.upper().replace(" ", "_")]
        return self

    # Playing. `chance` scripts the draws; `draws` then has the number of outcomes that each had.

    def run_from(self, step, seat, round=None, phase=None, chance=()):
        """Play on from a step of a seat's turn, to the next choice. Rounds and phases count from 1."""
        state = self.state
        state.round = state.round if round is None else round - 1
        state.phase = state.phase if phase is None else phase - 1
        state.depth, state.step, state.turn = 0, step, list(state.priority).index(seat)
        state.cards_played = state.buys = 0
        return self._poke(RUN, chance=chance)

    def start_turn(self, seat, **when):
        return self.run_from(Step.PLAY_CARDS, seat, **when)

    def end_turn(self, seat, **when):
        return self.run_from(Step.END_ABILITIES, seat, **when)

    def automa_card(self, seat, chance=()):
        """The Automa plays its card once, and nothing else happens."""
        return self._poke(AUTOMA_CARD, seat, chance=chance)

    def options(self):
        """The legal actions by name, and Regions by theirs."""
        actions = self.setup.game.actions
        return {self.names[a] if a < REGIONS else actions[a].name: a for a in self.match.legal()}

    def do(self, *names, chance=()):
        """Take actions by name. A question with one answer is not asked, and so must not be answered."""
        for name in names:
            assert name in self.options(), f"{name!r} is not among {list(self.options())}"
            self.events += self.match.step(self.options()[name], chance)
            self.draws = self.match.draws
        return self

    def redealt(self, viewer, times=32):
        """States that the viewer cannot tell from this one."""
        batch = Batch(self.setup, times, seed=0)
        batch._driver.states[:] = self.match._driver.states[0]
        batch.redeal(viewer, seed=0)
        return [row(batch._driver.states, game) for game in range(times)]

    # Reading the position.

    def scrappers(self, seat):
        counts = self.state.players[seat].scrappers
        return {name: int(counts[number]) for number, name in enumerate(self.names) if counts[number]}

    def leader(self, seat):
        region = self.state.players[seat].leader
        return None if region == NOWHERE else self.names[region]

    def regions(self, bits):
        return {name for number, name in enumerate(self.names) if int(bits) >> number & 1}

    def majority(self, seat):
        return self.regions(self.state.players[seat].majority)

    def stock(self, region):
        return tuple(self.state.board.resources[self.region(region)].tolist())

    def pad(self, seat):
        return tuple(self.state.players[seat].resources.tolist())

    def supplies(self, seat):
        return self.state.players[seat].supplies

    def happened(self, kind):
        return [event for event in self.events if event.kind is kind]


# Ground: home - yard - lane - depot. Two Roofs that touch stand over the yard, and one over the depot.
CITY = {
    "home": "refuge > yard",
    "yard": "2t 1e > lane tower mast",
    "lane": "1t > depot",
    "depot": "drone 3t > spire",
    "tower": "roof 2e > mast",
    "mast": "roof 1e",
    "spire": "roof",
}
COLOURS = ("red", "blue", "green")
FACES = ("Enlist", "Move", "Collect", "Build")


def ware(name, market="black", effects="", **numbers):
    return {"name": name, "market": market, "effects": effects, **numbers}


class BaseGame(Table):
    """A table for players alone, with nothing of the shipped content but the Drones.

    `wares` are the Market cards. `advantages` has, by colour, the abilities of all its tokens. `missions`
    are laid out in order, and repeated to make eight.
    """

    def __init__(self, folder, regions=CITY, *, seats=2, wares=(), advantages=None, missions=None, **options):
        options.setdefault("players", (None,) * seats)
        tokens = [
            {"name": f"{colour} {n}", "colour": colour, "abilities": (advantages or {}).get(colour, [])}
            for colour in COLOURS
            for n in range(4)
        ]
        missions = missions or [{"counts": "outpost", "supplies": 0, "late": 0}]
        files = {
            "markets": {"card": list(wares)},
            "advantages": {"advantage": tokens},
            "missions": {"mission": [{"name": f"m{n}", **missions[n % len(missions)]} for n in range(8)]},
        }
        super().__init__(folder, regions, files=files | options.pop("files", {}), **options)
        self.state.missions = range(8)

    def boost(self, seat, *faces):
        for face in faces:
            self.state.bag[FACES.index(face)] -= 1
            self.state.players[seat].boosts[FACES.index(face)] += 1
        return self

    def play(self, seat=0, **when):
        """Begin a seat's turn with its first card."""
        return self.start_turn(seat, **when).do("card 0")

    def idle(self, until):
        """Play blank cards, take no effect and choose the first of anything else, until a condition holds."""
        while not until():
            options = list(self.options())
            cards = [name for name in options if name.startswith("card ")]
            self.do("done" if "done" in options else cards[-1] if cards else options[0])
        return self

    def item(self, number):
        return self.setup.items[number].name

    def hand(self, seat):
        player = self.state.players[seat]
        cards = [card for place, card in enumerate(player.cards) if player.hand >> place & 1]
        return {self.item(self.content.cards[card].item).rpartition(": ")[2] for card in cards}

    def market(self):
        """The cards on show, with the actions that choose them."""
        cards = {
            slot: self.content.cards[card] for slot, card in enumerate(self.state.market) if card != NONE
        }
        return {self.item(card.item): f"Market slot {slot}" for slot, card in cards.items()}

    def question(self):
        return Task(self.state.stack[self.state.depth - 1].task)

    def ways(self, action):
        """All that an action can come to, each way in words. The position stays as it is."""
        found = set()

        def follow(match, choice, story):
            twin = match.copy()
            story = story + [words for event in twin.step(choice) if (words := self._words(event))]
            if twin.state.stack[twin.state.depth - 1].task in (Task.TURN, Task.EFFECTS):
                found.add(", ".join(story))
                return
            for answer in twin.legal():
                follow(twin, answer, story)

        if action in self.options():
            follow(self.match, self.options()[action], [])
        return found

    def _words(self, event):
        kind, amount = event.kind, event.amount
        if kind is EventKind.BUY:
            return self.item(event.item)
        source, region = (self.names[part % len(self.names)] for part in divmod(event.detail, REGIONS))
        if kind is EventKind.COLLECT:
            return f"{region} {('technology', 'energy', 'exchanged')[amount]}"
        if kind is EventKind.BUILD:
            return f"{Construction(amount).name.lower()} {source}" + f">{region}" * (source != region)
        return {
            EventKind.ENLIST: region,
            EventKind.DRONE: region,
            EventKind.AIRLIFT: f"{source}>{region}",
            EventKind.MOVE: f"{source}>{region} {amount}",
            EventKind.MOVE_LEADER: f"{source}>{region} L{amount}",
            EventKind.KILL: f"seat {event.seat} {region}",
        }.get(kind)
