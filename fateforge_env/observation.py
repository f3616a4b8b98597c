"""What a seat sees, which is everything but chance to come. docs/reference/fateforge.md has each block.

Characters, zones, enemies and slots are in the order of their actions.
"""

from fateforge_env.constants import (
    CHARACTERS,
    ENEMIES,
    FAR,
    FIRST_HENCHMAN,
    HERO_SET,
    MAX_CHAPTERS,
    MAX_ROUNDS,
    MAX_SCENES,
    OBJECTIVES,
    PET_SET,
    POWERS,
    RESULTS,
    SEATS,
    ZONES,
    Aura,
    Gift,
    Question,
    Status,
)
from fateforge_env.rules.objectives import errands, quarry
from fateforge_env.rules.scoring import lacking
from fateforge_env.rules.zones import shut_doors
from fateforge_env.state import (
    HENCHMAN_SHEETS,
    Content,
    State,
    has,
    held,
    is_pet,
    kind_of,
    scene_of,
)
from game_core.jit import Floats, Table, count, inline_rule, lowest, members, rule
from game_core.observation import BaseObservation, block, mark

LIMIT = 100
TRAITS = 13  # Of a character, beside its results.
_ACROSS = 12  # Moves, for a walk that cannot be made.


class Observation(BaseObservation):
    question: Floats = block(Question.BLOCK)  # That one has no flag, and shows in `effect`.
    viewer: Floats = block(SEATS)
    actor: Floats = block(CHARACTERS)
    effect: Floats = block(len(Gift), high=LIMIT)
    rounds_left: Floats = block(MAX_ROUNDS)
    scene: Floats = block(MAX_SCENES)
    scenes_left: Floats = block(MAX_CHAPTERS)
    lacking: Floats = block(OBJECTIVES, high=LIMIT)
    spell: Floats = block(len(Aura))

    own: Floats = block(TRAITS + RESULTS, high=LIMIT)
    characters: Table[Floats] = block(CHARACTERS, TRAITS + RESULTS, high=LIMIT)
    sheets: Floats = block(SEATS, HENCHMAN_SHEETS)
    powers: Table[Floats] = block(SEATS, POWERS)
    ready: Floats = block(POWERS)

    # One number for each zone.
    places: Floats = block(CHARACTERS, ZONES)
    terrain: Table[Floats] = block(5, ZONES)
    things: Table[Floats] = block(6, ZONES)
    from_here: Table[Floats] = block(5, ZONES)
    walks: Floats = block(3, ZONES, high=LIMIT)
    crowds: Floats = block(4, ZONES, high=LIMIT)

    enemies: Floats = block(9, ENEMIES, high=LIMIT)


@inline_rule
def paced(moves: int) -> float:
    return min(moves, _ACROSS) / 4


@rule
def describe(state: State, content: Content, who: int, seen: Floats) -> None:
    character = state.characters[who]
    seen[0], seen[1] = character.status == Status.ON_MAP, character.status == Status.EXITED
    seen[2], seen[3] = character.health / 4, (character.most_health - character.health) / 4
    seen[4], seen[5], seen[6] = character.energy / 4, character.blocks / 4, character.food / 4
    seen[7], seen[8], seen[9] = character.range / 4, has(state.covered, who), has(state.acted, who)
    seen[10] = count(character.missed) / 4 * (state.question == Question.PREPARE)
    if who < FIRST_HENCHMAN and has(state.ordered, who % SEATS):
        seen[11] = (state.place[who % SEATS] + 1) / 4
    if character.status == Status.ON_MAP:
        seen[12] = paced(scene_of(state, content).way_out[int(is_pet(who)), character.zone])
    for kind in range(RESULTS):
        seen[TRAITS + kind] = held(character.pool, kind) / 4


@rule
def observe_zones(state: State, content: Content, who: int, seen: Observation) -> None:
    scene, here, pet = scene_of(state, content), state.characters[who].zone, int(is_pet(who))
    mark(seen.terrain[0], scene.zones)
    mark(seen.terrain[1], scene.exits)
    mark(seen.terrain[2], scene.warrens)
    mark(seen.terrain[3], scene.difficult)
    mark(seen.terrain[4], int(state.aura != Aura.NONE) << state.aura_zone)
    mark(seen.things[0], state.traps)
    mark(seen.things[1], state.fountains)
    mark(seen.things[2], state.gem_zones)
    mark(seen.things[3], state.food_zones)
    mark(seen.things[4], state.tokens)
    mark(seen.things[5], scene.runes & ~state.tokens)
    mark(seen.from_here[0], 1 << here)
    mark(seen.from_here[1], state.ways[here] | scene.portals[here])
    mark(seen.from_here[2], shut_doors(state, scene, here))
    mark(seen.from_here[3], scene.blockaded[here])
    mark(seen.from_here[4], scene.barricaded[here])
    goals, wanted = errands(state, content, who), quarry(state, content)
    for number in members(state.alive):
        enemy, kind = state.enemies[number], kind_of(state, content, number)
        goals |= int(has(wanted, number)) << enemy.zone
        seen.crowds[2, enemy.zone] += 1 / 4
        seen.crowds[3, enemy.zone] = min(seen.crowds[3, enemy.zone] + kind.threat / 4, LIMIT)
        seen.enemies[0, number], seen.enemies[1, number] = enemy.health / 4, enemy.blocks / 4
        seen.enemies[2, number], seen.enemies[3, number] = kind.threat / 4, kind.range / 4
        seen.enemies[4, number], seen.enemies[5, number] = has(wanted, number), kind.blocker
        seen.enemies[6, number], seen.enemies[7, number] = has(state.stunned, number), enemy.zone == here
        seen.enemies[8, number] = paced(scene.walks[pet, here, enemy.zone])
    for zone in members(scene.zones):
        nearest = FAR if goals else 0
        for goal in members(goals):
            nearest = min(nearest, scene.walks[pet, zone, goal])
        seen.walks[0, zone], seen.walks[1, zone] = paced(scene.walks[pet, here, zone]), paced(nearest)
        seen.walks[2, zone] = paced(scene.way_out[pet, zone])
        seen.crowds[0, zone] = count(state.friends_in[zone] & HERO_SET) / 4
        seen.crowds[1, zone] = count(state.friends_in[zone] & PET_SET) / 4


@rule
def observe(state: State, content: Content, seat: int, seen: Observation) -> None:
    """The blocks about one character are about the one who acts, or else the first on the map."""
    acting = not state.finished and state.question not in (Question.ORDER, Question.WHO_ACTS)
    seen.viewer[seat], seen.actor[state.actor] = 1, acting
    if state.question == Question.BLOCK:
        seen.effect[Gift.BLOCK] = state.enemy_phase.damage
    else:
        seen.question[state.question] = 1
    if state.question == Question.AIM:
        effect = state.pending.effects[state.step]
        seen.effect[effect.gift] = effect.amount
    seen.rounds_left[scene_of(state, content).rounds - state.round - 1] = seen.scene[state.scene] = 1
    seen.scenes_left[max(content.chapters - state.chapter - 1, 0)] = seen.spell[state.aura] = 1
    for objective in range(OBJECTIVES):
        seen.lacking[objective] = lacking(state, content, objective) / 4
    for who in range(CHARACTERS):
        character = state.characters[who]
        if character.status != Status.ABSENT:
            describe(state, content, who, seen.characters[who])
            if who < FIRST_HENCHMAN:
                seen.sheets[who % SEATS, character.sheet] = 1
            if has(state.on_map, who):
                seen.places[who, character.zone] = 1
    for hero in range(content.seats):
        mark(seen.powers[hero], state.characters[hero].powers)
    if state.on_map:
        who = state.actor if acting and has(state.on_map, state.actor) else lowest(state.on_map)
        describe(state, content, who, seen.own)
        mark(seen.ready, state.characters[who].active & ~state.characters[who].used)
        observe_zones(state, content, who, seen)
