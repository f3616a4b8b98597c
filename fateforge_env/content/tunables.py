"""The numbers in the box that a designer may tune, and the blanking of its entries."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from fateforge_env.constants import ENEMIES, GOLD, MAX_ROUNDS, MORALE_TOKENS, SKILL_GOLD
from fateforge_env.content import schema
from fateforge_env.content.encode import skill_name
from fateforge_env.content.validate import BAND_KEYS, Box, check_numbers
from game_core.errors import InputError
from game_core.game import Entry, Number

Changes = Mapping[tuple[str, str], int]
# By part of the box and field: the bounds, whether more helps the party, and whether any value is legal.
_PLAIN: dict[str, dict[str, tuple[int, int, int, bool]]] = {
    "heroes": {"health": (1, schema.MAX_HEALTH, 1, True), "energy": (0, schema.MAX_ENERGY, 1, True)},
    "pets": {"morale": (1, MORALE_TOKENS, 1, False), "steps": (0, schema.MAX_STEPS, 1, True)},
    "equipment": {"gold": (0, GOLD, -1, False)},
    "enemies": {"enemy_health": (1, schema.MAX_HEALTH, -1, True)},
    "scenes": {"rounds": (1, MAX_ROUNDS, 1, False)},
}
_BLANK = {
    "cost": "",
    "effects": "",
    "each_round": "",
    "traits": "",
    "on_panic": "",
    "health": 0,
    "energy": 0,
    "range": 0,
    "die": "",
}


def _key(field: str) -> str:
    """An enemy may have a hero's name, so its number goes by another."""
    return field.removeprefix("enemy_")


def _groups(scene: schema.Scene) -> Iterator[tuple[str, schema.Group]]:
    for number, group in enumerate(scene.enemies, 1):
        yield f"group {number} ({group.name} in {group.zone})", group


def numbers(box: Box, scenes: Sequence[schema.Scene]) -> Iterator[Number]:
    """`scenes` are those in play."""
    for part, fields in _PLAIN.items():
        for entry in getattr(box, part):
            for name, bounds in fields.items() if part != "scenes" or entry in scenes else ():
                yield Number(entry.name, name, getattr(entry, _key(name)), *bounds)
    for hero in box.heroes:
        for skill in hero.skills:
            yield Number(skill_name(hero, skill), "gold", skill.gold, 0, SKILL_GOLD, -1, False)
    for scene in box.scenes:
        for name, group in _groups(scene) if scene in scenes else ():
            yield Number(scene.name, name, group.count, 0, ENEMIES, -1, False)


def changed(box: Box, changes: Changes) -> Box:
    before = box
    for part, fields in _PLAIN.items():
        file = getattr(box, part)
        values: dict[str, dict[str, Any]] = {
            entry.name: {
                _key(name): changes[entry.name, name] for name in fields if (entry.name, name) in changes
            }
            | _inner(entry, changes)
            for entry in file
        }
        box = box._replace(**{part: file.changed(values)})
    check_numbers(box, before)
    return box


def _inner(entry: Any, changes: Changes) -> dict[str, Any]:
    if isinstance(entry, schema.Hero):
        prices = [changes.get((skill_name(entry, skill), "gold"), skill.gold) for skill in entry.skills]
        return {
            "skills": [s.model_copy(update={"gold": n}) for s, n in zip(entry.skills, prices, strict=True)]
        }
    if isinstance(entry, schema.Scene):
        counts = [(group, changes.get((entry.name, name), group.count)) for name, group in _groups(entry)]
        return {"enemies": [group.model_copy(update={"count": count}) for group, count in counts]}
    return {}


def _blank(power: schema.Power) -> dict[str, Any]:
    return {key: value for key, value in _BLANK.items() if key in type(power).model_fields}


def blanked(box: Box, item: Entry) -> Box:
    """What is bought keeps its price. A blank hero or pet has no skill that works, and an enemy no action."""
    part = {"hero": "heroes", "skill": "heroes", "pet": "pets", "pet skill": "pets"}.get(item.kind)
    if part:
        file = getattr(box, part)
        values = {
            owner.name: {
                "skills": [
                    skill.model_copy(update=_blank(skill))
                    if item.name in (owner.name, skill_name(owner, skill))
                    else skill
                    for skill in owner.skills
                ]
            }
            for owner in file
        }
        return box._replace(**{part: file.changed(values)})
    if item.kind == "equipment":
        return box._replace(
            equipment=box.equipment.changed({c.name: _blank(c) for c in box.equipment if c.name == item.name})
        )
    if item.kind == "enemy":
        return box._replace(enemies=box.enemies.changed({item.name: dict.fromkeys(BAND_KEYS, "")}))
    if item.kind == "spell":
        return box._replace(spells=box.spells.changed({item.name: {"effects": "", "token": ""}}))
    raise InputError(
        f"{item.name} cannot be blanked. These can: hero, pet, their skills, equipment, enemy, spell"
    )
