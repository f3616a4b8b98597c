"""From the numbers of scripts and steps in a state back to the clauses that they were compiled from."""

from collections.abc import Iterator
from typing import NamedTuple

from biowild_env.content.abilities import abilities_of
from biowild_env.content.deck import Deck
from biowild_env.content.language.syntax import Clause, Do, Fact, Part, find
from biowild_env.content.program import Script, program
from biowild_env.vocabulary import Verb


class Offer(NamedTuple):
    """A question of yes or no: whether to take one option of a part, or with None to do the part at all."""

    part: Part
    option: int | None


def _scripts(deck: Deck) -> Iterator[tuple[int, Script]]:
    """In the order of the content record, each with the number of its first step."""
    first = 0
    for card in deck:
        for stance in card.stances:
            built = program(abilities_of(stance.ability), card.domain)
            for script in built.scripts:
                yield first, script
                first += len(script.steps)
            first += len(built.unfolded) + len(built.folded)


def script_numbered(deck: Deck, number: int) -> Script:
    return next(script for index, (_, script) in enumerate(_scripts(deck)) if index == number)


def _effects(clause: Clause) -> Iterator[Do]:
    """In the order of their steps. A part that asks how the last one went comes before its "otherwise"."""
    waiting: tuple[Do, ...] = ()
    yield from clause.price
    for part in clause.parts:
        if Fact.DONE not in find(part.condition, Fact):
            yield from waiting
            waiting = ()
        yield from sum(part.options, ())
        waiting = part.otherwise + waiting
    yield from waiting


def _earlier(script: Script, step: int) -> int:
    return sum(other.verb == script.steps[step].verb for other in script.steps[:step])


def effect_at(script: Script, step: int) -> Do:
    """A swap with a card of the owner's choice has a step of its own for that choice."""
    verb = script.steps[step].verb
    alike = [
        do
        for do in _effects(script.clause)
        if do.verb == verb or (verb == Verb.SELECT and do.second and do.second.number)
    ]
    return alike[_earlier(script, step)]


def offer_at(script: Script, step: int) -> Offer:
    offers = [
        Offer(part, option)
        for part in script.clause.parts
        for option in (*[None] * part.may, *range(len(part.options) - 1))
    ]
    return offers[_earlier(script, step)]


def effect_numbered(deck: Deck, step: int) -> Do:
    """The effect behind a script's step, by the step's number in the content record."""
    first, script = next(pair for pair in _scripts(deck) if step < pair[0] + len(pair[1].steps))
    return effect_at(script, step - first)
