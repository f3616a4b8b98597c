"""Writing the content record, and listing the items that events name."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from fateforge_env.constants import (
    FOOD_GOLD,
    HEALING,
    MAX_EQUIPMENT,
    MAX_SKILLS,
    NONE,
    SEATS,
    Aim,
    Aura,
    Deed,
    Gift,
    School,
)
from fateforge_env.content import schema
from fateforge_env.content.maps import map_of, rows_as_bits
from fateforge_env.content.party import Party
from fateforge_env.content.phrases import (
    ATTACKS,
    Effect,
    parse_cost,
    parse_deeds,
    parse_effects,
    parse_results,
    parse_traits,
)
from fateforge_env.content.validate import BAND_KEYS, FOOD, Box, by_name, number_of, spells_of
from fateforge_env.rules.rulings import Rule
from fateforge_env.settings import NOTHING, RANDOM, Settings
from fateforge_env.state import HENCHMAN_SHEETS, PET_SHEETS, Content
from game_core.content.entries import Entries, Named, Part
from game_core.game import Entry, Source
from game_core.jit import Array, row
from game_core.jit.bits import as_bits


def skill_name(owner: Named, skill: Named) -> str:
    return f"{owner.name}: {skill.name}"


def _facts(entry: Part, *left_out: str) -> str:
    """What an entry says, in the words of its file."""
    values = entry.model_dump(exclude_defaults=True, exclude={"name", "source", *left_out})
    texts = {
        k: "" if v is True else " / ".join(v) if isinstance(v, list) else str(v) for k, v in values.items()
    }
    return "; ".join(f"{key.replace('_', ' ')} {text}".strip() for key, text in texts.items())


def _write(program: Any, effects: Sequence[Effect]) -> None:
    program.length = len(effects)
    for index, effect in enumerate(effects):
        record = program.effects[index]
        record.gift, record.amount, record.to = effect


class Packing:
    """A box that is packed when it is first played. A tuner asks of many only whether they are legal."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self._packed: Packed | None = None

    def packed(self) -> "Packed":
        self._packed = self._packed or Packed(self.box)
        return self._packed


class Packed:
    """All that follows from the box alone. The items come after the rules, whatever the settings."""

    def __init__(self, box: Box) -> None:
        self.box, self._records = box, Content.zeros()
        self.items: list[Entry] = []
        content = self.content
        for number, pet in enumerate(box.pets, PET_SHEETS):
            sheet = self._sheet(number, pet, "pet", box.pets)
            sheet.health, sheet.results = pet.morale, pet.steps << 8 * Gift.MOVE
            sheet.dice = number_of(box.dice, pet.die)
        for number, hero in enumerate(box.heroes):
            sheet = self._sheet(number, hero, "hero", box.heroes)
            sheet.health, sheet.energy = hero.health, hero.energy
            sheet.dice = [number_of(box.dice, name) for name in hero.dice]
        for number, card in enumerate(box.equipment):
            self._power(content.powers[number], card, self._item(card, "equipment"))
        text = f"gold {FOOD_GOLD}; heals {HEALING}, which is a stand-in"
        content.food = self._add(Entry(FOOD, FOOD, Source.PUBLISHED, text))
        self._opposition()
        for number, scene in enumerate(box.scenes):
            self._scene(content.scenes[number], scene)
        self._campaigns = {campaign.name: self._item(campaign, "campaign") for campaign in box.campaigns}
        for number, die in enumerate(box.dice):
            content.dice[number].item = self._item(die, "die")
            content.dice[number].faces = [parse_results(face) for face in die.faces]

    @property
    def content(self) -> Any:
        return row(self._records, 0)

    def _add(self, entry: Entry) -> int:
        self.items.append(entry)
        return len(Rule) + len(self.items) - 1

    def _item(self, entry: Named, kind: str) -> int:
        return self._add(Entry(entry.name, kind, entry.source, _facts(entry, "skills")))

    def _sheet(self, number: int, entry: schema.Hero | schema.Pet, kind: str, file: Entries[Any]) -> Any:
        """A skill keeps its shipped label for as long as it is unchanged."""
        sheet, shipped = self.content.sheets[number], file.shipped.get(entry.name.casefold())
        sheet.item, sheet.range, sheet.skills = self._item(entry, kind), entry.range, len(entry.skills)
        unchanged = {skill.gist() for skill in shipped.skills} if shipped else set()
        for slot, skill in enumerate(entry.skills):
            source = shipped.source if shipped and skill.gist() in unchanged else Source.USER
            item = self._add(
                Entry(
                    skill_name(entry, skill), "pet skill" if kind == "pet" else "skill", source, _facts(skill)
                )
            )
            record = self.content.powers[MAX_EQUIPMENT + number * MAX_SKILLS + slot]
            self._power(record, skill, item)
            if isinstance(skill, schema.Skill) and skill.upgrades:
                record.upgrades = list(by_name(entry.skills)).index(skill.upgrades.casefold())
        return sheet

    def _power(self, record: Any, power: schema.Power, item: int) -> None:
        record.item, record.traits, record.upgrades, record.die = item, parse_traits(power.traits), NONE, NONE
        for key in ("effects", "each_round", "on_panic"):
            _write(getattr(record, key), parse_effects(getattr(power, key, "")))
        if not isinstance(power, schema.Ware):
            record.cost = 1 << 8 * Gift.PET_SKILL
            return
        record.cost, record.energy_cost = parse_cost(power.cost)
        record.gold, record.health, record.energy, record.range = (
            power.gold,
            power.health,
            power.energy,
            power.range,
        )
        if isinstance(power, schema.Equipment) and power.die:
            record.die = number_of(self.box.dice, power.die)

    def _opposition(self) -> None:
        """The henchmen are here too, since it is scenes that bring them."""
        box, content = self.box, self.content
        for number, henchman in enumerate(box.henchmen, HENCHMAN_SHEETS):
            sheet = content.sheets[number]
            sheet.item, sheet.results = self._item(henchman, "henchman"), parse_results(henchman.results)
            sheet.health, sheet.range = henchman.health, henchman.range
        for number, enemy in enumerate(box.enemies):
            record = content.enemies[number]
            record.item = self._item(enemy, "enemy")
            for key in ("health", "health_per_hero", "range", "leader", "white", "blocker"):
                setattr(record, key, getattr(enemy, key))
            for band, key in enumerate(BAND_KEYS):
                deeds = parse_deeds(getattr(enemy, key))
                _write(record.bands[band], deeds)
                harm = sum(d.amount for d in deeds if d.gift in ATTACKS or d.gift >= Deed.IMPERIAL_SPELL)
                record.threat = max(record.threat, harm)
                record.flips_runes |= any(d.gift is Deed.FLIP_RUNE for d in deeds)
        for school in School:
            content.spell_count[school] = len(spells_of(box, school))
            for number, spell in enumerate(spells_of(box, school)):
                record = content.spells[school, number]
                record.item, record.aim = (
                    self._item(spell, "spell"),
                    Aim[spell.target.upper().replace(" ", "_")],
                )
                record.aura = Aura[spell.token.upper() or "NONE"]
                _write(record.effects, parse_deeds(spell.effects, spell=True))

    def _scene(self, record: Any, scene: schema.Scene) -> None:
        board, size = map_of(scene), len(scene.zones)
        goals = _facts(scene.objectives) or "none but to get out"
        more = f", and for each hero after the second: {_facts(scene.per_extra_hero)}"
        foes = ", ".join(f"{group.count} {group.name} in {group.zone}" for group in scene.enemies)
        text = f"{scene.rounds} rounds, {size} zones. Objectives: {goals}"
        text += more * bool(_facts(scene.per_extra_hero)) + f". Enemies: {foes or 'none'}"
        record.item, record.rounds = self._add(Entry(scene.name, "scene", scene.source, text)), scene.rounds
        record.zones = (1 << size) - 1
        for name, key in {
            **{"starts": "start", "exits": "exit", "warrens": "warren", "difficult": "difficult"},
            **{"traps": "trap", "fountains": "fountain", "gem_zones": "gems", "food_zones": "food"},
            "tokens": "token",
        }.items():
            setattr(record, name, as_bits(n for n, zone in enumerate(scene.zones) if getattr(zone, key)))
        record.runes = as_bits(n for n, zone in enumerate(scene.zones) if zone.token == "rune")
        record.pet_tokens = record.tokens & ~as_bits(
            n for n, z in enumerate(scene.zones) if z.token == "exploration"
        )
        for name in ("ways", "doors", "portals", "barricaded", "blockaded"):
            getattr(record, name)[:size] = rows_as_bits(getattr(board, name))
        for number, zone in enumerate(scene.zones):
            record.gems[number], record.food[number] = zone.gems, zone.food
            _write(record.finds[number], parse_effects(zone.finds))
        for pet in (False, True):
            record.walks[int(pet), :size, :size], record.way_out[int(pet), :size] = (
                board.walks(pet),
                board.way_out(pet),
            )
        record.needs[2:] = np.array([scene.needs(heroes) for heroes in range(2, SEATS + 1)])
        for number, group in enumerate(each for each in scene.enemies for _ in range(each.count)):
            arrival = record.enemies[number]
            arrival.kind, arrival.zone = number_of(self.box.enemies, group.name), board.number(group.zone)
            record.arriving[group.round - 1] |= 1 << number
            record.met_by[group.heroes :] |= 1 << number
        record.henchman_count = len(scene.henchmen)
        for number, placing in enumerate(scene.henchmen):
            arrival = record.henchmen[number]
            arrival.kind, arrival.zone = (
                number_of(self.box.henchmen, placing.name),
                board.number(placing.zone),
            )

    def records(self, settings: Settings, party: Party) -> Array:
        box, records = self.box, self._records.copy()
        content = row(records, 0)
        content.seats = len(party.heroes)
        content.one_kind_of_reroll = settings.one_kind_of_reroll
        content.pets_are_closest = settings.pets_are_closest
        content.campaign = self._campaigns[party.campaign.name] if party.campaign else NONE
        scenes = [number_of(box.scenes, scene.name) for scene in party.scenes]
        content.scene_pool, content.chapters = as_bits(scenes), len(scenes) * bool(party.campaign)
        content.story[: content.chapters] = scenes[: content.chapters]
        content.equipment = (1 << len(box.equipment)) - 1 << MAX_SKILLS
        for player, (hero, pet) in enumerate(zip(party.heroes, party.pets, strict=True)):
            member, wares = content.party[player], party.purchases.get(hero, party.purchases.get(RANDOM))
            member.heroes = _pool(box.heroes, hero, party.heroes)
            member.pets = 0 if pet == NOTHING else _pool(box.pets, pet, party.pets)
            member.shops = wares is None
            if wares:
                skills = by_name(box.heroes)[hero.casefold()].skills
                slots = (*enumerate(skills), *enumerate(box.equipment, MAX_SKILLS))
                member.bought, member.food = as_bits(n for n, w in slots if w.name in wares), FOOD in wares
                content.equipment &= ~member.bought
        return records


def _pool(entries: Iterable[Named], name: str, taken: Sequence[str]) -> int:
    return as_bits(
        n for n, e in enumerate(entries) if e.name == name or (name == RANDOM and e.name not in taken)
    )
