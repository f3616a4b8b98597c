"""The leaders' spells and their token, and what else enemies do to a whole zone."""

from fateforge_env.constants import (
    FIRST_HENCHMAN,
    HENCHMAN_SET,
    HERO_SET,
    MOST_BLOCKS,
    SEATS,
    TRAPS,
    Aim,
    Aura,
    Deed,
)
from fateforge_env.events import EventKind
from fateforge_env.rules.damage import attack
from fateforge_env.rules.effects import tell
from fateforge_env.rules.rulings import Rule
from fateforge_env.rules.zones import around, open_to, place_of
from fateforge_env.state import Content, Effect, State, has, is_pet, kind_of, scene_of
from game_core.chance import draw, pick
from game_core.events import NOBODY, NOTHING, Log, report, used
from game_core.jit import count, inline_rule, lowest, members, rule


@inline_rule
def full_health(state: State, content: Content, enemy: int) -> int:
    kind = kind_of(state, content, enemy)
    return kind.health + kind.health_per_hero * content.seats


@rule
def strengthen(state: State, content: Content, log: Log, target: int, effect: Effect) -> None:
    """An enemy gains blocks, or heals."""
    enemy = state.enemies[target]
    if effect.gift == Deed.BLOCK:
        amount = min(effect.amount, MOST_BLOCKS - enemy.blocks)
        enemy.blocks += amount
    else:
        amount = min(effect.amount, full_health(state, content, target) - enemy.health)
        enemy.health += amount
    if amount:
        report(log, EventKind.ENEMY_GAIN, NOBODY, kind_of(state, content, target).item, amount, effect.gift)


@rule
def lay_trap(state: State, log: Log, zone: int) -> None:
    if count(state.traps) >= TRAPS:
        used(log, Rule.TRAP_LIMIT)
    elif not has(state.traps, zone):
        state.traps |= 1 << zone
        report(log, EventKind.TRAP_LAID, NOBODY, NOTHING, 0, place_of(state, zone))


@rule
def drain(state: State, log: Log, zone: int, amount: int) -> None:
    for who in members(state.friends_in[zone] & HERO_SET):
        lost = min(amount, state.characters[who].energy)
        if lost:
            state.characters[who].energy -= lost
            tell(state, log, EventKind.DRAINED, who, lost)


@inline_rule
def hit_everyone(state: State, content: Content, log: Log, zone: int, amount: int) -> None:
    """Begin an attack on a whole zone. Pets are hit too, beside their heroes or not."""
    state.enemy_phase.victims, state.enemy_phase.damage = state.friends_in[zone], amount


@rule
def hit_next_victim(state: State, content: Content, log: Log) -> None:
    phase = state.enemy_phase
    who = lowest(phase.victims)
    phase.victims ^= 1 << who
    if has(state.on_map, who):
        if is_pet(who):
            used(log, Rule.EFFECTS_ON_PETS)
        attack(state, content, log, who, phase.damage)


@rule
def aimed_zones(state: State, content: Content, caster: int, aim: int) -> int:
    """All the zones that meet a spell's criterion. Pets count as heroes, but have no health to compare."""
    zones, ring = open_to(scene_of(state, content), False), 1 << state.enemies[caster].zone
    if aim == Aim.CASTER:
        return ring
    found = best = 0
    if aim == Aim.CLOSEST_HERO:
        while ring and not found:
            for zone in members(ring):
                found |= int(state.friends_in[zone] & ~HENCHMAN_SET != 0) << zone
            zones &= ~ring
            ring = around(state, ring) & zones
        return found
    for zone in members(zones):
        friends, size = state.friends_in[zone] & (1 << FIRST_HENCHMAN) - 1, 0
        if aim == Aim.WEAKEST_HERO:
            for who in members(friends & (1 << SEATS) - 1):
                size = max(size, 128 - state.characters[who].health)
        else:
            size = count(friends if aim == Aim.MOST_HEROES else state.enemies_in[zone])
        if size > best:
            found, best = 0, size
        found |= int(size == best and size > 0) << zone
    return found


@rule
def cast(state: State, content: Content, log: Log, caster: int, school: int) -> None:
    """Draw a spell and aim it. Its effects follow one by one."""
    number, phase = draw(state.chance, log, content.spell_count[school]), state.enemy_phase
    spell = content.spells[school, number]
    zones = aimed_zones(state, content, caster, spell.aim)
    used(log, Rule.SPELLS)
    used(log, Rule.SPELLS_RETURN)
    if not zones:
        return
    if count(zones) > 1:
        used(log, Rule.SPELL_ZONE)
    zone = pick(state.chance, log, zones)
    report(log, EventKind.SPELL, NOBODY, spell.item, 0, place_of(state, zone))
    if spell.aura != Aura.NONE:
        state.aura, state.aura_zone, state.aura_school, state.caster = spell.aura, zone, school, caster
        used(log, Rule.SPELL_TOKEN)
        used(log, Rule.ONE_TOKEN)
        report(log, EventKind.TOKEN, NOBODY, spell.item, spell.aura, place_of(state, zone))
    phase.school, phase.spell, phase.spell_zone, phase.effects_left = (
        school,
        number,
        zone,
        spell.effects.length,
    )


@rule
def take_spell_effect(state: State, content: Content, log: Log) -> None:
    phase = state.enemy_phase
    program, zone = content.spells[phase.school, phase.spell].effects, phase.spell_zone
    effect = program.effects[program.length - phase.effects_left]
    phase.effects_left -= 1
    if effect.gift == Deed.HIT:
        hit_everyone(state, content, log, zone, effect.amount)
    elif effect.gift == Deed.DRAIN:
        drain(state, log, zone, effect.amount)
    elif effect.gift == Deed.LAY_TRAP:
        lay_trap(state, log, zone)
    else:
        for enemy in members(state.enemies_in[zone]):
            strengthen(state, content, log, enemy, effect)
