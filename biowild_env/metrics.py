"""BioWild as the balance lab sees it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import product
from statistics import median_low
from typing import Any, Protocol

import numpy as np

from biowild_env.constants import MAX_STAT, STANCES, Domain, Stat, Trigger
from biowild_env.content.abilities import Ability as Printed
from biowild_env.content.abilities import abilities_of, phrase, shorthand_of
from biowild_env.content.deck import STANCE_LETTERS, Card, Deck, Stance, is_rich, may_copy, rounds_of
from biowild_env.content.language.lifting import lower
from biowild_env.content.language.syntax import Do, Fact, Measure, Measured, Not, Quality, Trait, find
from biowild_env.events import EventKind
from biowild_env.vocabulary import Moment, Verb
from game_core.game import Entry, Setup
from game_core.metrics import (
    Ability,
    Alternative,
    Axis,
    Combos,
    Dominated,
    Facet,
    Metrics,
    Reads,
    Removal,
    Restriction,
    item_axis,
)

_LETTERS = STANCE_LETTERS.upper()
_FIRST_BY = {
    EventKind.FIRST_BY_SPEED: "Speed",
    EventKind.FIRST_BY_BASE_SPEED: "base Speed",
    EventKind.FIRST_BY_BASE_ATTACK: "base Attack",
    EventKind.FIRST_BY_COIN: "the coin",
}
_BY_ABILITY = {EventKind.FIRST_BY_ABILITY: "an ability", EventKind.OVERTAKE: "overtaking"}
_OF_STATS = (Quality.STAT, Quality.HIGHEST, Quality.LOWEST)
_RESTRICTIONS = (
    Restriction("never Sacrifice", "sacrifice"),
    Restriction("never change Stance", "change stance"),
    Restriction("order at random", "order", at_random=True, bundle=STANCES),
)


class _Measured(Protocol):
    """What is read of the setup, which lies above this module."""

    deck: Deck
    items: Sequence[Entry]
    settings: Mapping[str, Any]

    def with_stance(self, item: int, side: int, stance: Stance) -> Setup: ...

    def with_domain(self, item: int, domain: Domain) -> Setup: ...


@lru_cache(maxsize=4)  # Each simulation asks, and a setup never changes.
def metrics(setup: _Measured) -> Metrics:
    deck, every = setup.deck, range(len(setup.deck))
    cards = item_axis("card", setup, every)
    stances = Axis("stance", Reads.DETAIL, _LETTERS)
    names = [domain.name.title() for domain in Domain]
    domains = Axis("domain", Reads.ITEM, names, {item: deck[item].domain for item in every})
    places = Axis("place", Reads.BOUT, [str(n + 1) for n in range(rounds_of(deck))])
    ways = _FIRST_BY | (_BY_ABILITY if is_rich(deck) else {})
    first_by = Axis("first_by", Reads.KIND, [*ways.values()], {kind: n for n, kind in enumerate(ways)})
    texts, reveal = [[str(stance) for stance in card.stances] for card in deck], [EventKind.REVEAL]
    return Metrics(
        bout=EventKind.REVEAL,
        dealt=every,
        groups={"Domain": {names[d]: [item for item in every if deck[item].domain is d] for d in Domain}},
        facets=(
            Facet("duels", "Card against card, in the round", reveal, cards, _rival(cards)),
            Facet("domain_duels", "Domain against Domain, in the round", reveal, domains, _rival(domains)),
            Facet("stances", "Stance use", reveal, cards, stances, options=texts),
            Facet("places", "Place in the line", reveal, cards, places),
            Facet("initiative", "Initiative", [*ways], first_by, by_chance=["the coin"]),
        ),
        restrictions=_restrictions(deck),
        abilities=list(_abilities(setup)),
        firings=Facet("firings", "", [EventKind.ABILITY, EventKind.ANSWER], cards, stances),
        dominated=list(_dominated(deck)),
        alternatives=list(_alternatives(setup)),
        removals=lambda item: list(_removals(setup, item)),
        games=160_000,
        searched_games=1000,
        expert_games=50_000 if is_rich(deck) else 100_000,
        combos=Combos(
            rounds_of(deck), "round", [f"Stance {letter}" for letter in _LETTERS], partial(_ordinary, setup)
        ),
    )


def _ordinary(setup: Any, items: Sequence[int], strength: float) -> Any:
    """Such a card keeps its Domain. Its stats round differently, so that they rise one at a time."""
    stats = [stance.stats for card in setup.deck for stance in card.stances]
    low, middle, high = np.quantile(stats, [0.16, 0.5, 0.84], axis=0)
    raised = np.floor(middle + strength * np.maximum((high - low) / 2, 1) + np.array([0.5, 0.2, 0.8]))
    usual = Stance(tuple(raised.clip(0, MAX_STAT).astype(int).tolist()), ())
    for item, side in product(items, range(STANCES)):
        setup = setup.with_stance(item, side, usual)
    return setup


def _with_stances(setup: Any, item: int, stances: Sequence[Stance]) -> Any:
    for side, stance in enumerate(stances):
        setup = setup.with_stance(item, side, stance)
    return setup


def _removals(setup: _Measured, item: int) -> Iterator[Removal]:
    """A card cannot be without a Domain, so each of the others takes its place in turn."""
    card, instead = setup.deck[item], partial(partial, _with_stances, setup, item)
    bare = [stance._replace(stats=(0,) * len(Stat)) for stance in card.stances]
    yield Removal("All its stats", "0/0/0", instead(bare), relative=False)
    for stat in Stat:
        usual = median_low(stance.stats[stat] for own in setup.deck for stance in own.stances)
        if (values := [stance.stats[stat] for stance in card.stances]) != [usual] * STANCES:
            stances = [s._replace(stats=(*s.stats[:stat], usual, *s.stats[stat + 1 :])) for s in card.stances]
            part = f"{stat.name.title()} of {' and '.join(map(str, values))}"
            yield Removal(part, f"the deck's usual {usual}", instead(stances))
    for side in range(STANCES):
        other = f"Stance {_LETTERS[1 - side]} both ways up"
        yield Removal(
            f"Stance {_LETTERS[side]}", other, instead([card.stances[1 - side]] * STANCES), False, 1 - side
        )
    for domain in (domain for domain in Domain if domain is not card.domain):
        yield Removal(
            f"Domain, {card.domain.name.title()}",
            domain.name.title(),
            partial(setup.with_domain, item, domain),
        )


def _rival(axis: Axis) -> Axis:
    return axis._replace(name="against", reads=Reads.RIVAL)


def _restrictions(deck: Deck) -> tuple[Restriction, ...]:
    """One action uses an ability, whatever its price."""
    clauses = (clause for card in deck for stance in card.stances for clause in abilities_of(stance.ability))
    if all(any(do.verb is Verb.SACRIFICE for do in clause.price) for clause in clauses if clause.used):
        return _RESTRICTIONS
    return _RESTRICTIONS[0]._replace(name="never Sacrifice or pay for an ability"), *_RESTRICTIONS[1:]


def _singled_out(ability: Printed) -> Iterator[tuple[Printed, Printed, bool]]:
    """Each ability of a Stance, the rest, and whether it fires. In shorthand, a trigger is one ability."""
    if (effects := shorthand_of(ability)) is not None:
        for trigger in dict.fromkeys(effect.trigger for effect in effects):
            own = tuple(effect for effect in effects if effect.trigger is trigger)
            yield own, tuple(effect for effect in effects if effect not in own), trigger >= Trigger.ON_REVEAL
        return
    clauses = abilities_of(ability)
    for number, clause in enumerate(clauses):
        rest = clauses[:number] + clauses[number + 1 :]
        yield (clause,), lower(rest) or rest, clause.moments != 0


def _abilities(setup: _Measured) -> Iterator[Ability]:
    for item, card in enumerate(setup.deck):
        for side, stance in enumerate(card.stances):
            each = list(_singled_out(stance.ability))
            # Events name the Stance, and so cannot tell two of its abilities apart, or a copied one.
            counted = sum(fires for *_, fires in each) == 1 and not may_copy(setup.deck, stance)
            for own, rest, fires in each:
                without = partial(setup.with_stance, item, side, stance._replace(ability=rest))
                column = side if fires and counted else None
                yield Ability(item, f"Stance {_LETTERS[side]}", phrase(own), without, column)


def _covers(one: Stance, other: Stance) -> bool:
    """Whether `one` has all that `other` has. An ability that is used is optional, and so never a loss."""
    if any(own < theirs for own, theirs in zip(one.stats, other.stats, strict=True)):
        return False
    return other.ability in (one.ability, _forced(one.ability)) and all(
        one.stats[stat] == other.stats[stat] for stat in _better_low(other.ability)
    )


@lru_cache(maxsize=1024)
def _forced(ability: Printed) -> Printed:
    if (effects := shorthand_of(ability)) is not None:
        return tuple(effect for effect in effects if effect.trigger < Trigger.SACRIFICE_SELF)
    clauses = tuple(clause for clause in abilities_of(ability) if not clause.used)
    return lower(clauses) or clauses


@lru_cache(maxsize=1024)
def _better_low(ability: Printed) -> set[int]:
    """The stats of which an ability may prefer less."""
    clauses = abilities_of(ability)
    verbs = {do.verb for do in find(clauses, Do)}
    second = Fact.SECOND in find(clauses, Fact) or Not(Fact.FIRST) in find(clauses, Not)
    stats: set[int] = {Stat.SPEED} if second or Verb.SLOWER_FIRST in verbs else set()
    stats |= {each.stat for each in find(clauses, Measured) if each.measure is Measure.STAT}
    stats |= {trait.value for trait in find(clauses, Trait) if trait.quality in _OF_STATS}
    stats |= {do.stat for do in find(clauses, Do) if do.verb is Verb.EXCHANGE}
    for moment, stat in ((Moment.MISS, Stat.ATTACK), (Moment.STRUCK, Stat.DEFENCE)):
        stats |= {stat for clause in clauses if clause.moments >> moment & 1}
    return stats


def _card_covers(one: Card, other: Card) -> bool:
    return one.domain is other.domain and all(
        any(_covers(own, theirs) for own in one.stances) for theirs in other.stances
    )


def _dominated(deck: Deck) -> Iterator[Dominated]:
    for item, card in enumerate(deck):
        if better := [c.name for c in deck if _card_covers(c, card) and not _card_covers(card, c)]:
            yield Dominated(item, "", " or ".join(map(str, card.stances)), ", ".join(better))
        for side, stance in enumerate(card.stances):
            if stance != (other := card.stances[1 - side]) and _covers(other, stance):
                yield Dominated(item, f"Stance {_LETTERS[side]}", str(stance), f"Stance {_LETTERS[1 - side]}")


def _alternatives(setup: _Measured) -> Iterator[Alternative]:
    now = setup.settings
    yield Alternative(
        "Domain bonus", {"domain_mode": "kinship" if now["domain_mode"] == "advantage" else "advantage"}
    )
    for name in ("domain_attack", "domain_defence"):
        yield Alternative("Domain bonus", {name: int(not now[name])})
    yield Alternative("What may be Sacrificed", {"sacrifice_limit": 9 if now["sacrifice_limit"] == 1 else 1})
    yield Alternative("What may be Sacrificed", {"sacrifice_fighter": not now["sacrifice_fighter"]})
