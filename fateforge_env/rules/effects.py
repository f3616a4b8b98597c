"""What skills, equipment and tokens give, and the damage that heroes and pets deal."""

from fateforge_env.constants import (
    FIRST_PET,
    HENCHMAN_SET,
    MOST_BLOCKS,
    MOST_FOOD,
    MOST_RESULTS,
    RESULTS,
    SEATS,
    Aura,
    Gift,
    Objective,
    Origin,
    To,
)
from fateforge_env.events import EventKind
from fateforge_env.rules.rulings import Rule
from fateforge_env.rules.zones import open_to, place_of, shootable
from fateforge_env.state import (
    Content,
    Effect,
    Program,
    State,
    has,
    held,
    is_pet,
    kind_of,
    results,
    scene_of,
    seat_of,
)
from game_core.events import NOBODY, NOTHING, Log, report, used
from game_core.jit import inline_rule, members, rule


@inline_rule
def tell(state: State, log: Log, kind: int, who: int, amount: int = 0, detail: int = 0) -> None:
    report(log, kind, seat_of(who), state.characters[who].item, amount, detail)


@rule
def damage(state: State, content: Content, log: Log, who: int, target: int, amount: int) -> None:
    enemy, item = state.enemies[target], kind_of(state, content, target).item
    if enemy.blocks:
        blocked = min(enemy.blocks, amount)
        enemy.blocks -= blocked
        amount -= blocked
        report(log, EventKind.ENEMY_BLOCKS, NOBODY, item, blocked, target)
    if not amount:
        return
    amount = min(amount, enemy.health)
    enemy.health -= amount
    state.tally[Origin.DAMAGE] += amount
    report(log, EventKind.DAMAGE, seat_of(who), item, amount, target)
    if enemy.health:
        return
    state.alive ^= 1 << target
    state.enemies_in[enemy.zone] ^= 1 << target
    state.progress[Objective.ENEMIES] += 1
    state.progress[Objective.LEADERS] += has(state.leaders, target)
    report(log, EventKind.DEFEAT, seat_of(who), item, 0, target)
    if state.aura != Aura.NONE and state.caster == target:
        state.aura = Aura.NONE
        report(log, EventKind.TOKEN_GONE, NOBODY, NOTHING, 0, place_of(state, state.aura_zone))


@rule
def room_for(state: State, who: int, gift: int) -> int:
    """How much of a gift a character can still take. A pet has no health, energy or food."""
    character = state.characters[who]
    if not has(state.on_map, who):
        return 0
    if gift < RESULTS:
        useless = has(state.acted, who) or (gift == Gift.PET_SKILL and not is_pet(who))
        return 0 if useless else MOST_RESULTS - held(character.pool, gift)
    if gift == Gift.BLOCK:
        return MOST_BLOCKS - character.blocks
    if gift == Gift.COVER:
        return 1 - has(state.covered, who)
    if is_pet(who):
        return 0
    if gift == Gift.HEALTH:
        return character.most_health - character.health
    return character.most_energy - character.energy if gift == Gift.ENERGY else MOST_FOOD - character.food


@rule
def give(state: State, log: Log, who: int, gift: int, amount: int) -> None:
    character, amount = state.characters[who], min(amount, room_for(state, who, gift))
    if amount <= 0:
        return
    if gift < RESULTS:
        character.pool += results(gift, amount)
    elif gift == Gift.BLOCK:
        character.blocks += amount
    elif gift == Gift.COVER:
        state.covered |= 1 << who
    elif gift == Gift.HEALTH:
        character.health += amount
    elif gift == Gift.ENERGY:
        character.energy += amount
    else:
        character.food += amount
    tell(state, log, EventKind.GIFT, who, amount, gift)


@inline_rule
def asks(effect: Effect) -> bool:
    return effect.gift >= Gift.STRIKE or effect.to == To.ALLY


@inline_rule
def close_by(state: State, content: Content, who: int) -> int:
    zone = state.characters[who].zone
    return 1 << zone | state.ways[zone] & open_to(scene_of(state, content), is_pet(who))


@rule
def targets(state: State, content: Content, who: int, effect: Effect) -> int:
    """The enemies or characters that an effect can go to. To disarm, the zones."""
    character, scene, found = state.characters[who], scene_of(state, content), 0
    if effect.gift == Gift.DISARM:
        return state.traps & close_by(state, content, who)
    if effect.gift == Gift.SNIPE:
        return shootable(state, scene, who, max(character.range, 1))
    if effect.gift == Gift.STUN:
        return (
            state.enemies_in[character.zone] | shootable(state, scene, who, character.range)
        ) & ~state.stunned
    if effect.gift >= Gift.SWEEP:
        return state.enemies_in[character.zone]
    if effect.to == To.SELF:
        return int(room_for(state, who, effect.gift) > 0) << who
    if effect.to == To.ALLY:
        for zone in members(close_by(state, content, who)):
            found |= state.friends_in[zone] & ~(1 << who)
    elif effect.to == To.ALL_HERE:
        found = state.friends_in[character.zone]
    else:
        other = who % SEATS + FIRST_PET * (effect.to == To.PET)
        if has(state.on_map, other):
            found = int(has(open_to(scene, is_pet(who)), state.characters[other].zone)) << other
    for other in members(found):
        found ^= int(has(HENCHMAN_SET, other) or room_for(state, other, effect.gift) <= 0) << other
    return found


@rule
def affect(state: State, content: Content, log: Log, who: int, effect: Effect, chosen: int) -> None:
    """`chosen` is some of the effect's `targets`."""
    for target in members(chosen):
        if effect.gift == Gift.DISARM:
            state.traps ^= 1 << target
            tell(state, log, EventKind.TRAP_DISARMED, who, 0, place_of(state, target))
        elif effect.gift == Gift.STUN:
            state.stunned |= 1 << target
            report(log, EventKind.STUNNED, seat_of(who), kind_of(state, content, target).item, 0, target)
        elif effect.gift >= Gift.SWEEP:
            damage(state, content, log, who, target, effect.amount)
        else:
            if is_pet(target) and not is_pet(who):
                used(log, Rule.SKILLS_ON_PETS)
            give(state, log, target, effect.gift, effect.amount)


@rule
def resolve(state: State, content: Content, log: Log, who: int, program: Program, first: int = 0) -> int:
    """Take effects in order, and return the place of the first that asks for a target, or else the length."""
    for step in range(first, program.length):
        effect = program.effects[step]
        found = targets(state, content, who, effect)
        if asks(effect) and found & found - 1:
            return step
        affect(state, content, log, who, effect, found)
    return program.length
