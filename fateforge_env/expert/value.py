"""The party's chance of winning a scene, as a round is about to begin."""

from fateforge_env.constants import (
    DICE,
    FACES,
    FAR,
    FIRST_HENCHMAN,
    HERO_SET,
    OBJECTIVES,
    PET_SET,
    RESULTS,
    SEATS,
    Aura,
    Gift,
    Horizon,
)
from fateforge_env.expert import layout
from fateforge_env.rules.objectives import errands, quarry
from fateforge_env.rules.scoring import lacking, objectives_met
from fateforge_env.rules.zones import is_held_back
from fateforge_env.state import (
    Character,
    Content,
    Scene,
    State,
    has,
    held,
    is_pet,
    kind_of,
    power_of,
    scene_of,
)
from game_core.expert.deep_set import Description, begin_description, detail, end_part, estimate, note
from game_core.jit import count, inline_rule, members, rule, scratch
from game_core.network import Network, logistic

_GIFTS = len(Gift)
HEALTH_KEPT = 0.1  # What full health is worth beside a win, in a campaign that goes on.


@inline_rule
def steps(moves: int) -> int:
    return min(moves, layout.WALKS - 1)


@inline_rule
def amount(number: int) -> int:
    return min(number, layout.AMOUNTS - 1)


@rule
def nearest(state: State, scene: Scene, characters: int, zone: int) -> int:
    """The shortest walk of any of these characters to a zone."""
    walk = FAR
    for who in members(characters & state.on_map):
        walk = min(walk, scene.walks[int(is_pet(who)), state.characters[who].zone, zone])
    return walk


@rule
def describe_powers(content: Content, character: Character, who: int, description: Description) -> None:
    """The results that it can expect in a round, and what its skills and equipment give."""
    kind, pool = who // SEATS, FACES * content.sheets[character.sheet].results
    for number in range((DICE, 1, 0)[kind]):
        for face in range(FACES):
            pool += content.dice[character.dice[number]].faces[face]
    for result in range(RESULTS):
        if held(pool, result):
            detail(description, layout.ROLLS + kind * RESULTS + result, held(pool, result) / (2 * FACES))
    for slot in members(character.powers):
        power = power_of(content, character, slot)
        program = power.effects if power.effects.length else power.each_round
        for step in range(program.length):
            effect = program.effects[step]
            detail(description, layout.POWER + kind * _GIFTS + effect.gift, effect.amount / 3)
    for trait in members(character.traits):
        detail(description, layout.TRAIT + trait, 0.5)


@rule
def describe_character(
    state: State, content: Content, who: int, hunted: int, description: Description
) -> None:
    scene, character, kind, pet = (
        scene_of(state, content),
        state.characters[who],
        who // SEATS,
        int(is_pet(who)),
    )
    here, walk, trip, danger = character.zone, FAR, FAR, 0
    detail(description, layout.HEALTH + kind * layout.AMOUNTS + amount(character.health))
    detail(description, layout.WAY_OUT + kind * layout.WALKS + steps(scene.way_out[pet, here]))
    for zone in members(errands(state, content, who) | hunted * (who < FIRST_HENCHMAN)):
        walk = min(walk, scene.walks[pet, here, zone])
        trip = min(trip, scene.walks[pet, here, zone] + scene.way_out[pet, zone])
    if walk < FAR:
        detail(description, layout.TO_GOAL + kind * layout.WALKS + steps(walk))
        detail(description, layout.TRIP + kind * layout.WALKS + steps(trip))
    for enemy in members(state.alive):
        foe = kind_of(state, content, enemy)
        danger += foe.threat * (scene.walks[0, state.enemies[enemy].zone, here] <= max(foe.range, 1))
    crowd = 2 * kind + is_held_back(state, character)
    detail(
        description,
        layout.CROWD + crowd * layout.CROWDS + min(count(state.enemies_in[here]), layout.CROWDS - 1),
    )
    detail(description, layout.DANGER + kind * layout.AMOUNTS + amount(danger))
    if not kind:
        detail(description, layout.ENERGY + amount(character.energy))
    kit = layout.KIT + 5 * kind
    detail(description, kit, character.blocks / 2)
    detail(description, kit + 1, character.food / 2)
    detail(description, kit + 2, character.range / 2)
    detail(description, kit + 3, count(state.ways[here] & state.traps) / 2)
    detail(description, kit + 4, 1.0 * (state.aura != Aura.NONE and state.aura_zone == here))
    describe_powers(content, character, who, description)
    end_part(description)


@rule
def describe_enemy(
    state: State, content: Content, enemy: int, wanted: bool, description: Description
) -> None:
    scene, kind, foe = scene_of(state, content), kind_of(state, content, enemy), state.enemies[enemy]
    toughness = min(foe.health + foe.blocks, 2 * layout.AMOUNTS - 1)
    detail(description, layout.ENEMY_HEALTH + wanted * 2 * layout.AMOUNTS + toughness)
    detail(description, layout.ENEMY_WAY_OUT + steps(scene.way_out[0, foe.zone]))
    for pets in range(2):
        walk = nearest(state, scene, PET_SET if pets else HERO_SET, foe.zone)
        detail(description, layout.ENEMY_WALK + (2 * wanted + pets) * layout.WALKS + steps(walk))
    guards = has(errands(state, content, 0), foe.zone)
    detail(description, layout.ENEMY_KIND, kind.threat / 3)
    detail(description, layout.ENEMY_KIND + 1, kind.range / 2)
    for flag in members(
        kind.leader | kind.blocker << 1 | kind.flips_runes << 2 | kind.white << 3 | guards << 4
    ):
        detail(description, layout.ENEMY_KIND + 2 + flag)
    end_part(description)


@rule
def describe_errands(state: State, content: Content, description: Description) -> None:
    scene, zones = scene_of(state, content), 0
    for who in members(state.on_map):
        zones |= errands(state, content, who)
    for zone in members(zones):
        able = 0
        for who in members(state.on_map):
            able |= int(has(errands(state, content, who), zone)) << who
        detail(description, layout.ERRAND + (has(scene.runes, zone) + 2 * has(state.gem_zones, zone)))
        detail(description, layout.ERRAND + 4 + min(count(state.enemies_in[zone]), layout.CROWDS - 1))
        detail(description, layout.ERRAND_WALK + steps(nearest(state, scene, able & HERO_SET, zone)))
        detail(
            description,
            layout.ERRAND_WALK + layout.WALKS + steps(nearest(state, scene, able & PET_SET, zone)),
        )
        detail(description, layout.ERRAND_WALK + 2 * layout.WALKS + steps(nearest(state, scene, able, zone)))
        detail(description, layout.ERRAND_WAY_OUT + steps(scene.way_out[0, zone]))
        end_part(description)


@rule
def describe(state: State, content: Content, seat: int, description: Description) -> None:
    """All seats see the same."""
    scene, wanted, heroes = scene_of(state, content), quarry(state, content), count(state.on_map & HERO_SET)
    time, toughness, hunted = min(scene.rounds - state.round, layout.TIMES) - 1, 0, 0
    begin_description(description, layout.HEAD, layout.WHOLE_ROWS)
    note(description, layout.TIME + time)
    note(description, layout.PARTY + content.seats - 1)
    note(description, layout.HEROES_LEFT + (heroes - 1) * layout.TIMES + time)
    for objective in range(OBJECTIVES):
        note(
            description,
            layout.LACKING + objective * layout.TIMES + time,
            lacking(state, content, objective) / 2,
        )
    note(description, layout.MET + time, 1.0 * objectives_met(state, content))
    note(description, layout.ESCAPED + (state.escaped > 0))
    note(description, layout.AURA + state.aura)
    for enemy in members(wanted):
        toughness += state.enemies[enemy].health + state.enemies[enemy].blocks
        hunted |= 1 << state.enemies[enemy].zone
    each = min(2 * toughness // heroes, 2 * layout.AMOUNTS - 1)
    note(description, layout.QUARRY + each * layout.TIMES + time)
    for ahead in range(3):
        note(
            description,
            layout.COMING + ahead,
            count(scene.arriving[state.round + ahead] & scene.met_by[content.seats]) / 2,
        )
    for who in members(state.on_map):
        describe_character(state, content, who, hunted, description)
    for enemy in members(state.alive):
        describe_enemy(state, content, enemy, has(wanted, enemy), description)
    describe_errands(state, content, description)


@rule
def worth(state: State, content: Content, network: Network, seat: int) -> float:
    """Of a round about to begin, or of a scene that is over."""
    chance, health = 1.0 * state.won, 0.0
    if state.horizon == Horizon.REACHED:
        description = scratch(Description)
        describe(state, content, seat, description)
        chance = logistic(estimate(network, description))
    for hero in range(
        content.seats if state.chapter + 1 < content.chapters and state.horizon != Horizon.SCENE else 0
    ):
        health += state.characters[hero].health / state.characters[hero].most_health
    return chance * (1 + HEALTH_KEPT * health / content.seats)
