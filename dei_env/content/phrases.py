"""The phrases of the content files: effects, abilities and Automa orders.

docs/reference/dei-content.md lists them.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeVar

from dei_env.constants import MAX_EFFECTS, NONE, OUTPOSTS_FOR_ADVANTAGE, Automa, Colour, Order, Play, Target
from dei_env.vocabulary import ITS_DRONE, Compare, Manner, Measure, Perk, Primitive, Style, Trigger, Where
from game_core.content.fields import items_of, look_up, parse_each, tidy, words
from game_core.errors import InputError, quoted, unknown

T = TypeVar("T")
MAX_AMOUNT = 30


class Action(NamedTuple):
    primitive: Primitive
    style: int = 0
    amount: int = 0


_COLOURS = {"red": Colour.TACTIC, "blue": Colour.LOGISTIC, "green": Colour.MACHINERY}
_COLOURS |= {colour.name.lower(): colour for colour in Colour if colour}
_BASIC = (Primitive.ENLIST, Primitive.MOVE, Primitive.COLLECT)
_NAMED = """
    build, buy, kill, kill each, kill everyone, airlift, control move, evacuate, summon, teleport, join,
    recall, howl, banish, signal, shift signal, cloak, frighten, hack, ascend, fetch drone,
    dismiss drone, choose, place, lose scrapper, lair, barracks, demolish, raze, take, take all,
    control collect, offer, exchange, bribe, use card, use moment, sponsor, remove card, recycle card,
    take spare, upgrade, reveal, copy mission, order, advance, drive
"""
ACTIONS_BY_NAME = {words(basic): Action(basic) for basic in _BASIC}
ACTIONS_BY_NAME |= {
    f"{word} {words(p)}": Action(p, colour) for word, colour in _COLOURS.items() for p in _BASIC
}
ACTIONS_BY_NAME |= {
    name.strip(): Action(Primitive[name.strip().upper().replace(" ", "_")]) for name in _NAMED.split(",")
}
ACTIONS_BY_NAME |= {
    "bridge enlist": Action(Primitive.ENLIST, Style.BRIDGES),
    "elevator move": Action(Primitive.MOVE, Style.ELEVATORS),
    "scavenging move": Action(Primitive.MOVE, Style.SCAVENGING),
    "leader move": Action(Primitive.MOVE, Style.LED),
    "move same unit": Action(Primitive.MOVE, Style.SAME),
    "carry": Action(Primitive.MOVE, Style.CARRIED),
    "elevator collect": Action(Primitive.COLLECT, Style.ELEVATORS),
    "paid collect": Action(Primitive.COLLECT, Style.PAID),
    "grow": Action(Primitive.GROW, amount=OUTPOSTS_FOR_ADVANTAGE),
    "sacrifice outpost": Action(Primitive.GROW, amount=1),
}
GAINS = {
    "supply": Primitive.GAIN_SUPPLIES,
    "technology": Primitive.GAIN_TECHNOLOGY,
    "energy cell": Primitive.GAIN_ENERGY,
    "candy boost": Primitive.GAIN_BOOST,
    "held candy boost": Primitive.GAIN_HELD_BOOST,
}
_WHERE = {words(where): where for where in Where if where}
_MEASURES = {words(measure): measure for measure in Measure if measure}
_SHORT = {"energy": "energy cell", "boost": "candy boost", "outpost color": "outpost colour"}
_FOR_GOOD = (
    Perk.PAD_SIZE,
    Perk.NO_PAD_LIMIT,
    Perk.SIGNALS,
    Perk.NO_ADVANTAGES,
    Perk.DRONE_STRENGTH,
    Perk.LEADER_UNDISPUTED,
)
_POINTING = (Primitive.CHOOSE, Primitive.OPERATE, Primitive.ADVANCE)
_BORROWING = (Primitive.USE_CARD, Primitive.USE_MOMENT, Primitive.SPONSOR)
IN_A_REGION = {t for t in Trigger if t.name.startswith("AFTER")} - {Trigger.AFTER_BUY} | {Trigger.ON_ENTRY}
_MANNERS = {
    Trigger.AFTER_ENLIST: (Manner.FIGURE,),
    Trigger.AFTER_MOVE: (Manner.ONE_UNIT, Manner.LEADER, Manner.FIGURE),
    Trigger.AFTER_COLLECT: (Manner.FIGURE,),
    Trigger.AFTER_BUILD: (Manner.REFUGE, Manner.ELEVATOR, Manner.BRIDGE),
    Trigger.AFTER_BUY: (Manner.DRONE_CARD, Manner.INFORMANT_CARD, Manner.LEFTMOST_CARD),
}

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


class Context(NamedTuple):
    """What a phrase may name, and what it belongs to."""

    drones: tuple[tuple[str, int], ...] = ()  # Names and numbers, here and next.
    figures: tuple[tuple[str, int], ...] = ()
    placed: bool = False  # 'here' means something.
    moved: bool = False  # It is what a Drone, a figure or Yeager does, and so sets off none of those.
    ability: bool = False
    borne: bool = False  # It belongs to a figure.
    passing: bool = False  # Its holder may lose it.
    allied: bool = False  # Its actions involve the figure at hand.
    compulsory: bool = False


MOVED = Context(placed=True, moved=True)


class Effect(NamedTuple):
    """The fields of the record of the same name."""

    primitive: Primitive
    style: int = 0
    where: Where = Where.ANYWHERE
    amount: int = 0
    per: Measure = Measure.ONE
    every: int = 1
    steps: int = 0
    needs: int = 0
    excludes: int = 0
    must: bool = False
    action: int = 0


class Clause(NamedTuple):
    compare: Compare
    measure: Measure
    number: int = 0


class Ability(NamedTuple):
    trigger: Trigger
    where: Where
    once: bool
    always: bool
    manner: int
    condition: tuple[Clause, ...]
    effects: tuple[Effect, ...]


class Lasting(NamedTuple):
    perk: Perk
    amount: int


def _look_up(what: str, text: str, table: Mapping[str, T]) -> T:
    return look_up(what, text, table, _SHORT)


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
    return _look_up("thing to count", tidy(text), _MEASURES)


def _clause(text: str) -> Clause:
    first, _, rest = text.partition(" ")
    if first in ("fewest", "most"):
        return Clause(Compare[first.upper()], parse_measure(rest))
    if first == "no":
        return Clause(Compare.EXACTLY, parse_measure(rest))
    if text in _MEASURES:
        return Clause(Compare.AT_LEAST, _MEASURES[text], 1)
    number, _, counted = (rest if first == "exactly" else text).partition(" ")
    return Clause(
        Compare.EXACTLY if first == "exactly" else Compare.AT_LEAST, parse_measure(counted), _amount(number)
    )


def parse_condition(text: str) -> tuple[Clause, ...]:
    clauses = tidy(text).removeprefix("if ").split(" or ") if text.strip() else []
    if len(clauses) > 2:
        raise InputError(f"in {quoted(text)}, 'or' joins more than two conditions")
    return tuple(map(_clause, clauses))


def with_action(effect: Effect, position: int) -> Effect:
    """An unqualified action has the same number on every card. Any other goes by its position."""
    if effect.where or effect.per or effect.style > Style.COLOUR or effect.primitive > Primitive.ACTIVATE:
        return effect._replace(action=Play.SPECIAL + position)
    if effect.primitive <= Primitive.COLLECT:
        return effect._replace(action=Play.EFFECT + len(Colour) * effect.primitive + effect.style)
    return effect._replace(action=Play.OTHER + effect.primitive - Primitive.BUILD)


class _Item(NamedTuple):
    """One effect's words, and those of the item of the list that it is an alternative in."""

    text: str
    number: int
    then: bool
    mood: str


def _alternatives(text: str, context: Context) -> Iterator[_Item]:
    names = {f"activate {name}" for name, _ in context.drones}
    for number, item in enumerate(items_of(text)):
        then, mood, rest = re.fullmatch("(then )?(must |may )?(.*)", item).groups("")  # type: ignore[union-attr]
        for alternative in [rest] if rest in names else rest.split(" or "):
            yield _Item(alternative, number, bool(then), mood.strip())


@lru_cache(maxsize=4096)
def parse_effects(text: str, context: Context) -> tuple[Effect, ...]:
    items = list(_alternatives(text, context))

    def parse(item: _Item) -> Effect:
        nonlocal context
        effect = _effect(item.text, context)
        context = context._replace(placed=context.placed or effect.primitive in _POINTING)
        return effect

    plain: list[Effect] = parse_each(items, parse, MAX_EFFECTS)
    if len({effect for effect in plain if effect.primitive is Primitive.ACTIVATE}) > 1:
        raise InputError("one list of effects cannot activate two different Drones. Write 'activate any'")
    if sum(effect.primitive < Primitive.GAIN_SUPPLIES for effect in plain if effect.per) > 1:
        raise InputError("only one action of a list may be repeated with 'per'")
    effects, stage = [], 0
    for index, (item, effect) in enumerate(zip(items, plain, strict=True)):
        stage = item.number if item.then else stage
        earlier = [n for n, other in enumerate(items) if other.number < stage]
        rivals = [n for n, other in enumerate(items) if other.number == item.number and n != index]
        effects.append(
            with_action(effect, plain.index(effect))._replace(
                needs=sum(1 << n for n in earlier if items[n].mood != "may"),
                excludes=sum(1 << n for n in earlier + rivals),
                must=item.mood == "must" or context.compulsory,
            )
        )
    return tuple(effects)


def _gain(verb: str, rest: str) -> Effect:
    number, _, what = rest.partition(" ")
    steps = [_amount(step) for step in number.split("/")]
    what, per, counted = what.partition(" per ")
    every, _, things = counted.partition(" ") if counted[:1].isdigit() else ("1", "", counted)
    primitive = _look_up("gain", what, GAINS if verb == "gain" else {"supply": Primitive.LOSE_SUPPLIES})
    effect = Effect(
        primitive, amount=steps[0], per=parse_measure(things) if per else Measure.ONE, every=_amount(every)
    )
    if len(steps) == 1:
        return effect
    if not per or len(steps) > MAX_EFFECTS:
        raise InputError(f"{quoted(number)} is a table: it takes up to {MAX_EFFECTS} amounts, and a 'per'")
    return effect._replace(amount=len(steps), steps=sum(step << 8 * n for n, step in enumerate(steps)))


def _naming(verb: str, rest: str, context: Context) -> Effect:
    """An effect that names a Drone or a figure."""
    drones, figures = {"any": NONE, "its drone": ITS_DRONE, **dict(context.drones)}, dict(context.figures)
    name, where = (rest, Where.ANYWHERE) if rest in drones | figures else _split_where(rest)
    if verb != "activate":
        return Effect(Primitive[verb.upper()], where=where, amount=_look_up("figure", name, figures))
    if context.moved:
        raise InputError("a Drone cannot activate a Drone, nor can a figure")
    if name in figures and name not in drones:
        return Effect(Primitive.OPERATE, amount=figures[name])
    return Effect(Primitive.ACTIVATE, where=where, amount=_look_up("Drone", name, drones | figures))


def _action(text: str, context: Context) -> Effect:
    action, per, counted = text.partition(" per ")
    action, where = _split_where(action)
    if action not in ACTIONS_BY_NAME:
        raise InputError(unknown("effect", text, [*ACTIONS_BY_NAME, "activate DRONE", "gain N supplies"]))
    primitive, style, amount = ACTIONS_BY_NAME[action]
    if style == Style.SAME:
        where = where or Where.THERE
    if context.allied and primitive is Primitive.MOVE:
        style |= Style.BORNE
    if context.allied and primitive is not Primitive.BUY:
        where = where or Where.WITH_FIGURE
    return Effect(primitive, style, where, amount, parse_measure(counted) if per else Measure.ONE)


def _effect(text: str, context: Context) -> Effect:
    verb, _, rest = text.partition(" ")
    if verb == "gain" or (verb == "lose" and not rest.startswith("scrapper")):
        effect = _gain(verb, rest)
    elif verb in ("activate", "deploy", "bring"):
        effect = _naming(verb, rest, context)
    elif verb in ("rally", "alarm"):
        effect = Effect(Primitive[verb.upper()], amount=_amount(rest.lstrip("+ ") or "1"))
    else:
        effect = _action(text, context)
    primitive, where = effect.primitive, effect.where
    from_here = where is Where.HERE or Where.NEARBY <= where < Where.WITH_LEADER
    if (from_here or effect.style & Style.CARRIED) and not context.placed:
        raise InputError(f"in {quoted(text)}, 'here' is no Region. It needs a Drone, or an action before it")
    if primitive is Primitive.AIRLIFT and where not in (Where.HERE, Where.AT_LEADER):
        raise InputError("an airlift starts from one Region. Write 'airlift here' or 'airlift at leader'")
    if primitive is Primitive.FRIGHTEN and where is not Where.HERE:
        raise InputError("fear is instilled in one Region. Write 'frighten here'")
    if primitive is Primitive.BUY and where:
        raise InputError("a Buy takes place in no Region. Write 'buy'")
    if primitive in _BORROWING and not context.ability:
        raise InputError(f"only an ability may {quoted(text)}, or a card could give its own effects for ever")
    if primitive is Primitive.ALARM and context.moved:
        raise InputError("a Drone, a figure or Yeager cannot raise an alarm")
    return effect


def _lasting(text: str, context: Context) -> Lasting:
    name, _, amount = text.partition("+")
    perk = _look_up("lasting ability", name.strip(), {words(perk): perk for perk in Perk})
    if perk >= Perk.LEVITATES and not context.borne:
        raise InputError(f"'{words(perk)}' is a figure's. Give it among the skills of one")
    if perk in _FOR_GOOD and context.passing:
        raise InputError(
            f"'{words(perk)}' cannot be lost again, so only a faction or an Advantage may give it"
        )
    return Lasting(perk, _amount(amount.strip() or "1"))


@lru_cache(maxsize=4096)
def parse_ability(text: str, context: Context) -> Ability | Lasting:
    head, colon, body = tidy(text).partition(":")
    if not colon:
        if head.startswith(
            ("always", "once a phase", "after ", "end of ", "start of ", "on ", "instead of ")
        ):
            raise InputError(f"{quoted(text)} needs a colon before its effects, as in 'after move: collect'")
        return _lasting(head, context)
    always = head.startswith("always")
    head = head.removeprefix("always").strip(" ,")
    once = head.startswith("once a phase")
    head, _, condition = head.removeprefix("once a phase").strip(" ,").partition(" if ")
    clauses = parse_condition(condition)
    head, where = _split_where(head.strip(" ,"))
    head, of, manner = head.partition(" of ") if head.startswith("after") else (head, "", "")
    trigger = _look_up("trigger", head, {words(trigger): trigger for trigger in Trigger})
    manners = {words(each): each for each in _MANNERS.get(trigger, ())}
    if of and not manners:
        raise InputError(f"'{head}' cannot be 'of' anything")
    placed = trigger in IN_A_REGION
    if where and not placed:
        raise InputError(f"'{head}' happens in no Region, so it cannot be '{words(where)}'")
    effects = parse_effects(body, context._replace(placed=placed or context.borne, ability=True))
    return Ability(
        trigger, where, once, always, _look_up("kind", manner, manners) if of else 0, clauses, effects
    )


def parse_moment(text: str, context: Context) -> tuple[tuple[Clause, ...], tuple[Effect, ...]]:
    """'if CONDITION: EFFECTS', or the effects alone."""
    condition, _, body = text.rpartition(":")
    return parse_condition(condition), parse_effects(body, context)


def parse_orders(text: str, automa: Automa) -> list[tuple[Order, Target]]:
    valid = {
        f"{words(order)} {words(target)}": (order, target)
        for order, targets in _TARGETS[automa].items()
        for target in targets
    }
    return parse_each(items_of(text), lambda item: _look_up("order", item, valid), MAX_EFFECTS)
