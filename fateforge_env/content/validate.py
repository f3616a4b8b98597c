"""The box: all of Fateforge's content files, read and checked against each other."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from fateforge_env.constants import (
    MAX_DICE,
    MAX_ENEMY_KINDS,
    MAX_EQUIPMENT,
    MAX_HENCHMEN,
    MAX_HEROES,
    MAX_PETS,
    MAX_SCENES,
    MAX_SPELLS,
    MORALE_TOKENS,
    SEATS,
    Deed,
    Gift,
    School,
)
from fateforge_env.content import schema
from fateforge_env.content.maps import Cast, map_of
from fateforge_env.content.phrases import parse_cost, parse_deeds, parse_effects, parse_results, parse_traits
from fateforge_env.settings import NOTHING, RANDOM
from game_core.content.entries import KEEP_SHIPPED, Entries, Named, read_entries
from game_core.content.fields import check_count, words
from game_core.errors import Faults, InputError, quoted, unknown

N = TypeVar("N", bound=Named)
FOOD = "food"
BAND_KEYS = ("same_zone", "adjacent", "further")
_DATA = Path(__file__).parents[1] / "data"
# By file: the key of its entries, their model, and how few and how many it may have.
FILES: dict[str, tuple[str, type[Named], int, int]] = {
    "dice.toml": ("die", schema.Die, 1, MAX_DICE),
    "heroes.toml": ("hero", schema.Hero, 2, MAX_HEROES),
    "pets.toml": ("pet", schema.Pet, 0, MAX_PETS),
    "equipment.toml": ("equipment", schema.Equipment, 0, MAX_EQUIPMENT),
    "henchmen.toml": ("henchman", schema.Henchman, 0, MAX_HENCHMEN),
    "enemies.toml": ("enemy", schema.Enemy, 0, MAX_ENEMY_KINDS),
    "spells.toml": ("spell", schema.Spell, 0, len(School) * MAX_SPELLS),
    "scenes.toml": ("scene", schema.Scene, 1, MAX_SCENES),
    "campaigns.toml": ("campaign", schema.Campaign, 0, MAX_SCENES),
}


class Box(NamedTuple):
    """In the order of FILES."""

    dice: Entries[schema.Die]
    heroes: Entries[schema.Hero]
    pets: Entries[schema.Pet]
    equipment: Entries[schema.Equipment]
    henchmen: Entries[schema.Henchman]
    enemies: Entries[schema.Enemy]
    spells: Entries[schema.Spell]
    scenes: Entries[schema.Scene]
    campaigns: Entries[schema.Campaign]

    @property
    def cast(self) -> Cast:
        return Cast(by_name(self.enemies), by_name(self.henchmen))


def by_name(entries: Iterable[N]) -> dict[str, N]:
    return {entry.name.casefold(): entry for entry in entries}


def number_of(entries: Entries[Any], name: str) -> int:
    """An entry's place in its file. While some could not be read, any name passes."""
    names = list(by_name(entries))
    if name.casefold() not in names and entries.whole:
        raise InputError(unknown(entries.key, name, [entry.name for entry in entries]))
    return [*names, name.casefold()].index(name.casefold())


def read_box(found: Mapping[str, Path], notes: list[str]) -> Box:
    faults = Faults()
    parts: list[Any] = [
        read_entries(_DATA / name, found.get(name), key, model, notes, faults)
        for name, (key, model, _, _) in FILES.items()
    ]
    box = Box(*parts)
    if found:
        check_box(box, faults)
    faults.raise_any()
    return box


def check_box(box: Box, faults: Faults) -> None:
    for name, (_, _, fewest, most) in FILES.items():
        file = getattr(box, name.removesuffix(".toml"))
        with file.checking(faults):
            check_count(name.removesuffix(".toml"), len(file), fewest, most, KEEP_SHIPPED)
        if len(file) > most:
            return
    for check in (_check_dice, _check_heroes, _check_pets, _check_morale, _check_enemies, _check_scenes):
        check(box, faults)


def check_numbers(box: Box, before: Box) -> None:
    """The checks that a sound box can fail by a change of its numbers alone."""
    faults = Faults()
    _check_morale(box, faults)
    for scene in (new for new, old in zip(box.scenes, before.scenes, strict=True) if new != old):
        with box.scenes.checking(faults, scene):
            _check_scene(box, scene)
    faults.raise_any()


def spells_of(box: Box, school: School) -> list[schema.Spell]:
    return [spell for spell in box.spells if spell.school == words(school)]


def _check_name(name: str) -> None:
    if name.casefold() in (RANDOM, NOTHING, FOOD) or set(name) & set(",;:"):
        raise InputError(
            "the name cannot be 'random', 'none' or 'food', or have , ; or :, or it could not be chosen"
        )


def _check_dice(box: Box, faults: Faults) -> None:
    for die in box.dice:
        for number, face in enumerate(die.faces, 1):
            with box.dice.checking(faults, die, f"face {number}"):
                parse_results(face)
    for henchman in box.henchmen:
        with box.henchmen.checking(faults, henchman, "results"):
            parse_results(henchman.results)


def _check_power(file: Entries[Any], entry: Named, power: schema.Power, faults: Faults) -> None:
    place = "" if power is entry else f"skill {quoted(power.name)}, "
    parsers: dict[str, Callable[[str], object]] = {
        "name": _check_name,
        "cost": parse_cost,
        "effects": parse_effects,
        "each_round": partial(parse_effects, asking=False),
        "on_panic": partial(parse_effects, asking=False),
        "traits": parse_traits,
    }
    for key, parse in parsers.items():
        with file.checking(faults, entry, place + key):
            parse(getattr(power, key, ""))
    with file.checking(faults, entry, place + "cost"):
        if getattr(power, "cost", "") and not power.effects:
            raise InputError("a cost pays for effects, and there are none. What each_round gives is free")


def _check_heroes(box: Box, faults: Faults) -> None:
    for card in box.equipment:
        _check_power(box.equipment, card, card, faults)
        with box.equipment.checking(faults, card, "die"):
            if card.die:
                number_of(box.dice, card.die)
    for hero in box.heroes:
        with box.heroes.checking(faults, hero):
            _check_name(hero.name)
            for name in hero.dice:
                number_of(box.dice, name)
        for number, skill in enumerate(hero.skills):
            _check_power(box.heroes, hero, skill, faults)
            earlier = by_name(hero.skills[:number])
            with box.heroes.checking(faults, hero, f"skill {quoted(skill.name)}"):
                if skill.name.casefold() in earlier | by_name(box.equipment):
                    raise InputError("another of its skills, or a piece of equipment, has that name")
                if skill.upgrades and skill.upgrades.casefold() not in earlier:
                    raise InputError(f"it upgrades {quoted(skill.upgrades)}, which is no skill above it")


def _check_pets(box: Box, faults: Faults) -> None:
    for pet in box.pets:
        with box.pets.checking(faults, pet):
            _check_name(pet.name)
            number_of(box.dice, pet.die)
            if len(by_name(pet.skills)) < len(pet.skills):
                raise InputError("two of its skills have one name")
        for skill in pet.skills:
            _check_power(box.pets, pet, skill, faults)
            with box.pets.checking(faults, pet, f"skill {quoted(skill.name)}, effects"):
                if any(effect.gift is Gift.PET_SKILL for effect in parse_effects(skill.effects)):
                    raise InputError("a pet skill cannot give a pet skill result, or it could go on for ever")


def _check_morale(box: Box, faults: Faults) -> None:
    with box.pets.checking(faults):
        highest = sorted(box.pets, key=lambda pet: -pet.morale)[:SEATS]
        if (total := sum(pet.morale for pet in highest)) > MORALE_TOKENS:
            names = ", ".join(f"{pet.name} {pet.morale}" for pet in highest)
            raise InputError(
                f"the four highest morales ({names}) add up to {total}, and there are {MORALE_TOKENS} tokens"
            )


def _check_enemies(box: Box, faults: Faults) -> None:
    for spell in box.spells:
        with box.spells.checking(faults, spell, "effects"):
            parse_deeds(spell.effects, spell=True)
    for school in School:
        with box.spells.checking(faults):
            check_count(f"{words(school)} spells", len(spells_of(box, school)), 0, MAX_SPELLS)
    for enemy in box.enemies:
        with box.enemies.checking(faults, enemy):
            if enemy.white and enemy.leader:
                raise InputError("only a minion can be white")
        for key in BAND_KEYS:
            with box.enemies.checking(faults, enemy, key):
                for effect in parse_deeds(getattr(enemy, key)):
                    _check_deed(box, enemy, Deed(effect.gift))


def _check_deed(box: Box, enemy: schema.Enemy, deed: Deed) -> None:
    if deed in (Deed.SHOOT, Deed.MULTI_SHOT) and not enemy.range:
        raise InputError("it shoots, and so needs a range")
    if deed >= Deed.IMPERIAL_SPELL and not enemy.leader:
        raise InputError("only a leader casts spells")
    if (
        deed >= Deed.IMPERIAL_SPELL
        and box.spells.whole
        and not spells_of(box, School(deed - Deed.IMPERIAL_SPELL))
    ):
        raise InputError(f"there is no {words(deed)} in {box.spells.path}")


def _check_scenes(box: Box, faults: Faults) -> None:
    for scene in box.scenes:
        with box.scenes.checking(faults, scene):
            _check_name(scene.name)
            _check_scene(box, scene)
    for campaign in box.campaigns:
        for name in campaign.scenes:
            with box.campaigns.checking(faults, campaign):
                number_of(box.scenes, name)


def _check_scene(box: Box, scene: schema.Scene) -> None:
    board, enemies, faults = map_of(scene), by_name(box.enemies), Faults()
    for zone in scene.zones:
        try:
            parse_effects(zone.finds)
        except InputError as error:
            faults.add(f"zone {quoted(zone.name)}, finds: {error}")
    for placing in (*scene.enemies, *scene.henchmen):
        with faults:
            foe = isinstance(placing, schema.Group)
            number_of(box.enemies if foe else box.henchmen, placing.name)
            kind = enemies.get(placing.name.casefold()) if foe else None
            unread = foe and kind is None
            if board.warrens[board.number(placing.zone)] and not (unread or (kind and kind.white)):
                raise InputError(f"{quoted(placing.name)} is no white minion, and cannot start in a warren")
    faults.raise_any()
    for heroes in range(2, SEATS + 1) if box.enemies.whole and box.henchmen.whole else ():
        board.check_objectives(heroes, box.cast)
