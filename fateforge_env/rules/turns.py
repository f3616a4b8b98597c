"""What a hero, a pet or a henchman can do, in Preparation and in its turn."""

from fateforge_env.constants import (
    DICE,
    FACES,
    FIRST_HENCHMAN,
    HEALING,
    MOST_FOOD,
    SEATS,
    WORD,
    Act,
    Gift,
    Objective,
    Origin,
    Question,
    Status,
    Trait,
)
from fateforge_env.events import EventKind
from fateforge_env.rules.damage import attack
from fateforge_env.rules.effects import affect, damage, give, resolve, targets, tell
from fateforge_env.rules.rulings import Rule
from fateforge_env.rules.scoring import objectives_met
from fateforge_env.rules.zones import (
    destinations,
    is_held_back,
    lift,
    place_of,
    put,
    rough,
    shootable,
    shut_doors,
)
from fateforge_env.state import (
    Character,
    Content,
    Program,
    Scene,
    State,
    covers,
    has,
    held,
    is_pet,
    partner,
    power_of,
    results,
    scene_of,
    seat_of,
)
from game_core.chance import Stream, draw
from game_core.events import Log, report, used
from game_core.jit import copy, count, inline_rule, members, present, rule


@inline_rule
def roll(content: Content, log: Log, stream: Stream, seat: int, character: Character, number: int) -> None:
    die, face = content.dice[character.dice[number]], draw(stream, log, FACES)
    character.pool += die.faces[face]
    character.face = face
    character.missed = character.missed & ~(1 << number) | int(not die.faces[face]) << number
    report(log, EventKind.ROLL, seat, die.item, character.dice[number], face)


@inline_rule
def moves_open(state: State, scene: Scene, who: int, moves: int) -> int:
    """As actions: the zones to go to, and the doors to open."""
    doors = shut_doors(state, scene, state.characters[who].zone) if moves and not is_pet(who) else 0
    return destinations(state, scene, who, moves) << Act.GO | doors << Act.OPEN


@inline_rule
def preparing_options(state: State, content: Content, hero: int) -> int:
    character, pet, found = state.characters[hero], partner(hero), 1 << Act.DONE
    if not character.energy:
        return found
    if has(state.on_map, hero):
        barred = content.one_kind_of_reroll and has(state.rerolled, pet)
        found |= int(character.missed != 0 and not barred) << Act.REROLL
        found |= moves_open(state, scene_of(state, content), hero, 1 - has(state.dashed, hero))
    barred = has(state.rerolled, pet) or (content.one_kind_of_reroll and has(state.rerolled, hero))
    return found | int(has(state.on_map, pet) and not barred) << Act.REROLL_PET


@inline_rule
def can_pick_up(state: State, who: int) -> bool:
    """A pet that fetches takes food to its warden."""
    character = state.characters[who]
    if state.enemies_in[character.zone] or (is_pet(who) and not has(character.traits, Trait.FETCHES)):
        return False
    hungry = state.characters[who % SEATS].food < MOST_FOOD
    return has(state.gem_zones | state.food_zones * hungry, character.zone)


@inline_rule
def can_use(state: State, content: Content, who: int, slot: int) -> bool:
    """It must be paid for, and have some effect."""
    character = state.characters[who]
    power = power_of(content, character, slot)
    if covers(character.pool, power.cost) & (character.energy >= power.energy_cost):
        for step in range(power.effects.length):
            if targets(state, content, who, power.effects.effects[step]):
                return True
    return False


@rule
def list_acts(state: State, content: Content, who: int) -> None:
    character, scene = state.characters[who], scene_of(state, content)
    here, pool, pet = character.zone, character.pool, is_pet(who)
    moves = held(pool, Gift.MOVE)
    first = 1 << Act.DONE | moves_open(state, scene, who, moves)
    second = state.enemies_in[here] if held(pool, Gift.HIT) else 0
    if held(pool, Gift.SHOOT):
        second |= shootable(state, scene, who, character.range)
    second |= (
        int(has(scene.exits, here) & (moves > is_held_back(state, character) * (not pet))) << Act.EXIT - WORD
    )
    if who < FIRST_HENCHMAN:
        token = has(state.tokens & (scene.pet_tokens if pet else -1), here)
        first |= int(token & (held(pool, Gift.FOCUS) > 0)) << Act.EXPLORE
        if has(state.gem_zones | state.food_zones, here) and can_pick_up(state, who):
            first |= 1 << Act.PICK_UP
        hurt = (not pet) & (character.health < character.most_health)
        first |= int(hurt & has(state.fountains, here)) << Act.DRINK
        second |= int(hurt & (character.food > 0)) << Act.EAT - WORD
        for slot in members(character.active & ~character.used):
            second |= int(can_use(state, content, who, slot)) << Act.POWER - WORD + slot
    state.options[0], state.options[1] = first, second


@rule
def note_bans(state: State, scene: Scene, log: Log, who: int) -> None:
    """Count the rules that forbid something to a character where it now stands."""
    here = state.characters[who].zone
    if scene.blockaded[here]:
        used(log, Rule.BLOCKADES)
    if has(scene.warrens, here) or (state.ways[here] & scene.warrens and not is_pet(who)):
        used(log, Rule.WARRENS)
    if is_pet(who):
        if shut_doors(state, scene, here) or scene.portals[here]:
            used(log, Rule.PET_DOORS)
        if has(state.gem_zones | state.food_zones, here):
            used(log, Rule.PET_PICK_UPS)
        if has(state.tokens & ~scene.pet_tokens, here):
            used(log, Rule.PET_TOKENS)
        if has(state.fountains, here):
            used(log, Rule.PET_FOUNTAINS)


@inline_rule
def leaving_cost(state: State, log: Log, who: int) -> int:
    if is_pet(who) or not is_held_back(state, state.characters[who]):
        return 1
    used(log, Rule.BLOCKER)
    return 2


@rule
def go(state: State, content: Content, log: Log, who: int, zone: int) -> None:
    character, scene = state.characters[who], scene_of(state, content)
    cost, hard = leaving_cost(state, log, who), has(rough(state, scene, character), zone)
    if is_pet(who):
        used(log, Rule.PET_STEPS)
        if hard or has(state.traps, zone) or is_held_back(state, character):
            used(log, Rule.PET_FOOTING)
    else:
        used(log, Rule.PORTALS if has(scene.portals[character.zone], zone) else Rule.MOVES)
        if hard:
            used(log, Rule.DIFFICULT_TERRAIN)
            cost += 1
    character.pool -= results(Gift.MOVE, cost)
    lift(state, who, Status.ON_MAP)
    put(state, who, zone)
    tell(state, log, EventKind.MOVE, who, cost, place_of(state, zone))
    if present(log):
        note_bans(state, scene, log, who)
    if has(state.traps, zone) and not is_pet(who) and not has(character.traits, Trait.TRAPWISE):
        state.traps ^= 1 << zone
        used(log, Rule.TRAPS)
        tell(state, log, EventKind.TRAP_SPRUNG, who, 0, place_of(state, zone))
        attack(state, content, log, who, 1)


@inline_rule
def open_door(state: State, log: Log, who: int, zone: int) -> None:
    character = state.characters[who]
    character.pool -= results(Gift.MOVE)
    state.ways[character.zone] |= 1 << zone
    state.ways[zone] |= 1 << character.zone
    used(log, Rule.DOORS)
    tell(state, log, EventKind.OPEN, who, 0, place_of(state, zone))


@rule
def prepare(state: State, content: Content, log: Log, hero: int, action: int) -> None:
    """Spend an energy: on a re-roll, or on the move of a Dash, which the caller then makes."""
    character, pet = state.characters[hero], state.characters[partner(hero)]
    character.energy -= 1
    if action == Act.REROLL:
        state.rerolled |= 1 << hero
        used(log, Rule.REROLL)
        tell(state, log, EventKind.REROLL, hero, count(character.missed))
        for number in members(character.missed & (1 << DICE) - 1):
            roll(content, log, state.chance, hero, character, number)
    elif action == Act.REROLL_PET:
        state.rerolled |= 1 << partner(hero)
        used(log, Rule.PET_REROLL)
        tell(state, log, EventKind.REROLL_PET, partner(hero))
        pet.pool -= content.dice[pet.dice[0]].faces[pet.face]
        roll(content, log, state.chance, hero, pet, 0)
    else:
        state.dashed |= 1 << hero
        character.pool += results(Gift.MOVE)
        used(log, Rule.DASH)
        tell(state, log, EventKind.DASH, hero)
    if has(state.on_map, partner(hero)):
        used(log, Rule.ONE_REROLL if action >= Act.REROLL else Rule.PET_DASH)


@rule
def go_on(state: State, content: Content, log: Log, first: int) -> None:
    """Take the pending effects from this one on, and ask for a target if one needs it."""
    state.step = resolve(state, content, log, state.actor, state.pending, first)
    state.question = Question.AIM if state.step < state.pending.length else Question.ACT


@inline_rule
def begin(state: State, content: Content, log: Log, program: Program) -> None:
    copy(state.pending, program)
    go_on(state, content, log, 0)


@inline_rule
def aim(state: State, content: Content, log: Log, action: int) -> None:
    target = action - (Act.ENEMY if action >= Act.ENEMY else Act.CHARACTER)
    affect(state, content, log, state.actor, state.pending.effects[state.step], 1 << target)
    go_on(state, content, log, state.step + 1)


@inline_rule
def use(state: State, content: Content, log: Log, who: int, slot: int) -> None:
    """A pet may use a skill again, if it has another result for it."""
    character = state.characters[who]
    power = power_of(content, character, slot)
    character.pool -= power.cost
    character.energy -= power.energy_cost
    if not is_pet(who):
        character.used |= 1 << slot
        used(log, Rule.ONCE_A_TURN)
    used(log, Rule.PET_SKILLS if is_pet(who) else Rule.SKILLS)
    report(log, EventKind.POWER, seat_of(who), power.item)
    begin(state, content, log, power.effects)


@inline_rule
def explore(state: State, content: Content, log: Log, who: int) -> None:
    character, scene = state.characters[who], scene_of(state, content)
    here = character.zone
    character.pool -= results(Gift.FOCUS)
    state.tokens ^= 1 << here
    if has(scene.runes, here):
        state.progress[Objective.RUNES] += 1
        used(log, Rule.RUNES)
        tell(state, log, EventKind.RUNE, who, 0, place_of(state, here))
    else:
        state.progress[Objective.EXPLORED] += 1
        used(log, Rule.PET_EXPLORATION if has(scene.pet_tokens, here) else Rule.EXPLORATION)
        tell(state, log, EventKind.EXPLORE, who, 0, place_of(state, here))
    begin(state, content, log, scene.finds[here])


@inline_rule
def pick_up(state: State, scene: Scene, log: Log, who: int) -> None:
    here, hero = state.characters[who].zone, state.characters[who % SEATS]
    gems = scene.gems[here] * has(state.gem_zones, here)
    food = min(state.food[here], MOST_FOOD - hero.food)
    state.progress[Objective.GEMS] += gems
    hero.food += food
    state.gem_zones &= ~(1 << here)
    state.food[here] -= food
    state.food_zones &= ~(int(not state.food[here]) << here)
    used(log, Rule.PICK_UPS)
    tell(state, log, EventKind.PICK_UP, who, gems, food)


@rule
def leave(state: State, content: Content, log: Log, who: int) -> None:
    character = state.characters[who]
    character.pool -= results(Gift.MOVE, leaving_cost(state, log, who))
    parting_blows = count(state.enemies_in[character.zone])
    used(log, Rule.PET_EXIT if is_pet(who) else Rule.EXIT)
    if parting_blows and not is_pet(who):
        attack(state, content, log, who, parting_blows)
    if not has(state.on_map, who):
        return
    lift(state, who, Status.EXITED)
    tell(state, log, EventKind.EXIT, who)
    if who >= FIRST_HENCHMAN:
        state.progress[Objective.ESCORTED] += 1
    elif who < SEATS:
        state.escaped += 1
        state.tally[Origin.ESCAPES] += objectives_met(state, content)


@inline_rule
def act(state: State, content: Content, log: Log, who: int, action: int) -> None:
    character = state.characters[who]
    if action < Act.OPEN:
        go(state, content, log, who, action - Act.GO)
    elif action < Act.CHARACTER:
        open_door(state, log, who, action - Act.OPEN)
    elif Act.ENEMY <= action < Act.POWER:
        near = state.enemies[action - Act.ENEMY].zone == character.zone
        character.pool -= results(Gift.HIT if near else Gift.SHOOT)
        used(log, Rule.HITS if near else Rule.SHOTS)
        if not near:
            used(log, Rule.RANGE)
        damage(state, content, log, who, action - Act.ENEMY, 1)
    elif Act.POWER <= action < Act.EAT:
        use(state, content, log, who, action - Act.POWER)
    elif action == Act.EXPLORE:
        explore(state, content, log, who)
    elif action == Act.PICK_UP:
        pick_up(state, scene_of(state, content), log, who)
    elif action == Act.EXIT:
        leave(state, content, log, who)
    else:
        if action == Act.DRINK:
            state.fountains ^= 1 << character.zone
            used(log, Rule.FOUNTAINS)
            tell(state, log, EventKind.DRINK, who)
        else:
            character.food -= 1
            used(log, Rule.FOOD)
            report(log, EventKind.EAT, who, content.food)
        give(state, log, who, Gift.HEALTH, HEALING)
