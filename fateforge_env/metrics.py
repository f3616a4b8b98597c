"""Fateforge as the balance lab sees it."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Protocol

from fateforge_env.content.party import Party
from fateforge_env.events import EventKind
from fateforge_env.settings import NOTHING, RANDOM
from game_core.game import Entry, Setup
from game_core.metrics import Ability, Alternative, Facet, Metrics, Restriction, item_axis

_RESTRICTIONS = (
    Restriction("never re-roll", "reroll"),
    Restriction("never use a skill or equipment", "power"),
    Restriction("never eat or drink", "heal"),
    Restriction("choose who goes when at random", "character", at_random=True),
)


class _Measured(Protocol):
    """What is read of the setup, which lies above this module."""

    party: Party
    settings: Mapping[str, Any]

    @property
    def items(self) -> Sequence[Entry]: ...

    def blank(self, item: int) -> Setup: ...


def metrics(setup: _Measured) -> Metrics:
    """Random purchases are not dealt: what else a hero can afford depends on each."""
    items, party = setup.items, setup.party

    def of_kind(*kinds: str) -> list[int]:
        return [number for number, item in enumerate(items) if item.kind in kinds]

    dealt, fixed = list[int](), list[int]()
    for kind, names in (("pet", party.pets), ("hero", party.heroes)):
        fixed += [n for n in of_kind(kind) if items[n].name in names]
        drawn = [n for n in of_kind(kind) if items[n].name not in names]
        dealt += drawn if 0 < names.count(RANDOM) < len(drawn) else []
    scenes = [n for n in of_kind("scene") if items[n].name in [scene.name for scene in party.scenes]]
    axis, wares = item_axis("scene", setup, scenes), of_kind("skill", "equipment")
    now, pets = setup.settings, set(party.pets) != {NOTHING}
    return Metrics(
        dealt=dealt,
        fixed=fixed + scenes,
        facets=[
            Facet(
                "scenes",
                "Scenes",
                [EventKind.SCENE],
                axis,
                by_chance=() if party.campaign else axis.labels,
                opening=True,
            )
        ],
        restrictions=_RESTRICTIONS,
        abilities=[Ability(n, items[n].kind, items[n].text, partial(setup.blank, n)) for n in wares],
        alternatives=[
            Alternative(ruling, {name: not now[name]})
            for ruling, name in (
                ("One kind of re-roll", "one_kind_of_reroll"),
                ("Pets as the closest", "pets_are_closest"),
            )
            if pets
        ],
        games=160_000,
        expert_games=6000,
        searched_games=1000,
    )
