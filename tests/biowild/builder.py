"""Positions made of a few custom cards, and a way to play them by the cards' names."""

import csv
import tempfile
from pathlib import Path
from typing import NamedTuple

from biowild_env.constants import Domain, Move, Stat
from biowild_env.content import deck
from biowild_env.content.abilities import parse_ability
from biowild_env.events import EventKind
from biowild_env.settings import Settings
from biowild_env.setup import BioWild
from game_core import load_game
from game_core.match import Match

HEADER = "name,domain,attack_a,defence_a,speed_a,ability_a,attack_b,defence_b,speed_b,ability_b"
A, B = 0, 1


class Card(NamedTuple):
    name: str
    domain: str
    a: tuple  # Attack, Defence, Speed and ability.
    b: tuple


def card(attack=0, defence=0, speed=0, ability="", *, domain="Air", name="", b=None):
    """Stance B is a copy of Stance A unless `b` gives its stats, and perhaps an ability."""
    a = (attack, defence, speed, ability)
    return Card(name, domain, a, a if b is None else (*b, "")[:4])


def setup_of(cards, **settings):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "deck.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            rows = [[c.name or f"Card {row}", c.domain, *c.a, *c.b] for row, c in enumerate(cards)]
            csv.writer(file).writerows([HEADER.split(","), *rows])
        return load_game("biowild").setup(deck=path, **settings)


def deck_of(cards):
    """The same cards as in `setup_of`, without the time that it takes to read a file."""
    stances = [tuple(deck.Stance(s[:3], parse_ability(s[3])) for s in (c.a, c.b)) for c in cards]
    return tuple(
        deck.Card(c.name or f"Card {row}", Domain[c.domain.upper()], stances[row])
        for row, c in enumerate(cards)
    )


class Duel:
    """Seat 0 lays `mine` and seat 1 `theirs`, in that order, in Stance A but for the names in `in_b`.

    The shorter line is filled up with blank cards. Every coin for initiative comes out as `coin`, and any
    other draw as `luck`.
    """

    def __init__(self, mine, theirs, *, in_b=(), coin=0, luck=0, **settings):
        self.rounds = max(len(mine), len(theirs))
        self.cards = [c for line in (mine, theirs) for c in (*line, *[card()] * (self.rounds - len(line)))]
        self.in_b, self.coin, self.luck = in_b, coin, luck
        self.match = Match(BioWild(deck_of(self.cards), Settings(**settings)), chance=[0] * self.rounds)
        self.lay()

    def lay(self):
        for place, laid in enumerate(self.cards):
            self.step(Move.PLACE + 2 * place + (laid.name in self.in_b))
        return self

    def step(self, action):
        """A trial step shows what will be drawn: a coin, or the next deal, which repeats the first."""
        trial = self.match.copy()
        coins = sum(event.kind is EventKind.FIRST_BY_COIN for event in trial.step(action))
        self.match.step(action, [self.coin] * coins + [self.luck] * (len(trial.draws) - coins))
        return self

    def place(self, name):
        return [c.name for c in self.cards].index(name)

    def use(self, name):
        return self.step(Move.USE + self.place(name))

    def pay(self, name):
        return self.step(Move.PAY + self.place(name))

    def destroy(self, name):
        return self.step(Move.DESTROY + self.place(name))

    def pick(self, *names):
        """Choose cards for an ability, whatever it does to them."""
        for name in names:
            paying = Move.PAY + self.place(name) in self.match.legal()
            self.pay(name) if paying else self.destroy(name)
        return self

    def accept(self):
        """Say yes to an ability's question: a "may", an option, or a position in the rival's line."""
        return self.step(Move.DESTROY + self.state.running.place)

    def put(self, *names):
        """Give the new order of face-down cards."""
        for place in map(self.place, names):
            self.step(Move.PLACE + 2 * place + self.state.stance[place])
        return self

    def turn(self):
        """Change the Stance of the next card of the seat to move."""
        return self.step(max(self.match.legal()))

    def decline(self, windows=1):
        for _ in range(windows):
            self.step(Move.PASS)
        return self

    def idle(self):
        return self.step(Move.PASS if Move.PASS in self.match.legal() else Move.KEEP_STANCE)

    def to_round(self, number):
        """Pass and keep Stances up to the first choice after the reveal of this round, counted from 1."""
        while len(self.events(EventKind.REVEAL)) < 2 * number:
            self.idle()
        return self

    def finish(self):
        """Pass and keep Stances to the end of the hand."""
        while not self.state.finished and self.match.legal()[0] >= Move.KEEP_STANCE:
            self.idle()
        return self

    @property
    def state(self):
        return self.match.state

    @property
    def damage(self):
        """What each seat has dealt."""
        return self.match.points

    @property
    def offered(self):
        """The seat to move, and its options in words."""
        words = {Move.KEEP_STANCE: "keep", Move.TURN_TO + A: "turn to A", Move.TURN_TO + B: "turn to B"}
        words[Move.PASS] = "pass"
        words |= {Move.PLACE + n: f"put {self.cards[n // 2].name}" for n in range(2 * len(self.cards))}
        for move in (Move.USE, Move.PAY, Move.DESTROY):
            words |= {move + place: f"{move.name.lower()} {c.name}" for place, c in enumerate(self.cards)}
        return self.state.to_move, [words[action] for action in self.match.legal()]

    @property
    def firsts(self):
        """The first seat of each round so far."""
        return [event.seat for event in self.match.events if event.kind.name.startswith("FIRST_BY")]

    def events(self, *kinds):
        return [event for event in self.match.events if event.kind in kinds]

    def attacks(self, seat):
        """A seat's total Attack in each of its comparisons so far."""
        return [event.amount for event in self.events(EventKind.HIT, EventKind.MISS) if event.seat == seat]

    def defences(self, seat):
        """A seat's total Defence in each of the rival's comparisons so far."""
        return [event.detail for event in self.events(EventKind.HIT, EventKind.MISS) if event.seat != seat]

    def totals(self, seat):
        return tuple(int(self.state.total[seat, stat]) for stat in Stat)

    def speeds(self):
        """Both fighters' total Speeds in the round that was revealed last."""
        return [self.totals(seat)[Stat.SPEED] for seat in (0, 1)]

    def line(self, seat):
        return [self.cards[self.state.line[seat, position]].name for position in range(self.rounds)]

    def face_up(self, seat):
        return [c.name for place, c in enumerate(self.cards) if self.state.face_up[seat] >> place & 1]


def played(mine, theirs, **options):
    """A hand in which nobody Sacrifices or changes a Stance."""
    return Duel(mine, theirs, **options).finish()
