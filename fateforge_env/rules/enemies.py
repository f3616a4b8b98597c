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
    Question,
)
from fateforge_env.events import EventKind
from fateforge_env.rules.damage import attack
from fateforge_env.rules.rulings import Rule
from fateforge_env.rules.spells import (
    cast,
    drain,
    hit_everyone,
    hit_next_victim,
    lay_trap,
    strengthen,
    take_spell_effect,
)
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
    """The distance to the closest heroes, or pets if they count, and who they are. None if no way is open."""
    zones, ring, distance = zones_for(state, content, enemy), 1 << state.enemies[enemy].zone, 0
    counted = HERO_SET | PET_SET * content.pets_are_closest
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


@inline_rule
def shoot(state: State, content: Content, log: Log, enemy: int, effect: Effect) -> None:
    """Begin a shot. A Multi-shot has two different targets, and finds those in cover."""
    phase, several = state.enemy_phase, effect.gift == Deed.MULTI_SHOT
    phase.shots_left, phase.spared = (MULTI_SHOT_TARGETS, 0) if several else (1, state.covered)
    if several:
        used(log, Rule.TWO_SHOTS)
    for zone in members(scene_of(state, content).barricaded[state.enemies[enemy].zone]):
        if state.friends_in[zone]:
            used(log, Rule.BARRICADES)


@rule
def take_shot(state: State, content: Content, log: Log) -> None:
    """At the closest in another zone."""
    phase, scene = state.enemy_phase, scene_of(state, content)
    enemy, spared, kind = phase.enemy, phase.spared, kind_of(state, content, phase.enemy)
    effect = kind.bands[phase.band].effects[kind.bands[phase.band].length - phase.actions_left - 1]
    several, zones = effect.gift == Deed.MULTI_SHOT, zones_for(state, content, enemy)
    phase.shots_left -= 1
    for reach in range(1, kind.range + 1 if has(state.alive, enemy) else 0):  # A panic may have defeated it.
        seen = 0
        for zone in members(in_range(state, zones, scene.barricaded, state.enemies[enemy].zone, reach)):
            seen |= exposed(state, zone)
        if seen & ~spared & state.covered or (seen & spared and not several):
            used(log, Rule.MULTI_SHOT if several else Rule.COVER)
        if seen & ~spared:
            phase.spared |= 1 << strike(state, content, log, enemy, seen & ~spared, effect.amount)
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
    """Begin an enemy's turn, by settling its band."""
    kind = kind_of(state, content, enemy)
    distance, nearest = closest(state, content, enemy)
    if not nearest:
        used(log, Rule.IDLE_ENEMIES)
        return
    band = min(distance, BANDS - 1)
    used(log, Rule.FAR_BAND if band == BANDS - 1 else Rule.BANDS)
    if not nearest & ~PET_SET:
        used(log, Rule.CLOSEST_PETS)
    if state.on_map & HENCHMAN_SET:
        used(log, Rule.CLOSEST_HENCHMEN)
    if scene_of(state, content).warrens and not kind.white:
        used(log, Rule.WARREN_RANGE)
        used(log, Rule.WARREN_SIDES)
    report(log, EventKind.ENEMY_TURN, NOBODY, kind.item, band, enemy)
    phase, actions = state.enemy_phase, kind.bands[band]
    phase.enemy, phase.band, phase.actions_left = enemy, band, actions.length
    if (
        actions.length and actions.effects[0].gift == Deed.MOVE
    ):  # Nothing has moved since `closest` was asked.
        phase.actions_left -= 1
        advance(state, content, log, enemy, distance, nearest)


@rule
def go_on_with_enemies(state: State, content: Content, log: Log) -> None:
    """Until Enemy Turns are over, or a pet may block."""
    phase = state.enemy_phase
    while state.question != Question.BLOCK:
        if phase.victims:
            hit_next_victim(state, content, log)
        elif phase.effects_left:
            take_spell_effect(state, content, log)
        elif phase.shots_left:
            take_shot(state, content, log)
        elif phase.actions_left:
            actions = kind_of(state, content, phase.enemy).bands[phase.band]
            phase.actions_left -= 1
            if has(state.alive, phase.enemy):
                carry_out(
                    state, content, log, phase.enemy, actions.effects[actions.length - phase.actions_left - 1]
                )
        elif phase.waiting:
            enemy = lowest(phase.waiting)
            phase.waiting ^= 1 << enemy
            if has(state.alive, enemy) and state.on_map & HERO_SET:
                take_turn(state, content, log, enemy)
        elif phase.burns:
            state.stunned, phase.burns = 0, False
            if state.aura == Aura.BURNING:
                hit_everyone(state, content, log, state.aura_zone, 1)
        else:
            return


@inline_rule
def enemy_turns(state: State, content: Content, log: Log) -> None:
    """In the scene's order. A stunned enemy misses one turn, and then a burning spell token strikes."""
    state.enemy_phase.waiting, state.enemy_phase.burns = state.alive & ~state.stunned, True
    go_on_with_enemies(state, content, log)
