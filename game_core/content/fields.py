"""Kinds of field for the models of content files and settings, and the splitting of their phrases."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import IntEnum
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, Field

from game_core.errors import Faults, InputError, unknown

T = TypeVar("T")
_MOST_NAMES = 256


def folded(text: str) -> str:
    """Text as a setting holds it."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _lower(value: Any) -> Any:
    return folded(value).removesuffix(".") if isinstance(value, str) else value


def _several(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _joined(value: Any) -> Any:
    listed = isinstance(value, list) and all(isinstance(item, str) for item in value)
    return ", ".join(value) if listed else value


def _listed(value: Any) -> Any:
    items = value.split(",") if isinstance(value, str) else value
    if not isinstance(items, list | tuple):
        raise ValueError("it should be a list, or one text with commas")
    if len(items) > _MOST_NAMES:
        raise ValueError(f"it lists {len(items):,} names, and the limit is {_MOST_NAMES}")
    tidied = [" ".join(item.casefold().split()) if isinstance(item, str) else item for item in items]
    return tuple(item for item in tidied if item != "")


Lower = BeforeValidator(_lower)
Several = BeforeValidator(_several)  # A list, or its one text.
Listed = BeforeValidator(_listed)  # A list, or one text with commas.
Phrase = Annotated[str, Field(max_length=300)]
Effects = Annotated[Phrase, BeforeValidator(_joined)]  # One text with commas, or a list.
Names = Annotated[tuple[str, ...], Listed]


def number(default: int, high: int, low: int = 0) -> Any:
    return Field(default=default, ge=low, le=high)


def words(member: IntEnum) -> str:
    return member.name.lower().replace("_", " ")


def tidy(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")


def items_of(text: str) -> list[str]:
    return [item.strip() for item in re.split(r"[,;]", tidy(text)) if item.strip()]


def parse_each(items: Sequence[T], parse: Callable[[T], Any], limit: int) -> list[Any]:
    """The items of a list, or the faults of them all."""
    if len(items) > limit:
        raise InputError(f"there are {len(items)} effects, and the limit is {limit}")
    faults, parsed = Faults(), []
    for item in items:
        with faults:
            parsed.append(parse(item))
    faults.raise_any()
    return parsed


def look_up(what: str, text: str, table: Mapping[str, T], short: Mapping[str, str] = {}) -> T:
    """In the singular or the plural, or by one of the `short` forms."""
    for form in (text, text.removesuffix("s"), re.sub("ies$", "y", text), text.replace("s ", " ", 1)):
        for name in (form, short.get(form, form)):
            if name in table:
                return table[name]
    if len(alike := [name for name in table if _untypeset(name) == _untypeset(text)]) == 1:
        return table[alike[0]]
    raise InputError(unknown(what, text, table))


def _untypeset(text: str) -> str:
    return folded(text).replace("’", "'")


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, folded(name)))


def spelt(what: str, given: Iterable[str], valid: Sequence[str]) -> list[str]:
    """Names as `valid` has them, whatever their case, spaces and punctuation."""
    spellings = {_letters(name): name for name in valid if _letters(name)} | {folded(n): n for n in valid}
    names = [spellings.get(folded(name)) or spellings.get(_letters(name), name) for name in given]
    if problems := [unknown(what, name, valid) for name in names if name not in valid]:
        raise InputError(*problems)
    return names


def check_count(what: str, number: int, low: int, high: int, if_few: str = "") -> None:
    if number > high:
        raise InputError(f"too many {what}: there are {number}, and the limit is {high}")
    if number < low:
        raise InputError(f"too few {what}: it has {number}, and needs {low}{if_few}")
