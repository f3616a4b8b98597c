"""Enemy Turns: action bands, targets, moves and attacks."""

from fateforge_env.constants import (
    BANDS,
    FIRST_HENCHMAN,
    HENCHMAN_SET,
    HERO_SET,
    NONE,
    PET_SET,
    SEATS,
    ZONES,
    Aura,
    Deed,
    Objective,
)
from fateforge_env.events import EventKind
from fateforge_env.rules.damage import attack
from fateforge_env.rules.rulings import Rule
from fateforge_env.rules.spells import cast, drain, hit_everyone, lay_trap, strengthen
from fateforge_env.rules.zones import around, aura_zones, exposed, in_range, open_to, place_of, put_enemy
from fateforge_env.state import Content, Effect, State, has, is_pet, kind_of, scene_of
from game_core.chance import pick
from game_core.events import NOBODY, NOTHING, Log, report, used
from game_core.jit import count, inline_rule, lowest, members, rule

MULTI_SHOT_TARGETS = 2


@rule
def first_of(state: State, log: Log, candidates: int) -> int:
    """The earliest in player order. A pet has its warden's place, and henchmen come last."""
    if not candidates & candidates - 1:
        return lowest(candidates)
    first, earliest = NONE, 99
    for who in members(candidates):
        place = 2 * state.place[who % SEATS] + is_pet(who) if who < FIRST_HENCHMAN else who
        if place < earliest:
            first, earliest = who, place
    used(log, Rule.PET_ORDER if is_pet(first) else Rule.TARGETS)
    return first


@inline_rule
def zones_for(state: State, content: Content, enemy: int) -> int:
    return open_to(scene_of(state, content), kind_of(state, content, enemy).white)


@rule
def closest(state: State, content: Content, enemy: int) -> tuple[int, int]:
    """The distance to the nearest of those that count, and who they are. Nobody, if no way is open."""
    zones, ring, distance = zones_for(state, content, enemy), 1 << state.enemies[enemy].zone, 0
    counted = -1 if content.pets_are_closest else ~PET_SET
    while ring:
        found = onward = 0
        for zone in members(ring):
            found |= exposed(state, zone) & counted
            onward |= state.ways[zone]
        if found:
            return distance, found
        zones &= ~ring
        ring, distance = onward & zones, distance + 1
    return distance, 0


@inline_rule
def shift(state: State, content: Content, log: Log, enemy: int, zones: int) -> None:
    zone = pick(state.chance, log, zones)
    put_enemy(state, enemy, zone)
    report(
        log, EventKind.ENEMY_MOVE, NOBODY, kind_of(state, content, enemy).item, enemy, place_of(state, zone)
    )


@rule
def advance(state: State, content: Content, log: Log, enemy: int, distance: int, nearest: int) -> None:
    if not (distance and nearest):
        return
    zones, near = zones_for(state, content, enemy), 1 << state.characters[first_of(state, log, nearest)].zone
    for _ in range(distance - 1):
        near |= around(state, near) & zones
    used(log, Rule.ENEMY_MOVES)
    shift(state, content, log, enemy, near & state.ways[state.enemies[enemy].zone])


@rule
def evade(state: State, content: Content, log: Log, enemy: int) -> None:
    found, fewest = 0, ZONES
    for zone in members(state.ways[state.enemies[enemy].zone] & zones_for(state, content, enemy)):
        crowd = -1 if state.enemies_in[zone] else count(state.friends_in[zone])
        if crowd < fewest:
            found, fewest = 0, crowd
        found |= int(crowd == fewest) << zone
    if found:
        used(log, Rule.EVASIVE_MOVE)
        shift(state, content, log, enemy, found)


@inline_rule
def strike(state: State, content: Content, log: Log, enemy: int, candidates: int, amount: int) -> int:
    who = first_of(state, log, candidates)
    if is_pet(who):
        used(log, Rule.PET_TARGETING)
    furious = has(aura_zones(state, Aura.FURY), state.enemies[enemy].zone)
    attack(state, content, log, who, amount + furious)
    return who


@rule
def shoot(state: State, content: Content, log: Log, enemy: int, effect: Effect) -> None:
    """At the closest in another zone. A Multi-shot has two different targets, and finds those in cover."""
    scene, here, several = scene_of(state, content), state.enemies[enemy].zone, effect.gift == Deed.MULTI_SHOT
    spared = 0 if several else state.covered
    if several:
        used(log, Rule.TWO_SHOTS)
    for zone in members(scene.barricaded[here]):
        if state.friends_in[zone]:
            used(log, Rule.BARRICADES)
    for _ in range(MULTI_SHOT_TARGETS if several else 1):
        for reach in range(1, kind_of(state, content, enemy).range + 1):
            seen = 0
            for zone in members(
                in_range(state, zones_for(state, content, enemy), scene.barricaded, here, reach)
            ):
                seen |= exposed(state, zone)
            if seen & ~spared & state.covered or (seen & spared and not several):
                used(log, Rule.MULTI_SHOT if several else Rule.COVER)
            if seen & ~spared:
                spared |= 1 << strike(state, content, log, enemy, seen & ~spared, effect.amount)
                break
        if not has(state.alive, enemy):  # A panic has defeated it.
            return


@rule
def flip_rune(state: State, content: Content, log: Log, enemy: int) -> None:
    """One of the heroes' runes, in its zone or beside it, that nobody guards."""
    here, found = state.enemies[enemy].zone, 0
    near = (1 << here | state.ways[here]) & zones_for(state, content, enemy)
    for zone in members(near & scene_of(state, content).runes & ~state.tokens):
        found |= int(not state.friends_in[zone]) << zone
    if found:
        zone = pick(state.chance, log, found)
        state.tokens |= 1 << zone
        state.progress[Objective.RUNES] -= 1
        report(log, EventKind.RUNE_LOST, NOBODY, NOTHING, 0, place_of(state, zone))


@inline_rule
def carry_out(state: State, content: Content, log: Log, enemy: int, effect: Effect) -> None:
    deed, here = effect.gift, state.enemies[enemy].zone
    if deed == Deed.MOVE:
        distance, nearest = closest(state, content, enemy)
        advance(state, content, log, enemy, distance, nearest)
    elif deed in (Deed.HIT, Deed.MAUL):
        prey = state.friends_in[here] & PET_SET if deed == Deed.MAUL else 0
        if state.friends_in[here]:
            strike(state, content, log, enemy, prey or exposed(state, here), effect.amount)
    elif deed in (Deed.SHOOT, Deed.MULTI_SHOT):
        shoot(state, content, log, enemy, effect)
    elif deed == Deed.EVASIVE_MOVE:
        evade(state, content, log, enemy)
    elif deed == Deed.LAY_TRAP:
        lay_trap(state, log, here)
    elif deed == Deed.DRAIN:
        drain(state, log, here, effect.amount)
    elif deed == Deed.FLIP_RUNE:
        flip_rune(state, content, log, enemy)
    elif deed >= Deed.IMPERIAL_SPELL:
        cast(state, content, log, enemy, deed - Deed.IMPERIAL_SPELL)
    else:
        strengthen(state, content, log, enemy, effect)


@inline_rule
def take_turn(state: State, content: Content, log: Log, enemy: int) -> None:
    """The band is settled as the turn begins."""
    kind = kind_of(state, content, enemy)
    distance, nearest = closest(state, content, enemy)
    if not nearest:
        used(log, Rule.IDLE_ENEMIES)
        return
    band = min(distance, BANDS - 1)
    used(log, Rule.FAR_BAND if band == BANDS - 1 else Rule.BANDS)
    if not nearest & ~PET_SET:
        used(log, Rule.CLOSEST_PETS)
    if not nearest & ~HENCHMAN_SET:
        used(log, Rule.CLOSEST_HENCHMEN)
    if scene_of(state, content).warrens and not kind.white:
        used(log, Rule.WARREN_RANGE)
        used(log, Rule.WARREN_SIDES)
    report(log, EventKind.ENEMY_TURN, NOBODY, kind.item, band, enemy)
    for step in range(kind.bands[band].length):
        effect = kind.bands[band].effects[step]
        if step == 0 and effect.gift == Deed.MOVE:  # Nothing has moved since `closest` was asked.
            advance(state, content, log, enemy, distance, nearest)
        elif has(state.alive, enemy):
            carry_out(state, content, log, enemy, effect)


@rule
def enemy_turns(state: State, content: Content, log: Log) -> None:
    """In the scene's order. A stunned enemy misses one turn, and then a burning spell token strikes."""
    for enemy in members(state.alive & ~state.stunned):
        if has(state.alive, enemy) and state.on_map & HERO_SET:
            take_turn(state, content, log, enemy)
    state.stunned = 0
    if state.aura == Aura.BURNING:
        hit_everyone(state, content, log, state.aura_zone, 1)
