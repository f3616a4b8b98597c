"""The `heuristic` agent. docs/reference/methods.md gives its method.

The character to move picks a goal, works out how many results of each kind it could put to use on the way,
and scores each action by that plan. It reads kinds of effects, and never a name.
"""

import numpy as np

from fateforge_env.constants import (
    FACES,
    FAR,
    FIRST_HENCHMAN,
    HEALING,
    HENCHMAN_SET,
    HERO_SET,
    MOST_RESULTS,
    NOWHERE,
    RESULTS,
    Act,
    Aura,
    Gift,
    Objective,
    Question,
    To,
    Trait,
)
from fateforge_env.rules.effects import targets
from fateforge_env.rules.objectives import errands, quarry
from fateforge_env.rules.scoring import objectives_met
from fateforge_env.rules.zones import aura_zones, is_held_back, shootable
from fateforge_env.state import (
    Content,
    Effect,
    Power,
    State,
    has,
    held,
    is_pet,
    kind_of,
    partner,
    power_of,
    results,
    scene_of,
)
from game_core.contract import Choices
from game_core.jit import Floats, Ints, Record, count, field, inline_rule, members, rule, scratch

# Worths, in units of about one damage to a minion.
MOVE_WORTH = 1.6
QUARRY_WORTH = 1.8
FOCUS_WORTH = 4.0
SPARE_WORTH = 0.1
ENERGY_WORTH = 1.0
PACE = 1.8  # The moves that a hero can count on in a round.
CROWDING = 3.0  # Moves, for each other character that is nearer to an errand.
# Scores. What uses up nothing comes first, then skills that improve the dice, attacks, moves, and the rest.
FREE, IMPROVING, ATTACKING, MOVING, LEAVING, LEFT_OVER, BAD = 60.0, 45.0, 25.0, 14.0, 10.0, 2.0, -8.0


class Plan(Record):
    goal: int = field(np.int64)
    way: int = field(np.int64)  # The moves to get there.
    wanted: int = field(np.int64)  # The enemies that stand between it and an objective.
    leaving: bool = field(np.bool_)
    danger: float = field(np.float64)  # The damage to expect where it will stop.
    useful: Ints = field(np.int64, RESULTS)  # How many results of each kind it could use in this turn.
    worth: Floats = field(np.float64, RESULTS)


@inline_rule
def walk(state: State, content: Content, who: int, to: int) -> int:
    return scene_of(state, content).walks[int(is_pet(who)), state.characters[who].zone, to]


@inline_rule
def rounds_left(state: State, content: Content) -> int:
    """After this one."""
    return scene_of(state, content).rounds - state.round - 1


@rule
def nearer(state: State, content: Content, who: int, zone: int) -> int:
    """How many others are better placed for an errand. A pet is, only if it can do it in this round."""
    own, others = walk(state, content, who, zone), 0
    for other in members(state.on_map & ~HENCHMAN_SET & ~(1 << who)):
        way, pool = walk(state, content, other, zone), state.characters[other].pool
        if is_pet(other):
            able = has(errands(state, content, other), zone) and way <= held(pool, Gift.MOVE)
            others += (
                able
                and (held(pool, Gift.FOCUS) > 0 or not has(state.tokens, zone))
                and not has(state.acted, other)
            )
        else:
            others += (way < own or (way == own and other < who)) and not is_pet(who)
    return others


@rule
def choose_goal(state: State, content: Content, who: int, plan: Plan) -> None:
    """The errand or quarry that is least out of the way to an exit, and that no other is nearer to."""
    scene, character, pet = scene_of(state, content), state.characters[who], is_pet(who)
    tasks, best, hunted = errands(state, content, who), float(FAR), 0
    plan.goal, plan.wanted = NOWHERE, quarry(state, content) * (who < FIRST_HENCHMAN)
    for enemy in members(plan.wanted):
        hunted |= 1 << state.enemies[enemy].zone
    time = held(character.pool, Gift.MOVE) + PACE * rounds_left(state, content) + character.energy / 2
    for zone in members(tasks | hunted):
        way = walk(state, content, who, zone)
        trip, others = way + scene.way_out[0, zone] * (not pet), nearer(state, content, who, zone)
        cost = way + trip / 2 + CROWDING * others * (not has(hunted, zone))
        if pet:
            ready = has(tasks, zone) and (held(character.pool, Gift.FOCUS) > 0 or not has(state.tokens, zone))
            cost -= CROWDING * ready * (way <= held(character.pool, Gift.MOVE))
        late = not pet and others > 0 and trip + 1 > time + character.range * has(hunted, zone)
        if cost < best and not late:
            plan.goal, best = zone, cost
    plan.leaving = plan.goal == NOWHERE and not pet
    if plan.goal == NOWHERE and pet:
        plan.goal = state.characters[partner(who) if has(state.on_map, partner(who)) else who].zone
        if character.pool >> 8 & ~results(Gift.FOCUS - 1, 0xFF):  # It has more than steps and focus.
            for enemy in members(state.alive):
                way = walk(state, content, who, state.enemies[enemy].zone)
                cost = way + state.enemies[enemy].health - 2.0 * has(state.blockers, enemy)
                if way <= held(character.pool, Gift.MOVE) and cost < best:
                    plan.goal, best = state.enemies[enemy].zone, cost
    for zone in members(scene.exits * plan.leaving):
        if plan.goal == NOWHERE or walk(state, content, who, zone) < walk(state, content, who, plan.goal):
            plan.goal = zone
    if has(tasks & state.gem_zones, plan.goal):
        plan.wanted |= state.enemies_in[plan.goal]
    for other in members(state.on_map & (HERO_SET | HENCHMAN_SET)):
        plan.wanted |= state.enemies_in[state.characters[other].zone] & state.blockers
    for enemy in members(state.alive if scene.needs[content.seats, Objective.RUNES] else 0):
        plan.wanted |= int(kind_of(state, content, enemy).flips_runes) << enemy
    plan.way = walk(state, content, who, plan.goal)


@rule
def toughness(state: State, enemies: int) -> int:
    total = 0
    for enemy in members(enemies):
        total += state.enemies[enemy].health + state.enemies[enemy].blocks
    return total


@rule
def make_plan(state: State, content: Content, who: int, plan: Plan) -> None:
    scene, character, pet = scene_of(state, content), state.characters[who], is_pet(who)
    choose_goal(state, content, who, plan)
    moves, here = held(character.pool, Gift.MOVE), character.zone
    plan.way += plan.way > 0 and not pet and is_held_back(state, character)
    near = state.enemies_in[here] | state.enemies_in[plan.goal] * (plan.way <= moves + 1)
    far = shootable(state, scene, who, character.range)
    errand = has(errands(state, content, who), plan.goal)
    onward = plan.leaving + (errand and not pet) * scene.way_out[0, plan.goal] // 2
    plan.useful[Gift.MOVE], plan.worth[Gift.MOVE] = plan.way + onward, MOVE_WORTH
    if plan.leaving and not rounds_left(state, content):
        plan.worth[Gift.MOVE] *= 3
    plan.useful[Gift.HIT], plan.useful[Gift.SHOOT] = toughness(state, near), toughness(state, far)
    plan.worth[Gift.HIT] = QUARRY_WORTH if near & plan.wanted else 1.0
    plan.worth[Gift.SHOOT] = QUARRY_WORTH if far & plan.wanted else 1.0
    plan.useful[Gift.FOCUS] = errand and has(state.tokens, plan.goal) and plan.way <= moves
    plan.worth[Gift.FOCUS] = FOCUS_WORTH
    plan.useful[Gift.PET_SKILL], plan.worth[Gift.PET_SKILL] = pet * MOST_RESULTS, 0.2
    plan.danger = 0.0
    for enemy in members(state.alive & ~state.stunned if rounds_left(state, content) else 0):
        kind = kind_of(state, content, enemy)
        if scene.walks[0, state.enemies[enemy].zone, here] <= max(kind.range, 1):
            plan.danger += kind.threat / 2


@rule
def pool_worth(plan: Plan, pool: int) -> float:
    total = 0.0
    for kind in range(RESULTS):
        useful = min(held(pool, kind), plan.useful[kind])
        total += useful * plan.worth[kind] + (held(pool, kind) - useful) * SPARE_WORTH
    return total


@rule
def blow_worth(state: State, content: Content, plan: Plan, enemy: int, amount: int) -> float:
    """Of dealing this much. A defeat also spares the party the enemy's turns."""
    left = state.enemies[enemy].health + state.enemies[enemy].blocks
    worth = min(amount, left) * (QUARRY_WORTH if has(plan.wanted, enemy) else 0.8) - left / 20
    return worth + (amount >= left) * (0.4 + kind_of(state, content, enemy).threat / 4)


@rule
def gift_worth(state: State, content: Content, plan: Plan, who: int, effect: Effect, target: int) -> float:
    """Of an effect on one of its targets."""
    gift, amount = effect.gift, effect.amount
    if gift == Gift.DISARM:
        return 0.6
    if gift == Gift.STUN:
        return kind_of(state, content, target).threat * 0.7 * (rounds_left(state, content) > 0)
    if gift >= Gift.SWEEP:
        return blow_worth(state, content, plan, target, amount)
    other = state.characters[target]
    frailty = 0.5 + 1.5 / other.health
    if gift < RESULTS:
        return amount * (MOVE_WORTH if gift == Gift.MOVE and not is_pet(target) else 0.6)
    if gift == Gift.HEALTH:
        return min(amount, other.most_health - other.health) * frailty * 0.8
    if gift == Gift.BLOCK:
        return amount * (0.3 if is_pet(target) else frailty * (0.7 if other.blocks < plan.danger else 0.3))
    if gift == Gift.COVER:
        return min(plan.danger, 2.0) * frailty / 2
    return amount * ENERGY_WORTH * (rounds_left(state, content) > 0)


@rule
def power_score(state: State, content: Content, plan: Plan, who: int, power: Power) -> float:
    before = state.characters[who].pool
    pool, gain, urgent = before - power.cost, -ENERGY_WORTH * power.energy_cost, False
    for step in range(power.effects.length):
        effect, best = power.effects.effects[step], 0.0
        if effect.gift < RESULTS and effect.to == To.SELF:
            pool += results(effect.gift, effect.amount)
            continue
        for target in members(targets(state, content, who, effect)):
            worth = gift_worth(state, content, plan, who, effect, target)
            single = effect.gift >= Gift.STRIKE or effect.to == To.ALLY
            best = max(best, worth) if single else best + worth
        gain += best
        urgent |= best > 0 and effect.gift >= Gift.SWEEP
    change = pool_worth(plan, pool) - pool_worth(plan, before)
    if gain + change <= 0.05:
        return BAD + gain + change
    # What does not have to be done here can wait until the plan's other results are spent.
    arriving = (
        plan.way > 0
        and plan.way <= held(before, Gift.MOVE)
        and state.enemies_in[plan.goal] & plan.wanted != 0
    )
    return (IMPROVING if change > 0.3 or (urgent and not arriving) else LEFT_OVER) + 2 * (gain + change)


@rule
def step_score(state: State, content: Content, plan: Plan, who: int, zone: int) -> float:
    """Of going to a zone, or of opening the door to it."""
    scene, character, pet = scene_of(state, content), state.characters[who], int(is_pet(who))
    gained = scene.walks[pet, character.zone, plan.goal] - scene.walks[pet, zone, plan.goal]
    if gained <= 0:
        return BAD
    detour = walk(state, content, who, zone) - gained
    hazards = has(state.traps, zone) and not pet and not has(character.traits, Trait.TRAPWISE)
    if hazards and character.health + character.blocks <= 1:
        return BAD / 2
    hunting = state.enemies_in[plan.goal] & plan.wanted != 0 and not has(
        errands(state, content, who), plan.goal
    )
    if (
        hunting
        and zone == plan.goal
        and held(character.pool, Gift.SHOOT) > 0
        and not held(character.pool, Gift.HIT)
    ):
        return BAD / 2
    blocked = zone != plan.goal and not pet and state.enemies_in[zone] & state.blockers != 0
    return MOVING - 3.0 * detour - 1.5 * hazards - 2.0 * blocked - has(aura_zones(state, Aura.BURNING), zone)


@rule
def attack_score(state: State, content: Content, plan: Plan, who: int, enemy: int) -> float:
    """Hits are kept for a wanted enemy that the moves in hand can get to."""
    character = state.characters[who]
    near = state.enemies[enemy].zone == character.zone
    blows = held(character.pool, Gift.HIT if near else Gift.SHOOT)
    score = ATTACKING + 4 * blow_worth(state, content, plan, enemy, blows) / min(
        blows, toughness(state, 1 << enemy)
    )
    if has(plan.wanted, enemy) or not plan.way:
        return score
    ahead = toughness(state, state.enemies_in[plan.goal] & plan.wanted)
    reachable = plan.way - (0 if near else character.range) <= held(character.pool, Gift.MOVE)
    return LEFT_OVER + 1 if reachable and ahead >= blows else score


@rule
def exit_score(state: State, content: Content, who: int) -> float:
    """A hero stays while there is work, unless it is about to fall and the others can do it."""
    character = state.characters[who]
    if is_pet(who):
        return BAD
    fatal = count(state.enemies_in[character.zone]) >= character.health + character.blocks
    if fatal and rounds_left(state, content):
        return BAD
    if who >= FIRST_HENCHMAN or objectives_met(state, content) or not rounds_left(state, content):
        return LEAVING
    return (
        LEAVING if character.health <= 1 and count(state.on_map & HERO_SET) > 1 and content.chapters else BAD
    )


@rule
def reroll_gain(content: Content, plan: Plan, pool: int, die: int) -> float:
    """What one roll of a die adds to a pool. A result of no use to the plan may still pay for a skill."""
    total = 0.0
    for face in range(FACES):
        rolled = content.dice[die].faces[face]
        total += max(pool_worth(plan, pool + rolled) - pool_worth(plan, pool), 0.5 * (rolled != 0))
    return total / FACES


@rule
def preparing_score(state: State, content: Content, plan: Plan, hero: int, action: int) -> float:
    """Energy is dear while there are more rounds to come than there is of it."""
    character, pet = state.characters[hero], state.characters[partner(hero)]
    left = rounds_left(state, content)
    price = ENERGY_WORTH * min(0.1 + 0.9 * left / character.energy, 1.5)
    if action == Act.REROLL_PET:
        own = scratch(Plan)
        make_plan(state, content, partner(hero), own)
        own.worth[Gift.PET_SKILL] = 1.2
        bare = pet.pool - content.dice[pet.dice[0]].faces[pet.face]
        gain = reroll_gain(content, own, bare, pet.dice[0]) - (
            pool_worth(own, pet.pool) - pool_worth(own, bare)
        )
    elif action == Act.REROLL:
        gain = 0.0
        for number in members(character.missed):
            gain += reroll_gain(content, plan, character.pool, character.dice[number])
    else:
        step = step_score(state, content, plan, hero, action if action < Act.OPEN else action - Act.OPEN)
        gain = pool_worth(plan, character.pool + results(Gift.MOVE)) - pool_worth(plan, character.pool)
        gain += (step - MOVING) / 8
        if step < 0 or (state.enemies_in[character.zone] & plan.wanted and held(character.pool, Gift.HIT)):
            return BAD
    return 8 * (gain - price) + (1.0 if gain > price else -1.0)


@rule
def act_score(state: State, content: Content, plan: Plan, who: int, action: int) -> float:
    character = state.characters[who]
    if action < Act.CHARACTER:
        return step_score(state, content, plan, who, action if action < Act.OPEN else action - Act.OPEN)
    if Act.ENEMY <= action < Act.POWER:
        return attack_score(state, content, plan, who, action - Act.ENEMY)
    if Act.POWER <= action < Act.EAT:
        return power_score(state, content, plan, who, power_of(content, character, action - Act.POWER))
    if action == Act.EXIT:
        return exit_score(state, content, who)
    if action == Act.EXPLORE:
        return FREE if has(errands(state, content, who), character.zone) else MOVING + 2
    if action == Act.EAT:
        wounded = character.most_health - character.health >= HEALING
        return FREE if wounded and character.health <= 2 + plan.danger else BAD
    return FREE


@rule
def order_score(state: State, content: Content, who: int) -> float:
    """The sturdy go first, since enemies pick them; and those who only have to leave go last."""
    character = state.characters[who]
    if state.question == Question.WHO_ACTS:
        return 3.0 * is_pet(who)
    if not has(state.on_map, who):
        return 0.0
    at_exit = has(scene_of(state, content).exits, character.zone)
    return 2.0 * (character.health + character.blocks) - 12.0 * at_exit


@rule
def advise(state: State, content: Content, choices: Choices) -> None:
    plan, who, question = scratch(Plan), state.actor, state.question
    if question not in (Question.ORDER, Question.WHO_ACTS, Question.BLOCK) and has(state.on_map, who):
        make_plan(state, content, who, plan)
    for index in range(choices.count):
        action, score = choices.action[index], 0.0
        if question in (Question.ORDER, Question.WHO_ACTS):
            score = order_score(state, content, action - Act.CHARACTER)
        elif question == Question.BLOCK:
            score = FREE * (action != Act.DONE)
        elif question == Question.AIM:
            target = action - (Act.ENEMY if action >= Act.ENEMY else Act.CHARACTER)
            score = 6 * gift_worth(state, content, plan, who, state.pending.effects[state.step], target)
        elif action != Act.DONE and question == Question.PREPARE:
            score = preparing_score(state, content, plan, who, action)
        elif action != Act.DONE:
            score = act_score(state, content, plan, who, action)
        choices.score[index] = score
