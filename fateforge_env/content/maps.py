"""A scene's map as a graph: its checks, whether its objectives can be reached, and its walking distances."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fateforge_env.constants import ENEMIES, FAR, TRAPS, Gift, Objective
from fateforge_env.content import schema
from fateforge_env.content.phrases import parse_results
from game_core.content.fields import check_count, words
from game_core.errors import Faults, InputError, quoted, unknown
from game_core.jit import Array
from game_core.jit.bits import as_bits

_DOOR_FOR_A_PET = 4  # It has to wait for a hero.


def _distances(steps: Array) -> Array:
    """The least sums of the costs in `steps`, where 0 is no step. Importing scipy's would take longer."""
    least = np.where(steps, steps, FAR) * ~np.eye(len(steps), dtype=bool)
    for middle in range(len(least)):
        least = np.minimum(least, least[:, middle, None] + least[middle])
    return least.astype(np.int8)


class Cast(NamedTuple):
    """Those whom a scene can name, by their folded names."""

    enemies: Mapping[str, schema.Enemy]
    henchmen: Mapping[str, schema.Henchman]


class Map:
    """Each relation is a square array of booleans, from one zone to another."""

    def __init__(self, scene: schema.Scene) -> None:
        self.scene, self.zones, faults = scene, scene.zones, Faults()
        self._numbers = {zone.name.casefold(): number for number, zone in enumerate(self.zones)}
        for number, zone in enumerate(self.zones):
            if self._numbers[zone.name.casefold()] != number:
                faults.add(f"two zones are named {quoted(zone.name)}")
        adjacent, doors, portals, barricade, blockade = (
            self._relation(key, faults) for key in ("adjacent", "doors", "portals", "barricade", "blockade")
        )
        self.doors, self.portals = doors | doors.T, portals | portals.T
        self.ways = (adjacent | adjacent.T) & ~self.doors
        self.blockaded, self.barricaded = blockade.T, (barricade | blockade).T
        self.warrens = self.where(lambda zone: zone.warren)
        with faults:
            self._check_pieces()
        faults.raise_any()
        self._check_zones()
        self._walks = [self._shortest(pet) for pet in (False, True)]

    def number(self, name: str) -> int:
        if name.casefold() not in self._numbers:
            raise InputError(unknown("zone", name, [zone.name for zone in self.zones]))
        return self._numbers[name.casefold()]

    def where(self, test: Callable[[schema.Zone], object]) -> Array:
        return np.array([bool(test(zone)) for zone in self.zones])

    def _relation(self, key: str, faults: Faults) -> Array:
        related = np.zeros((len(self.zones),) * 2, bool)
        for number, zone in enumerate(self.zones):
            for name in getattr(zone, key):
                try:
                    related[number, self.number(name)] = True
                except InputError as error:
                    faults.add(f"zone {quoted(zone.name)}, {key}: {error}")
            if related[number, number]:
                faults.add(f"zone {quoted(zone.name)}, {key}: it names itself")
        return related

    def _check_pieces(self) -> None:
        check_count("start zones", int(self.where(lambda zone: zone.start).sum()), 1, len(self.zones))
        check_count("exit zones", int(self.where(lambda zone: zone.exit).sum()), 1, len(self.zones))
        check_count("Traps", int(self.where(lambda zone: zone.trap).sum()), 0, TRAPS)
        check_count("enemies", sum(group.count for group in self.scene.enemies), 0, ENEMIES)

    def _check_zones(self) -> None:
        faults = Faults()
        for number, zone in enumerate(self.zones):
            for problem, found in (
                (
                    "an arrow must point from an adjacent zone",
                    (self.barricaded & ~(self.ways | self.doors))[:, number].any(),
                ),
                (
                    "heroes cannot enter a warren, so it is no start or exit",
                    zone.warren and (zone.start or zone.exit),
                ),
                (
                    "a warren cannot have a door or a portal",
                    zone.warren and (self.doors | self.portals)[number].any(),
                ),
                (
                    "a portal cannot lead to an adjacent zone",
                    (self.portals & (self.ways | self.doors))[number].any(),
                ),
                ("finds needs a token", zone.finds and not zone.token),
                ("at takes a column and a row", len(zone.at) == 1),
            ):
                if found:
                    faults.add(f"zone {quoted(zone.name)}: {problem}")
        faults.raise_any()

    def walks(self, pet: bool) -> Array:
        """The moves from one zone to another, with doors to open and difficult terrain."""
        return self._walks[pet]

    def _shortest(self, pet: bool) -> Array:
        steps = (self.ways + self.doors * (_DOOR_FOR_A_PET if pet else 2)) * ~self.blockaded
        if not pet:
            steps = steps + self.portals
            steps = (steps + (steps > 0) * self.where(lambda zone: zone.difficult)) * ~self.warrens
        return _distances(steps)

    def way_out(self, pet: bool) -> Array:
        return np.array(self.walks(pet)[:, self.where(lambda zone: zone.exit)].min(axis=1))

    def check_objectives(self, heroes: int, cast: Cast, pets: bool = True, fetching: bool = True) -> None:
        """For a party of this size, perhaps with pets, of which one may be able to pick up gems."""
        starts, out = np.flatnonzero(self.where(lambda zone: zone.start))[:heroes], self.way_out(False) < FAR
        for start in starts[~out[starts]]:
            raise InputError(f"no exit can be reached from the start zone {quoted(self.zones[start].name)}")
        by_hero = (self.walks(False)[starts].min(axis=0) < FAR) & out
        ways = self.ways | self.doors & (by_hero | by_hero[:, None])
        by_pet = (_distances(ways & ~self.blockaded)[starts].min(axis=0) < FAR) & pets
        by_any, gems = by_hero | by_pet, np.array([zone.gems for zone in self.zones])
        tokens = np.array([zone.token for zone in self.zones])
        foes = list(self._foes(heroes, cast, ways, by_any))
        there = {
            Objective.LEADERS: sum(foe.leader for foe in foes),
            Objective.ENEMIES: len(foes),
            Objective.GEMS: gems[by_any if fetching else by_hero].sum(),
            Objective.RUNES: (by_any & (tokens == "rune")).sum(),
            Objective.EXPLORED: (
                by_any & (tokens == "pet exploration") | by_hero & (tokens == "exploration")
            ).sum(),
            Objective.ESCORTED: sum(self._gets_out(placing, cast) for placing in self.scene.henchmen),
        }
        party = f"{heroes} heroes" + " without pets" * (not pets)
        if problems := [
            f"the objective {words(objective)} = {need} cannot be reached: "
            f"{party} can get to {there[objective]}"
            for objective, need in zip(Objective, self.scene.needs(heroes), strict=True)
            if need > there[objective]
        ]:
            raise InputError(*problems)

    def _foes(self, heroes: int, cast: Cast, ways: Array, reached: Array) -> Iterator[schema.Enemy]:
        """Those that come in time, to a zone from which they have a way to the party."""
        joined = [
            _distances(open_ways)[:, reached].min(axis=1) < FAR for open_ways in (ways & ~self.warrens, ways)
        ]
        for group in self.scene.enemies:
            enemy, due = (
                cast.enemies[group.name.casefold()],
                group.heroes <= heroes and group.round <= self.scene.rounds,
            )
            if due and joined[enemy.white][self.number(group.zone)]:
                yield from [enemy] * group.count

    def _gets_out(self, placing: schema.Placing, cast: Cast) -> bool:
        """A henchman's moves do not add up from round to round, so one is too few for difficult terrain."""
        moves = parse_results(cast.henchmen[placing.name.casefold()].results) >> 8 * Gift.MOVE & 0xFF
        barred = self.warrens | self.where(lambda zone: zone.difficult and moves < 2)
        steps = ((self.ways | self.doors) & ~self.blockaded | self.portals) & ~barred
        nearest = _distances(steps)[self.number(placing.zone), self.where(lambda zone: zone.exit)].min()
        return bool(nearest < moves * self.scene.rounds)


def rows_as_bits(related: Array) -> Sequence[int]:
    return [as_bits(np.flatnonzero(row)) for row in related]


def map_of(scene: schema.Scene) -> Map:
    """A tuner asks for the same few, thousands of times."""
    return _map_of(scene.model_dump_json())


@lru_cache(maxsize=256)
def _map_of(text: str) -> Map:
    return Map(schema.Scene.model_validate_json(text))
