"""A second BioWild in plain Python, written from the rules as documented. It imports nothing of the engine.

A game is a generator. It yields a `Draw` for chance and a `Choice` for a player, and is sent the result.
Abilities are structured values here, and print as the phrases that the engine has to parse.
"""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

DOMAINS = ("Air", "Earth", "Water")
STATS = ("attack", "defence", "speed")
PREY = {"Air": "Earth", "Earth": "Water", "Water": "Air"}

KEEP, TURN_TO, PASS, USE, PAY, DESTROY = 36, 37, 39, 40, 58, 76

OWN_BONUS = ""
IN_TURN = ("sacrifice self", "sacrifice other")
ANSWERS = ("when attacked sacrifice self", "when attacked sacrifice other")


class Effect(NamedTuple):
    verb: str  # "change", "change next round", "damage", "heal", "flip", or "destroy" and its target.
    amount: int = 0
    stat: str = ""
    opposing: bool = False
    only: str = ""  # The one Domain that a boost reaches.
    condition: str = ""
    domain: str = "card"  # The condition's.

    def __str__(self):
        if self.verb.startswith("change"):
            words = ["opposing" * self.opposing, self.only, self.stat, f"{self.amount:+}"]
            words.append(self.verb.removeprefix("change").strip())
        elif self.verb == "flip":
            words = ["flip", "opposing" if self.opposing else "own"]
        else:
            words = [self.verb, str(self.amount or "")]
        words += [self.condition, self.domain * self.condition.startswith(("against", "per"))]
        return " ".join(filter(None, words))


class Stance(NamedTuple):
    attack: int
    defence: int
    speed: int
    clauses: tuple = ()  # Pairs of a trigger and its effects.

    def effects(self, trigger):
        return [effect for when, effects in self.clauses if when == trigger for effect in effects]

    @property
    def phrase(self):
        return "; ".join(
            f"{trigger}: " * bool(trigger) + " and ".join(map(str, effects))
            for trigger, effects in self.clauses
        )


class Card(NamedTuple):
    domain: str
    stances: tuple


class Draw(NamedTuple):
    outcomes: int


class Choice(NamedTuple):
    seat: int
    legal: list


@dataclass(eq=False)
class Piece:
    """A card on the table."""

    place: int
    card: Card
    side: int

    @property
    def stance(self):
        return self.card.stances[self.side]

    @property
    def domain(self):
        return self.card.domain


@dataclass
class Reference:
    deck: list
    hands: int = 1
    domain_mode: str = "advantage"
    domain_attack: int = 0
    domain_defence: int = 0
    domain_speed: int = 1
    sacrifice_limit: int = 9
    sacrifice_fighter: bool = True

    def __post_init__(self):
        self.damage = [0, 0]
        self.face_up = [[], []]
        self.fighting = False
        self.firsts = []  # The first seat of every round so far.
        self.strikes = []  # The seat, Attack and Defence of every comparison so far.
        self.used = set()  # The trigger, verb and condition of each effect that has counted.

    def play(self):
        rows = range(len(self.deck))
        if len(rows) > 18:
            rows = yield from pick(18, len(rows))
        cards = [self.deck[row] for row in rows]
        for _ in range(self.hands):
            yield from self.hand(cards)

    def hand(self, cards):
        self.face_up, self.promised, self.fighters = [[], []], Counter(), [None, None]
        rounds = len(cards) // 2
        dealt = yield from pick(rounds, len(cards))
        lines = [[], []]
        for seat, held in enumerate([dealt, [place for place in range(len(cards)) if place not in dealt]]):
            while held:
                action = yield from ask(seat, [2 * place + side for place in held for side in (0, 1)])
                place, side = divmod(action, 2)
                held.remove(place)
                lines[seat].append(Piece(place, cards[place], side))
        for number, pair in enumerate(zip(*lines, strict=True)):
            for seat, piece in enumerate(pair):
                if number and (yield from ask(seat, [KEEP, TURN_TO + 1 - piece.side])) != KEEP:
                    piece.side = 1 - piece.side
            yield from self.round(pair)

    def round(self, pair):
        self.previous, self.fighters = self.fighters, pair
        self.changes, self.promised = self.promised, Counter()
        for seat in (0, 1):
            self.face_up[seat].append(pair[seat])
        self.first = None
        self.speeds = [self.total(seat, "speed") for seat in (0, 1)]  # Read once, at the reveal.
        ranks = [(self.speeds[s], pair[s].stance.speed, pair[s].stance.attack) for s in (0, 1)]
        self.first = (yield Draw(2)) if ranks[0] == ranks[1] else ranks.index(max(ranks))
        self.firsts.append(self.first)
        self.fighting = True
        for seat in (self.first, 1 - self.first):
            yield from self.fire(seat, "on reveal")
        for seat in (self.first, 1 - self.first):
            yield from self.turn(seat)
        self.fighting = False

    def turn(self, attacker):
        defender = 1 - attacker
        self.sacrificed = [0, 0]
        yield from self.window(attacker, IN_TURN)
        yield from self.window(defender, ANSWERS)
        yield from self.window(attacker, IN_TURN)
        attack, defence = self.total(attacker, "attack"), self.total(defender, "defence")
        self.strikes.append((attacker, attack, defence))
        if attack > defence:
            self.damage[attacker] += attack
            yield from self.fire(attacker, "on hit")
        elif self.stands(attacker):
            yield from self.fire(defender, "on block")
        yield from self.window(attacker, IN_TURN)

    def window(self, seat, triggers):
        of_self, of_other = triggers
        while self.sacrificed[seat] < self.sacrifice_limit:
            own = self.face_up[seat]
            spendable = [p for p in own if self.sacrifice_fighter or p is not self.fighters[seat]]
            offers = {}
            for piece in own:
                others = [other for other in spendable if other is not piece]
                if piece.stance.effects(of_self) and piece in spendable:
                    offers[USE + piece.place] = piece, of_self, [piece]
                elif piece.stance.effects(of_other) and others:
                    offers[USE + piece.place] = piece, of_other, others
            action = yield from ask(seat, [PASS, *offers])
            if action == PASS:
                return
            piece, trigger, payments = offers[action]
            own.remove((yield from choose(seat, PAY, payments)))
            self.sacrificed[seat] += 1
            yield from self.resolve(seat, piece, trigger)

    def fire(self, seat, trigger):
        if self.stands(seat):
            yield from self.resolve(seat, self.fighters[seat], trigger)

    def resolve(self, seat, piece, trigger):
        foe = 1 - seat
        for effect in piece.stance.effects(trigger):
            times = self.times(seat, piece, trigger, effect)
            if not times:
                continue
            amount, whose = effect.amount * times, foe if effect.opposing else seat
            match effect.verb.split():
                case ["change"]:
                    self.changes[whose, effect.stat] += amount
                case ["change", "next", "round"]:
                    self.promised[whose, effect.stat] += amount
                case ["damage"]:
                    self.damage[seat] += amount
                case ["heal"]:
                    self.damage[foe] = max(0, self.damage[foe] - amount)
                case ["flip"] if self.stands(whose):
                    self.fighters[whose].side ^= 1
                case ["destroy", kind]:
                    targets = [
                        target
                        for target in self.face_up[foe]
                        if kind in ("card", "fighter" if target is self.fighters[foe] else "support")
                    ]
                    if targets:
                        self.face_up[foe].remove((yield from choose(seat, DESTROY, targets)))

    def stands(self, seat):
        return self.fighters[seat] in self.face_up[seat]

    def times(self, seat, piece, trigger, effect):
        """How many times an effect's condition is met."""
        match effect.condition.split():
            case []:
                times = 1
            case ["against"]:
                times = self.fighters[1 - seat].domain == effect.domain
            case ["when", order]:
                times = (self.first == seat) == (order == "first")
            case ["per", *whose]:
                own, opposing = self.face_up[seat], self.face_up[1 - seat]
                counted = {"own": own, "opposing": opposing, "any": own + opposing}[(*whose, "own")[0]]
                times = sum(
                    other is not piece and effect.domain in ("card", other.domain) for other in counted
                )
        if times:
            self.used.add((trigger, effect.verb, effect.condition))
        return int(times)

    def total(self, seat, stat):
        fighter, stands = self.fighters[seat], self.stands(seat)
        if not stands:
            return 0
        value = getattr(fighter.stance, stat) + self.changes[seat, stat]
        value += getattr(self, f"domain_{stat}") * self.domain_bonuses(seat)
        for effect in fighter.stance.effects(OWN_BONUS) if stands else ():
            if effect.stat == stat:
                value += effect.amount * self.times(seat, fighter, OWN_BONUS, effect)
        for owner in (0, 1):
            for piece in self.face_up[owner]:
                for trigger, effects in piece.stance.clauses if piece is not fighter else ():
                    if trigger == "boost" or (trigger == "next round" and piece is self.previous[owner]):
                        value += sum(
                            effect.amount * self.times(owner, piece, trigger, effect)
                            for effect in effects
                            if effect.stat == stat
                            and effect.opposing == (owner != seat)
                            and effect.only in ("", fighter.domain)
                        )
        return max(0, value)

    def domain_bonuses(self, seat):
        fighter = self.fighters[seat]
        if self.domain_mode == "advantage":
            return PREY[fighter.domain] == self.fighters[1 - seat].domain
        return sum(piece is not fighter and piece.domain == fighter.domain for piece in self.face_up[seat])


def pick(wanted, size):
    """`wanted` of the numbers below `size`, by a partial Fisher-Yates shuffle, in rising order."""
    pile = list(range(size))
    for index in range(wanted):
        other = index + (yield Draw(size - index))
        pile[index], pile[other] = pile[other], pile[index]
    return sorted(pile[:wanted])


def ask(seat, actions):
    """A choice with one option is not put to the player."""
    return actions[0] if len(actions) == 1 else (yield Choice(seat, sorted(actions)))


def choose(seat, first_action, pieces):
    options = {first_action + piece.place: piece for piece in pieces}
    return options[(yield from ask(seat, list(options)))]
