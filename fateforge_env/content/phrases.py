"""The phrases of the content files: results, effects, traits and enemies' actions."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from fateforge_env.constants import MAX_EFFECTS, RESULTS, Deed, Gift, To, Trait
from game_core.content.fields import items_of, look_up, parse_each, words
from game_core.errors import InputError, quoted

MAX_AMOUNT = 9
_GIFTS = {words(gift): gift for gift in Gift}
_RESULTS = {name: gift for name, gift in _GIFTS.items() if gift < RESULTS}
_SHORT = {"heal": "health", "shot": "shoot", "step": "move", "focuse": "focus", "evade": "evasive move"}
_RECIPIENTS = {"ally": To.ALLY, "pet": To.PET, "warden": To.WARDEN, "all here": To.ALL_HERE}
_DEEDS = {words(deed): deed for deed in Deed}
_SPELL_DEEDS = {name: deed for name, deed in _DEEDS.items() if deed <= Deed.LAY_TRAP}
ATTACKS = (Deed.HIT, Deed.MAUL, Deed.SHOOT, Deed.MULTI_SHOT)


class Effect(NamedTuple):
    """The fields of the record of the same name."""

    gift: int
    amount: int = 1
    to: int = To.SELF


def _counted(text: str) -> tuple[str, int]:
    """A number may stand before or after a word."""
    found = re.fullmatch(r"(?:(-?[0-9]+) ?)?(.*?)(?: (-?[0-9]+))?", text)
    assert found
    number = found[1] or found[3] or "1"
    if (found[1] and found[3]) or len(number) > 1 or not 1 <= int(number) <= MAX_AMOUNT:
        raise InputError(f"{quoted(text)} takes one amount, from 1 to {MAX_AMOUNT}")
    return found[2], int(number)


def _pool(items: list[str], kinds: dict[str, Gift]) -> dict[Gift, int]:
    pool: dict[Gift, int] = {}

    def add(item: str) -> None:
        name, amount = _counted(item)
        kind = look_up("result", name, kinds, _SHORT)
        pool[kind] = pool.get(kind, 0) + amount
        if pool[kind] > MAX_AMOUNT:
            raise InputError(f"there are {pool[kind]} of {quoted(name)}, and the limit is {MAX_AMOUNT}")

    parse_each(items, add, MAX_AMOUNT)
    return pool


def _packed(pool: dict[Gift, int]) -> int:
    return sum(amount << 8 * kind for kind, amount in pool.items() if kind < RESULTS)


@lru_cache(maxsize=1024)
def parse_results(text: str) -> int:
    """As a pool."""
    return _packed(_pool([item for item in items_of(text) if item != "miss"], _RESULTS))


@lru_cache(maxsize=1024)
def parse_cost(text: str) -> tuple[int, int]:
    """A pool, and the energy."""
    kinds = {name: gift for name, gift in _GIFTS.items() if gift < Gift.PET_SKILL or gift is Gift.ENERGY}
    pool = _pool(items_of(text), kinds)
    return _packed(pool), pool.get(Gift.ENERGY, 0)


@lru_cache(maxsize=1024)
def parse_effects(text: str, asking: bool = True) -> Sequence[Effect]:
    """Effects that come of themselves are not `asking`: nobody is there to choose a target."""

    def parse(item: str) -> Effect:
        what, to, whom = item.partition(" to ")
        name, amount = _counted(what)
        gift = look_up("effect", name, _GIFTS, _SHORT)
        recipient = look_up("recipient", whom, _RECIPIENTS) if to else To.SELF
        if gift >= Gift.SWEEP and to:
            raise InputError(f"in {quoted(item)}, {quoted(name)} cannot be given to anybody")
        if recipient is To.PET and Gift.HEALTH <= gift <= Gift.FOOD:
            raise InputError(f"in {quoted(item)}, a pet has no {words(gift)}")
        if amount > 1 and gift in (Gift.COVER, Gift.DISARM, Gift.STUN):
            raise InputError(f"in {quoted(item)}, {quoted(name)} takes no amount")
        if not asking and (gift >= Gift.STRIKE or recipient is To.ALLY):
            raise InputError(f"{quoted(item)} needs a target, and nobody chooses one at that moment")
        return Effect(gift, amount, recipient)

    return parse_each(items_of(text), parse, MAX_EFFECTS)


@lru_cache(maxsize=1024)
def parse_traits(text: str) -> int:
    traits = {words(trait): trait for trait in Trait}
    found = parse_each(
        items_of(text.replace("-", " ")), lambda item: look_up("trait", item, traits), MAX_EFFECTS
    )
    return sum(1 << trait for trait in set(found))


@lru_cache(maxsize=1024)
def parse_deeds(text: str, spell: bool = False) -> Sequence[Effect]:
    """An attack deals 1, and what a + adds. Other amounts are written as they are."""

    def parse(item: str) -> Effect:
        what, plus, bonus = (
            part.strip() for part in re.sub(r"(?<=[a-z])-(?=[a-z])", " ", item).partition("+")
        )
        name, amount = _counted(f"{what} {bonus}".strip())
        deed = look_up("action", name, _SPELL_DEEDS if spell else _DEEDS, _SHORT | {"heal": "heal"})
        if plus and not (bonus and deed in ATTACKS):
            raise InputError(f"in {quoted(item)}, only an attack takes a bonus, as in 'hit +1'")
        if not plus and amount > 1 and deed not in (Deed.DRAIN, Deed.BLOCK, Deed.HEAL):
            raise InputError(
                f"{quoted(item)} is unclear. Repeat the action, or give an attack a bonus such as +1"
            )
        return Effect(deed, amount + bool(plus))

    return parse_each(items_of(text), parse, MAX_EFFECTS)
