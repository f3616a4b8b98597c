"""Abilities as a deck holds them: from the text in a cell, and back to it."""

import contextlib
import functools
import re
from typing import cast

from biowild_env.content.language import shorthand
from biowild_env.content.language.lifting import lift, lower
from biowild_env.content.language.shorthand import TRIGGER_PHRASES, Effect, Effects
from biowild_env.content.language.syntax import AbilityError, Clause
from biowild_env.content.language.wording import wording as english_wording
from biowild_env.content.program import check_size
from game_core.errors import quoted

__all__ = ["TRIGGER_PHRASES", "AbilityError", "Effect"]

MAX_LENGTH = 1000

# What the shorthand can say is held as its effects, and anything else as clauses.
Ability = Effects | tuple[Clause, ...]


def shorthand_of(ability: Ability) -> Effects | None:
    return None if ability and isinstance(ability[0], Clause) else cast("Effects", ability)


def abilities_of(ability: Ability) -> tuple[Clause, ...]:
    """A Stance's abilities one by one. In shorthand, all the effects of a trigger are one ability."""
    if (effects := shorthand_of(ability)) is None:
        return cast("tuple[Clause, ...]", ability)
    return _lifted(effects)


@functools.lru_cache(maxsize=1024)
def _lifted(effects: Effects) -> tuple[Clause, ...]:
    order = [effect.trigger for effect in effects]
    return lift(tuple(sorted(effects, key=lambda effect: order.index(effect.trigger))))


@functools.lru_cache(maxsize=1024)
def _read(text: str) -> tuple[Ability, str | None]:
    """An ability, and any remark that its writer should see."""
    if len(text) > MAX_LENGTH:
        raise AbilityError(f"the ability is over the limit of {MAX_LENGTH} characters")
    if re.match(r"\s*(#[a-z]+[?!]|err:\d)", text, re.IGNORECASE):
        raise AbilityError(
            "a spreadsheet took the ability for a formula. Start with the stat: 'attack +2 ...'"
        )
    with contextlib.suppress(AbilityError):
        effects = shorthand.read(text)
        return effects, shorthand.doubt(text, effects)
    from biowild_env.content.language import english  # It imports lark, which shorthand can do without.

    clauses, skipped = english.read(text)
    remark = f"taken as flavour or reminder text: {', '.join(map(quoted, skipped))}." if skipped else None
    if (lowered := lower(clauses)) is not None:
        return lowered, remark
    check_size(clauses)
    if len(english_wording(clauses)) > MAX_LENGTH:
        raise AbilityError(f"written out in full, the ability is over the limit of {MAX_LENGTH} characters")
    return clauses, remark


forget_texts = _read.cache_clear


def parse_ability(text: str) -> Ability:
    return _read(text)[0]


def doubt(text: str) -> str | None:
    return _read(text)[1]


def is_ability(text: str) -> bool:
    try:
        return bool(parse_ability(text))
    except AbilityError:
        return False


@functools.lru_cache(maxsize=1024)
def wording(ability: Ability) -> str:
    """The canonical wording, in card English. It parses back to the ability."""
    effects = shorthand_of(ability)
    return english_wording(abilities_of(ability) if effects is None else lift(effects))


def phrase(ability: Ability) -> str:
    """The shortest exact spelling, as files hold it: the shorthand if there is one, and else the wording."""
    effects = shorthand_of(ability)
    return wording(ability) if effects is None else shorthand.write(effects)
