"""Filling the lists of the content record that all kinds of entry share: programs, abilities and cards."""

from collections.abc import Mapping, Sequence
from typing import Any

from dei_env.constants import BOOSTS, MAX_ADVANTAGES, MAX_POOL, MAX_PROGRAMS, NONE, Role
from dei_env.content import phrases, schema
from dei_env.content.phrases import Clause, Context, Lasting, parse_ability, parse_effects
from dei_env.heuristic import weights
from dei_env.state import ALL_CARDS, Content, Effect
from dei_env.vocabulary import LASTING, Primitive
from game_core.errors import InputError
from game_core.game import Entry, Source
from game_core.jit import row


def _packed(effect: phrases.Effect) -> tuple[float, ...]:
    values = effect._asdict() | {"usual": weights.usual(effect.primitive, effect.style, effect.where)}
    return tuple(values[name] for name in Effect.dtype.names or ())


def write_condition(record: Any, clauses: Sequence[Clause]) -> None:
    record.length = len(clauses)
    for index, clause in enumerate(clauses):
        record.compare[index], record.measure[index], record.number[index] = clause


def _room(what: str, used: int, limit: int) -> None:
    if used >= limit:
        raise InputError(f"the content has too many {what} in all. The limit is {limit}")


class Writer:
    """`options` has the answer that takes each skill that replaces an action, by its owner and its text."""

    def __init__(self, options: Mapping[tuple[str, str], int]) -> None:
        self.records = Content.zeros()
        self.content = row(self.records, 0)
        self.items: list[Entry] = []
        self._options = options
        self._programs: dict[tuple[phrases.Effect, ...], int] = {}
        self._abilities = self._cards = 0
        for face in range(BOOSTS):
            self.records["boost_effects"][0, face] = _packed(
                phrases.with_action(phrases.Effect(Primitive(face)), 0)
            )
        self.program(())  # So that a program of 0 is none.

    def item(self, name: str, kind: str, source: Source, text: str) -> int:
        self.items.append(Entry(name, kind, source, text))
        return len(self.items) - 1

    def program(self, effects: tuple[phrases.Effect, ...]) -> int:
        if effects not in self._programs:
            _room("different lists of effects", len(self._programs), MAX_PROGRAMS)
            number = self._programs[effects] = len(self._programs)
            program = self.content.programs[number]
            gains = [effect.primitive >= Primitive.GAIN_SUPPLIES for effect in effects]
            program.length, program.actions = len(effects), [*gains, True].index(True)
            program.simple = not any(
                e.needs or (e.per and not gain) for e, gain in zip(effects, gains, strict=True)
            )
            program.symbols = sum(1 << 8 * e.primitive for e in effects if e.primitive <= Primitive.KILL)
            program.automatic = all(gains) and all(e.must and not e.excludes for e in effects)
            for index, effect in enumerate(effects):
                self.records["programs"]["effects"][0, number, index] = _packed(effect)
                program.usual += program.effects[index].usual * (index < program.actions)
        return self._programs[effects]

    def effects(self, text: str, context: Context) -> int:
        return self.program(parse_effects(text, context))

    def abilities(self, pile: Any, item: int, texts: Sequence[str], context: Context, **marks: int) -> None:
        """Add to a pile, which must be the last that was added to. `marks` are further fields of each."""
        for text in texts:
            ability = parse_ability(text, context)
            _room("abilities", self._abilities, MAX_POOL)
            record = self.content.abilities[self._abilities]
            pile.first, pile.length = self._abilities - pile.length, pile.length + 1
            self._abilities += 1
            for name, value in ({"item": item, "bearer": NONE} | marks).items():
                setattr(record, name, value)
            if isinstance(ability, Lasting):
                record.trigger, record.perk, record.amount = LASTING, *ability
                self.content.bearers[ability.perk] |= 1 << record.bearer if record.bearer != NONE else 0
                continue
            record.trigger, record.where, record.once, record.always, record.manner = ability[:-2]
            record.program = self.program(ability.effects)
            record.option = self._options.get((self.items[item].name, text), 0)
            write_condition(record.condition, ability.condition)

    def triggered(self, pile: Any) -> int:
        """How many of a pile's abilities take a place among a player's."""
        numbers = range(pile.first, pile.first + pile.length)
        return sum(self.content.abilities[number].trigger != LASTING for number in numbers)

    def cards(self, pile: Any, item: int, card: Any, context: Context, market: int = NONE) -> list[Any]:
        """Add a card's copies to a pile, which must be the last that was added to."""
        effects = parse_effects(card.effects, context)
        drones = [e.amount for e in effects if e.primitive is Primitive.ACTIVATE and e.amount >= 0]
        figures = sum({1 << e.amount for e in effects if e.primitive is Primitive.OPERATE})
        records = []
        for _ in range(card.copies):
            _room("cards", self._cards, ALL_CARDS)
            record = self.content.cards[self._cards]
            pile.first, pile.length = self._cards - pile.length, pile.length + 1
            self._cards += 1
            record.item, record.program, record.market, record.moment = (
                item,
                self.program(effects),
                market,
                NONE,
            )
            record.drone = [*drones, NONE][0]
            record.companion = bool(figures & self.content.roles[Role.COMPANION])
            if isinstance(card, schema.Ware):
                record.cost = card.technology, card.energy
                record.outposts, record.supplies = card.outposts, card.supplies
            records.append(record)
        return records

    def mission(self, index: int, mission: schema.Mission, late_every: int = 0, condition: str = "") -> None:
        every = mission.every, late_every or mission.every
        per = [f"{number} × " * (number > 1) for number in every]
        late = f"{mission.late} late" + f", per {per[1]}{mission.counts}" * (every[0] != every[1])
        text = f"{mission.supplies} Supplies ({late}) per {per[0]}{mission.counts}"
        record = self.content.missions[index]
        record.item = self.item(
            mission.name, "Mission", mission.source, text + f", if {condition}" * bool(condition)
        )
        record.measure, record.every = phrases.parse_measure(mission.counts), every
        record.supplies = mission.supplies, mission.late
        record.rate = mission.supplies / every[0], mission.late / every[1]
        write_condition(record.condition, phrases.parse_condition(condition))

    def drone(self, index: int, drone: schema.Drone) -> None:
        self.content.drones[index].item = self.item(drone.name, "Drone", drone.source, drone.effects)
        self.content.drones[index].program = self.effects(drone.effects, phrases.MOVED)

    def advantage(
        self, index: int, column: int, token: Any, text: str, context: Context, **marks: int
    ) -> Any:
        record = self.content.advantages[index]
        record.item = self.item(
            token.name, "Advantage", token.source, f"{text}: {'; '.join(token.abilities)}"
        )
        record.rank = min(column, MAX_ADVANTAGES - 1)
        self.abilities(record.abilities, record.item, token.abilities, context, **marks)
        return record


def price_text(card: schema.Ware, market: str) -> str:
    price = f"{card.technology} Technology, {card.energy} Energy"
    price += f", needs {card.outposts} of its Outposts" * bool(card.outposts)
    return f"{market.title()} Market: {price}. {card.supplies} Supplies"
