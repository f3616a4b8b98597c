"""BioWild as the balance lab sees it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Protocol

from biowild_env.constants import STANCES, Condition, Domain, Stat, Trigger
from biowild_env.content.abilities import phrase
from biowild_env.content.deck import STANCE_LETTERS, Card, Deck, Stance, rounds_of
from biowild_env.events import EventKind
from game_core.game import Entry, Setup
from game_core.metrics import (
    Ability,
    Alternative,
    Axis,
    Dominated,
    Facet,
    Metrics,
    Reads,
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


def metrics(setup: _Measured) -> Metrics:
    deck, every = setup.deck, range(len(setup.deck))
    cards = item_axis("card", setup, every)
    stances = Axis("stance", Reads.DETAIL, _LETTERS)
    names = [domain.name.title() for domain in Domain]
    domains = Axis("domain", Reads.ITEM, names, {item: deck[item].domain for item in every})
    places = Axis("place", Reads.BOUT, [str(n + 1) for n in range(rounds_of(deck))])
    first_by = Axis("first_by", Reads.KIND, [*_FIRST_BY.values()], {k: n for n, k in enumerate(_FIRST_BY)})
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
            Facet("initiative", "Initiative", [*_FIRST_BY], first_by, by_chance=["the coin"]),
        ),
        restrictions=_RESTRICTIONS,
        abilities=list(_abilities(setup)),
        firings=Facet("firings", "", [EventKind.ABILITY, EventKind.ANSWER], cards, stances),
        dominated=list(_dominated(deck)),
        alternatives=list(_alternatives(setup)),
        games=160_000,
        searched_games=1000,
    )


def _rival(axis: Axis) -> Axis:
    return axis._replace(name="against", reads=Reads.RIVAL)


def _abilities(setup: _Measured) -> Iterator[Ability]:
    """The effects of one trigger are one ability."""
    for item, card in enumerate(setup.deck):
        for side, stance in enumerate(card.stances):
            triggers = dict.fromkeys(effect.trigger for effect in stance.ability)
            # Events name the Stance, and so cannot tell two of its abilities apart.
            firing = [trigger for trigger in triggers if trigger >= Trigger.ON_REVEAL]
            for trigger in triggers:
                own = tuple(effect for effect in stance.ability if effect.trigger is trigger)
                rest = tuple(effect for effect in stance.ability if effect.trigger is not trigger)
                without = partial(setup.with_stance, item, side, stance._replace(ability=rest))
                fires = side if firing == [trigger] else None
                yield Ability(item, f"Stance {_LETTERS[side]}", phrase(own), without, fires)


def _covers(one: Stance, other: Stance) -> bool:
    """Whether `one` has all that `other` has. A Sacrifice ability is never forced, and so never a loss."""
    forced = tuple(effect for effect in one.ability if effect.trigger < Trigger.SACRIFICE_SELF)
    likes_second = any(effect.condition is Condition.WHEN_SECOND for effect in other.ability)
    return (
        other.ability in (one.ability, forced)
        and all(own >= theirs for own, theirs in zip(one.stats, other.stats, strict=True))
        and not (likes_second and one.stats[Stat.SPEED] > other.stats[Stat.SPEED])
    )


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
