"""Abilities as a deck holds them: from the text in a cell, and back to it."""

import re
from typing import cast

from biowild_env.content.language import shorthand
from biowild_env.content.language.lifting import lift
from biowild_env.content.language.shorthand import TRIGGER_PHRASES, Effect, Effects
from biowild_env.content.language.syntax import AbilityError, Clause

__all__ = ["TRIGGER_PHRASES", "AbilityError", "Effect"]

MAX_LENGTH = 300

# What the shorthand can say is held as its effects, and anything else as clauses.
Ability = Effects | tuple[Clause, ...]


def shorthand_of(ability: Ability) -> Effects | None:
    return None if ability and isinstance(ability[0], Clause) else cast("Effects", ability)


def abilities_of(ability: Ability) -> tuple[Clause, ...]:
    """A Stance's abilities one by one. In shorthand, all the effects of a trigger are one ability."""
    if (effects := shorthand_of(ability)) is None:
        return cast("tuple[Clause, ...]", ability)
    order = [effect.trigger for effect in effects]
    return lift(tuple(sorted(effects, key=lambda effect: order.index(effect.trigger))))


def parse_ability(text: str) -> Ability:
    if len(text) > MAX_LENGTH:
        raise AbilityError(f"the ability is over the limit of {MAX_LENGTH} characters")
    if re.match(r"\s*(#[a-z]+[?!]|err:\d)", text, re.IGNORECASE):
        raise AbilityError(
            "a spreadsheet took the ability for a formula. Start with the stat: 'attack +2 ...'"
        )
    return shorthand.read(text)


def is_ability(text: str) -> bool:
    try:
        return bool(parse_ability(text))
    except AbilityError:
        return False


def doubt(text: str) -> str | None:
    return shorthand.doubt(text, shorthand.read(text))


def phrase(ability: Ability) -> str:
    return shorthand.write(cast("Effects", ability))
