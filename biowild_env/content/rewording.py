"""Changing the numbers in a designer's cell, and nothing else of its wording."""

import re
from collections.abc import Iterator
from contextlib import suppress

from biowild_env.content.abilities import Ability, AbilityError, abilities_of, parse_ability, phrase, wording
from biowild_env.content.deck import with_this
from biowild_env.content.numbers import resized, sizes_in
from game_core.content.cells import number_in

# Each family of words by the numbers that they stand for.
_FAMILIES = [
    dict(enumerate(words.split(","), first))
    for first, words in (
        (0, "zero,one,two,three,four,five,six,seven,eight,nine,ten,eleven,twelve"),
        (1, "first,second,third,fourth,fifth,sixth,seventh,eighth,ninth"),
        (1, "1st,2nd,3rd,4th,5th,6th,7th,8th,9th"),
        (1, "once,twice,three times,four times,five times"),
        (2, "double,triple,quadruple"),
        (2, "doubles,triples,quadruples"),
        (2, "doubled,tripled,quadrupled"),
    )
]
_COUNTED = re.compile(
    r"((?: [\w+/-]+){0,2}? (?:token|counter|card|creature|round|point|marker|turn))s?\b", re.I
)


def renumbered(cell: str, value: int, unit: str) -> str:
    """A number's cell with another value, in the same markup."""
    tried = (f"{cell[: found.start()]}{value}{cell[found.end() :]}" for found in re.finditer(r"\d+", cell))
    return next((text for text in tried if number_in(text, unit) == value), str(value))


def _meaning(text: str, name: str) -> Ability | None:
    with suppress(AbilityError):
        return parse_ability(with_this(text, name))
    return None


def reworded(text: str, name: str, wanted: Ability) -> str:
    """The text nearest to this one that means `wanted`. `name` is the card's."""
    if (now := _meaning(text, name)) == wanted:
        return text
    sizes = {size.name: size.value for size in sizes_in(wanted)}
    with suppress(AbilityError, StopIteration):
        for size in sizes_in(now) if now else ():
            if now and (value := sizes.get(size.name, size.value)) != size.value:
                step = resized(now, {size.name: value})
                tried = (*_with_number(text, size.value, value), *_with_sentence(text, now, step))
                text, now = next(own for own in tried if _meaning(own, name) == step), step
    return text if now == wanted else phrase(wanted)


def _with_number(text: str, old: int, new: int) -> list[str]:
    """The text with one of its numbers moved as far. 'More than 4' has a size of 5."""
    found = []
    for word in re.finditer(r"\d+(?:st|nd|rd|th)?|[^\W\d]+", text):
        for value, written in _moved(word[0], new - old):
            rest, start = text[word.end() :], text[: word.start()]
            if keyword := re.search(
                rf"(?<=[^\W\d] ){value}(?=\W*? ?[(:][^().]*$)", start
            ):  # As in "Thorns 2 (deal 2)".
                both = start[: keyword.start()] + str(value + new - old) + start[keyword.end() :]
                found.append((value != old, both + written + rest))
            if (counted := _COUNTED.match(rest)) and 1 in (value, value + new - old):
                agreeing = counted[1] + "s" * (value == 1) + rest[counted.end() :]
                found.append((value != old, text[: word.start()] + written + agreeing))
            found.append((value != old, text[: word.start()] + written + rest))
    return [text for _, text in sorted(found, key=lambda pair: pair[0])]


def _moved(word: str, change: int) -> Iterator[tuple[int, str]]:
    """Its value, and the word for that much more."""
    if word.isdecimal() and int(word) + change >= 0:
        yield int(word), str(int(word) + change)
    key = "one" if word.casefold() in ("a", "an") else word.casefold()
    for family in _FAMILIES:
        for value in (value for value, own in family.items() if own == key and value + change >= 0):
            other = family.get(value + change, str(value + change))
            yield (
                value,
                other.upper()
                if word.isupper() and word != "A"
                else other.capitalize()
                if word.istitle()
                else other,
            )


def _with_sentence(text: str, old: Ability, new: Ability) -> Iterator[str]:
    """The text with one of its sentences in the canonical wording."""
    if changed := tuple(clause for clause in abilities_of(new) if clause not in abilities_of(old)):
        for sentence in re.finditer(r"[^\s.][^.\n]*\.?", text):
            yield text[: sentence.start()] + wording(changed) + text[sentence.end() :]


def renamed(text: str, old: str, new: str) -> str:
    """An ability that calls its card by name, once the card has another."""
    if with_this(text, old) == text:
        return text
    named = re.sub(rf"(?<!\w){re.escape(old)}(?!\w)", lambda _: new, text)
    return named if _meaning(named, new) == _meaning(text, old) else with_this(text, old)
