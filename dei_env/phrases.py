"""The phrases of the content files: effects, abilities and Automa orders. docs/dei-content.md lists them."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from dei_env.terms import (
    MAX_EFFECTS,
    NONE,
    Automa,
    Colour,
    Measure,
    Order,
    Perk,
    Play,
    Primitive,
    Target,
    Trigger,
    Where,
)
from game_core.errors import Faults, InputError, quoted, unknown

T = TypeVar("T")
MAX_AMOUNT = 30


def words(member: Measure | Perk | Trigger | Target | Where | Order) -> str:
    return member.name.lower().replace("_", " ")


_COLOURS = {"red": Colour.TACTIC, "blue": Colour.LOGISTIC, "green": Colour.MACHINERY}
_COLOURS |= {colour.name.lower(): colour for colour in Colour if colour}
_BASIC = {"enlist": Primitive.ENLIST, "move": Primitive.MOVE, "collect": Primitive.COLLECT}
_ACTIONS = {name: (primitive, Colour.PLAIN) for name, primitive in _BASIC.items()}
_ACTIONS |= {f"{word} {name}": (p, colour) for word, colour in _COLOURS.items() for name, p in _BASIC.items()}
_ACTIONS |= {
    name: (Primitive[name.upper().replace(" ", "_")], Colour.PLAIN)
    for name in ("build", "buy", "kill", "kill each", "airlift")
}
_GAINS = {
    "supply": Primitive.GAIN_SUPPLIES,
    "technology": Primitive.GAIN_TECHNOLOGY,
    "energy cell": Primitive.GAIN_ENERGY,
    "candy boost": Primitive.GAIN_BOOST,
}
_WHERE = {words(where): where for where in Where if where}
_MEASURES = {words(measure): measure for measure in Measure if measure}
_SHORT = {"energy": "energy cell", "boost": "candy boost", "outpost color": "outpost colour"}

_OUTPOSTS = (Target.RED, Target.BLUE, Target.GREEN)
_RESOURCES = (Target.TECHNOLOGY, Target.ENERGY)
_TARGETS = {
    Automa.FAUNS: {
        Order.COLLECT: _RESOURCES,
        Order.CAPTURE: (*_OUTPOSTS, Target.BLACK),
        Order.MOVE: (*_OUTPOSTS, *_RESOURCES),
        Order.ENLIST: (*_OUTPOSTS, *_RESOURCES),
    },
    Automa.CHRONO: {
        Order.COLLECT: _RESOURCES,
        Order.BUY: (*_OUTPOSTS, Target.BLACK, Target.NEED),
        Order.MOVE: (*_OUTPOSTS, *_RESOURCES, Target.ALTAR),
        Order.ENLIST: (Target.LEADER, Target.ALTAR, Target.REFUGE),
    },
}


class Effect(NamedTuple):
    """The first fields of the record of the same name, in its order."""

    primitive: Primitive
    colour: Colour = Colour.PLAIN
    where: Where = Where.ANYWHERE
    amount: int = 0
    per: Measure = Measure.ONE
    action: int = 0


class Ability(NamedTuple):
    trigger: Trigger
    where: Where
    once: bool
    measure: Measure
    at_least: int
    effects: tuple[Effect, ...]


class Lasting(NamedTuple):
    perk: Perk
    amount: int


def _tidy(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")


def _each(text: str, parse: Callable[[str], T]) -> list[T]:
    """The items of a list with commas, or the faults of them all."""
    items = [item.strip() for item in re.split(r"[,;]", _tidy(text)) if item.strip()]
    if len(items) > MAX_EFFECTS:
        raise InputError(f"there are {len(items)} effects, and the limit is {MAX_EFFECTS}")
    faults, parsed = Faults(), []
    for item in items:
        with faults:
            parsed.append(parse(item))
    faults.raise_any()
    return parsed


def _look_up(what: str, text: str, table: Mapping[str, T]) -> T:
    for form in (text, text.removesuffix("s"), re.sub("ies$", "y", text)):
        for name in (form, _SHORT.get(form, form)):
            if name in table:
                return table[name]
    raise InputError(unknown(what, text, table))


def _amount(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,4}", text) or not 1 <= int(text) <= MAX_AMOUNT:
        raise InputError(f"the amount {quoted(text)} must be a whole number from 1 to {MAX_AMOUNT}")
    return int(text)


def _split_where(text: str) -> tuple[str, Where]:
    for phrase, where in _WHERE.items():
        if text.endswith(f" {phrase}"):
            return text.removesuffix(f" {phrase}"), where
    return text, Where.ANYWHERE


def parse_measure(text: str) -> Measure:
    return _look_up("thing to count", _tidy(text), _MEASURES)


def with_action(effect: Effect, position: int) -> Effect:
    """An unqualified action has the same number on every card. Any other goes by its position."""
    if effect.where or effect.primitive > Primitive.ACTIVATE:
        return effect._replace(action=Play.SPECIAL + position)
    if effect.primitive <= Primitive.COLLECT:
        return effect._replace(action=Play.EFFECT + len(Colour) * effect.primitive + effect.colour)
    return effect._replace(action=Play.OTHER + effect.primitive - Primitive.BUILD)


def parse_effects(text: str, drones: Sequence[str] | None, placed: bool) -> tuple[Effect, ...]:
    """`drones` is None where no Drone may be activated. `placed` says whether 'here' means anything."""
    effects = _each(text, lambda item: _effect(item, drones, placed))
    if len({effect for effect in effects if effect.primitive is Primitive.ACTIVATE}) > 1:
        raise InputError("one list of effects cannot activate two different Drones. Write 'activate any'")
    return tuple(with_action(effect, effects.index(effect)) for effect in effects)


def _effect(text: str, drones: Sequence[str] | None, placed: bool) -> Effect:
    verb, _, rest = text.partition(" ")
    if verb == "gain":
        number, _, what = rest.partition(" ")
        amount = _amount(number)
        what, per, counted = what.partition(" per ")
        measure = parse_measure(counted) if per else Measure.ONE
        return Effect(_look_up("gain", what, _GAINS), amount=amount, per=measure)
    if verb == "activate":
        if drones is None:
            raise InputError("a Drone cannot activate a Drone")
        table = {"any": NONE} | {name.casefold(): index for index, name in enumerate(drones)}
        return Effect(Primitive.ACTIVATE, amount=_look_up("Drone", rest, table))
    action, where = _split_where(text)
    if action not in _ACTIONS:
        raise InputError(unknown("effect", text, [*_ACTIONS, "activate DRONE", "gain N supplies"]))
    effect = Effect(*_ACTIONS[action], where)
    if where is Where.HERE and not placed:
        raise InputError(f"in {quoted(text)}, 'here' is no Region. It needs a Drone, or an action before it")
    if effect.primitive is Primitive.AIRLIFT and where not in (Where.HERE, Where.AT_LEADER):
        raise InputError("an airlift starts from one Region. Write 'airlift here' or 'airlift at leader'")
    if effect.primitive is Primitive.BUY and where:
        raise InputError("a Buy takes place in no Region. Write 'buy'")
    return effect


def parse_ability(text: str, drones: Sequence[str]) -> Ability | Lasting:
    head, colon, body = _tidy(text).partition(":")
    if not colon:
        if head.startswith(("once a phase", "after ", "end of ", "on reveal")):
            raise InputError(f"{quoted(text)} needs a colon before its effects, as in 'after move: collect'")
        name, _, amount = head.partition("+")
        perk = _look_up("lasting ability", name.strip(), {words(perk): perk for perk in Perk})
        return Lasting(perk, _amount(amount.strip() or "1"))
    once = head.startswith("once a phase")
    head, conditional, condition = head.removeprefix("once a phase").strip(" ,").partition(" if ")
    number, _, counted = condition.partition(" ")
    measure, at_least = (parse_measure(counted), _amount(number)) if conditional else (Measure.ONE, 0)
    head, where = _split_where(head.strip(" ,"))
    trigger = _look_up("trigger", head, {words(trigger): trigger for trigger in Trigger})
    placed = trigger <= Trigger.AFTER_RIVAL_BUILD and trigger is not Trigger.AFTER_BUY
    if where and not placed:
        raise InputError(f"'{head}' happens in no Region, so it cannot be '{words(where)}'")
    return Ability(trigger, where, once, measure, at_least, parse_effects(body, drones, placed))


def parse_orders(text: str, automa: Automa) -> list[tuple[Order, Target]]:
    valid = {
        f"{words(order)} {words(target)}": (order, target)
        for order, targets in _TARGETS[automa].items()
        for target in targets
    }
    return _each(text, lambda item: _look_up("order", item, valid))
